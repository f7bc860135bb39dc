"""Marks for a class. Equal sentences may swap, and what was given earns nothing."""

import io
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, astuple, dataclass, field
from typing import Any

from sentorder.errors import InputError, shown
from sentorder.exercises.answers import Script, by_exercise, read_scripts
from sentorder.exercises.labels import read_key, read_order, version_number
from sentorder.exercises.worksheet import Exercise, Puzzle, Worksheet
from sentorder.files.spreadsheets import write_csv, write_xlsx


@dataclass(frozen=True)
class Score:
    exact: int = 0  # answers that are wholly right
    answers: int = 0
    right_positions: int = 0
    positions: int = 0
    right_neighbours: int = 0  # sentences directly followed by the right one, wherever they stand
    neighbours: int = 0


@dataclass(frozen=True)
class Mark:
    exercise: int | None  # from 1. None if the whole line could not be read
    written: str
    score: Score | None = None
    problem: str | None = None  # why it has no score


@dataclass(frozen=True)
class Pupil:
    line: int
    name: str
    version: int | None
    marks: list[Mark]
    total: Score  # of the answers that could be read


@dataclass(frozen=True)
class MissedJoin:
    exercise: int
    sentences: tuple[str, ...]  # the two that belong together
    labels: list[str]  # such as "B → D", for each version
    missed: int
    answers: int


@dataclass(frozen=True)
class Grades:
    pupils: list[Pupil]
    total: Score
    missed_joins: list[MissedJoin]  # the most missed first
    notes: list[str] = field(default_factory=list)

    @property
    def problems(self) -> list[str]:
        """A line for each answer that could not be read, and so has no score."""
        return [_problem(pupil, mark) for pupil in self.pupils for mark in pupil.marks if mark.problem]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"problems": self.problems}

    def spreadsheet(self, format: str) -> bytes:
        """A "csv" or "xlsx" file with a row an answer. An xlsx file has totals and the missed joins too."""
        no_score = dict.fromkeys(asdict(Score()))
        answers = [
            {"name": pupil.name, "line": pupil.line, "version": pupil.version, "exercise": mark.exercise}
            | {"written": mark.written, **(asdict(mark.score) if mark.score else no_score), "problem": mark.problem}
            for pupil in self.pupils
            for mark in pupil.marks
        ]
        stream = io.BytesIO()
        if format == "csv":
            write_csv(stream, list(answers[0]), answers)
        elif format == "xlsx":
            pupils = [
                {"name": pupil.name, **(asdict(pupil.total) if pupil.total.answers else no_score)}
                | {"unread": sum(not mark.score for mark in pupil.marks)}
                for pupil in self.pupils
            ]
            joins = [asdict(join) | {"sentences": " → ".join(join.sentences)} for join in self.missed_joins]
            sheets = {"Pupils": (list(pupils[0]), pupils), "Answers": (list(answers[0]), answers)}
            write_xlsx(stream, sheets | {"Missed joins": (["exercise", "sentences", "missed", "answers"], joins)})
        else:
            raise InputError(f"Marks are saved as csv or xlsx, not {shown(format)}.")
        return stream.getvalue()


def grade(answers: str, key: Worksheet | str) -> Grades:
    """`answers` has a pupil a line, or is a table. `key` is the worksheet, or a typed key such as "BDAC"."""
    if not isinstance(key, Worksheet | str):
        raise InputError(f"The key must be a worksheet, or a text such as BDAC, not {shown(key)}.")
    versions = dict(enumerate(key.puzzles, start=1)) if isinstance(key, Worksheet) else read_key(key)
    first = next(iter(versions.values()))
    missed: Counter[tuple[int, int]] = Counter()
    pupils, notes = [], []
    for script in read_scripts(answers, first):
        pupil = _pupil(script, versions, missed)
        if script.title and not pupil.total.answers:
            notes.append(f"Left out, as a heading: line {script.line}, “{script.title[:60]}”.")
        else:
            pupils.append(pupil)
    if not pupils:
        raise InputError("There are no answers. Give a pupil a line, as in Ana: BDAC.")
    read = Counter(mark.exercise for pupil in pupils for mark in pupil.marks if mark.score)
    joins = [
        MissedJoin(
            number,
            tuple(first[number - 1].exercise.sentences[place : place + 2]),
            [" → ".join(puzzles[number - 1].key[place : place + 2]) for puzzles in versions.values()],
            count,
            read[number],
        )
        for (number, place), count in sorted(missed.items())
    ]
    joins.sort(key=lambda join: -join.missed / join.answers)
    names = Counter(pupil.name for pupil in pupils if pupil.name)
    notes += [f"{name} is on {count} lines. Each was graded." for name, count in names.items() if count > 1]
    return Grades(pupils, _sum(pupil.total for pupil in pupils), joins, notes)


def _pupil(script: Script, versions: Mapping[int, Sequence[Puzzle]], missed: Counter[tuple[int, int]]) -> Pupil:
    """Counts the joins that the pupil missed, by exercise and place, in `missed`."""
    try:
        version = _version(script.version, list(versions))
        texts = by_exercise(script.parts, versions[version])
    except InputError as error:
        unread = Mark(None, " ".join(script.parts).strip(), problem=str(error))
        return Pupil(script.line, script.name, None, [unread], Score())
    marks = []
    for number, (text, puzzle) in enumerate(zip(texts, versions[version], strict=True), start=1):
        try:
            score, places = _score(puzzle.exercise, read_order(text, puzzle))
        except InputError as error:
            marks.append(Mark(number, text, problem=str(error)))
        else:
            marks.append(Mark(number, text, score))
            missed.update((number, place) for place in places)
    return Pupil(script.line, script.name, version, marks, _sum(mark.score for mark in marks if mark.score))


def _version(written: str, known: Sequence[int]) -> int:
    if not written and len(known) > 1:
        raise InputError("The version is missing. Add it to the line, as in v2.")
    number = version_number(written) if written else known[0]
    if number is None or number not in known:
        raise InputError(f"The answer key has no version {number or written[:20]}.")
    return number


def _score(exercise: Exercise, order: list[int]) -> tuple[Score, list[int]]:
    """Also the places whose join to the next sentence was missed."""
    truth, free = exercise.wordings, exercise.free
    read = tuple(truth[place] for place in order)
    joins = [place for place in range(len(truth) - 1) if place in free or place + 1 in free]
    made, missed = Counter(read[place : place + 2] for place in joins), []
    for place in joins:
        made[pair := tuple(truth[place : place + 2])] -= 1
        if made[pair] < 0:
            missed.append(place)
    right = sum(read[place] == truth[place] for place in free)
    return Score(int(read == truth), 1, right, len(free), len(joins) - len(missed), len(joins)), missed


def _sum(scores: Iterable[Score]) -> Score:
    return Score(*map(sum, zip(*map(astuple, scores), strict=True)))


def _problem(pupil: Pupil, mark: Mark) -> str:
    exercise = len(pupil.marks) > 1 and f"exercise {mark.exercise}"
    where = [f"Line {pupil.line}", pupil.name[:60], exercise, mark.written and f"“{mark.written[:60]}”"]
    return f"{', '.join(part for part in where if part)}: {mark.problem}"
