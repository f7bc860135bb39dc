"""Changing an exercise's sentences, so that whatever was decided about them follows them."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise, product
from typing import NamedTuple

from sentorder.errors import InputError
from sentorder.exercises.exercise import CueNote, Exercise, Note

_ALIKE = 0.5  # the share of their words that two wordings of one sentence have in common
_CORRECTED = 0.75  # and that a mere correction leaves


class Edited(NamedTuple):
    exercise: Exercise
    notes: list[str]  # names whatever could not be kept


def edit(exercise: Exercise, sentences: Sequence[str]) -> Edited:
    """Reworded and moved sentences keep their labels. Adding or removing one ends the kept shuffles."""
    new = Exercise(sentences, exercise.title)
    old_of = _origins(exercise.sentences, new.sentences)
    new_of = {old: place for place, old in old_of.items()}

    def note(earlier: int, later: int) -> Note:
        if (join := old_of.get(earlier)) is None or old_of.get(later) != join + 1:
            return None
        own, before, after = (
            exercise.notes[join],
            exercise.sentences[join : join + 2],
            new.sentences[earlier : later + 1],
        )
        return None if isinstance(own, CueNote) and not _still_holds(own, before, after) else own

    new = replace(new, notes=[note(*join) for join in pairwise(range(len(new.sentences)))])
    with suppress(InputError):  # it would leave nothing to order
        new = new.giving(*(new_of[old] for old in exercise.given if old in new_of))
    if len(new_of) == len(exercise.sentences) == len(new.sentences):
        accepted = [[new_of[old] for old in order] for order in exercise.accepted]
        shuffles = [replace(one, shown=tuple(new_of[old] for old in one.shown)) for one in exercise.shuffles]
        new = replace(new, accepted=[order for order in accepted if order != sorted(order)], shuffles=shuffles)
        return Edited(new, _lost_notes(exercise, new))
    lost = {
        "With sentences added or removed, it is shuffled anew: sheets printed before no longer fit.": exercise.shuffles,
        "Its accepted orders were for the former sentences, and are gone.": exercise.accepted,
    }
    return Edited(new, [message for message, had in lost.items() if had] + _lost_notes(exercise, new))


def _still_holds(cue: CueNote, before: Sequence[str], after: Sequence[str]) -> bool:
    """A cue outlives a corrected letter or word, as long as its own word stays where it was."""
    word = re.compile(rf"(?i)(?<!\w){re.escape(cue.word)}(?!\w)")
    return all(
        bool(word.search(old)) <= bool(word.search(new)) and _shared(_words(old), _words(new)) >= _CORRECTED
        for old, new in zip(before, after, strict=True)
    )


def _words(text: str) -> set[str]:
    return set(text.casefold().split())


def _shared(one: set[str], other: set[str]) -> float:
    return 2 * len(one & other) / (len(one) + len(other))


def _lost_notes(old: Exercise, new: Exercise) -> list[str]:
    lost = [note for note in old.notes if note and isinstance(note, str) and note not in new.notes]
    return [f"The note “{note}” is gone, since its sentences are no longer neighbours." for note in lost]


def _origins(old: Sequence[str], new: Sequence[str]) -> dict[int, int]:
    """The old place of each new sentence that has one: the most alike first, and then whatever stood in its place."""
    old_words, new_words = (list(map(_words, texts)) for texts in (old, new))

    def likeness(pair: tuple[int, int]) -> tuple[float, int]:
        share = _shared(new_words[pair[0]], old_words[pair[1]])
        return share + (new[pair[0]] == old[pair[1]]), -abs(pair[0] - pair[1])

    def stays(place: int) -> bool:
        """An unchanged sentence does, and so does a changed one that is neither from nor gone to another place."""
        return new[place] == old[place] or (new[place] not in old and old[place] not in new)

    if len(old) == len(new) and all(map(stays, range(len(old)))):
        return {place: place for place in range(len(old))}
    origins: dict[int, int] = {}
    pairs = sorted(product(range(len(new)), range(len(old))), key=likeness, reverse=True)
    for place, origin in pairs:
        is_same = likeness((place, origin))[0] >= _ALIKE or (place == origin and len(old) == len(new))
        if is_same and place not in origins and origin not in origins.values():
            origins[place] = origin
    return origins
