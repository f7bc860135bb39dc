"""A class's answers as a table: its header, and which columns hold the names, the versions and the orders."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from sentorder.errors import InputError
from sentorder.exercises.labels import is_order
from sentorder.exercises.worksheet import Puzzle
from sentorder.files.sheets import NO_SEPARATOR, SheetRow, best_separator, delimited, row_of, text_lines

_HEAD_ROWS = 20
_EXERCISE = r"(?:answers?|order|response|sequence|exercise|ex|question|task|position|q(?= ?\d))"
_ROLES = {
    "name": r"(?:(?:your|full|first|last|given|family|pupil|student)(?:'?s)? ?)?(?:name|surname)s?|pupils?|students?",
    "id": r"(?:(?:pupil|student) ?)?(?:id|no|number)|e ?mail(?: address)?|username",
    "version": r"version|variant",
    "answer": rf"(?:your )?{_EXERCISE} ?\d*",
    "aside": r"(?:\w+ )?(?:time(?:stamp)?|date|class|group|form|score|points|marks?|grade|comments?|notes?)",
}
_SOLUTION = re.compile(r"(?i)^\W*(?:(?:correct|right|expected) (?:answer|order|response)|(?:answer )?key|solution)")


class Columns(NamedTuple):
    names: list[int]
    version: int | None
    answers: list[int | None]  # by exercise, or by place within the only one. None where a column is missing
    width: int

    def parts(self, row: SheetRow) -> list[str]:
        """Commas within the last answer may have spilled it over further cells."""
        return [*map(row.cell, self.answers), *row.cells[self.width :]]


def rows_of(text: str, puzzles: Sequence[Puzzle]) -> tuple[list[SheetRow], SheetRow | None]:
    """And the first header. Only a header shows that commas divide cells, and not the letters of one answer."""

    def merit(rows: list[SheetRow]) -> tuple[int, ...]:
        header = _header(rows, puzzles)
        return (known_headings(header), len(header.cells) > 1) if header else (0, False)

    lines = list(text_lines([text]))
    if (separator := best_separator(lines[: 2 * _HEAD_ROWS], merit)) == NO_SEPARATOR:
        rows = [row_of(number, [line]) for number, line in enumerate(text.splitlines(), start=1)]
    else:
        rows = list(delimited(lines, separator, lines))
    if bad := next((row for row in rows if row.problem), None):
        raise InputError(f"The answers, line {bad.number}: {bad.problem}")
    return rows, _header(rows, puzzles)


def known_headings(row: SheetRow) -> int:
    roles = [role for role in map(_role, row.cells) if role not in ("", "aside")]
    return len(roles) if "answer" in roles or (len(row.cells) > 1 and _role(row.cells[0]) and roles) else 0


def columns_of(header: SheetRow, body: Sequence[SheetRow], puzzles: Sequence[Puzzle]) -> Columns:
    """Headings count where they are known. A form's are whole questions, so there the cells decide."""
    roles = ["aside" if _SOLUTION.match(heading) else _role(heading) for heading in header.cells]

    def having(*wanted: str) -> list[int]:
        return [at for at, role in enumerate(roles) if role in wanted]

    def mostly(test: Callable[[str], object], columns: list[int]) -> list[int]:
        filled = {at: [cell for row in body if (cell := row.cell(at))] for at in columns}
        return [at for at, cells in filled.items() if cells and sum(bool(test(c)) for c in cells) >= len(cells) / 2]

    def asking(words: str) -> list[int]:
        return [at for at in having("") if at not in orders and re.search(rf"(?i)\b(?:{words})\b", header.cells[at])]

    orders = mostly(lambda cell: is_order(cell, puzzles), having("", "answer"))
    version = having("version") or asking("version")
    people = mostly(re.compile(r"[^\d@]{2,60}").fullmatch, [at for at in having("") if at not in orders + version])
    names = having("name") or asking("(?:sur)?name|nombre|nom") or (people if orders else [])[:1] or having("id")[:1]
    unknown = [at for at in having("") if at not in names + version]
    if 0 < len(orders) < len(puzzles):  # the others' answers are blank or botched
        orders = sorted({*orders, *having("answer"), *(at for at in unknown if _number(header.cells[at], puzzles))})
    answers = orders or having("answer") or unknown
    names = names or [at for at in unknown if at not in answers][:1]
    return Columns(names, next(iter(version), None), _by_label(answers, header, puzzles), len(roles))


def _header(rows: Sequence[SheetRow], puzzles: Sequence[Puzzle]) -> SheetRow | None:
    """The first row of known headings, or else a row of words directly above the first orders."""
    top = [row for row in rows if row.cells][:_HEAD_ROWS]
    if known := next(filter(known_headings, top), None):
        return known
    for above, row in zip([None, *top], top, strict=False):
        if orders := [at for at, cell in enumerate(row.cells) if is_order(cell, puzzles)]:
            is_worded = above and all(re.search(r"[^\W\d]{3}", above.cell(at)) for at in range(max(orders[-1], 1) + 1))
            return above if is_worded else None
    return None


def _role(heading: str) -> str:
    words = " ".join(re.findall(r"(?:[^\W_]|')+", heading.lower().replace("’", "'")))
    return next((role for role, pattern in _ROLES.items() if re.fullmatch(pattern, words)), "" if words else "aside")


def _by_label(columns: list[int], header: SheetRow, puzzles: Sequence[Puzzle]) -> list[int | None]:
    """Sorted by their headings' numbers, if each has its own."""
    numbered = {_number(header.cells[at], puzzles): at for at in columns}
    if 0 in numbered or len(numbered) < max(len(columns), 1):
        return [*columns]
    is_by_exercise = max(numbered) <= len(puzzles) and (len(columns) > 1 or max(numbered) > 1)
    return [numbered.get(number) for number in (range(1, len(puzzles) + 1) if is_by_exercise else sorted(numbered))]


def _number(heading: str, puzzles: Sequence[Puzzle]) -> int:
    """The one in a heading, or that of the exercise whose title it has. 0 if there is none."""
    if found := re.search(rf"(?i)\b{_EXERCISE}\W{{0,2}}(\d{{1,3}})\b", heading):
        return int(found[1])
    titles = [puzzle.exercise.title.casefold() for puzzle in puzzles]
    if title := max((title for title in titles if title in heading.casefold()), key=len, default=""):
        return titles.index(title) + 1
    return int(found[0]) if (found := re.search(r"\b\d{1,3}\b", heading)) else 0
