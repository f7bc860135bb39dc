"""Exercises from a teacher's text or file, whose passages stand in their true order."""

from dataclasses import replace
from itertools import zip_longest
from typing import NamedTuple

from sentorder.errors import InputError
from sentorder.exercises.exercise import MAX_TITLE, Exercise, prefix_of
from sentorder.exercises.own_files import refuse_own_files
from sentorder.exercises.worksheet import MAX_EXERCISES
from sentorder.files import pdf
from sentorder.text.corpus import read_tasks
from sentorder.text.corpus.entries import Entry, Scan
from sentorder.text.corpus.reader import read_entries
from sentorder.text.limits import check_characters
from sentorder.text.titles import plain_title

MAX_FILE_BYTES = 20_000_000  # a Word file or a PDF may be mostly pictures
MAX_TEXT_BYTES = 1_000_000


class Passages(NamedTuple):
    exercises: list[Exercise]
    notes: list[str]  # names whatever was left out


def read_passages(source: str | bytes, name: str = "The text") -> Passages:
    """`source` is a text, or the bytes of a file called `name`."""
    source = checked_source(source, name)
    found = read_tasks(source, name, limit=MAX_EXERCISES)
    exercises, problems, left_out = [], list(found.problems), list(found.left_out)
    unstripped = {(one.place, one.id): one for one in read_entries(source, name, Scan(), is_bounded=True)}
    for entry in found.entries:
        order = entry.gold or list(range(len(entry.sentences)))
        accepted = [[order.index(index) for index in other] for other in entry.also]
        prefixes = _prefixes(unstripped[entry.place, entry.id], entry)
        try:
            exercise = Exercise(entry.ordered, accepted=accepted, prefixes=[prefixes[index] for index in order])
        except InputError as error:
            problems.append(f"“{entry.ordered[0][:40]}”: {error}")
            continue
        if entry.title and len(entry.title) <= MAX_TITLE:
            exercise = replace(exercise, title=plain_title(entry.title))
            left_out.remove(entry.title)
        exercises.append(exercise)
    if not exercises:
        raise InputError(f"{name}, {problems[0]}")
    notes = [note for note in found.notes if not note.startswith("Left out as titles")]
    notes += [f"Left out: “{line[:80]}”" for line in left_out] + [f"Left out, {problem}" for problem in problems]
    return Passages(exercises, notes)


def _prefixes(unstripped: Entry, entry: Entry) -> list[str]:
    """The labels in a table's cells, or the passage's own number."""
    prefixes = [prefix_of(*pair) for pair in zip_longest(unstripped.sentences, entry.sentences, fillvalue="")]
    numbers = [piece.text for piece in unstripped.paste.left_out if piece.role == "number"] if unstripped.paste else []
    return [f"{numbers[0]} ", *prefixes[1:]] if numbers else prefixes


def checked_source(source: str | bytes, name: str) -> bytes:
    """Refuses what is too large, and our own sets and exports."""
    if isinstance(source, str):
        check_characters(source)
        source = source.encode()
    if len(source) <= MAX_FILE_BYTES:  # an export may be past the limit of a text
        refuse_own_files(source, name)
    check_size(source, name)
    return source


def check_size(data: bytes, name: str) -> None:
    limit = MAX_FILE_BYTES if data.startswith((b"PK", pdf.SIGNATURE)) else MAX_TEXT_BYTES
    if len(data) > limit:
        raise InputError(f"{name} is larger than the limit of {limit // 10**6} MB. Split it.")
