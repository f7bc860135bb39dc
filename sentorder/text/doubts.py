"""Signs that a list was misread."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from sentorder.text.choices import Option, named_items
from sentorder.text.labels import Labelling, find_labels, is_complete
from sentorder.text.markers import Marker, find_markers, readings

OPTIONS_AMONG_ITEMS = "Answer options stand among the sentences."
SEVERAL_QUESTIONS = "There seems to be more than one question, and only the first was read."
NUMBERS_REPEAT = "The numbers repeat, so there may be more than one list."
OPTIONS_DO_NOT_MATCH = "The options do not match the sentences' labels."

_LABEL = r"(?:\d{1,2}|[A-Za-z]|[Il1]{2,3})"
_OPENING_LABEL = re.compile(rf"\(?({_LABEL})[.)] ")
_AFTER_A_STOP = re.compile(rf"[.!?][”\"’]?\n+(\(?{_LABEL}[.)]|[B-HJ-NP-Z]) +[A-Z]")


def label_doubts(labelling: Labelling, blocks: Sequence[str]) -> Iterator[str]:
    """`blocks` are the items, with their line breaks."""
    labels = [marker.label for marker in labelling.markers]
    if repeated := [label for label, times in Counter(labels).items() if times > 1]:
        yield f"The label {repeated[0]} is used more than once."
    elif not is_complete(labelling.ranks):
        yield "The labels have a gap, so a sentence may be missing."
    for label, block in zip(labels, blocks, strict=True):
        if inner := _inner_label(labelling, block) or _misprinted_label(block):
            yield f"Sentence {label} holds what looks like another label, “{inner}”."
            break
    if any(_spells_an_order(word, labels) for word in re.findall(r"\b[A-Z]{4,}\b", " ".join(blocks))):
        yield OPTIONS_AMONG_ITEMS


def opening_doubts(opening: str) -> Iterator[str]:
    """A first item whose label is misprinted, "l." for "1.", is taken for the given opening."""
    if found := _OPENING_LABEL.match(opening):
        yield f"The opening begins with what looks like a label, “{found[1]}”."


def unread_labels(lines: Sequence[str]) -> Iterator[str]:
    """For lines in which no run of labels was found. Numbers alone are read as bullets."""
    labels = [found[1] for line in lines if (found := _OPENING_LABEL.match(line))]
    if len(labels) > max(1, sum(map(bool, lines)) / 2) and any(map(str.isalpha, labels)):
        yield "Some lines seem to begin with labels, but these could not be read as a list."


def option_doubts(options: Sequence[Option], labels: Sequence[str], free: set[int]) -> Iterator[str]:
    """Options may name single items or choose a few, but orders must be of the items that are free to move."""
    named = [named_items(option, labels) for option in options]
    sets = {frozenset(items) for items in named if items}
    lacks_an_item = len(options) > 1 and len(sets) == 1 and len(min(sets)) > 2 and not free <= min(sets)
    if None in named or lacks_an_item:
        yield OPTIONS_DO_NOT_MATCH


def _inner_label(labelling: Labelling, block: str) -> str | None:
    for marker in find_markers(block):
        if _belongs_to(labelling, marker):
            return block[marker.start : marker.end].strip()
    inner = find_labels(block.partition("\n")[2])
    return inner.markers[0].label if inner and inner.markers[1].opens_line else None


def _misprinted_label(block: str) -> str | None:
    """As a scan gives "5." for "S.", or drops the stop after "D"."""
    found = _AFTER_A_STOP.search(block)
    return found[1] if found else None


def _belongs_to(labelling: Labelling, marker: Marker) -> bool:
    """Whether the run lacks this marker, or has its like. Initials and figures before a full stop are common."""
    places = dict(readings(marker.label))
    rank, low, high = places.get(labelling.series, -1), min(labelling.ranks), max(labelling.ranks)
    has_its_style = any(marker.style == other.style for other in labelling.markers[:3])
    if not marker.style or marker.start == 0:
        return False
    if low < rank < high and rank not in labelling.ranks:
        return has_its_style or marker.opens_sentence
    if marker.style == "." and marker.label.isalpha() and marker.label.isupper():
        return marker.opens_sentence and rank == high + 1
    if "sentence" in places:
        return marker.opens_sentence or labelling.first is not None
    if marker.opens_sentence and (has_its_style or marker.style.endswith(")")):
        return low <= rank <= high + 1
    return rank == high + 1 and has_its_style and marker.style.endswith(")")


def _spells_an_order(word: str, labels: Sequence[str]) -> bool:
    return len(set(word)) == len(word) >= len(labels) - 2 and set(word) <= set(labels)
