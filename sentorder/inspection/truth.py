"""A true order: reading it from a user, and finding it in a trace. Items with equal text are interchangeable."""

import re
from collections.abc import Iterable, Sequence

from sentorder.errors import InputError, is_index_list, shown
from sentorder.result import Result
from sentorder.search import Candidate
from sentorder.text.limits import check_characters
from sentorder.text.naming import named_items

MAX_LABEL_CHARACTERS = 40


def checked_labels(labels: object, size: int) -> list[str] | None:
    if labels is None:
        return None
    if not isinstance(labels, list) or len(labels) != size or not all(isinstance(label, str) for label in labels):
        raise InputError(f"The labels must be a list of {size} strings, one for each item, not {shown(labels)}.")
    if len(longest := max(labels, key=len)) > MAX_LABEL_CHARACTERS:
        raise InputError(f"The label {shown(longest)} is over {MAX_LABEL_CHARACTERS} characters. Shorten it.")
    check_characters("".join(labels))
    return labels


def named_order(text: str, names: Sequence[str], what: str) -> list[int]:
    """As `named_items`, but lettered labels may run together even beside longer ones, as in "S1 QPSR S6"."""
    bare = sorted((re.sub(r"\W", "", name) for name in names), key=len, reverse=True)
    label = re.compile("|".join(name for name in bare if not name.isdigit()), re.IGNORECASE)

    def spaced(word: re.Match[str]) -> str:
        return " ".join(parts) if "".join(parts := label.findall(word[0])) == word[0] else word[0]

    return named_items(re.sub(r"\w+", spaced, text), names, what)


def named_truth(text: str, names: Sequence[str], first: int | None = None, last: int | None = None) -> list[int]:
    """It may leave out a fixed `first` or `last` item, as an exam's answer does."""
    truth = named_order(text, names, "The true order")
    if first is not None and first not in truth:
        truth.insert(0, first)
    if last is not None and last not in truth:
        truth.append(last)
    if missing := [name for index, name in enumerate(names) if index not in truth]:
        raise InputError(f"The true order leaves out {', '.join(missing)}. Name each sentence once.")
    return truth


def checked_truth(truth: object, size: int) -> list[int]:
    indices = list(truth) if isinstance(truth, Iterable) else []
    if not is_index_list(indices, size) or len(indices) < size:
        raise InputError(f"The true order must list each index from 0 to {size - 1} once, not {shown(truth)}.")
    return [int(index) for index in indices]


def with_same_text(candidates: Iterable[Candidate], items: Sequence[str], prefix: Sequence[int]) -> Candidate | None:
    """The first of `candidates` that has the same text as `prefix`."""
    text = [items[item] for item in prefix]
    return next((other for other in candidates if [items[item] for item in other.prefix] == text), None)


def as_searched(result: Result, truth: Sequence[int]) -> list[int]:
    """`truth`, with equal items exchanged so that it runs through the search's own prefixes, and keeps to its pins."""
    start: list[int] = []
    for length, step in enumerate(result.trace.steps, start=1):
        if not (reached := with_same_text(step.candidates, result.items, truth[:length])):
            break
        start = list(reached.prefix)
    pins, left = result.options.constraints(result.items), [item for item in truth if item not in start]
    for item in truth[len(start) :]:
        equals = [other for other in left if result.items[other] == result.items[item]]
        start.append(max(equals, key=lambda other: pins.allow_next(start, other, len(truth))))
        left.remove(start[-1])
    return start


def kept_path(result: Result, order: Sequence[int]) -> list[Candidate]:
    """The prefixes of `order` that stayed in the beam."""
    prefixes = {tuple(order[:length]) for length in range(1, len(order) + 1)}
    return [candidate for step in result.trace.steps for candidate in step.kept if candidate.prefix in prefixes]
