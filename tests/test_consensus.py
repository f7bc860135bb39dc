"""Long passages, whose exact order is out of reach."""

import math
from itertools import combinations, pairwise, permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from test_search import random_scores, score_by_hand

from sentorder.search import Consensus, Pins
from sentorder.search.consensus import sample_orders

FACTS = [
    f"{animal} live in {place}."
    for animal in ("Owls", "Bees", "Foxes", "Ants")
    for place in ("woods", "towns", "hills")
]
SEEDS = st.integers(0, 10**6)


@settings(max_examples=25)
@given(st.integers(2, 5), SEEDS)
def test_the_shares_are_those_of_all_orders_by_their_weight(size, seed):
    scores = random_scores(size, seed).weighted(0.5, 0.5, 0.5, 0.5)
    weights = {order: math.exp(score_by_hand(scores, order)) for order in permutations(range(size))}
    precedes, follows = np.zeros((2, size, size))
    for order, weight in weights.items():
        precedes[tuple(zip(*combinations(order, 2), strict=True))] += weight / sum(weights.values())
        follows[order[:-1], order[1:]] += weight / sum(weights.values())
    consensus = Consensus.of(scores)
    assert np.abs(consensus.precedes - precedes).max() < 0.1
    assert np.abs(consensus.follows - follows).max() < 0.1


@settings(max_examples=15)
@given(st.integers(8, 20), SEEDS)
def test_sampled_orders_are_whole_and_keep_the_joins_that_pins_fix(size, seed):
    orders = sample_orders(random_scores(size, seed).weighted(0.1, 1, 1, 1), Pins({0: 3, 1: 5, size - 1: 0}, [[7, 2]]))
    assert (np.sort(orders) == np.arange(size)).all()
    assert np.mean([(*o[:2], o[-1]) == (3, 5, 0) and (7, 2) in pairwise(o) for o in orders.tolist()]) > 0.9


def test_cover_reads_the_joins_and_the_answer_admits_its_doubt(orderer):
    reading, progress = orderer.read(FACTS), []
    result = reading.order(together=[[4, 2]], on_progress=lambda *report: progress.append(report))
    shares, doings = zip(*progress, strict=True)
    assert "Reading the joins" in doings
    assert list(shares) == sorted(shares)
    assert result.joins[result.order.index(4)] == 1
    assert result.confidence == math.prod(result.joins) < 0.01
    assert reading.follow(result.order, together=[[4, 2]])[-1].total == pytest.approx(result.trace.finalists[0].total)


def test_the_paste_order_does_not_matter(orderer):
    assert orderer.order(FACTS, effort="fast").text == orderer.order(FACTS[::-1], effort="fast").text


def test_with_enough_pins_the_search_is_for_the_exact_order_again(orderer):
    doings = []
    result = orderer.order(FACTS, prefix=range(10), on_progress=lambda _, doing: doings.append(doing))
    assert "Reading the joins" not in doings
    assert result.confidence > 0.1
