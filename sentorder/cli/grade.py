"""sentorder grade"""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from sentorder import exercises
from sentorder.cli import shared, worksheets
from sentorder.cli.outputs import writing
from sentorder.cli.streams import name_of, read_bytes, refuse_to_overwrite
from sentorder.errors import InputError
from sentorder.exercises import Grades
from sentorder.exercises.marks import Score
from sentorder.exercises.passages import MAX_FILE_BYTES

JOINS_SHOWN = 5

commands = Typer()


@commands.command()
def grade(
    answers: Annotated[
        list[Path],
        Argument(help="Answers or hand-in codes: text, CSV, xlsx, docx or a folder of .txt; - for standard input."),
    ],
    key: Annotated[
        list[str] | None,
        Option(help='The right order, such as BDAC, "BDAC|BADC" or "BDAC; CAB". Repeat it for each version.'),
    ] = None,
    passages: Annotated[
        Path | None,
        Option(
            "--set", "--passages", help="In place of --key, the set, or the passages with the options that they had."
        ),
    ] = None,
    scoring: worksheets.Scoring = None,
    pick: worksheets.Pick = None,
    versions: worksheets.Versions = None,
    seed: worksheets.Seed = None,
    give_first: worksheets.GiveFirst = False,
    give: worksheets.Give = None,
    accept: worksheets.Accept = None,
    labels: worksheets.Labels = None,
    output: Annotated[Path | None, Option(help="Also save the marks, as .xlsx or .csv.")] = None,
    as_json: shared.Json = False,
) -> None:
    """Grade a class's answers to a worksheet or a test page."""
    if bool(key) == bool(passages):
        raise InputError("Give either --key, such as --key BDAC, or --set with the worksheet's set or passages.")
    if key and (give_first or give or accept):
        raise InputError('With --key, put what was given in brackets and | between orders, as in "(A)CBD|(A)BCD".')
    files = [file for path in answers for file in _files(path)]
    for file in [*files, *filter(None, [passages])]:
        refuse_to_overwrite(file, output)
    text = "\n".join(exercises.answers_in_file(read_bytes(one, MAX_FILE_BYTES), name_of(one)).rstrip() for one in files)
    if passages:
        given = ["1"] * give_first + (give or [])
        sheet = worksheets.read_worksheet(
            passages, give=given, accept=accept, pick=pick, versions=versions, seed=seed, labels=labels
        )
        for number, puzzles in enumerate(sheet.puzzles, start=1):
            shared.note(f"Key of version {number}: {'; '.join(' | '.join(puzzle.answers) for puzzle in puzzles)}")
    grades = exercises.grade(text, sheet if passages else "\n".join(key or []), scoring)
    if output:
        content = grades.spreadsheet(format := output.suffix.lower().removeprefix("."))
        with writing(output, f"grade {format}") as stream:
            stream.write(content)
    print(json.dumps(grades.to_dict(), ensure_ascii=False) if as_json else _marks(grades), flush=True)
    for line in grades.notes + [f"Not graded. {problem}" for problem in grades.problems]:
        shared.note(line)


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    if not (files := sorted(file for file in path.rglob("[!.]*.[tT][xX][tT]") if file.is_file())):
        raise InputError(f"{path} holds no .txt files. Name the files that have the answers.")
    return files


def _marks(grades: Grades) -> str:
    def cells(score: Score, percent: float | None) -> list[str]:
        points = [score.points(scoring) for scoring in ("exact", "position", "neighbour")]
        fractions = [f"{right}/{possible}" if possible else "-" for right, possible in points]
        return [*fractions, "-" if percent is None else f"{percent:g}%"]

    rows = [["Pupil", "Exact", "Position", "Neighbour", "Percent"]]
    rows += [[one.name[:40] or f"Line {one.line}", *cells(one.total, one.percent)] for one in grades.pupils]
    rows.append(["Class", *cells(grades.total, grades.percent)])
    width = max(len(row[0]) for row in rows)
    lines = [name.ljust(width) + "".join(cell.rjust(11) for cell in rest) for name, *rest in rows]
    lines += ["", f"Percent is by --scoring {grades.scoring}."] + ["", "Joins missed most"] * bool(grades.missed_joins)
    for join in grades.missed_joins[:JOINS_SHOWN]:
        where = f"exercise {join.exercise}, {' or '.join(join.labels)}"
        lines.append(f"{join.missed} of {join.answers} ({where}): {' → '.join(join.sentences)}")
    return "\n".join(lines)
