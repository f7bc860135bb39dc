"""sentorder exercise, sentorder grade"""

import json
import re
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

import sentorder
from sentorder import exercises
from sentorder.cli import shared
from sentorder.cli.outputs import writing
from sentorder.cli.streams import read_bytes, refuse_to_overwrite
from sentorder.errors import InputError, ModelError
from sentorder.exercises import FORMATS, Advice, Exercise, Grades, Worksheet
from sentorder.exercises.grading import Score
from sentorder.exercises.passages import MAX_FILE_BYTES
from sentorder.exercises.worksheet import INSTRUCTION, TITLE

ADVICE_UNASKED = 10  # passages
JOINS_SHOWN = 5

Versions = Annotated[int, Option(help="How many differently shuffled versions.")]
Seed = Annotated[int, Option(help="The shuffle number. The same number gives the same shuffles.")]
GiveFirst = Annotated[bool, Option("--give-first", help="Tell the pupils each passage's first sentence.")]
Give = Annotated[
    list[str] | None, Option(metavar="E:S", help="Tell them sentence S of exercise E, or S of all. It may be repeated.")
]
Labels = Annotated[str, Option(help="letters or numbers.")]

commands = Typer()


@commands.command()
def exercise(
    file: Annotated[Path, Argument(help=f"Passages in their true order. {shared.FILE_FORMS} - is standard input.")],
    format: Annotated[
        str | None, Option(help=f"{', '.join(FORMATS)}. By default, the output's ending, or else html.")
    ] = None,
    output: Annotated[Path | None, Option(help="A file to write. By default, standard output.")] = None,
    title: Annotated[str, Option(help="The heading.")] = TITLE,
    instruction: Annotated[str, Option(help="What the pupils are asked to do.")] = INSTRUCTION,
    versions: Versions = 1,
    seed: Seed = 1,
    give_first: GiveFirst = False,
    give: Give = None,
    labels: Labels = "letters",
    answer_key: Annotated[bool, Option(help="Include the answer key.")] = True,
    paper: Annotated[str, Option(help="a4 or letter.")] = "a4",
    advice: Annotated[
        bool | None,
        Option(help=f"Then look for second good orders. By default, only for up to {ADVICE_UNASKED} passages."),
    ] = None,
    models: shared.Models = None,
    device: shared.Device = None,
) -> None:
    """Make a worksheet, a quiz file or a practice page."""
    endings = [name for name, known in FORMATS.items() if str(output).lower().endswith(known.ending)]
    format = (format or [*endings, "html"][0]).lower()
    if format in ("docx", "qti") and not output and sys.stdout.isatty():
        raise InputError(f"A {format} file cannot be shown in a terminal. Give --output sheet{FORMATS[format].ending}.")
    refuse_to_overwrite(file, output)
    chosen = _read_exercises(file, give_first, give)
    sheet = Worksheet(chosen, title, instruction, versions, seed, labels, answer_key, paper)
    content = exercises.export(sheet, format)
    with writing(output, f"exercise {format}") as stream:
        stream.write(content)
    if output:
        shared.note(f"Wrote {shared.counted(len(chosen), 'exercise')} to {output}.")
    has_versions = format in ("html", "docx")
    for line in sheet.notes if has_versions else ["Only html and docx have versions."] * (versions > 1):
        shared.note(line)
    if advice is None and len(chosen) > ADVICE_UNASKED:
        shared.note("To look for passages with a second good order, add --advice.")
    elif advice is not False:
        try:
            orderer = sentorder.Orderer(models, device)
            for number, one in enumerate(chosen, start=1):
                shared.note(_advice_lines(number, one, exercises.advise(one, orderer)))
        except ModelError as error:
            shared.note(f"The file is complete, but there is no advice on it. {error}")


