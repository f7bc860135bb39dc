"""Less and less coherent orders of a document (Jia et al. 2023, section 4.2)."""

import random
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from sentorder.search import Prefix


def gradual_permutation(size: int, rng: random.Random) -> list[Prefix]:
    """The true order, then that order after each of a series of swaps. No position is swapped twice."""
    order = list(range(size))
    stages = [tuple(order)]
    unused = rng.sample(order, size)
    for a, b in zip(unused[0::2], unused[1::2], strict=False):
        order[a], order[b] = order[b], order[a]
        stages.append(tuple(order))
    return stages


class Contrast(NamedTuple):
    """The true order and wrong ones. The first `graded` stages rank each other; the rest only below the truth."""

    stages: list[Prefix]
    graded: int = 1

    @classmethod
    def draw(cls, size: int, permutation: str, rng: random.Random, near_misses: Sequence[Prefix] = ()) -> "Contrast":
        if is_gradual := permutation == "gradual":
            stages = gradual_permutation(size, rng)
        else:
            stages = [tuple(range(size)), *(tuple(rng.sample(range(size), size)) for _ in range(size // 2))]
        others = [order for order in near_misses if order not in stages]
        return cls([*stages, *others], len(stages) if is_gradual else 1)

    def ranked_pairs(self, length: int) -> list[tuple[int, int]]:
        """(better, worse) indices of the stages that differ within their first `length` items."""
        return [
            (better, worse)
            for better, worse in combinations(range(len(self.stages)), 2)
            if (worse < self.graded or better == 0) and self.stages[better][:length] != self.stages[worse][:length]
        ]
