"""Reading an order as people write it: "BDAC", "b, d, a, c" or "2-4-1-3"."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from string import ascii_uppercase

from sentorder.errors import InputError
from sentorder.exercises.worksheet import MAX_EXERCISES, MAX_VERSIONS, Exercise, Puzzle

WORD = re.compile(r"[^\W_]+")
VERSION = re.compile(r"\(?\b(?:(?:version|v)\.? ?(\d{1,2})|version ([a-j]))\b\)?", re.IGNORECASE)

_PLAIN = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)} | dict.fromkeys(map(ord, "\xa0\u202f\u3000"), 32)
_LINK = re.compile(r"(?<=\W)(?:and|then)(?=\W+\w\b)", re.IGNORECASE)
_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d\d?[/.]\d\d?[/.]\d{4}|\d\d?-[A-Z][a-z]{2}(?:-\d\d)?")


def tidy(text: str) -> str:
    """With full-width letters and special spaces made plain, and without the "and" of "b, a and c"."""
    return _LINK.sub("", unicodedata.normalize("NFC", text).translate(_PLAIN))


def symbols(text: str, size: int) -> list[str]:
    """The labels in an answer of `size` sentences. From ten on, numbers need something between them."""
    words = WORD.findall(re.sub(r"^(\d+)\.0$", r"\1", text.strip()).upper())  # a spreadsheet's 2413.0
    return [symbol for word in words for symbol in ([word] if word.isdecimal() and size > 9 else word)]


def version_number(label: str) -> int | None:
    """Of "2", "v2" or "B"."""
    found = VERSION.fullmatch(label) or VERSION.fullmatch(f"version {label.removesuffix('.0')}")
    return (int(found[1]) if found[1] else ascii_uppercase.index(found[2].upper()) + 1) if found else None


def is_order(text: str, puzzles: Sequence[Puzzle]) -> bool:
    """Whether it reads as an answer to one of the exercises, or starts with one."""
    for puzzle in {(len(puzzle.key), *puzzle.exercise.given): puzzle for puzzle in puzzles}.values():
        with suppress(InputError):
            return bool(read_order(text.partition(";")[0], puzzle))
    return False


def read_order(text: str, puzzle: Puzzle) -> list[int]:
    """The true places in the order written. Given sentences may be left out. 1 stands for A, and A for 1."""
    size, given = len(puzzle.key), puzzle.exercise.given
    if not (written := symbols(text, size)):
        raise InputError("There is no answer.")
    if _DATE.fullmatch(text.strip()):
        raise InputError("A spreadsheet has turned this answer into a date. Type it again without dashes.")
    labels: Sequence[str] = [line.label for line in puzzle.shown]
    if written[0].isdecimal():
        labels = [str(number + 1) for number in range(size)]
    elif labels[0].isdecimal() and size <= len(ascii_uppercase):
        labels = ascii_uppercase[:size]
    place_of = {label: line.place for label, line in zip(labels, puzzle.shown, strict=True)}
    if strangers := [symbol for symbol in written if symbol not in place_of]:
        advice = " Put a space or a comma between the numbers." if len(strangers[0]) > 2 else ""
        what = strangers if len(strangers) < 3 else ["This"]
        raise InputError(f"{_are(what, f'not among {labels[0]} to {labels[-1]}')}.{advice}")
    order = [place_of[symbol] for symbol in written]
    missing = [label for label, place in place_of.items() if place not in order]
    if all(place_of[label] in given for label in missing) and len(order) + len(missing) == size:
        for place in sorted(place_of[label] for label in missing):
            order.insert(place, place)
        return order
    repeated = [symbol for symbol, count in Counter(written).items() if count > 1]
    missing = [label for label in missing if place_of[label] not in given]
    faults = [_are(which, fault) for which, fault in ((repeated, "repeated"), (missing, "missing")) if which]
    raise InputError(", and ".join(faults) + ".")


def read_key(text: str) -> dict[int, list[Puzzle]]:
    """A typed answer key, by version: a line each, exercises between semicolons, and what is given in brackets."""
    by_version: dict[int, list[str]] = {}
    number = None  # a label may stand on a line of its own
    for line in map(str.strip, tidy(text).splitlines()):
        if label := VERSION.match(line):
            number, rest = version_number(label[0]), line[label.end() :]
            line = rest.rpartition(":")[2] if ":" in rest else re.sub(r"^\W*\([^()]{3,}\)", "", rest)
        if line.strip(" -–—=."):
            if (number := number or len(by_version) + 1) in by_version:
                raise InputError(f"The answer key has two lines for version {number}. Give each its own number.")
            by_version[number], number = [part for part in line.split(";") if part.strip()], None
    parts = list(by_version.values())
    if not parts or not all(parts):
        raise InputError("The answer key is empty. Type the right order, such as BDAC.")
    if len(parts) > MAX_VERSIONS or max(map(len, parts)) > MAX_EXERCISES:
        raise InputError(f"An answer key has at most {MAX_VERSIONS} lines, each of {MAX_EXERCISES} exercises at most.")
    versions = [list(map(_typed_puzzle, line)) for line in parts]
    if len({tuple(puzzle.exercise for puzzle in puzzles) for puzzles in versions}) > 1:
        raise InputError(
            "Each line of the answer key is a version, so the lines must be alike in length. "
            "Put the exercises of one version on one line, as in BDAC; CAB."
        )
    return dict(sorted(zip(by_version, versions, strict=True)))


def _typed_puzzle(text: str) -> Puzzle:
    size = len(WORD.findall(text))
    key = symbols(text, size)
    numbers = {str(number + 1) for number in range(len(key))}
    letters = ascii_uppercase[max(0, ascii_uppercase.find(min(key, default="A"))) :][: len(key)]  # PQRS will do
    if len(key) < 2 or len(set(key)) < len(key) or set(key) not in (numbers, set(letters)):
        raise InputError(
            f"The answer key “{text.strip()[:40]}” must have each letter or number once, as in BDAC or 2-4-1-3."
        )
    given = [key.index(label) for label in re.findall(r"\((\w+)\)", text.upper()) if label in key]
    sentences = [f"Sentence {place + 1}" for place in range(len(key))]
    return Puzzle(Exercise(sentences, given=given if len(given) < len(key) else ()), tuple(key))


def _are(labels: Iterable[str], what: str) -> str:
    *others, last = dict.fromkeys(labels)
    return f"{', '.join(others)} and {last} are {what}" if others else f"{last[:20]} is {what}"
