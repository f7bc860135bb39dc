"""Comparing two orders of the same items. Items with equal text are interchangeable."""

from collections import defaultdict, deque
from collections.abc import Hashable, Sequence
from itertools import combinations
from math import comb


def true_positions(predicted: Sequence[Hashable], truth: Sequence[Hashable]) -> list[int]:
    """Where each predicted item stands in `truth`. Equal items are matched in order, which inverts fewest pairs."""
    places: dict[Hashable, deque[int]] = defaultdict(deque)
    for position, item in enumerate(truth):
        places[item].append(position)
    return [places[item].popleft() for item in predicted]


def kendall_tau(predicted: Sequence[Hashable], truth: Sequence[Hashable]) -> float:
    inversions = sum(a > b for a, b in combinations(true_positions(predicted, truth), 2))
    return 1 - 2 * inversions / comb(len(truth), 2)
