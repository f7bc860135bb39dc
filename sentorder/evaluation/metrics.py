"""Acc, Kendall's τ and PMR. Items with equal text are interchangeable."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from statistics import fmean

from sentorder.search.orders import kendall_tau

Pair = tuple[Sequence[Hashable], Sequence[Hashable]]  # a document's predicted order, and its true one


@dataclass(frozen=True)
class Metrics:
    acc: float  # right positions over all sentences
    tau: float  # mean over documents, from -1 to 1
    pmr: float  # the share of documents that are exactly right
    documents: int


def measure(pairs: Sequence[Pair]) -> Metrics:
    """The metrics of (predicted, true) orders."""
    hits = [[a == b for a, b in zip(predicted, truth, strict=True)] for predicted, truth in pairs]
    return Metrics(
        acc=sum(map(sum, hits)) / sum(map(len, hits)),
        tau=fmean(kendall_tau(predicted, truth) for predicted, truth in pairs),
        pmr=fmean(map(all, hits)),
        documents=len(pairs),
    )