@commands.command()
def grade(
    answers: Annotated[Path, Argument(help="A pupil a line: text, CSV, xlsx or docx; - for standard input.")],
    key: Annotated[
        list[str] | None, Option(help='The right order, such as BDAC or "BDAC; CAB". Repeat it for each version.')
    ] = None,
    passages: Annotated[
        Path | None, Option(help="In place of --key, the file of sentorder exercise, with the options that it had.")
    ] = None,
    versions: Versions = 1,
    seed: Seed = 1,
    give_first: GiveFirst = False,
    give: Give = None,
    labels: Labels = "letters",
    output: Annotated[Path | None, Option(help="Also save the marks, as .xlsx or .csv.")] = None,
    as_json: shared.Json = False,
) -> None:
    """Grade a class's answers to a worksheet."""
    if bool(key) == bool(passages):
        raise InputError("Give either --key, such as --key BDAC, or --passages with the worksheet's own file.")
    if key and (give_first or give):
        raise InputError('With --key, put what was given in brackets, as in --key "(A)CBD".')
    refuse_to_overwrite(answers, output)
    text = exercises.answers_in_file(read_bytes(answers, MAX_FILE_BYTES), str(answers))
    if passages:
        refuse_to_overwrite(passages, output)
        sheet = Worksheet(_read_exercises(passages, give_first, give), versions=versions, seed=seed, labels=labels)
        for number, puzzles in enumerate(sheet.puzzles, start=1):
            shared.note(f"Key of version {number}: {'; '.join(puzzle.answer for puzzle in puzzles)}")
    grades = exercises.grade(text, sheet if passages else "\n".join(key or []))
    if output:
        content = grades.spreadsheet(format := output.suffix.lower().removeprefix("."))
        with writing(output, f"grade {format}") as stream:
            stream.write(content)
    print(json.dumps(grades.to_dict(), ensure_ascii=False) if as_json else _marks(grades), flush=True)
    for line in grades.notes + [f"Not graded. {problem}" for problem in grades.problems]:
        shared.note(line)


def _read_exercises(file: Path, give_first: bool, give: list[str] | None) -> list[Exercise]:
    found, notes = exercises.read_passages(read_bytes(file, MAX_FILE_BYTES), str(file))
    for note in notes:
        shared.note(note)
    for wish in ["1"] * give_first + (give or []):
        match = re.fullmatch(r"(?:(\d{1,3}):)?(\d{1,3})", wish)
        if not match or not 1 <= int(match[1] or 1) <= len(found):
            raise InputError(f"--give {wish} must name an exercise from 1 to {len(found)} and a sentence, as in 1:3.")
        for number in [int(match[1])] if match[1] else range(1, len(found) + 1):
            if not 1 <= int(match[2]) <= len(found[number - 1].sentences):
                raise InputError(f"--give {wish}: exercise {number} has no sentence {match[2]}.")
            try:
                found[number - 1] = found[number - 1].giving(int(match[2]) - 1)
            except InputError as error:
                raise InputError(f"Exercise {number}: {error}") from None
    return found


def _advice_lines(number: int, exercise: Exercise, advice: Advice) -> str:
    if not advice.difficulty:
        return f"Exercise {number}: no advice, since it does not look like English."
    lines = [f"Exercise {number}: {advice.difficulty} (an estimate)."]
    if advice.rival:
        order = " ".join(str(place + 1) for place in advice.rival)
        verdict = "The model prefers your sentences" if advice.preferred else "Your sentences read almost as well"
        lines.append(f"{verdict} in a second order: {order}.")
    if advice.pin is not None:
        effect = "settle it" if advice.settles else "rule that order out, though others remain"
        lines.append(f"Add --give {number}:{advice.pin + 1} to {effect}: “{exercise.sentences[advice.pin][:80]}”")
    return "\n  ".join(lines)


def _marks(grades: Grades) -> str:
    def cells(score: Score) -> list[str]:
        pairs = [(score.exact, score.answers), (score.right_positions, score.positions)]
        pairs.append((score.right_neighbours, score.neighbours))
        return [f"{right}/{possible}" if score.answers else "-" for right, possible in pairs]

    rows = [["Pupil", "Exact", "Position", "Neighbour"]]
    rows += [[pupil.name[:40] or f"Line {pupil.line}", *cells(pupil.total)] for pupil in grades.pupils]
    rows.append(["Class", *cells(grades.total)])
    width = max(len(row[0]) for row in rows)
    lines = [name.ljust(width) + "".join(cell.rjust(11) for cell in rest) for name, *rest in rows]
    lines += ["", "Joins missed most"] * bool(grades.missed_joins)
    for join in grades.missed_joins[:JOINS_SHOWN]:
        where = f"exercise {join.exercise}, {' or '.join(join.labels)}"
        lines.append(f"{join.missed} of {join.answers} ({where}): {' → '.join(join.sentences)}")
    return "\n".join(lines)
