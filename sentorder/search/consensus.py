"""For a passage whose exact order is out of reach: what the many plausible orders agree on.

The likeliest order is then a poor guess, since it strings good joins into runs and puts those anywhere.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from sentorder.search.chain import ChainScores, Scores
from sentorder.search.constraints import Pins

CHAINS = 64
SWEEPS, WARM_UP_SWEEPS = 20, 5  # a sweep has as many moves as there are items
RUN_LENGTHS = (1, 1, 2, 3, 4)  # of the run that a move takes out
PINNED = 30.0  # the score of a join that the pins fix

Orders = NDArray[np.int64]  # (orders, n)


@dataclass(frozen=True)
class Consensus:
    precedes: Scores  # (n, n): the share of orders in which i stands before j
    follows: Scores  # (n, n): the share in which j stands directly after i

    @classmethod
    def of(cls, scores: ChainScores, pins: Pins | None = None) -> "Consensus":
        places = sample_orders(scores, pins or Pins()).argsort(axis=1)
        distances = places[:, None, :] - places[:, :, None]
        return cls((distances > 0).mean(axis=0), (distances == 1).mean(axis=0))

    def scores(self, pairs: float, joins: float) -> ChainScores:
        """An order's total is its expected right pairs for each item, and its right joins, at these weights."""
        size = len(self.precedes)
        return ChainScores(pairs * self.precedes / size, joins * self.follows, np.zeros(size), np.zeros(size))


def sample_orders(scores: ChainScores, pins: Pins) -> Orders:
    """Orders in proportion to the exponential of their total, by Gibbs sampling. The same on every call."""
    rng, size = np.random.default_rng(0), len(scores.first)
    joins, leads = _joins(scores, pins), scores.precedes - scores.precedes.T
    orders = np.tile(np.argsort(-leads.sum(axis=1)), (CHAINS, 1))
    sweeps = []
    for _ in range(SWEEPS):
        for length in np.minimum(rng.choice(RUN_LENGTHS, size), size - 1):
            start = rng.integers(size - length + 1)
            orders = _moved(orders, slice(start, start + length), joins, leads, rng)
        sweeps.append(orders)
    return np.concatenate(sweeps[WARM_UP_SWEEPS:])


def _joins(scores: ChainScores, pins: Pins) -> Scores:
    """(n + 1, n + 1), where the item n stands before the first and after the last."""
    size = len(scores.first)
    joins = np.block([[scores.follows, scores.last[:, None]], [scores.first, 0]])
    item_at = {-1: size, **pins.item_at, size: size}
    fixed = [(item_at[a], item_at[b]) for a, b in pairwise(sorted(item_at)) if b == a + 1]
    for join in (*fixed, *pins.successors.items()):
        joins[join] = PINNED
    return joins


def _moved(orders: Orders, run: slice, joins: Scores, leads: Scores, rng: np.random.Generator) -> Orders:
    """Each order with this run taken out, and put into a gap that is drawn by the total it gives."""
    size, taken, rest = orders.shape[1], orders[:, run], np.delete(orders, run, axis=1)
    edge = np.full((len(orders), 1), size)
    before, after = np.hstack([edge, rest]), np.hstack([rest, edge])
    totals = joins[before, taken[:, :1]] + joins[taken[:, -1:], after] - joins[before, after]
    totals[:, 1:] += leads[rest[:, :, None], taken[:, None]].sum(axis=2).cumsum(axis=1)
    gaps = (totals + rng.gumbel(size=totals.shape)).argmax(axis=1)
    places = np.hstack([np.indices(rest.shape)[1], np.full(taken.shape, gaps[:, None] - 0.5)])
    return np.take_along_axis(np.hstack([rest, taken]), places.argsort(axis=1, kind="stable"), axis=1)
