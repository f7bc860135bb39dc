"""What Joint says of a draft, as the features that each kind of finding weighs."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import permutations
from typing import NamedTuple

import numpy as np

from sentorder.decoding.plan import canonical_order
from sentorder.decoding.reading import Reading
from sentorder.search import Pins, Prefix
from sentorder.systems.joint import shuffled
from sentorder.systems.marks import Marked, written
from sentorder.text.numbering import without_labels

READ_MOVES = 5  # the most that are weighed: Joint's favourites
MARGIN = 3.0  # those that trail the draft, or the best move, by more than this are not
FEWEST_WITH_A_STRAY = 3  # sentences. Of two, either could be it
SHORTEST_PART = 2  # sentences on each side of a break

Features = list[float]


class Variant(NamedTuple):
    """The draft or a move."""

    item: int
    to: int
    order: Prefix
    features: Features


class DraftEvidence:
    """Joint reads the items as they were written, and shuffled."""

    def __init__(self, reading: Reading, order: Sequence[int] | None = None) -> None:
        """With `order`, the draft is the reading's items in that order."""
        self.passes, self.size, texts = reading.passes, len(reading.items), without_labels(reading.items)
        order = order or range(self.size)
        self.items, self._texts = [reading.items[item] for item in order], [texts[item] for item in order]
        self.places: Prefix = tuple(np.argsort(canonical_order(self._texts)).tolist())  # among the passes' items

    @property
    def written(self) -> Marked:
        return written(self.passes, self._texts)

    def variants(self, pins: Pins) -> list[Variant]:
        """The draft, and then the moves that are worth weighing."""
        moves, ways = _single_moves(self.items, pins)
        orders = [tuple(self.places[item] for item in order) for *_, order in moves]
        scores = np.array(
            [[*map(shuffled(self.passes).chain.total, orders)], [self.written.chain.total(m[2]) for m in moves]]
        ).T
        means = scores.mean(1)
        near = [index for index in np.argsort(-means, kind="stable") if index and means[index] >= max(means) - MARGIN]
        chosen = [0, *near[:READ_MOVES]]
        features = [[*scores[0], 0.0, 0.0, 0.0]]
        features += [[*scores[i], 1.0, self.written.as_written, math.log(ways[i] / sum(ways))] for i in chosen[1:]]
        return [Variant(*moves[index], own) for index, own in zip(chosen, features, strict=True)]

    def strays(self, pins: Pins) -> dict[int, Features]:
        """For each sentence that could be one. A misplaced sentence looks like a stray only as written."""
        held = {*pins.item_at.values(), *pins.successors, *pins.successors.values()}
        marks = np.array([self.written.stray, np.take(shuffled(self.passes).stray, self.places)])
        return {
            item: [1.0, *marks[:, item], *np.delete(marks, item, 1).max(1), item == 0, math.log(self.size)]
            for item in range(self.size)
            if item not in held and self.size >= FEWEST_WITH_A_STRAY
        }

    def breaks(self, pins: Pins) -> dict[int, Features]:
        """For each sentence that could open a new paragraph."""
        return {
            item: [1.0, self.written.opens[item], math.log(min(item, self.size - item))]
            for item in range(SHORTEST_PART, self.size - SHORTEST_PART + 1)
            if item - 1 not in pins.successors
        }


def moved(size: int, item: int, to: int) -> Prefix:
    others = [other for other in range(size) if other != item]
    return (*others[:to], item, *others[to:])


def _single_moves(items: Sequence[str], pins: Pins) -> tuple[list[tuple[int, int, Prefix]], list[int]]:
    """The draft and each text that one move makes of it, by the shortest such move. And how many moves make each."""
    size = len(items)
    ways: Counter[tuple[str, ...]] = Counter()
    moves = {tuple(items): (0, 0, tuple(range(size)))}
    for item, to in sorted(permutations(range(size), 2), key=lambda move: abs(move[0] - move[1])):
        if pins.allow_order(order := moved(size, item, to)):
            ways[text := tuple(items[i] for i in order)] += 1
            moves.setdefault(text, (item, to, order))
    return list(moves.values()), [ways[text] for text in moves]
