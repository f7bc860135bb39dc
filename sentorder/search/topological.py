"""B-TSort's topological sort, and its look-ahead in CoVer's Algorithm 1 (Jia et al. 2023, section 3)."""

from collections.abc import Sequence

import numpy as np

from sentorder.search.chain import Scores
from sentorder.search.constraints import Pins
from sentorder.search.trace import Prefix

LOOK_AHEAD = 2  # Algorithm 1's t


class PairProposer:
    """Along a complete order, the steps add up to the log-probability of all its pairs."""

    def __init__(self, precedes: Scores) -> None:
        self._precedes = precedes  # (n, n) log-probabilities that i stands before j. The diagonal is 0

    def __call__(self, prefix: Prefix) -> dict[int, float]:
        left = [item for item in range(len(self._precedes)) if item not in prefix]
        return dict(zip(left, self._precedes[np.ix_(left, left)].sum(axis=1).tolist(), strict=True))


class LookAhead:
    """Offers the next `steps` items that the topological sort would emit. With 1 step it is that sort."""

    def __init__(self, precedes: Scores, steps: int, pins: Pins | None = None) -> None:
        self._edges = np.exp(precedes) * (precedes > precedes.T)  # i -> j, with the classifier's confidence
        self._steps, self._pins = steps, pins or Pins()

    def __call__(self, prefix: Prefix) -> list[int]:
        size = len(self._edges)
        left = [item for item in range(size) if item not in prefix and self._pins.allow_next(prefix, item, size)]
        return [left.pop(self._start(left)) for _ in range(min(self._steps, len(left)))]

    def _start(self, left: Sequence[int]) -> int:
        """The place in `left` of the node with no incoming edge or, in a cycle, the least confidence on them."""
        return int(self._edges[np.ix_(left, left)].sum(axis=0).argmin())
