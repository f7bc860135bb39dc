"""95% intervals for Acc, τ and PMR, and a paired test. The unit is the document, and the draws are seeded."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from sentorder.evaluation.metrics import Pair, kendall_tau

METRICS = ("acc", "tau", "pmr")
DRAWS = 4000
EXACT_DOCUMENTS = 16  # up to this many that differ, the test tries every swap

_Z = NormalDist().inv_cdf(0.975)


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
    if [list(truth) for _, truth in first] != [list(truth) for _, truth in second]:
        raise ValueError("A paired test needs the same documents, in the same order, on both sides.")
    (ours, weights), (theirs, _) = _scores(first), _scores(second)
    gains = ours - theirs
    return {
        name: Difference(e.value, e.low, e.high, sign_flip_p(gain), int((gain > 0).sum()), int((gain < 0).sum()))
        for name, e, gain in zip(METRICS, _bootstrap(gains, weights), gains.T, strict=True)
    }


def wilson(hits: int, total: int) -> Estimate:
    centre = (hits + _Z**2 / 2) / (total + _Z**2)
    half = _Z * math.sqrt(hits * (total - hits) / total + _Z**2 / 4) / (total + _Z**2)
    return Estimate(hits / total, centre - half if hits else 0.0, centre + half if hits < total else 1.0)


def sign_flip_p(gains: np.ndarray) -> float:
    """How often the total gain is as far from zero when the systems swap results at random, document by document."""
    gains = gains[gains != 0]
    size, observed = len(gains), abs(gains.sum()) - 1e-9
    if len(set(np.abs(gains))) <= 1:  # as for PMR, where this is McNemar's exact test
        fewer = int(min((gains > 0).sum(), (gains < 0).sum()))
        return min(1.0, 2 * sum(math.comb(size, k) for k in range(fewer + 1)) / 2**size)
    if size <= EXACT_DOCUMENTS:
        signs = (np.arange(2**size)[:, None] >> np.arange(size) & 1) * 2 - 1
        return float(np.mean(np.abs(signs @ gains) >= observed))
    rng = np.random.default_rng(0)
    as_far = sum(abs((rng.integers(2, size=size) * 2 - 1) @ gains) >= observed for _ in range(DRAWS))
    return float(as_far + 1) / (DRAWS + 1)


def _scores(pairs: Sequence[Pair]) -> tuple[np.ndarray, np.ndarray]:
    """Two arrays of (documents, metrics). A metric is its column's sum in the first over that in the second."""
    hits = [sum(a == b for a, b in zip(predicted, truth, strict=True)) for predicted, truth in pairs]
    scores = [(right, kendall_tau(*pair), right == len(pair[1])) for right, pair in zip(hits, pairs, strict=True)]
    return np.array(scores, float), np.array([(len(truth), 1, 1) for _, truth in pairs], float)


def _bootstrap(scores: np.ndarray, weights: np.ndarray) -> list[Estimate]:
    rng = np.random.default_rng(0)
    size = len(scores)
    draws = (np.bincount(rng.integers(size, size=size), minlength=size) for _ in range(DRAWS))
    lows, highs = np.percentile([(times @ scores) / (times @ weights) for times in draws], [2.5, 97.5], axis=0)
    values = [math.fsum(score) / math.fsum(weight) for score, weight in zip(scores.T, weights.T, strict=True)]
    return [Estimate(value, float(low), float(high)) for value, low, high in zip(values, lows, highs, strict=True)]
