"""What the models say of a draft, as the features that each kind of finding weighs."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import permutations
from typing import NamedTuple

import numpy as np

from sentorder.decoding.plan import canonical_order
from sentorder.decoding.reading import Reading
from sentorder.models.language_model.prefix_tree import ItemReading
from sentorder.runtime.devices import fast_inference
from sentorder.search import Pins, Prefix
from sentorder.text.numbering import without_labels

READ_MOVES = 5  # the most that are weighed: Joint's favourites
MARGIN = 3.0  # those that trail the draft, or the best move, by more than this are not
FEWEST_WITH_A_STRAY = 3  # sentences. Of two, either could be it
SHORTEST_PART = 2  # sentences on each side of a break
GAIN_SCALE = 10  # nats

Features = list[float]


class Variant(NamedTuple):
    """The draft or a move."""

    item: int
    to: int
    order: Prefix
    features: Features


class DraftEvidence:
    """Joint reads the items as they were written, and the reading adds what it sees of them shuffled."""

    def __init__(self, reading: Reading) -> None:
        self.reading, self.size = reading, len(reading.items)
        self._models, self._texts = reading.passes.models, without_labels(reading.items)
        with fast_inference(self._models.device):
            logits, marks = self._models.marking_joint.read_marks(self._texts, is_draft=True)
            self._chain = logits.log_probabilities().weighted(*self._models.calibration.joint)
        self.stray_marks: list[float] = marks.stray.tolist()
        self._opens, self._as_written = marks.opens.tolist(), marks.as_written.item()

    def variants(self, pins: Pins, *, verify: bool) -> list[Variant]:
        """The draft, and then the moves that are worth weighing. With `verify`, CoVer reads them."""
        moves, ways = _single_moves(self.reading.items, pins)
        orders = [order for *_, order in moves]
        scores = np.column_stack([self.reading.joint_scores(orders), list(map(self._chain.total, orders))])
        means = scores.mean(1)
        near = [index for index in np.argsort(-means, kind="stable") if index and means[index] >= max(means) - MARGIN]
        chosen = [0, *near[:READ_MOVES]]
        terms = self.reading.terms([orders[index] for index in chosen]) if verify else [[]] * len(chosen)
        priors = [[0.0] * 3, *([1.0, self._as_written, math.log(ways[index] / sum(ways))] for index in chosen[1:])]
        return [
            Variant(*moves[index], [*scores[index], *own[1:], *prior])
            for index, own, prior in zip(chosen, terms, priors, strict=True)
        ]

    def strays(self, pins: Pins) -> dict[int, Features]:
        """For each sentence that could be one."""
        held = {*pins.item_at.values(), *pins.successors, *pins.successors.values()}
        marks, gains = self.stray_marks, [self._gains[1], *self._gains[1:]]  # the first has only a join after it
        return {
            item: [1.0, marks[item], max(np.delete(marks, item)), gains[item], float(item == 0), math.log(self.size)]
            for item in range(self.size)
            if item not in held and self.size >= FEWEST_WITH_A_STRAY
        }

    def breaks(self, pins: Pins) -> dict[int, Features]:
        """For each sentence that could open a new paragraph."""
        return {
            item: [
                *(1.0, self._opens[item], self._line_breaks[item], self._gains[item], self.stray_marks[item]),
                *(math.log(self.size), math.log(min(item, self.size - item))),
            ]
            for item in range(SHORTEST_PART, self.size - SHORTEST_PART + 1)
            if item - 1 not in pins.successors
        }

    @cached_property
    def _gains(self) -> list[float]:
        """How much likelier the language model finds each sentence where it stands than alone, from -1 to 1."""
        *alone, written = self._paths
        gains = (own.log_likelihood - single.log_likelihood for own, (single,) in zip(written, alone, strict=True))
        return [math.tanh(gain / GAIN_SCALE) for gain in gains]

    @cached_property
    def _line_breaks(self) -> list[float]:
        return [own.line_break for own in self._paths[-1]]

    @cached_property
    def _paths(self) -> list[list[ItemReading]]:
        """Each sentence alone, and then all as written. CoVer shares these passes."""
        places = tuple(np.argsort(canonical_order(self._texts)).tolist())
        return self._models.language_model.tree(self.reading.passes.items).read([*zip(places), places])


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
