"""A class's answers, as a table with a header or as a pupil a line, to names, versions and one text an exercise."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise, takewhile
from typing import NamedTuple

from sentorder.errors import InputError, shown
from sentorder.exercises.answer_tables import columns_of, known_headings, rows_of
from sentorder.exercises.labels import VERSION, WORD, is_order, symbols, tidy, unnumbered
from sentorder.exercises.passages import MAX_TEXT_BYTES, check_size
from sentorder.exercises.sets import is_set
from sentorder.exercises.worksheet import Puzzle
from sentorder.files import archives
from sentorder.files.decoding import decoded
from sentorder.files.opening import opened
from sentorder.text.limits import check_characters

MAX_CHARACTERS = 200_000
MAX_LINES = 5000

_SAMPLE = 200  # rows that show what a column holds; words that show whether a line has an answer
_EXERCISE_NUMBER = re.compile(r"(?i)(?<![^\s;,])(?:q|ex(?:ercise)?\.? ?)?(\d{1,2})[.):] *(?=[a-z])")
_DEBRIS = re.compile(r"[\ufeff\u200b\u200e\u200f\u2060]|^```\w*", re.MULTILINE)
_PADDING = " \t,;:|=\"'“”*•–—-"


class Script(NamedTuple):
    """What one pupil handed in."""

    line: int
    name: str
    version: str  # as written, or empty
    parts: list[str]  # for `by_exercise`
    title: str = ""  # the whole line, if it stands above a header and so may be no pupil's
    without_column: Sequence[int] = ()  # the exercises, from 1, that its table lacks
    problem: str = ""


def answers_in_file(data: bytes, name: str = "The file") -> str:
    """The text of a txt, CSV, xlsx or docx file, or of a zip of hand-in files, for `grade`. Tabs divide cells."""
    check_size(data, name)
    if is_set(data):
        raise InputError(f"{name} is a saved set, not the pupils' answers. Open it as the set.")
    if handed_in := _zipped_texts(data, name):
        return _checked("\n".join(handed_in))
    with opened(data, name) as content:
        if not isinstance(content, list):
            return _checked(content.read(MAX_CHARACTERS))
    lines = []
    for sheet in content:
        lines += [label[0] for label in VERSION.finditer(sheet.name)]  # a sheet for each version
        lines += ["\t".join(" ".join(cell.split()) for cell in row.cells or [row.heading]) for row in sheet.rows]
    return _checked("\n".join(lines).rstrip())


def read_scripts(text: str, puzzles: Sequence[Puzzle]) -> Iterator[Script]:
    """From `checked_answers`. A heading such as "Version 2 (back row)" holds for the lines below it."""
    rows, header = rows_of(text, puzzles)
    lines = [(row, whole) for row in rows if WORD.search(whole := " ".join(row.cells).strip(_PADDING))]
    are_labelled = any(VERSION.search(whole) and has_order(whole, puzzles) for _, whole in lines)
    columns, version = None, ""
    for index, (row, whole) in enumerate(lines, start=1):
        label = VERSION.search(whole)
        is_bare = label and re.fullmatch(r"\s*(?:\(.*\))?", VERSION.sub("", whole))
        if label and (is_bare or not (are_labelled or has_order(whole, puzzles) or known_headings(row))):
            version = label[0]
        elif row is header or known_headings(row):
            below = (other for other, _ in lines[index : index + _SAMPLE])
            body = list(takewhile(lambda other: not known_headings(other), below))
            columns = columns_of(row, body, puzzles) if len(row.cells) > 1 else None
            if not known_headings(row) and len(row.cells) < 3:  # it may be a pupil's
                yield Script(row.number, "", "", [], whole)
        else:
            if columns:
                name = " ".join(" ".join(map(row.cell, columns.names)).split())
                lacking = [number for number, at in enumerate(columns.answers, start=1) if at is None]
                script = Script(row.number, name, row.cell(columns.version), columns.parts(row), without_column=lacking)
            else:
                script = _from_line(row.number, " ".join(row.cells), puzzles)
            is_above = header and row.number < header.number
            yield script._replace(version=script.version or version, title=whole if is_above else "")


def by_exercise(parts: list[str], puzzles: Sequence[Puzzle]) -> list[str]:
    """One text for each exercise, however the pupil kept them apart."""
    text = unnumbered("\t".join(parts))
    if len(puzzles) == 1:
        return [" ".join(text.split())]
    for pieces in (parts, text.split("\t"), re.split("[;/|]", text)):
        if len(pieces) == len(puzzles):
            return [piece.strip() for piece in pieces]
    if numbered := _numbered(text, len(puzzles))[1]:
        return numbered
    sizes = [len(puzzle.key) for puzzle in puzzles]
    words = [word for word in re.split(r"[\s,;/|]+", text) if WORD.search(word)]
    if len(words) == len(puzzles) and all(len(word) > 1 for word in words):
        return words
    written = symbols(text, max(sizes))
    for counts in (sizes, [len(puzzle.exercise.free) for puzzle in puzzles]):
        if len(written) == sum(counts):
            return [" ".join(written[start:end]) for start, end in pairwise([0, *accumulate(counts)])]
    raise InputError(
        f"There should be {len(puzzles)} answers, one an exercise. Put semicolons between them, and - for a blank."
    )


def checked_answers(text: str) -> str:
    """Without invisible characters, and with one kind of line break."""
    return tidy(_DEBRIS.sub("", _checked(text)))


def _checked(text: str) -> str:
    if not isinstance(text, str):
        raise InputError(f"The answers must be a text, not {shown(text)}.")
    if len(text) > MAX_CHARACTERS or len(text.splitlines()) > MAX_LINES:
        raise InputError(f"The answers pass {MAX_LINES:,} lines or {MAX_CHARACTERS:,} characters. Grade them in parts.")
    check_characters(text)
    return text


def _zipped_texts(data: bytes, name: str) -> list[str]:
    """Of a zip file that holds nothing but .txt files, as a platform gives out what was handed in."""
    if not data.startswith(archives.SIGNATURE):
        return []
    archive = archives.Archive(data, name)
    if not all(part.lower().endswith(".txt") for part in archive.parts):
        return []
    archives.check_size(sum(archive.zip.getinfo(part).file_size for part in archive.parts), MAX_TEXT_BYTES, name)
    with archives.naming_damage(name):
        return [decoded(archive.zip.read(part), f"{name}, {part},").read().strip() for part in sorted(archive.parts)]


def has_order(line: str, puzzles: Sequence[Puzzle]) -> bool:
    words = WORD.findall(VERSION.sub("", line))[:_SAMPLE]
    runs = (
        words[start : start + size] for size in {1, *(len(one.key) for one in puzzles)} for start in range(len(words))
    )
    return any(is_order(" ".join(run), puzzles) for run in runs)


def _from_line(number: int, line: str, puzzles: Sequence[Puzzle]) -> Script:
    version = VERSION.search(line)
    line = unnumbered(VERSION.sub("", line, count=1)).strip(_PADDING.replace(";", "").replace(":", ""))
    name, parts = _numbered(line, len(puzzles))
    if not parts:
        name, colon, answer = line.partition(":")
        if not colon:
            name, answer = line[: (start := _answer_start(line, puzzles))], line[start:]
        parts = [answer.strip()]
    return Script(number, name.rstrip("([").strip(_PADDING), version[0] if version else "", parts)


def _numbered(text: str, count: int) -> tuple[str, list[str]]:
    """What stands before "1) BDAC 3) CAB", and its answers, where one left out is blank. Or no answers."""
    name, *pieces = _EXERCISE_NUMBER.split(text)
    answers = dict(zip(map(int, pieces[::2]), pieces[1::2], strict=True))
    is_sound = count > 1 and len(answers) == len(pieces) // 2 and answers.keys() <= set(range(1, count + 1))
    if len(answers) < 2:  # "Pupil 2: BDAC; CAB" numbers no exercise
        is_sound = is_sound and bool(answers) and name.rstrip().endswith(":") and ";" not in pieces[1]
    return name, [answers.get(number, "") for number in range(1, count + 1)] if is_sound else []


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
