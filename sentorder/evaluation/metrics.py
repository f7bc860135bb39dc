"""Acc, Kendall's τ and PMR. Items with equal text are interchangeable."""

from collections import defaultdict, deque
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import combinations
from math import comb
from statistics import fmean

Pair = tuple[Sequence[Hashable], Sequence[Hashable]]  # a document's predicted order, and its true one


@dataclass(frozen=True)
class Metrics:
    acc: float  # right positions over all sentences
    tau: float  # mean over documents, from -1 to 1
    pmr: float  # the share of documents that are exactly right
    documents: int


def true_positions(predicted: Sequence[Hashable], truth: Sequence[Hashable]) -> list[int]:
    """Where each predicted item stands in `truth`. Equal items are matched in order, which inverts fewest pairs."""
    places: dict[Hashable, deque[int]] = defaultdict(deque)
    for position, item in enumerate(truth):
        places[item].append(position)
    return [places[item].popleft() for item in predicted]


def kendall_tau(predicted: Sequence[Hashable], truth: Sequence[Hashable]) -> float:
    inversions = sum(a > b for a, b in combinations(true_positions(predicted, truth), 2))
    return 1 - 2 * inversions / comb(len(truth), 2)


def measure(pairs: Sequence[Pair]) -> Metrics:
    """The metrics of (predicted, true) orders."""
    hits = [[a == b for a, b in zip(predicted, truth, strict=True)] for predicted, truth in pairs]
    return Metrics(
        acc=sum(map(sum, hits)) / sum(map(len, hits)),
        tau=fmean(kendall_tau(predicted, truth) for predicted, truth in pairs),
        pmr=fmean(map(all, hits)),
        documents=len(pairs),
    )
