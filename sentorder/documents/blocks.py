"""What every format reads a file into. Only blocks of the kind "paragraph" are ever changed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from sentorder.documents.atoms import Atom
from sentorder.text.sentences import ends_sentence

Kind = Literal["paragraph", "heading", "list", "table", "code", "quotation", "other"]

LIST_MARK = re.compile(r"\s*(?:[•◦▪■□●○‣·➢➤✓☐\uf0b7]|(?:[-–*+]|\(?(?:\d{1,3}|[a-z]|[ivx]{2,4})[.)]|\(?[A-Z]\))\s)")
_STOP_INSIDE = re.compile(r"[.!?…][\"'”’»)\]]*[\d¹²³⁰⁴-⁹]{0,3}\s+[\"'“‘(]?[A-Z]|[。！？]|[.!?]\W{0,2}[\d¹²³⁰⁴-⁹]+$")
_MAX_HEADING_WORDS = 14


@dataclass(eq=False)
class Block:
    kind: Kind
    text: str
    place: Any = None  # where its format finds it again
    atoms: Sequence[Atom] = ()  # of a paragraph
    anchored: bool = False  # its sentences may move, but it may not
    keeps_first: bool = False  # whether no proposal may change that end
    keeps_last: bool = False
    level: int = 1  # of a heading


def has_stop(text: str) -> bool:
    return ends_sentence(text) or bool(_STOP_INSIDE.search(text))


def kind_of(text: str) -> Kind:
    """Of a paragraph that its file does not mark as anything else. People type headings and bullets by hand."""
    if LIST_MARK.match(text):
        return "list"
    if has_stop(text) and any(map(str.isalpha, text)):
        return "paragraph"
    is_title = text[:1].isalnum() and text[-1] not in ",:;{}" and len(text.split()) <= _MAX_HEADING_WORDS
    return "heading" if is_title else "other"
