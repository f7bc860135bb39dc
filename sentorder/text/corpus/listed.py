"""Lists of items as other tools write them: inside a cell, or with an object for each item."""

import json
import re
from ast import literal_eval
from contextlib import suppress
from typing import Any

from sentorder.errors import InputError
from sentorder.text.corpus.names import columns_by_role, position_of
from sentorder.text.limits import MAX_CHARACTERS

_STRING = re.compile(r"""("(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+')(\s+(?=["']))?""")
_RANKING = re.compile(r"""ranker["']: ?\{[^\[{}]*\[([^\]]*)\]\}""")


def as_list(text: str) -> Any:
    """A list in JSON, or as Python prints it, or as NumPy does, without commas. None for other text."""
    if re.match(r"\[\s*[\"'{]", text) and text.endswith("]") and len(text) < 2 * MAX_CHARACTERS:
        for read in (json.loads, literal_eval):
            with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                return read(_STRING.sub(lambda string: string[1] + "," * bool(string[2]), text))
    return None


def item_texts(items: list[dict[str, Any]]) -> tuple[list[str], list[Any]]:
    """The ids and the texts, sorted by their positions if they have any."""
    names = [str(name) for name, value in items[0].items() if value not in ("", None)]
    texts, roles = columns_by_role(names)
    if "position" in roles:
        places = [position_of(str(item.get(names[roles["position"]], ""))) for item in items]
        if None in places or len(set(places)) < len(places):
            raise InputError("a sentence's position is missing or repeated. Give each a number of its own.")
        items = [item for _, item in sorted(zip(places, items, strict=True))]
    text = names[texts[0]] if texts else "title"
    return [str(item.get("id", "")) for item in items], [item.get(text) for item in items]


def ranked_ids(row: object) -> list[str] | None:
    """The order from Label Studio's Ranker."""
    if isinstance(row, dict):
        row = str({name: value for name, value in row.items() if name not in ("predictions", "drafts")})
    orders = {
        tuple(re.findall(r"""[^\s,"']+""", ids))
        for ids in _RANKING.findall(" ".join(row) if isinstance(row, list) else str(row))
    }
    if len(orders) > 1:
        raise InputError("its annotations rank the items differently. Keep one of them.")
    return list(orders.pop()) if orders else None
