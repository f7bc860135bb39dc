"""Less and less coherent orders of a document (Jia et al. 2023, section 4.2)."""

import random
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
    """The true order and wrong ones. Gradual stages all rank each other; random ones only rank below the truth."""

    stages: list[Prefix]
    is_gradual: bool

    @classmethod
    def draw(cls, size: int, permutation: str, rng: random.Random) -> "Contrast":
        if permutation == "gradual":
            return cls(gradual_permutation(size, rng), True)
        return cls([tuple(range(size)), *(tuple(rng.sample(range(size), size)) for _ in range(size // 2))], False)

    def ranked_pairs(self, length: int) -> list[tuple[int, int]]:
        """(better, worse) indices of the stages that differ within their first `length` items."""
        return [
            (better, worse)
            for better, worse in combinations(range(len(self.stages)), 2)
            if (self.is_gradual or better == 0) and self.stages[better][:length] != self.stages[worse][:length]
        ]
