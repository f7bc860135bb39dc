"""Questions for a learning platform: Moodle XML, and a QTI 2.1 package."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from hashlib import sha256

from sentorder.exercises.exercise import Exercise
from sentorder.exercises.formats.rendering import render, zipped
from sentorder.exercises.sets import set_file
from sentorder.exercises.worksheet import Worksheet

_MOODLE_GRADING = {
    "position": "ABSOLUTE_POSITION",
    "neighbour": "RELATIVE_NEXT_EXCLUDE_LAST",
    "exact": "ALL_OR_NOTHING",
}


def moodle(sheet: Worksheet) -> bytes:
    return render("moodle.xml", _first_version(sheet), grading=_MOODLE_GRADING[sheet.scoring])


def moodle_notes(sheet: Worksheet) -> Iterator[str]:
    if several := [number for number, exercise in enumerate(sheet.exercises, start=1) if len(exercise.orders) > 1]:
        yield f"Moodle knows one right order, so it marks your other accepted ones wrong in {exercises_named(several)}."


def qti(sheet: Worksheet) -> bytes:
    sheet = _first_version(sheet)
    # Platforms take a known identifier for a new edition of the same question.
    package = f"sentorder-{sha256(set_file(sheet)).hexdigest()[:12]}"
    items = [f"{package}-{number}" for number in range(1, len(sheet.exercises) + 1)]
    files = {
        "imsmanifest.xml": render("qti_manifest.xml", sheet, package=package, items=items),
        "test.xml": render("qti_test.xml", sheet, package=package, items=items),
    }
    for number, (item, puzzle) in enumerate(zip(items, sheet.puzzles[0], strict=True), start=1):
        files[f"{item}.xml"] = render("qti_item.xml", sheet, item=item, number=number, puzzle=puzzle)
    return zipped(files)


def qti_notes(sheet: Worksheet) -> Iterator[str]:
    numbered = enumerate(sheet.exercises, start=1)
    if lost := [number for number, one in numbered if len(_without_twins(one).orders) < len(one.orders)]:
        yield f"In QTI a repeated sentence is given, which rules out an accepted order in {exercises_named(lost)}."
    if any(any(exercise.notes) for exercise in sheet.exercises):
        yield "The QTI file does not show your notes."
    if sheet.scoring != "exact":
        yield "The QTI file gives a mark only for a wholly right order."


def exercises_named(numbers: Sequence[int]) -> str:
    return f"exercise{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers))}"


def _first_version(sheet: Worksheet) -> Worksheet:
    exercises = [replace(_without_twins(one), shuffles=one.shuffles[:1]) for one in sheet.exercises]
    return replace(sheet, exercises=exercises, versions=1)


def _without_twins(exercise: Exercise) -> Exercise:
    """Platforms would mark two equal sentences wrong if swapped, so each repeat is given."""
    texts = [exercise.wordings[place] for place in exercise.free]
    repeats = [place for index, place in enumerate(exercise.free) if texts[index] in texts[:index]]
    return exercise.giving(*repeats) if repeats else exercise
