"""How sure the search is of each two neighbours in its answer."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from sentorder.calibration import Calibration, logistic
from sentorder.search import Pins, Trace
from sentorder.search.chain import Scores

TRACE_FEATURES = 3  # the first ones, which every system has
LOWEST_FOLLOWS = -6.0


def join_features(trace: Trace, follows: Scores | None = None) -> list[list[float]]:
    """For each join of the winner: the share of the runners-up that have it too, and the number of items.

    With Joint's log-probabilities of "j directly follows i", also that one and what the verifier gained there.
    """
    best, *others = trace.finalists
    totals = np.array([other.total for other in others])
    shares = np.exp(totals - np.logaddexp.reduce(totals, initial=-np.inf))
    path = [next(c for c in step.kept if c.prefix == best.prefix[:end]) for end, step in enumerate(trace.steps, 1)]
    gains = np.diff([candidate.total - candidate.terms["proposer"] for candidate in path])
    features = []
    for join, gain in zip(pairwise(best.prefix), gains, strict=True):
        agreement = sum(share for other, share in zip(others, shares, strict=True) if join in pairwise(other.prefix))
        models = [] if follows is None else [max(follows[join], LOWEST_FOLLOWS), math.asinh(gain)]
        features.append([1.0, float(agreement), math.log(len(best.prefix)), *map(float, models)])
    return features


def join_probabilities(
    calibration: Calibration, trace: Trace, confidence: float, pins: Pins, follows: Scores | None = None
) -> list[float]:
    """A join that the user has fixed is certain."""
    weights = calibration.other_joins if follows is None else calibration.joins
    joins = zip(pairwise(trace.finalists[0].prefix), join_features(trace, follows), strict=True)
    return [
        1.0 if is_fixed(join, pins) else join_probability(weights, features, confidence) for join, features in joins
    ]


def is_fixed(join: tuple[int, int], pins: Pins) -> bool:
    return join[0] in pins.successors or {*join} <= {*pins.item_at.values()}


def join_probability(weights: Sequence[float], features: Sequence[float], confidence: float) -> float:
    """A join is right if the whole order is. The weights are for its being right although the order is not."""
    return confidence + (1 - confidence) * logistic(weights, features)
