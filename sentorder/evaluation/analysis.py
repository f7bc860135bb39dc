"""Where orders go wrong: the analyses of the CoVer paper, with its buckets.

Buckets are given by where each starts, and the last is open. One that nothing falls in is left out.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise
from math import fsum
from operator import gt
from typing import TypeVar

from sentorder.evaluation.metrics import Metrics, Pair, measure
from sentorder.evaluation.records import Record
from sentorder.search.orders import true_positions

DISTANCES = (1, 2, 3, 5, 7)
POSITIONS = (1, 2, 3, 4, 6, 8)
SHORT_AND_LONG = (2, 8)

T = TypeVar("T")


@dataclass(frozen=True)
class Rate:
    """`count` of `total`. For a mean, `count` is the sum."""

    count: float
    total: int

    @property
    def value(self) -> float:
        return self.count / self.total


def error_by_distance(pairs: Sequence[Pair]) -> dict[str, Rate]:
    """Figure 4: the share of sentence pairs, so far apart in the true order, that come out the wrong way round."""
    places = (true_positions(truth, predicted) for predicted, truth in pairs)
    counts = ((d, (sum(map(gt, own, own[d:])), len(own) - d)) for own in places for d in range(1, len(own)))
    return {name: Rate(*map(sum, zip(*group, strict=True))) for name, group in _buckets(counts, DISTANCES).items()}


def preference_error_by_distance(records: Sequence[Record]) -> dict[str, Rate]:
    """Figure 4's curve without CoVer, which comes from the pair classifier and not from an order. A tie is half."""
    return _rates(((distance, 0.5 if p == 0.5 else p < 0.5) for distance, p in _preferences(records)), DISTANCES)


def confidence_by_distance(records: Sequence[Record]) -> dict[str, Rate]:
    """Figure 4: the mean probability of the direction that the proposer prefers, right or wrong."""
    return _rates(((distance, max(p, 1 - p)) for distance, p in _preferences(records)), DISTANCES)


def error_by_position(pairs: Sequence[Pair]) -> dict[str, Rate]:
    """Table 6: the share of sentences at a true position, from 1, that are put elsewhere."""
    places = (enumerate(zip(*pair, strict=True), start=1) for pair in pairs)
    return _rates(((position, a != b) for document in places for position, (a, b) in document), POSITIONS)


def first_and_last(pairs: Sequence[Pair]) -> dict[str, Rate]:
    """Table 7: the share of documents whose "first" sentence is right, and whose "last" is."""
    return {
        name: Rate(sum(predicted[end] == truth[end] for predicted, truth in pairs), len(pairs))
        for name, end in (("first", 0), ("last", -1))
    }


def by_length(pairs: Sequence[Pair], starts: Sequence[int] = SHORT_AND_LONG) -> dict[str, Metrics]:
    """Table 8: the metrics by the number of sentences."""
    return {name: measure(group) for name, group in _buckets(((len(pair[1]), pair) for pair in pairs), starts).items()}


def _preferences(records: Sequence[Record]) -> Iterator[tuple[int, float]]:
    """For each pair of unequal sentences: its distance, and the proposer's probability of its true direction.

    A pair that the right orders put both ways round has no true direction.
    """
    for record in records:
        if record.preferences:
            for (start, i), (end, j) in combinations(enumerate(record.nearest()), 2):
                is_agreed = all(right.index(i) < right.index(j) for right in record.right_orders)
                if is_agreed and record.items[i] != record.items[j]:
                    yield end - start, record.preferences[i][j]


def _rates(values: Iterable[tuple[int, float]], starts: Sequence[int]) -> dict[str, Rate]:
    return {name: Rate(fsum(group), len(group)) for name, group in _buckets(values, starts).items()}


def _buckets(values: Iterable[tuple[int, T]], starts: Sequence[int]) -> dict[str, list[T]]:
    by_key = defaultdict(list)
    for key, value in values:
        by_key[key].append(value)
    ranges = {str(low) if high == low + 1 else f"{low}–{high - 1}": range(low, high) for low, high in pairwise(starts)}
    ranges[f"{starts[-1]}+"] = range(starts[-1], max(by_key, default=0) + 1)
    buckets = {name: [value for key in keys for value in by_key[key]] for name, keys in ranges.items()}
    return {name: group for name, group in buckets.items() if group}
