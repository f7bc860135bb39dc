"""A class's marks, and the spreadsheet that takes them to a mark book."""

import io
from collections.abc import Iterable
from dataclasses import asdict, astuple, dataclass, field
from typing import Any

from sentorder.errors import InputError, shown
from sentorder.files.spreadsheets import write_csv, write_xlsx

_HEADINGS = ("Wholly right", "Exercises", "In the right place", "Sentences", "With the right neighbour", "Joins")


@dataclass(frozen=True)
class Score:
    exact: int = 0  # answers that are wholly right
    answers: int = 0
    right_positions: int = 0
    positions: int = 0
    right_neighbours: int = 0  # sentences directly followed by the right one, wherever they stand
    neighbours: int = 0

    def points(self, scoring: str) -> tuple[int, int]:
        """Those earned, and those possible."""
        return {
            "exact": (self.exact, self.answers),
            "position": (self.right_positions, self.positions),
            "neighbour": (self.right_neighbours, self.neighbours),
        }[scoring]

    def percent(self, scoring: str) -> float | None:
        earned, possible = self.points(scoring)
        return round(100 * earned / possible, 1) if possible else None


def total_of(scores: Iterable[Score]) -> Score:
    return Score(*map(sum, zip(*map(astuple, scores), strict=True)))


@dataclass(frozen=True)
class Mark:
    exercise: int | None  # from 1. None if the whole line could not be read
    written: str
    score: Score | None = None
    problem: str | None = None  # why it has no score
    blank: bool = False  # then it scores zero


@dataclass(frozen=True)
class Pupil:
    line: int
    name: str
    version: int | None
    marks: list[Mark]
    total: Score  # of the answers that could be read
    percent: float | None = None  # None while an answer cannot be read, since leaving that out would raise the mark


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
    scoring: str = "position"

    @property
    def percent(self) -> float | None:
        """Of all the pupils who have one."""
        return total_of(pupil.total for pupil in self.pupils if pupil.percent is not None).percent(self.scoring)

    @property
    def problems(self) -> list[str]:
        """A line for each answer that could not be read, and so has no score."""
        return [_problem(pupil, mark) for pupil in self.pupils for mark in pupil.marks if mark.problem]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"percent": self.percent, "problems": self.problems}

    def spreadsheet(self, format: str) -> bytes:
        """A "csv" or "xlsx" file with a row a pupil. An xlsx file has each answer and the missed joins too."""
        if format not in ("csv", "xlsx"):
            raise InputError(f"Marks are saved as csv or xlsx, not {shown(format)}.")
        stream, pupils = io.BytesIO(), list(map(self._row, self.pupils))
        if format == "csv":
            write_csv(stream, list(pupils[0]), pupils)
            return stream.getvalue()
        answers = [
            {"Name": pupil.name, "Line": pupil.line, "Version": pupil.version, "Exercise": mark.exercise}
            | {"Answer": mark.written, "Percent": mark.score and mark.score.percent(self.scoring)}
            | {**_cells(mark.score), "Problem": mark.problem}
            for pupil in self.pupils
            for mark in pupil.marks
        ]
        headings = ["Exercise", "Sentences", "Missed by", "Out of"]
        rows = ((join.exercise, " → ".join(join.sentences), join.missed, join.answers) for join in self.missed_joins)
        joins = [dict(zip(headings, row, strict=True)) for row in rows]
        sheets = {"Pupils": (list(pupils[0]), pupils), "Answers": (list(answers[0]), answers)}
        write_xlsx(stream, sheets | {"Missed joins": (headings, joins)})
        return stream.getvalue()

    def _row(self, pupil: Pupil) -> dict[str, Any]:
        problems = [_problem(pupil, mark) for mark in pupil.marks if mark.problem]
        return (
            {"Name": pupil.name or f"Line {pupil.line}", "Percent": pupil.percent, "Scored by": self.scoring}
            | {"Version": pupil.version, **_cells(pupil.total if pupil.total.answers else None)}
            | {"Left blank": sum(mark.blank for mark in pupil.marks), "Could not be read": " ".join(problems) or None}
        )


def _cells(score: Score | None) -> dict[str, int | None]:
    return dict(zip(_HEADINGS, astuple(score), strict=True)) if score else dict.fromkeys(_HEADINGS)


def _problem(pupil: Pupil, mark: Mark) -> str:
    exercise = len(pupil.marks) > 1 and f"exercise {mark.exercise}"
    where = [f"Line {pupil.line}", pupil.name[:60], exercise, mark.written and f"“{mark.written[:60]}”"]
    return f"{', '.join(part for part in where if part)}: {mark.problem}"
