"""How sure the search is of its answer, and of each two neighbours in it."""

import math
from collections.abc import Sequence, Set
from itertools import pairwise

import numpy as np

from sentorder.calibration import logistic
from sentorder.search import REREAD, Pins, Trace
from sentorder.search.chain import Scores

MAX_LEAD = 8.0
SHARE_RANGE = (1e-9, 0.9997)  # keeps the log-odds finite
TRACE_FEATURES = 3  # the first ones, which every system has
LOWEST_FOLLOWS = -6.0


def probability_right(weights: Sequence[float], trace: Trace, free_items: Set[str]) -> float:
    return logistic(weights, confidence_features(trace, free_items)) if len(free_items) > 1 else 1.0


def unfitted_probability(trace: Trace) -> float:
    """By the search's scores alone: the proposer's probability of all the finalists, shared out by their totals."""
    totals = [finalist.total for finalist in trace.finalists]
    reached = np.logaddexp.reduce([trace.proposer_log_probability(finalist.prefix) for finalist in trace.finalists])
    return min(1.0, math.exp(reached + (totals[0] - np.logaddexp.reduce(totals))))


def confidence_features(trace: Trace, free_items: Set[str]) -> list[float]:
    """The winner's lead over all runners-up, the proposer's belief in it, and the items' number and length.

    Then the odds that the search's own scores give it, and how coherent CoVer's graph finds it.
    """
    best, *others = trace.finalists
    had_choice = any(len(step.candidates) > 1 for step in trace.steps)  # a topological sort has none
    belief = min(trace.proposer_log_probability(best.prefix) if had_choice else best.terms["proposer"], -1e-4)
    if others:
        lead = best.total - np.logaddexp.reduce([other.total for other in others])
    else:  # a beam of one has only the proposer's odds to go by
        lead = belief - math.log(-math.expm1(belief))
    length = sum(map(len, free_items)) / len(free_items)  # long sentences give large leads, right or wrong
    share = float(np.clip(unfitted_probability(trace), *SHARE_RANGE))
    return [
        1.0,
        float(np.clip(lead, -MAX_LEAD, MAX_LEAD)),
        belief,
        math.lgamma(len(free_items) + 1),
        math.log(length / 100),
        math.log(share / (1 - share)),
        best.terms.get("graph", 0.0) / len(best.prefix),
    ]


def join_features(trace: Trace, follows: Scores | None = None) -> list[list[float]]:
    """For each join of the winner: the share of the runners-up that have it too, and the number of items.

    With Joint's log-probabilities of "j directly follows i", also that one and what the verifier gained there.
    """
    best, *others = trace.finalists
    totals = np.array([other.total for other in others])
    shares = np.exp(totals - np.logaddexp.reduce(totals, initial=-np.inf))
    path = [next(c for c in step.kept if c.prefix == best.prefix[:end]) for end, step in enumerate(trace.steps, 1)]
    gains = np.diff(
        [candidate.total - candidate.terms["proposer"] - candidate.terms.get(REREAD, 0) for candidate in path]
    )
    features = []
    for join, gain in zip(pairwise(best.prefix), gains, strict=True):
        agreement = sum(share for other, share in zip(others, shares, strict=True) if join in pairwise(other.prefix))
        models = [] if follows is None else [max(follows[join], LOWEST_FOLLOWS), math.asinh(gain)]
        features.append([1.0, float(agreement), math.log(len(best.prefix)), *map(float, models)])
    return features


def join_probabilities(
    weights: Sequence[float], trace: Trace, confidence: float, pins: Pins, follows: Scores | None = None
) -> list[float]:
    """A join that the user has fixed is certain."""
    joins = zip(pairwise(trace.finalists[0].prefix), join_features(trace, follows), strict=True)
    return [
        1.0 if is_fixed(join, pins) else join_probability(weights, features, confidence) for join, features in joins
    ]


def is_fixed(join: tuple[int, int], pins: Pins) -> bool:
    return join[0] in pins.successors or {*join} <= {*pins.item_at.values()}


def join_probability(weights: Sequence[float], features: Sequence[float], confidence: float) -> float:
    """A join is right if the whole order is. The weights are for its being right although the order is not."""
    return confidence + (1 - confidence) * logistic(weights, features)
