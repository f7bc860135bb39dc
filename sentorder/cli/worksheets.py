"""The worksheet that `exercise` and `grade` work on: passages or a set from a file, with what the options change."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from sentorder.cli import shared
from sentorder.cli.chapters import Adviser, read_exercises
from sentorder.cli.streams import name_of, read_bytes
from sentorder.errors import InputError
from sentorder.exercises import Exercise, Worksheet, open_set
from sentorder.exercises.labels import read_order, tidy
from sentorder.exercises.passages import MAX_FILE_BYTES
from sentorder.exercises.sets import is_set

Versions = Annotated[int | None, Option(help="How many differently shuffled versions. By default, 1.")]
Seed = Annotated[int | None, Option(help="The shuffle number, by default 1. The same number gives the same shuffles.")]
GiveFirst = Annotated[bool, Option("--give-first", help="Tell the pupils each passage's first sentence.")]
Give = Annotated[
    list[str] | None, Option(metavar="E:S", help="Tell them sentence S of exercise E, or S of all. It may be repeated.")
]
Accept = Annotated[
    list[str] | None,
    Option(metavar="E:ORDER", help="Accept this order too in exercise E, in version 1's labels. It may be repeated."),
]
Pick = Annotated[
    str | None, Option(metavar="7,3,12", help="Take these passages of a chapter, as `exercise --list` numbers them.")
]
Labels = Annotated[str | None, Option(help="letters, the default, or numbers.")]
Scoring = Annotated[str | None, Option(help="What earns marks: position, the default, neighbour or exact.")]


def read_worksheet(
    file: Path,
    *,
    give: list[str],
    accept: list[str] | None,
    notes: list[str] | None = None,
    pick: str | None = None,
    best: int | None = None,
    advise: Adviser | None = None,
    **settings: Any,
) -> Worksheet:
    """A setting that is None stays as the set has it. The shuffles are kept from here on."""
    data, name = read_bytes(file, MAX_FILE_BYTES), name_of(file)
    settings = {name: value for name, value in settings.items() if value is not None}
    if is_set(data):
        if pick is not None or best is not None:
            raise InputError(f"{name} is a saved set. --best and --pick choose from a chapter.")
        sheet = open_set(data, name)
        if settings.get("seed", sheet.seed) != sheet.seed:
            shared.note(f"With another --seed, sheets that were printed from {name} do not fit this key.")
            sheet = sheet.reshuffled(settings["seed"])
    else:
        sheet = Worksheet(read_exercises(data, name, pick, best, advise))
    sheet = replace(sheet, exercises=_giving(list(sheet.exercises), give), **settings).kept()
    chosen = list(sheet.exercises)
    for wish in accept or []:
        number, orders = _parts("--accept", wish, r"(?:(\d{1,3}):)?(.+)", "an order, as in 1:BADC", len(chosen))
        for order in orders.split("|"):
            try:
                places = read_order(tidy(order), sheet.puzzles[0][number - 1])
                chosen[number - 1] = chosen[number - 1].accepting(places)
            except InputError as error:
                raise InputError(f"--accept {wish}: {error}") from None
    for wish in notes or []:
        example = 'a sentence, as in "1:3=It means the seed."'
        number, place, text = _parts("--note", wish, r"(?:(\d{1,3}):)?(\d{1,3})=(.*)", example, len(chosen))
        size = len(chosen[number - 1].sentences)
        if not 2 <= int(place) <= size:
            raise InputError(f"--note {wish}: a note says why a sentence follows, so name one from 2 to {size}.")
        chosen[number - 1] = chosen[number - 1].noting(int(place) - 2, text)
    return replace(sheet, exercises=chosen)


def _parts(option: str, wish: str, pattern: str, what: str, count: int) -> tuple[Any, ...]:
    """The exercise's number, which a lone one does not need, and the pattern's other groups."""
    match = re.fullmatch(pattern, wish, re.DOTALL)
    if not match or not 1 <= (number := int(match[1] or count == 1)) <= count:
        raise InputError(f"{option} {wish} must name an exercise from 1 to {count} and {what}.")
    return number, *match.groups()[1:]


def _giving(found: list[Exercise], give: list[str]) -> list[Exercise]:
    for wish in give:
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
