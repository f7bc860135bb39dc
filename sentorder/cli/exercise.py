"""sentorder exercise"""

import sys
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

import sentorder
from sentorder import exercises
from sentorder.cli import chapters, shared, worksheets
from sentorder.cli.outputs import writing
from sentorder.cli.streams import name_of, read_bytes, refuse_to_overwrite
from sentorder.errors import InputError, ModelError, check_choice
from sentorder.exercises import FORMATS, Advice, Puzzle, Worksheet
from sentorder.exercises.formats import export_ending, export_files
from sentorder.exercises.passages import MAX_FILE_BYTES
from sentorder.exercises.sets import is_set

ADVICE_UNASKED = 10  # passages

commands = Typer()


@commands.command()
def exercise(
    file: Annotated[
        Path,
        Argument(help=f"A set, a chapter, or passages in their true order. {shared.FILE_FORMS} - is standard input."),
    ],
    format: Annotated[
        str | None, Option(help=f"{', '.join(FORMATS)}. By default, the output's ending, or else html.")
    ] = None,
    output: Annotated[Path | None, Option(help="A file to write. By default, standard output.")] = None,
    list_: Annotated[
        bool, Option("--list", help="Only list a chapter's passages, best first by their wording, and those set aside.")
    ] = False,
    best: Annotated[
        int | None, Option(metavar="N", help="Take the N passages of a chapter that make the best exercises.")
    ] = None,
    pick: worksheets.Pick = None,
    title: Annotated[str | None, Option(help="The heading.")] = None,
    instruction: Annotated[str | None, Option(help="What the pupils are asked to do.")] = None,
    language: Annotated[
        str | None, Option(help="Of what the pupils read: en, the default, or the model-written es, de or fr.")
    ] = None,
    versions: worksheets.Versions = None,
    seed: worksheets.Seed = None,
    give_first: worksheets.GiveFirst = False,
    give: worksheets.Give = None,
    accept: worksheets.Accept = None,
    note: Annotated[
        list[str] | None,
        Option(metavar="E:S=TEXT", help="Say why sentence S of exercise E follows. Without TEXT, remove the note."),
    ] = None,
    explain: Annotated[
        bool, Option("--explain", help="Make notes of the model's cues, which takes about a second a sentence.")
    ] = False,
    scoring: worksheets.Scoring = None,
    labels: worksheets.Labels = None,
    answer_key: Annotated[bool | None, Option(help="Include the answer key, as by default.")] = None,
    paper: Annotated[str | None, Option(help="a4, the default, or letter.")] = None,
    advice: Annotated[
        bool | None,
        Option(help=f"Then look for second good orders. By default, only for up to {ADVICE_UNASKED} passages."),
    ] = None,
    models: shared.Models = None,
    device: shared.Device = None,
) -> None:
    """Make a worksheet, a quiz file, a page for practice or a test, or a set to keep."""
    if list_:
        if output or format or best is not None or pick is not None:
            raise InputError("--list only shows the passages. Leave it out to make exercises of them.")
        print(chapters.listing(exercises.open_chapter(read_bytes(file, MAX_FILE_BYTES), name_of(file))), flush=True)
        return
    endings = [name for name, known in FORMATS.items() if str(output).lower().endswith(known.ending)]
    check_choice("format", format := (format or [*endings, "html"][0]).lower(), FORMATS)
    is_in_place = _is_set_to_update(file, output, format)
    if not is_in_place:
        refuse_to_overwrite(file, output)
    settings = {"title": title, "instruction": instruction, "language": language, "versions": versions, "seed": seed}
    settings |= {"scoring": scoring, "labels": labels, "answer_key": answer_key, "paper": paper}
    orderer = cache(lambda: sentorder.Orderer(models, device))
    advise = cache(lambda one: exercises.advise(one, orderer()))
    sheet = worksheets.read_worksheet(
        file,
        give=["1"] * give_first + (give or []),
        accept=accept,
        notes=note,
        pick=pick,
        best=best,
        advise=None if advice is False else advise,
        **settings,
    )
    if (ending := export_ending(sheet, format)) in (".docx", ".zip", ".h5p") and not output and sys.stdout.isatty():
        raise InputError(f"A {format} file cannot be shown in a terminal. Give --output sheet{ending}.")
    if explain:
        sheet = replace(sheet, exercises=[exercises.explain(one, orderer()) for one in sheet.exercises])
    _write(sheet, format, output, is_in_place)
    for line in exercises.export_notes(sheet, format):
        shared.note(line)
    if advice is None and len(sheet.exercises) > ADVICE_UNASKED:
        shared.note("To look for passages with a second good order, add --advice.")
    elif advice is not False:
        try:
            for number, puzzle in enumerate(sheet.puzzles[0], start=1):
                shared.note(_advice_lines(number, puzzle, advise(replace(puzzle.exercise, shuffles=()))))
        except ModelError as error:
            shared.note(f"The file is complete, but there is no advice on it. {error}")


def _is_set_to_update(file: Path, output: Path | None, format: str) -> bool:
    is_same = output is not None and output.is_file() and file.is_file() and output.samefile(file)
    return is_same and format == "set" and is_set(read_bytes(file, MAX_FILE_BYTES))


def _write(sheet: Worksheet, format: str, output: Path | None, is_in_place: bool) -> None:
    """Several files go into the output if it is a zip file, and else beside where it would be."""
    ending = FORMATS[format].ending
    contents: dict[Path | None, bytes]
    if output and output.suffix.lower() == ending != export_ending(sheet, format):
        files = export_files(sheet, format).items()
        contents = {output.with_name(f"{output.stem}-{name}"): content for name, content in files}
    else:
        contents = {output: exercises.export(sheet, format)}
    if format == "set" and output and output.is_file() and not is_in_place:
        earlier = read_bytes(output, MAX_FILE_BYTES)
        if is_set(earlier) and earlier != contents[output]:
            raise InputError(
                f"{output} is another set, whose sheets may be in use, so it is left as it is. "
                "Choose another --output, or give that set as the input to change it."
            )
    for path, content in contents.items():
        with writing(path, f"exercise {format}") as stream:
            stream.write(content)
    if output:
        shared.note(f"Wrote {shared.counted(len(sheet.exercises), 'exercise')} to {', '.join(map(str, contents))}.")


def _advice_lines(number: int, puzzle: Puzzle, advice: Advice) -> str:
    if not advice.difficulty:
        return f"Exercise {number}: no advice, since it does not look like English."
    level = chapters.reading_level(exercises.reading_grade(puzzle.exercise.sentences))
    lines = [f"Exercise {number}: {advice.difficulty} (an estimate). {level.capitalize()}{'.' * bool(level)}".strip()]
    if advice.rival:
        order = " ".join(str(place + 1) for place in advice.rival)
        verdict = "The model prefers your sentences" if advice.preferred else "Your sentences read almost as well"
        labels = [puzzle.key[place] for place in advice.rival]
        lines.append(f"{verdict} in a second order: {order}.")
        lines.append(f"Add --accept {number}:{('' if labels[0].isalpha() else '-').join(labels)} if that is right too.")
    if advice.pin is not None:
        effect = "settle it" if advice.settles else "rule that order out, though others remain"
        sentence = puzzle.exercise.sentences[advice.pin]
        lines.append(f"Add --give {number}:{advice.pin + 1} to {effect}: “{sentence[:80]}”")
    return "\n  ".join(lines)
