"""What the model makes of an exercise: whether it has a second good order, and how hard it may be."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from sentorder.errors import InputError
from sentorder.exercises.worksheet import Exercise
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
    right = sum(chance for order, chance in chances if not _misplaced(exercise, order))
    difficulty = "easy" if right >= EASY else "medium" if right >= MEDIUM else "hard"
    if not (rival := _rival(exercise, result)):
        return Advice(difficulty)

    def rules_out(place: int) -> float:
        return sum(chance for order, chance in chances if place in _misplaced(exercise, order))

    preferred = rival == result.order
    for pin in sorted(_misplaced(exercise, rival), key=rules_out, reverse=True):
        with suppress(InputError):  # it would leave nothing to order
            pinned = exercise.giving(pin)
            return Advice(difficulty, rival, preferred, pin, settles=not _rival(pinned, solve(pinned)))
    return Advice(difficulty, rival, preferred)


def _misplaced(exercise: Exercise, order: Sequence[int]) -> list[int]:
    return [place for place, item in enumerate(order) if exercise.sentences[item] != exercise.sentences[place]]


def _rival(exercise: Exercise, result: "Result") -> list[int] | None:
    if _misplaced(exercise, result.order):
        return result.order
    if result.rival:
        return list(result.rival.order)
    others = (order for order, chance in _chances(result) if chance >= RIVAL_ODDS * result.probability)
    return next((order for order in others if _misplaced(exercise, order)), None)


def _chances(result: "Result") -> list[tuple[list[int], float]]:
    """The winner has its confidence, and the runners-up share the rest by their scores."""
    others = result.alternatives
    weights = [math.exp(other.score - others[0].score) for other in others]
    shares = [(1 - result.probability) * weight / sum(weights) for weight in weights]
    return [(result.order, result.probability), *zip((other.order for other in others), shares, strict=True)]
