"""A last sentence may lack its full stop. It needs one as soon as another sentence follows it."""

import re
from collections.abc import Sequence

from sentorder.documents.atoms import Atom, text_of

_RAISED_SIGNS = {*"¹²³⁰⁴⁵⁶⁷⁸⁹†‡"}
_CLOSED = re.compile(r"(?:[.!?…。！？।؟](?:[^\w\[,;:]|\[[^\[\]]*\])*|[—–]\W?)$")
_OPEN_MARKS = {*",;:，；："}
_TYPED_NOTE = re.compile(r"[\d¹²³⁰⁴-⁹†‡*,–\-\[\] ]+")
_BEFORE_A_NOTE = re.compile(r"(?:[^\W\d]{3}|[.!?…,;:\"'”’»])$")  # elsewhere a raised number may be a power: km²
_OWN_LOOKS = {"link", "code", "raised"}


def full_stop(text: str) -> str:
    """The one that this text uses."""
    return next((stop for stop in "。।" if stop in text), ".")


def closed(sentence: Sequence[Atom], stop: str) -> list[Atom]:
    """With the stop outside quotation marks and links, before footnote marks, and instead of a comma or a colon."""
    end = _start_of_notes(sentence)
    words, notes = list(sentence[:end]), sentence[end:]
    last = max((index for index, atom in enumerate(words) if atom.text.strip()), default=None)
    if last is None or ("code" not in words[last].styles and _CLOSED.search(text_of(words)[-80:])):
        return list(sentence)
    if words[last].styles & _OWN_LOOKS:
        words.append(Atom(stop, stop))
    elif words[last].text in _OPEN_MARKS:
        first = last - words[last - 1].text.isspace()  # French sets a space before a colon
        words[first : last + 1] = [words[last]._replace(text=stop, source=stop)]
    else:
        words.append(words[last]._replace(text=stop, source=stop) if last == end - 1 else Atom(stop, stop))
    return [*words, *notes]


def _start_of_notes(sentence: Sequence[Atom]) -> int:
    """Of the footnote marks after the last word, with the space, tags or field that lead up to them."""
    trail = len(sentence)
    while trail and not _is_on_the_line(sentence[trail - 1]):
        trail -= 1
    are_typed = _TYPED_NOTE.fullmatch(text_of(sentence[trail:])) and _BEFORE_A_NOTE.search(text_of(sentence[:trail]))
    marks = (i for i, a in enumerate(sentence[trail:], trail) if "note" in a.styles or (are_typed and a.text.strip()))
    start = next(marks, len(sentence))
    while 0 < start < len(sentence) and _leads_up(sentence[start - 1], sentence[start]):
        start -= 1
    return start


def _is_on_the_line(atom: Atom) -> bool:
    return bool(atom.text.strip()) and "raised" not in atom.styles and atom.text not in _RAISED_SIGNS


def _leads_up(atom: Atom, following: Atom) -> bool:
    return atom.text.isspace() or (not atom.text and following.tied)
