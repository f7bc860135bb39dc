"""Less and less coherent orders of a document (Jia et al. 2023, section 4.2)."""

import random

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
