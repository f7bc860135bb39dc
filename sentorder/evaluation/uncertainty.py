"""95% intervals for Acc, τ and PMR, and a paired test. The unit is the document, and the draws are seeded."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import scipy  # its parts load when they are first used

from sentorder.evaluation.metrics import Pair
from sentorder.search.orders import kendall_tau

METRICS = ("acc", "tau", "pmr")
DRAWS = 4096
BATCH = 100  # draws at once


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Difference(Estimate):
    p: float  # two-sided
    better: int  # documents on which the first system is ahead
    worse: int


def estimates(pairs: Sequence[Pair]) -> dict[str, Estimate]:
    """By metric. PMR has Wilson's interval; Acc and τ have a percentile bootstrap's."""
    scores, weights = _scores(pairs)
    acc, tau, _ = _bootstrap(scores, weights)
    return {"acc": acc, "tau": tau, "pmr": wilson(int(scores[:, 2].sum()), len(pairs))}


def differences(first: Sequence[Pair], second: Sequence[Pair]) -> dict[str, Difference]:
    """`first` minus `second` on the same documents, by metric, with a paired bootstrap's interval."""
    if [Counter(truth) for _, truth in first] != [Counter(truth) for _, truth in second]:
        raise ValueError("A paired test needs the same documents, in the same order, on both sides.")
    (ours, weights), (theirs, _) = _scores(first), _scores(second)
    gains = ours - theirs
    return {
        name: Difference(e.value, e.low, e.high, sign_flip_p(gain), int((gain > 0).sum()), int((gain < 0).sum()))
        for name, e, gain in zip(METRICS, _bootstrap(gains, weights), gains.T, strict=True)
    }


def wilson(hits: int, total: int) -> Estimate:
    low, high = scipy.stats.binomtest(hits, total).proportion_ci(method="wilson")
    return Estimate(hits / total, float(low), float(high))


def sign_flip_p(gains: np.ndarray) -> float:
    """How often the total gain is as far from zero when the systems swap results at random, document by document."""
    gains = gains[gains != 0]
    if len(set(np.abs(gains))) <= 1:  # as for PMR, where this is McNemar's exact test
        return float(scipy.stats.binomtest(int((gains > 0).sum()), len(gains)).pvalue) if len(gains) else 1.0
    test = scipy.stats.permutation_test(
        [gains], np.sum, permutation_type="samples", n_resamples=DRAWS, batch=BATCH, rng=0
    )
    return float(test.pvalue)


def _scores(pairs: Sequence[Pair]) -> tuple[np.ndarray, np.ndarray]:
    """Two arrays of (documents, metrics). A metric is its column's sum in the first over that in the second."""
    hits = [sum(a == b for a, b in zip(predicted, truth, strict=True)) for predicted, truth in pairs]
    scores = [(right, kendall_tau(*pair), right == len(pair[1])) for right, pair in zip(hits, pairs, strict=True)]
    return np.array(scores, float), np.array([(len(truth), 1, 1) for _, truth in pairs], float)


def _bootstrap(scores: np.ndarray, weights: np.ndarray) -> list[Estimate]:
    def metrics(drawn: np.ndarray, axis: int) -> np.ndarray:
        return (scores[drawn].sum(-2) / weights[drawn].sum(-2)).T

    values = lows = highs = [math.fsum(s) / math.fsum(w) for s, w in zip(scores.T, weights.T, strict=True)]
    if len(scores) > 1:
        documents = [np.arange(len(scores))]
        found = scipy.stats.bootstrap(documents, metrics, n_resamples=DRAWS, batch=BATCH, method="percentile", rng=0)
        lows, highs = (side.tolist() for side in found.confidence_interval)
    return [*map(Estimate, values, lows, highs)]
