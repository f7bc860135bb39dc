"""A text whose order is probably right: which single move would mend it, and where a new sentence fits."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from itertools import pairwise, permutations
from typing import Any, NamedTuple

import numpy as np

from sentorder.decoding.reading import Reading
from sentorder.search import Pins, Prefix

READ_MOVES = 5  # the most that CoVer reads: Joint's favourites
MARGIN = 2.5  # it skips those that trail the draft, or the best move, by more than this
SHOWN_MOVES = 3
READ_PLACES = 8


@dataclass(frozen=True)
class Move:
    item: int
    to: int  # its position afterwards
    order: list[int]
    probability: float  # among the draft and the moves that were read


@dataclass(frozen=True)
class DraftCheck:
    items: list[str]
    coherence: float
    joins: list[float]  # joins[k]: the probability that item k + 1 should stay directly after item k
    moves: list[Move]  # alternatives, best first. Each is likelier than the draft
    notes: list[str] = field(default_factory=list)

    @property
    def weak_joins(self) -> list[int]:
        """Those that the best move would break, and other doubtful ones. A draft that needs no move has none."""
        if not self.moves:
            return []
        kept = set(pairwise(self.moves[0].order))
        return [k for k, probability in enumerate(self.joins) if probability < 0.5 or (k, k + 1) not in kept]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"weak_joins": self.weak_joins}


@dataclass(frozen=True)
class Placement:
    position: int  # the number of sentences before the new one
    probability: float


class Variant(NamedTuple):
    """The draft or a move, with what the draft's calibration weighs."""

    item: int
    to: int
    order: Prefix
    features: list[float]  # the three terms of the score; 1 for a move; the log of its share among all moves


def moved(size: int, item: int, to: int) -> Prefix:
    others = [other for other in range(size) if other != item]
    return (*others[:to], item, *others[to:])


def variants(reading: Reading, pins: Pins) -> list[Variant]:
    """The draft, and then the moves that are worth reading. Of moves that give the same text, the shortest stands."""
    items, size = reading.items, len(reading.items)
    ways: Counter[tuple[str, ...]] = Counter()
    moves = {tuple(items): (0, 0, tuple(range(size)))}
    for item, to in sorted(permutations(range(size), 2), key=lambda move: abs(move[0] - move[1])):
        if pins.allow_order(order := moved(size, item, to)):
            ways[text := tuple(items[i] for i in order)] += 1
            moves.setdefault(text, (item, to, order))
    scores = dict(zip(moves, reading.joint_scores([order for *_, order in moves.values()]), strict=True))
    draft, *others = moves
    lowest = max(scores.values()) - MARGIN
    near = [text for text in others if scores[text] >= lowest]
    chosen = [draft, *sorted(near, key=lambda text: -scores[text])[:READ_MOVES]]
    priors = [[0.0, 0.0], *([1.0, math.log(ways[text] / ways.total())] for text in chosen[1:])]
    terms = reading.terms([moves[text][2] for text in chosen])
    return [Variant(*moves[text], own + prior) for text, own, prior in zip(chosen, terms, priors, strict=True)]


def check(reading: Reading, weights: Sequence[float], pins: Pins) -> DraftCheck:
    read = variants(reading, pins)
    weighed = list(zip(read, _probabilities([variant.features for variant in read], weights), strict=True))
    (draft, stay), *others = weighed
    joins = [min(1.0, sum(p for o, p in weighed if join in pairwise(o.order))) for join in pairwise(draft.order)]
    moves = [Move(o.item, o.to, list(o.order), p) for o, p in sorted(others, key=lambda pair: -pair[1]) if p > stay]
    return DraftCheck(reading.items, reading.score(draft.order), joins, moves[:SHOWN_MOVES], reading.notes())


def place(reading: Reading, weights: Sequence[float]) -> list[Placement]:
    """The likeliest places for the last item among the others."""
    size = len(reading.items)
    orders = [moved(size, size - 1, position) for position in range(size)]
    scores = reading.joint_scores(orders)
    positions = sorted(range(size), key=lambda position: -scores[position])[:READ_PLACES]
    terms = reading.terms([orders[position] for position in positions])
    placements = map(Placement, positions, _probabilities(terms, weights[: len(terms[0])]))
    return sorted(placements, key=lambda placement: -placement.probability)


def _probabilities(features: Sequence[Sequence[float]], weights: Sequence[float]) -> list[float]:
    logits = np.asarray(features) @ np.asarray(weights)
    return np.exp(logits - np.logaddexp.reduce(logits)).tolist()
