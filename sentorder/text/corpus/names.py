"""What a column's or a field's name says that it holds."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

Role = Literal["key", "item", "text", "sentence", "position", "gold"]

_PASSAGE = "task|story|passage|doc|document|paragraph|para|text|question|exercise|paper|group"
_SENTENCE = "sentence|sent|item|step|line"
_TRUE = "correct|right|true|original|orig|target|gold(?!order)"
_WHOSE = f"{_SENTENCE}|{_TRUE}|sort"
_PLACE = "position|pos|order|ordering|ordinal|rank|ranking|place|sequence|seq|index|idx"
_ROLES: dict[Role, str] = {
    "key": rf"(?:input|external)?(?:{_PASSAGE})?(?:id|key|no|nr|num|number)|u?uid|identifier|rowidx|task|doc|group",
    "item": r"(?:input|random)?(?:s|sent|sentence|item|step|line|part)(?:no)?\d+|sentence[a-z](?<!s)",
    "text": r"sentences|items|text|passage|paragraph|story|abstract|content|body|document",
    "sentence": f"{_SENTENCE}|sentencetext",
    "position": rf"(?:{_WHOSE})*(?:{_PLACE})(?:in(?:{_PASSAGE})|id|no|number)?|(?:{_SENTENCE})(?:id|no|nr|num|number)",
    "gold": r"gold|isgold|goldorder",
}


@lru_cache(1024)
def plain_name(name: str) -> str:
    """Without case, spacing, punctuation or a remark in brackets."""
    return re.sub(r"(?<=\w) *\(\D*\)$|[\W_]", "", name.casefold()) or name.strip()


@lru_cache(1024)
def role_of(name: str) -> Role | None:
    plain = plain_name(name)
    return "key" if plain == "#" else next((r for r, pattern in _ROLES.items() if re.fullmatch(pattern, plain)), None)


def columns_by_role(names: Sequence[str], sentences: Sequence[int] = ()) -> tuple[list[int], dict[Role | None, int]]:
    """The sentences' columns, if not known, and the other roles."""
    having = {role: [at for at, name in enumerate(names) if role_of(name) == role] for role in _ROLES}
    texts = sorted(having["text"], key=lambda at: {"sentences": 0, "items": 1, "text": 2}.get(plain_name(names[at]), 3))
    items = sorted(having["item"], key=lambda at: _item_rank(names[at])) if len(having["item"]) > 1 else []
    found = list(sentences) or items or having["sentence"] or texts[:1]
    others = sorted((at for at in range(len(names)) if at not in found), key=lambda at: _merit(names[at]))
    return found, {role_of(names[at]): at for at in others}


def with_positions(names: Sequence[str], rows: Sequence[Sequence[str]]) -> list[str]:
    """The names, made plain where only the cells show whether a column holds the sentences' positions."""
    roles, found = list(map(role_of, names)), list(names)
    for at, name in enumerate(map(plain_name, names)):
        cells = [row[at] for row in rows if at < len(row) and row[at]]
        are_places = sum(position_of(cell) is not None for cell in cells) > len(cells) / 2
        has_other_key = roles.count("key") > 1 or {"sentence", "text"} <= set(roles)
        is_one_passage = "sentence" in roles and len(set(cells)) == len(cells)
        is_counter = re.fullmatch("#|n|no|nr|num|number", name) and (has_other_key or is_one_passage or name == "n")
        if are_places and (is_counter or (roles[at] == "sentence" and all(len(cell) < 6 for cell in cells))):
            found[at] = "position"
        elif roles[at] == "position" and name.endswith(("id", "place")) and not are_places:
            found[at] = ""
    return found


def position_of(text: str) -> float | None:
    """Of "2", "2.0", "2,0", "2nd", "S2" or "B"."""
    if number := re.fullmatch(r"(?:\W|[^\W\d]+\W?)??(-?\d+(?:[.,]\d+)?)(?:\W|st|nd|rd|th)?", text.strip()):
        return float(number[1].replace(",", "."))
    return ord(text.lower()) - ord("a") + 1 if re.fullmatch("[A-Za-z]", text) else None


def _merit(name: str) -> tuple[bool, bool, int]:
    """Among names of one role: "correct_order" over "order", that over pandas' "index", and "id" over "doc_id"."""
    plain = plain_name(name)
    return bool(re.match(_TRUE, plain)), not re.search(r"index|idx|(?:sent|sentence|item)id", plain), -len(name)


def _item_rank(name: str) -> tuple[int, str]:
    """Sorts "Sentence 2" before "Sentence 10"."""
    return int(re.sub(r"\D", "", name)[:6] or 0), plain_name(name)
