"""A close finish: the runoff on made-up scores, and Joint's rereading."""

import math
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from test_search import opinion, problems, verifier
from texts import BAKING, JUMBLED_BAKING

from sentorder.decoding.confidence import join_features
from sentorder.search import Beam, Candidate, ChainProposer, Runoff, Search
from sentorder.systems.joint import JointProposer

LOOSE = ["The sky was grey.", "A dog barked.", "The bus was late.", "Someone laughed."]  # no order stands out


def decided(totals, scores, margin):
    finalists = [Candidate((place,), {"proposer": total}) for place, total in enumerate(totals)]
    return [(one.prefix[0], one.total) for one in Runoff(lambda order: scores[order[0]], margin).decided(finalists)]


def test_a_close_order_gains_what_it_scores_above_the_leader():
    assert decided([-1, -1.5, -3], {0: 10, 1: 12}, margin=1) == [(1, 0.5), (0, -1), (2, -3)]
    assert decided([-1, -1.5, -3], {0: 10, 1: 8}, margin=1) == [(0, -1), (2, -3), (1, -3.5)]


def test_a_clear_lead_reads_nothing_and_a_crowded_finish_three_orders():
    assert decided([-1, -3], {}, margin=1) == [(0, -1), (1, -3)]
    assert decided([0, -1, -2, -3], {0: 0, 1: 0, 2: 5}, margin=9) == [(2, 3), (0, 0), (1, -1), (3, -3)]


@given(problems(), st.integers(1, 6), st.floats(0, 9), st.booleans())
def test_a_runoff_only_reranks_the_finalists_and_following_rereads_each(problem, size, margin, verify):
    scores, pins, orders = problem
    plain = Search(range(len(orders[0])), ChainProposer(scores, pins), Beam(size), verifier if verify else None, pins)
    search = replace(plain, runoff=Runoff(lambda order: opinion(order[::-1]), margin))
    before, after = plain.run(), search.run()
    assert after.steps[:-1] == before.steps[:-1]
    assert {one.prefix for one in after.finalists} == {one.prefix for one in before.finalists}
    close = [one for one in before.finalists[:3] if one.total >= before.finalists[0].total - margin]
    assert after.finalists[0].prefix == max(close, key=lambda one: one.total + opinion(one.prefix[::-1])).prefix
    for finalist in before.finalists:
        gain = opinion(finalist.prefix[::-1]) - opinion(before.finalists[0].prefix[::-1])
        assert search.follow(finalist.prefix)[-1].terms == pytest.approx({**finalist.terms, "reread": gain})


def test_joint_rereads_the_true_order_as_the_better_draft(orderer):
    passes = orderer.read(JUMBLED_BAKING).passes
    truth = tuple(map(passes.items.index, BAKING))
    assert JointProposer(passes).reread(truth) > 0 > JointProposer(passes).reread((*truth[1:], truth[0]))


@pytest.mark.parametrize("verify", [True, False])
def test_the_weight_multiplies_what_rereading_gains(orderer, verify):
    reading = orderer.read(LOOSE)

    def gains(weight):
        finalists = reading.order(verify=verify, weights={"reread": weight}).trace.finalists
        return {one.prefix: one.terms["reread"] for one in finalists}

    assert 1 <= sum(map(bool, gains(1).values())) <= 2
    assert gains(2) == pytest.approx({order: 2 * gain for order, gain in gains(1).items()})


@pytest.mark.parametrize(
    "options",
    [
        {"effort": "fast"},
        {"weights": {"reread": 0}},
        {"method": "slm"},
        {"verifier": lambda items: lambda prefixes: [0.0] * len(prefixes)},
    ],
    ids=["fast", "no weight", "another method", "an own verifier"],
)
def test_these_searches_reread_nothing(orderer, options):
    reading = orderer.read(LOOSE)
    assert "reread" not in reading.order(**options).trace.finalists[0].terms
    assert "reread" not in reading.explain(**options).meanings


def test_the_last_join_gets_no_credit_for_the_whole_orders_rereading():
    def proposer(prefix):
        return dict.fromkeys(range(2), math.log(0.5))

    trace = Search("ab", proposer, Beam(2), runoff=Runoff(lambda order: 5.0 * order[0], 1)).run()
    assert trace.finalists[0].terms["reread"] == 5
    assert join_features(trace, {(1, 0): -1.0})[0][-1] == pytest.approx(0)
