"""A class's answers, as a table with a header or as a pupil a line, to names, versions and one text an exercise."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from sentorder.errors import InputError
from sentorder.exercises.labels import WORD, symbols, tidy
from sentorder.exercises.passages import check_size
from sentorder.exercises.worksheet import Puzzle
from sentorder.files.opening import opened
from sentorder.files.sheets import NO_SEPARATOR, SheetRow, best_separator, delimited, row_of, text_lines
from sentorder.text.limits import check_characters

MAX_CHARACTERS = 200_000
MAX_LINES = 5000

_HEAD_ROWS = 20
_ROLES = {
    "name": r"(?:(?:your|full|first|last|given|family|pupil|student)(?:'?s)? ?)?(?:name|surname)s?|pupils?|students?",
    "id": r"(?:(?:pupil|student) ?)?(?:id|no|number)|e ?mail(?: address)?|username",
    "version": r"version|variant",
    "answer": r"(?:your )?(?:answers?|order|response|sequence|exercise|ex|question|task|position) ?\d*|q ?\d+",
    "aside": r"(?:\w+ )?(?:time(?:stamp)?|date|class|group|form|score|points|marks?|grade|comments?|notes?)",
}
_VERSION = re.compile(r"\(?\b(?:version|v)\.? ?(\d{1,2})\b\)?", re.IGNORECASE)
_EXERCISE_NUMBER = re.compile(r"(?<![^\s;,])(\d{1,2})[.):] *(?=[A-Za-z])")
_DEBRIS = re.compile(r"[\ufeff\u200b\u200e\u200f\u2060]|^```\w*", re.MULTILINE)
_PADDING = " \t,;:|=\"'“”*•–—-"


class Script(NamedTuple):
    """What one pupil handed in."""

    line: int
    name: str
    version: str  # as written, or empty
    parts: list[str]  # for `by_exercise`
    title: str = ""  # the whole line, if it stands above a header and so may be no pupil's


def answers_in_file(data: bytes, name: str = "The file") -> str:
    """The text of a txt, CSV, xlsx or docx file, for `grade`. Cells have tabs between them."""
    check_size(data, name)
    with opened(data, name) as content:
        if not isinstance(content, list):
            return _checked(content.read(MAX_CHARACTERS))
    rows = [row for sheet in content for row in sheet.rows]
    return _checked("\n".join("\t".join(" ".join(cell.split()) for cell in row.cells) for row in rows).rstrip())


def read_scripts(text: str, puzzles: Sequence[Puzzle]) -> Iterator[Script]:
    """A line that only says "Version 2" holds for the lines below it."""
    text = tidy(_DEBRIS.sub("", _checked(text)))
    roles: list[str] = []
    version = ""
    rows = _rows(text)
    header = next((row.number for row in rows[:_HEAD_ROWS] if _header_merit(row)), 0)
    for row in rows:
        whole = " ".join(row.cells)
        if not WORD.search(whole):
            continue
        if heading := _VERSION.fullmatch(whole.strip(_PADDING)):
            version = heading[1]
        elif _header_merit(row):
            roles = list(map(_role, row.cells))
        else:
            script = _from_cells(row, roles) if len(roles) > 1 else _from_line(row.number, whole, puzzles)
            yield script._replace(version=script.version or version, title=whole if row.number < header else "")


def by_exercise(parts: list[str], puzzles: Sequence[Puzzle]) -> list[str]:
    """One text for each exercise, however the pupil kept them apart."""
    text = "\t".join(parts)
    if len(puzzles) == 1:
        return [" ".join(text.split())]
    for pieces in (parts, text.split("\t"), re.split("[;/|]", text)):
        if len(pieces) == len(puzzles):
            return [piece.strip() for piece in pieces]
    sizes = [len(puzzle.key) for puzzle in puzzles]
    words = [word for word in re.split(r"[\s,;/|]+", text) if WORD.search(word)]
    if len(words) == len(puzzles) and all(len(word) > 1 for word in words):
        return words
    written = symbols(text, max(sizes))
    for counts in (sizes, [len(puzzle.exercise.free) for puzzle in puzzles]):
        if len(written) == sum(counts):
            return [" ".join(written[start:end]) for start, end in pairwise([0, *accumulate(counts)])]
    raise InputError(f"There should be {len(puzzles)} answers, one for each exercise. Put semicolons between them.")


def _checked(text: str) -> str:
    if not isinstance(text, str):
        raise InputError(f"The answers must be a text, not {type(text).__name__}.")
    if len(text) > MAX_CHARACTERS or len(text.splitlines()) > MAX_LINES:
        raise InputError(f"The answers pass {MAX_LINES:,} lines or {MAX_CHARACTERS:,} characters. Grade them in parts.")
    check_characters(text)
    return text


def _rows(text: str) -> list[SheetRow]:
    """Only a header shows that commas divide cells, and not the letters of one answer."""
    lines = list(text_lines([text]))
    separator = best_separator(lines, lambda rows: (max(map(_header_merit, rows[:_HEAD_ROWS]), default=0),))
    if separator == NO_SEPARATOR:
        return [row_of(number, [line]) for number, line in enumerate(text.splitlines(), start=1)]
    rows = list(delimited(lines, separator, lines))
    if bad := next((row for row in rows if row.problem), None):
        raise InputError(f"The answers, line {bad.number}: {bad.problem}")
    return rows


def _role(heading: str) -> str:
    words = " ".join(re.findall(r"(?:[^\W_]|')+", heading.lower().replace("’", "'")))
    return next((role for role, pattern in _ROLES.items() if re.fullmatch(pattern, words)), "" if words else "aside")


def _header_merit(row: SheetRow) -> int:
    roles = [role for role in map(_role, row.cells) if role not in ("", "aside")]
    return len(roles) if "answer" in roles or (len(row.cells) > 1 and _role(row.cells[0]) and roles) else 0


def _from_cells(row: SheetRow, roles: list[str]) -> Script:
    cells = row.cells + [""] * (len(roles) - len(row.cells))

    def of(role: str) -> list[str]:
        return [cell for cell, own in zip(cells, roles, strict=False) if own == role]

    others = of("") if "answer" in roles else []
    name = " ".join(" ".join(of("name") or of("id")[:1] or others[:1]).split())
    version = _VERSION.sub(r"\1", "".join(of("version")[:1])).removesuffix(".0")
    return Script(row.number, name, version, (of("answer") or of("")) + cells[len(roles) :])


def _from_line(number: int, line: str, puzzles: Sequence[Puzzle]) -> Script:
    version = _VERSION.search(line)
    line = _VERSION.sub("", line, count=1).strip(_PADDING.replace(";", "").replace(":", ""))
    if len(puzzles) > 1 and _EXERCISE_NUMBER.findall(line) == [str(count + 1) for count in range(len(puzzles))]:
        name, *parts = _EXERCISE_NUMBER.split(line)[::2]
    else:
        name, colon, answer = line.partition(":")
        if not colon:
            name, answer = line[: (start := _answer_start(line, puzzles))], line[start:]
        parts = [answer.strip()]
    return Script(number, name.rstrip("([").strip(_PADDING), version[1] if version else "", parts)


def _answer_start(line: str, puzzles: Sequence[Puzzle]) -> int:
    """After the last word that cannot be labels, and after an initial or a pupil's number that stands apart."""
    words = list(WORD.finditer(line))
    names = [index for index, word in enumerate(words) if _is_name(word[0], puzzles)]
    if names == list(range(len(words))) and all(word[0].istitle() for word in words):
        return len(line)
    start = max((index + 1 for index in names if index < len(words) - 1), default=0)
    lead, *rest = words[start:]
    if rest and (lead[0].isdecimal() or (start and len(lead[0]) == 1)):
        gaps = [line[one.end() : other.start()] for one, other in pairwise(words[start : start + 3])]
        stands_apart = len(rest[0][0]) > 2 or len(set(gaps)) > 1
        sizes = [len(puzzle.key) for puzzle in puzzles]
        is_extra = len(symbols(line[lead.start() :], max(sizes))) > sum(sizes)
        if lead[0].isdecimal() != rest[0][0].isdecimal() or (stands_apart and is_extra):
            return rest[0].start()
    return lead.start()


def _is_name(word: str, puzzles: Sequence[Puzzle]) -> bool:
    """Ada and Abe are names, though made of labels. "Bdac" is an answer that a phone has capitalised."""
    if word.isdecimal() or (len(word) == 1 and word.isascii()):
        return False
    labels = {label for puzzle in puzzles for label in puzzle.key} | set("ABCD")
    strangers = sum(letter not in labels for letter in word.upper())
    if word.istitle():
        is_short = len(word) < min(len(puzzle.exercise.free) for puzzle in puzzles)
        return bool(strangers) or is_short or len(set(word.upper())) < len(word)
    return strangers > len(word) // 4
