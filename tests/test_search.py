import math
from itertools import combinations, pairwise, permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sentorder.search import Beam, ChainProposer, ChainScores, Pins, Search, Verdict, chain

EVERYTHING = Beam(size=720)


def random_scores(size, seed):
    rng = np.random.default_rng(seed)
    precedes = rng.normal(size=(size, size)) * (1 - np.eye(size))
    return ChainScores(precedes, rng.normal(size=(size, size)), rng.normal(size=size), rng.normal(size=size))


def score_by_hand(scores, order):
    pairs = sum(scores.precedes[a, b] for a, b in combinations(order, 2))
    return (
        pairs + sum(scores.follows[a, b] for a, b in pairwise(order)) + scores.first[order[0]] + scores.last[order[-1]]
    )


def opinion(prefix):
    """Arbitrary, and no sum over pairs."""
    return 3 * math.sin(sum(item * 7**place for place, item in enumerate(prefix)))


def verifier(prefixes):
    return [Verdict({"opinion": opinion(prefix)}, 0.5) for prefix in prefixes]


@st.composite
def problems(draw):
    size = draw(st.integers(2, 5))
    first, last = draw(st.permutations([*range(size), None, None, None]))[:2]
    orders = [o for o in permutations(range(size)) if first in (None, o[0]) and last in (None, o[-1])]
    return (
        random_scores(size, draw(st.integers(0, 10**6))),
        Pins({place: item for place, item in ((0, first), (size - 1, last)) if item is not None}),
        orders,
    )


@pytest.mark.parametrize("exact_limit", [13, 0], ids=["looking ahead", "as for a long passage"])
@given(problem=problems(), verify=st.booleans())
def test_a_full_beam_ranks_all_orders_as_brute_force_does(exact_limit, problem, verify):
    scores, pins, orders = problem
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(chain, "MAX_EXACT_ITEMS", exact_limit)
        proposer = ChainProposer(scores, pins)
    trace = Search(range(len(orders[0])), proposer, EVERYTHING, verifier=verifier if verify else None, pins=pins).run()
    expected = sorted(orders, key=lambda order: -score_by_hand(scores, order) - verify * opinion(order))
    assert [candidate.prefix for candidate in trace.finalists] == expected


@given(problems())
def test_a_prefix_scores_the_probability_of_all_orders_that_begin_with_it(problem):
    scores, pins, orders = problem
    weights = {order: math.exp(score_by_hand(scores, order)) for order in orders}
    trace = Search(range(len(orders[0])), ChainProposer(scores, pins), Beam(size=3), pins=pins).run()
    for length, step in enumerate(trace.steps, start=1):
        for candidate in step.candidates:
            mass = sum(weight for order, weight in weights.items() if order[:length] == candidate.prefix)
            assert candidate.total == pytest.approx(math.log(mass / sum(weights.values())), abs=1e-9)


@given(problems(), st.integers(1, 4), st.integers(0, 3), st.floats(0, 5))
def test_the_trace_holds_every_candidate_and_its_fate(problem, size, spare, margin):
    scores, pins, orders = problem
    read, seen = [], []

    def recording(prefixes):
        read.append(set(prefixes))
        return verifier(prefixes)

    beam = Beam(size, size + spare, margin)
    items = range(len(orders[0]))
    trace = Search(items, ChainProposer(scores, pins), beam, verifier=recording, pins=pins).run(seen.append)
    assert seen == list(trace.steps)
    parents = {()}
    for length, (step, verified) in enumerate(zip(trace.steps, read, strict=True), start=1):
        assert {c.prefix for c in step.candidates} == {o[:length] for o in orders if o[: length - 1] in parents}
        assert {c.prefix for c in step.candidates if c.verified} == verified
        assert len(verified) <= beam.shortlist
        assert step.kept == sorted((c for c in step.candidates if c.verified), key=lambda c: -c.total)[:size]
        assert all(c.total == pytest.approx(c.terms["proposer"] + opinion(c.prefix)) for c in step.kept)
        parents = {c.prefix for c in step.kept}


def test_unnormalised_scores_still_give_probabilities():
    trace = Search("abc", lambda prefix: dict.fromkeys(range(3), -7.0), EVERYTHING).run()
    assert trace.proposer_log_probability((2, 0, 1)) == pytest.approx(math.log(1 / 6))


def test_a_distrusted_term_ranks_but_does_not_choose_the_shortlist():
    def likes_one_first(prefixes):
        return [Verdict({"liking": 5.0 * (prefix[0] == 1)}, 0.5) for prefix in prefixes]

    def second_step(trust):
        beam = Beam(2, shortlist=2, trust={"liking": trust})
        trace = Search("abc", lambda prefix: {0: 0, 1: -1, 2: -3}, beam, verifier=likes_one_first).run()
        return [candidate.prefix for candidate in trace.steps[1].kept]

    assert (second_step(1), second_step(0)) == ([(1, 0), (1, 2)], [(1, 0), (0, 1)])


def test_the_verifier_rescues_a_prefix_that_the_proposer_would_drop():
    def proposer(prefix):
        return {item: -float(item) for item in range(3)}

    def likes_two_first(prefixes):
        return [Verdict({"liking": 5.0 * (prefix[0] == 2)}, 0.5) for prefix in prefixes]

    assert Search("abc", proposer, Beam(1)).run().finalists[0].prefix == (0, 1, 2)
    assert Search("abc", proposer, Beam(1), verifier=likes_two_first).run().finalists[0].prefix == (2, 0, 1)


def test_the_margin_spares_the_verifier_hopeless_candidates():
    def proposer(prefix):
        return {item: -float(item) for item in range(8)}

    first_step = Search(range(8), proposer, Beam(8, margin=4.5), verifier=verifier).run().steps[0]
    assert sorted(c.prefix[0] for c in first_step.candidates if c.verified) == [0, 1, 2, 3, 4]


def test_equal_items_do_not_crowd_the_beam():
    trace = Search("aab", ChainProposer(random_scores(3, 0)), EVERYTHING).run()
    assert sorted("".join("aab"[i] for i in c.prefix) for c in trace.finalists) == ["aab", "aba", "baa"]


def test_pins_hold_in_a_long_passage():
    pins = Pins({0: 7, 49: 0})
    order = Search(range(50), ChainProposer(random_scores(50, 1), pins), Beam(2), pins=pins).run().finalists[0].prefix
    assert (order[0], order[-1], sorted(order)) == (7, 0, list(range(50)))
