"""What the model makes of an exercise: whether it has a second good order, how hard it may be, and its cues."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from sentorder.errors import InputError
from sentorder.exercises.exercise import CueNote, Exercise
from sentorder.text.language import language_notes

if TYPE_CHECKING:
    from sentorder.orderer import Orderer
    from sentorder.result import Result

# By the model's probability of the true order. They are a judgement, not fitted to pupils.
EASY, MEDIUM = 0.7, 0.15
RIVAL_ODDS = 0.5  # a missed second answer costs a teacher more than a needless warning


@dataclass(frozen=True)
class Advice:
    difficulty: str | None  # an estimate: "easy", "medium" or "hard". None for a text that is not English
    rival: list[int] | None = None  # a second good order, as true places
    preferred: bool = False  # whether the model ranks it above the true one
    pin: int | None = None  # the place to give, which rules the rival out
    settles: bool = False  # whether the model finds no other good order once that is given


def advise(exercise: Exercise, orderer: "Orderer") -> Advice:
    """The `orderer` solves the `exercise` as a pupil would, knowing only what is given."""
    if language_notes(exercise.sentences):
        return Advice(None)
    reading = orderer.read(exercise.sentences)

    def solve(exercise: Exercise) -> "Result":
        return reading.order(pins=[(place, place) for place in exercise.given])

    result = solve(exercise)
    chances = _chances(result)
    right = sum(chance for order, chance in chances if exercise.is_right(order))
    difficulty = "easy" if right >= EASY else "medium" if right >= MEDIUM else "hard"
    if not (rival := _rival(exercise, result)):
        return Advice(difficulty)

    def rules_out(place: int) -> float:
        return sum(chance for order, chance in chances if place in _misplaced(exercise, order))

    preferred = rival == result.order
    for pin in sorted(_misplaced(exercise, rival), key=rules_out, reverse=True):
        with suppress(InputError):  # it would leave nothing to order
            pinned = exercise.giving(pin)
            if len(pinned.orders) == len(exercise.orders):  # or it would rule out an accepted order too
                return Advice(difficulty, rival, preferred, pin, settles=not _rival(pinned, solve(pinned)))
    return Advice(difficulty, rival, preferred)


def explain(exercise: Exercise, orderer: "Orderer") -> Exercise:
    """With the model's cue as the note of each join that is not yet decided, and "" where no cue stands out."""
    notes = list(exercise.notes)
    joins = [join for join, note in enumerate(notes) if note is None]
    is_readable = joins and not language_notes(exercise.sentences)
    cues = orderer.explain(list(exercise.sentences), joins) if is_readable else [None] * len(joins)
    for join, cue in zip(joins, cues, strict=True):
        notes[join] = CueNote(cue.word, cue.repeats) if cue else ""
    return replace(exercise, notes=notes)


def _misplaced(exercise: Exercise, order: Sequence[int]) -> list[int]:
    return [place for place, item in enumerate(order) if exercise.sentences[item] != exercise.sentences[place]]


def _rival(exercise: Exercise, result: "Result") -> list[int] | None:
    if not exercise.is_right(result.order):
        return result.order
    if result.rival and not exercise.is_right(result.rival.order):
        return list(result.rival.order)
    others = (order for order, chance in _chances(result) if chance >= RIVAL_ODDS * result.probability)
    return next((order for order in others if not exercise.is_right(order)), None)


def _chances(result: "Result") -> list[tuple[list[int], float]]:
    """The winner has its confidence, and the runners-up share the rest by their scores."""
    others = result.alternatives
    weights = [math.exp(other.score - others[0].score) for other in others]
    shares = [(1 - result.probability) * weight / sum(weights) for weight in weights]
    return [(result.order, result.probability), *zip((other.order for other in others), shares, strict=True)]
