"""A proposer for scores that are a sum over pairs of items, as Joint's are.

Such a score depends only on the set placed and the last item. For a short passage, a dynamic
program over those states gives the exact probability of each next item, with all that must
still follow taken into account. The beam then never wastes a verifier pass on a dead end.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sentorder.search.constraints import Pins
from sentorder.search.trace import Prefix

MAX_EXACT_ITEMS = 13
MAX_BEST_ONLY_ITEMS = 16  # a maximum is cheaper than a sum of exponentials

Scores = NDArray[np.float64]


@dataclass(frozen=True)
class ChainScores:
    precedes: Scores  # (n, n): i stands somewhere before j. The diagonal is 0
    follows: Scores  # (n, n): j stands directly after i
    first: Scores  # (n,)
    last: Scores  # (n,)

    def weighted(self, precedes: float, follows: float, first: float, last: float) -> "ChainScores":
        return ChainScores(precedes * self.precedes, follows * self.follows, first * self.first, last * self.last)

    def total(self, order: Prefix) -> float:
        items = np.array(order)
        pairs = np.triu(self.precedes[np.ix_(items, items)]).sum()
        return float(pairs + self.follows[items[:-1], items[1:]].sum() + self.first[items[0]] + self.last[items[-1]])

    def keeping(self, successors: Mapping[int, int]) -> "ChainScores":
        """With every order ruled out in which one of these items is not directly followed by its successor."""
        follows, first, last = self.follows.copy(), self.first.copy(), self.last.copy()
        for item, after in successors.items():
            follows[item, :] = follows[:, after] = first[after] = last[item] = -np.inf
            follows[item, after] = self.follows[item, after]
        return ChainScores(self.precedes, follows, first, last)


class ChainProposer:
    """Along a complete order, the steps add up to the order's score less one constant of the passage.

    A step is a log-probability or, with `best_only`, what it loses against the best order that was still open.
    """

    def __init__(self, scores: ChainScores, pins: Pins | None = None, *, best_only: bool = False) -> None:
        self._combine = np.maximum if best_only else np.logaddexp
        self._size = len(scores.first)
        is_short = self._size <= (MAX_BEST_ONLY_ITEMS if best_only else MAX_EXACT_ITEMS)
        scores = scores.keeping(pins.successors) if pins and is_short else scores
        self._last = scores.last
        self._entry = np.vstack([scores.follows, scores.first])  # row -1: nothing is placed yet
        self._precedes = scores.precedes
        self._future = self._log_futures(pins or Pins()) if is_short else None
        if self._future is None:
            # Charge each choice only what it loses against the best choice. Otherwise a
            # prefix would look good merely for having put off the items that are hard to place.
            self._precedes = scores.precedes - np.maximum(scores.precedes, scores.precedes.T)
            others = ~np.eye(self._size + 1, self._size, dtype=bool)
            self._entry = self._entry - self._entry.max(axis=0, where=others, initial=-np.inf)

    def __call__(self, prefix: Prefix) -> dict[int, float]:
        left = np.array([item for item in range(self._size) if item not in prefix])
        scores = self._entry[prefix[-1] if prefix else -1, left] + self._precedes[np.ix_(left, left)].sum(axis=1)
        if self._future is not None:
            scores += self._future[sum(1 << item for item in prefix) | 1 << left, left]
            scores -= self._combine.reduce(scores)
        elif len(left) == 1:
            scores += self._last[left] - self._last.max()
        return dict(zip(left.tolist(), scores.tolist(), strict=True))

    def _log_futures(self, pins: Pins) -> Scores:
        """[placed, i]: the log of the combined weight of all ways on from the bit set `placed`, which ends with i."""
        items = np.arange(self._size)
        sets = np.arange(1 << self._size)
        is_left = (sets[:, None] >> items) & 1 == 0  # (sets, n)
        placed_count = self._size - is_left.sum(axis=1)
        future = np.full(is_left.shape, -np.inf)
        future[-1] = np.where([pins.allow(self._size - 1, item) for item in range(self._size)], self._last, -np.inf)
        for position in range(self._size - 1, 0, -1):
            level = sets[placed_count == position]
            onward = is_left[level] @ self._precedes.T + future[level[:, None] | 1 << items, items]
            onward[~is_left[level]] = -np.inf
            totals = self._combine.reduce(self._entry[None, :-1] + onward[:, None], axis=2)
            future[level] = np.where([pins.allow(position - 1, item) for item in range(self._size)], totals, -np.inf)
        return future


class NearestNeighbour:
    """SLM's greedy search: any item may come first, and after that only the last one's best successor."""

    def __init__(self, follows: Scores, pins: Pins | None = None) -> None:
        self._follows, self._pins = follows, pins or Pins()

    def __call__(self, prefix: Prefix) -> list[int]:
        size = len(self._follows)
        left = [item for item in range(size) if item not in prefix and self._pins.allow_next(prefix, item, size)]
        return sorted(left, key=lambda item: -self._follows[prefix[-1], item])[:1] if prefix else left
