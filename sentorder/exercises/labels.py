"""Reading an order as people write it: "BDAC", "b, d, a, c", "2-4-1-3" or "1. B 2. D 3. A 4. C"."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from string import ascii_uppercase

from sentorder.errors import InputError
from sentorder.exercises.worksheet import Puzzle

WORD = re.compile(r"[^\W_]+")
VERSION = re.compile(r"\(?\b(?:(?:versi[oó]n|v)\.? ?(\d{1,2})|versi[oó]n ([a-j]))\b\)?", re.IGNORECASE)
EMPTY = -1  # in an order, a box that the pupil left empty

_GAP = re.compile(r"_{3,}|[_?]")
_PLAIN = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)} | dict.fromkeys(map(ord, "\xa0\u202f\u3000"), 32)
_LINK = re.compile(r"(?<=\W)(?:and|then)(?=\W+\w\b)", re.IGNORECASE)
_PLACED = re.compile(r"(\d{1,2})(?: ?[-–.):=]? ?\(?([A-Za-z]|(?<!\d)[_?])\)?|[.):=] (\d{1,2})(?![.):=]))(?![^\W_])")
_PLACED_RUN = re.compile(rf"(?<![^\W_]){_PLACED.pattern}(?:[ \t,;/.]{{1,6}}{_PLACED.pattern})+")
_PLACED_LINES = re.compile(r"(?m)(?:(?:\A|\n)\d{1,2}[.):]? ?[A-Za-z_?] *$){2,}")
_CLASS = re.compile(r"\d{1,2}[A-Za-z]\W+(?=\d{1,2}[.)])")  # as in "7B 1. B 2. D"
_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d\d?[/.]\d\d?[/.]\d{4}|\d\d?-[A-Z][a-z]{2}(?:-\d\d)?")


def tidy(text: str) -> str:
    """With full-width letters and special spaces made plain, and without the "and" of "b, a and c".

    Lines of a place each, "1. B" above "2. D", join the line before them and leave their own empty.
    """
    text = _LINK.sub("", "\n".join(unicodedata.normalize("NFC", text).translate(_PLAIN).splitlines()))
    return _PLACED_LINES.sub(lambda lines: lines[0].replace("\n", " ") + "\n" * lines[0].count("\n"), text)


def unnumbered(text: str) -> str:
    """With "B D A C" for "1. B 2. D 3. A 4. C". Where the numbers start again, so does an exercise."""

    def labels(run: re.Match[str]) -> str:
        exercises: list[dict[int, str]] = [{}]
        before = found[0] if (found := _CLASS.match(run[0])) else ""
        for pair in _PLACED.finditer(run[0], len(before)):
            if int(pair[1]) in exercises[-1]:
                exercises.append({})
            exercises[-1][int(pair[1])] = f"({pair[2]})" if "(" in pair[0] else pair[2] or pair[3]
        if min(exercises[0], default=4) > 3:
            return run[0]
        return before + "; ".join(" ".join(placed[place] for place in sorted(placed)) for placed in exercises)

    return _PLACED_RUN.sub(labels, text)


def is_blank(text: str, puzzle: Puzzle | None = None) -> bool:
    """Nothing, a dash or a question mark; or no more than the given labels, which stood in the boxes already."""
    given = [line.label for line in puzzle.solved if line.given] if puzzle else []
    return symbols(text, len(puzzle.key) if puzzle else 0) in ([], given)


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
            return bool(read_order(unnumbered(text).partition(";")[0], puzzle, with_gaps=True))
    return False


def read_order(text: str, puzzle: Puzzle, *, with_gaps: bool = False) -> list[int]:
    """The true places in the order written. Given sentences may be left out. 1 stands for A, and A for 1.

    `with_gaps`, a ? or a _ may stand for each missing label, whose box is then `EMPTY`.
    """
    size, given = len(puzzle.key), puzzle.exercise.given
    if not (written := symbols(unnumbered(text), size)):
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
    missing = [label for label, place in place_of.items() if place not in order and place not in given]
    repeated = [symbol for symbol, count in Counter(written).items() if count > 1]
    left_out = sorted(set(given) - set(order))
    if missing and with_gaps:
        boxes = [box for run in _GAP.split(unnumbered(text)) for box in ("?", *symbols(run, size))][1:]
        order = [place_of.get(box, EMPTY) for box in boxes]
    if not repeated and len(order) + len(left_out) == size:
        for place in left_out:
            order.insert(place, place)
        return order
    faults = [_are(which, fault) for which, fault in ((repeated, "repeated"), (missing, "missing")) if which]
    raise InputError(", and ".join(faults) + ".")


def _are(labels: Iterable[str], what: str) -> str:
    *others, last = dict.fromkeys(labels)
    return f"{', '.join(others)} and {last} are {what}" if others else f"{last[:20]} is {what}"
