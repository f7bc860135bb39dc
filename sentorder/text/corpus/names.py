"""What a column's or a field's name says that it holds."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

Role = Literal["key", "item", "text", "sentence", "position", "gold"]

_PASSAGE = "task|story|passage|doc|document|paragraph|para|text|question|exercise|paper|group"
_ROLES: dict[Role, str] = {
    "key": rf"(?:input)?(?:{_PASSAGE})?(?:id|key|no|nr|num|number)|uid|uuid|identifier|task|doc|group",
    "item": r"(?:input|random)?(?:s|sent|sentence|item|step|line|part)(?:no)?\d+|sentence[a-z](?<!s)",
    "text": r"sentences|items|text|passage|paragraph|story|abstract|content|body|document",
    "sentence": r"sentence|sentencetext|sent|item|step|line",
    "position": r"position|pos|order|rank|(?:sentence|sent|item|step|line)(?:id|no|nr|num|number|index|order)",
    "gold": r"gold|isgold|goldorder",
}


def plain_name(name: str) -> str:
    """Without case, spacing, punctuation or a remark in brackets."""
    return re.sub(r"(?<=\w) *\(\D*\)$|[\W_]", "", name.casefold()) or name.strip()


@lru_cache(1024)
def role_of(name: str) -> Role | None:
    plain = plain_name(name)
    return "key" if plain == "#" else next((r for r, pattern in _ROLES.items() if re.fullmatch(pattern, plain)), None)


def columns_by_role(names: Sequence[str], sentences: Sequence[int] = ()) -> tuple[list[int], dict[Role | None, int]]:
    """The sentences' columns, if not known, and the other roles. The shortest name wins: "id" over "doc_id"."""
    having = {role: [at for at, name in enumerate(names) if role_of(name) == role] for role in _ROLES}
    texts = sorted(having["text"], key=lambda at: {"sentences": 0, "items": 1, "text": 2}.get(plain_name(names[at]), 3))
    items = sorted(having["item"], key=lambda at: _item_rank(names[at])) if len(having["item"]) > 1 else []
    found = list(sentences) or items or having["sentence"] or texts[:1]
    others = sorted((at for at in range(len(names)) if at not in found), key=lambda at: -len(names[at]))
    return found, {role_of(names[at]): at for at in others}


def _item_rank(name: str) -> tuple[int, str]:
    """Sorts "Sentence 2" before "Sentence 10"."""
    return int(re.sub(r"\D", "", name)[:6] or 0), plain_name(name)
