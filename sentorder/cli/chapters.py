"""Choosing the passages of a chapter, for `exercise` and `grade`."""

import re
from collections.abc import Callable
from dataclasses import replace

from sentorder.cli import shared
from sentorder.errors import InputError, ModelError
from sentorder.exercises import Advice, Chapter, Exercise, Proposal, best_first, open_chapter, read_passages
from sentorder.exercises.unsuitable import reason_against
from sentorder.exercises.worksheet import MAX_EXERCISES, check_number
from sentorder.files import pdf

Adviser = Callable[[Exercise], Advice]

_TRIED = 2  # passages that the model tries for each that is wanted


def read_exercises(
    data: bytes, name: str, pick: str | None, best: int | None, advise: Adviser | None
) -> list[Exercise]:
    """Without a choice, all passages in the file's order; of a PDF, all that are not set aside."""
    if pick is not None and best is not None:
        raise InputError("Give either --best or --pick.")
    if best is not None:
        check_number("number of passages (--best)", best, 1, MAX_EXERCISES)
    if pick is None and best is None and not data.startswith(pdf.SIGNATURE):
        return _all(data, name)
    passages, notes = open_chapter(data, name)
    for line in notes:
        shared.note(line)
    if pick is not None:
        return list(map(_exercise, _picked(passages, pick)))
    if not (good := [one for one in passages if not one.reason]):
        raise InputError(f"No passage of {name} looks like a good exercise. --list says why, and --pick takes any.")
    chosen = _best(good, best, advise) if best else sorted(good[:MAX_EXERCISES], key=lambda one: one.number)
    shared.note(
        f"Took {len(chosen)} of {shared.counted(len(passages), 'passage')}, as --pick "
        f"{','.join(str(one.number) for one in chosen)} does. --list shows them all, and why any are set aside."
    )
    return list(map(_exercise, chosen))


def listing(chapter: Chapter) -> str:
    def entry(one: Proposal) -> str:
        about = [one.place, one.heading, shared.counted(len(one.sentences), "sentence"), reading_level(one.grade)]
        text = " ".join(one.sentences)
        lines = [f"{one.number}. {', '.join(filter(None, about))}", text[:100] + "…" * (len(text) > 100)]
        return "\n   ".join(lines + [f"Set aside: {one.reason}"] * bool(one.reason))

    return "\n".join([*map(entry, chapter.passages), *chapter.notes])


def reading_level(grade: float | None) -> str:
    return "" if grade is None else f"reading grade {grade:g}"


def _all(data: bytes, name: str) -> list[Exercise]:
    found, notes = read_passages(data, name)
    for line in notes:
        shared.note(line)
    if 1 < (poor := sum(bool(reason_against(one.sentences)) for one in found)) < len(found):
        shared.note(f"{poor} of these {len(found)} passages may make poor exercises. For a chapter, add --best 5.")
    return found


def _best(good: list[Proposal], count: int, advise: Adviser | None) -> list[Proposal]:
    if advise:
        tried = good[: _TRIED * count]
        shared.note(f"Trying {shared.counted(len(tried), 'passage')}. With --no-advice, their wording alone decides.")
        try:
            good = best_first(replace(one, advice=advise(_exercise(one))) for one in tried)
        except ModelError as error:
            shared.note(f"They are chosen by their wording alone. {error}")
    return good[:count]


def _picked(passages: list[Proposal], pick: str) -> list[Proposal]:
    by_number = {str(one.number): one for one in passages}
    numbers = dict.fromkeys(re.split(r"[,\s]+", pick.strip(", ")))
    if unknown := [number for number in numbers if number not in by_number]:
        raise InputError(f"--pick: there is no passage “{unknown[0][:20]}”. Give numbers from --list, as in 7,3,12.")
    return [by_number[number] for number in numbers]


def _exercise(passage: Proposal) -> Exercise:
    try:
        return Exercise(passage.sentences)
    except InputError as error:
        raise InputError(f"Passage {passage.number}, {passage.place}: {error}") from None
