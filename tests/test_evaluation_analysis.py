"""Each analysis against a case small enough to count, or against a plain SciPy call."""

import json
import random
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy import stats

from sentorder.evaluation import analysis
from sentorder.evaluation.analysis import Rate
from sentorder.evaluation.metrics import Metrics, measure
from sentorder.evaluation.records import Record
from sentorder.evaluation.samples import CorpusPuzzle
from sentorder.evaluation.uncertainty import differences, estimates, sign_flip_p, wilson

# In the first, b–c and a–c are inverted. In the second, h is ahead of all seven others.
PAIRS = [("cabd", "abcd"), ("habcdefg", "abcdefgh"), ("ab", "ab")]


def jumbled(seed, documents):
    rng = random.Random(seed)
    truths = ["abcdefgh"[: 3 + number % 6] for number in range(documents)]
    return [(sorted(truth, key=lambda item: ord(item) + rng.gauss(0, 0.6)), truth) for truth in truths]


def test_error_by_distance():
    assert analysis.error_by_distance(PAIRS) == {
        "1": Rate(2, 3 + 7 + 1),
        "2": Rate(2, 2 + 6),
        "3–4": Rate(2, 1 + 5 + 4),
        "5–6": Rate(2, 3 + 2),
        "7+": Rate(1, 1),
    }


def test_the_proposers_error_and_confidence_by_distance():
    # The true order is a b c. P(a before b) = 0.9, P(b before c) = 0.3, P(a before c) = 0.5.
    preferences = [[0.5, 0.5, 0.7], [0.5, 0.5, 0.9], [0.3, 0.1, 0.5]]
    records = [Record.of(CorpusPuzzle(list("abc"), list("cab")), [1, 0, 2], preferences=preferences)]
    assert analysis.preference_error_by_distance(records) == {"1": Rate(1, 2), "2": Rate(0.5, 1)}
    assert analysis.confidence_by_distance(records) == {"1": Rate(approx(1.6), 2), "2": Rate(0.5, 1)}


def test_error_by_position():
    expected = {"1": (2, 3), "2": (2, 3), "3": (2, 2), "4–5": (2, 3), "6–7": (2, 2), "8+": (1, 1)}
    assert analysis.error_by_position(PAIRS) == {name: Rate(*rate) for name, rate in expected.items()}


def test_first_and_last():
    assert analysis.first_and_last(PAIRS) == {"first": Rate(1, 3), "last": Rate(2, 3)}


def test_short_and_long():
    assert analysis.by_length(PAIRS) == {
        "2–7": Metrics(acc=3 / 6, tau=approx((1 / 3 + 1) / 2), pmr=1 / 2, documents=2),
        "8+": Metrics(acc=0, tau=1 - 2 * 7 / 28, pmr=0, documents=1),
    }


def test_equal_sentences_are_never_an_error():
    record = Record.of(
        CorpusPuzzle(list("aba"), list("aab")), [1, 2, 0], preferences=[[0.5, 0.1, 1], [0.9, 0.5, 0], [0, 1, 0.5]]
    )
    assert record.is_right()
    for rates in (
        analysis.error_by_distance([record.pair()]),
        analysis.error_by_position([record.pair()]),
        analysis.preference_error_by_distance([record]),
    ):
        assert {rate.count for rate in rates.values()} == {0}


def test_a_record_survives_json_and_says_what_cover_did():
    puzzle, right, wrong = CorpusPuzzle(["a", "b"], ["b", "a"], "x"), [1, 0], [0, 1]
    orders = [(right, wrong), (wrong, right), (right, right), (wrong, None)]
    records = [Record.of(puzzle, order, unverified=unverified) for order, unverified in orders]
    assert [record.cover_effect for record in records] == ["mended", "broke", None, None]
    assert Record(**json.loads(json.dumps(vars(records[0])))) == records[0]


def test_wilsons_interval_worked_out():
    assert vars(wilson(8, 10)) == approx({"value": 0.8, "low": 0.4902, "high": 0.9433}, abs=1e-4)
    assert (wilson(0, 10).low, wilson(10, 10).high) == (0, 1)


def test_one_document_has_figures():
    assert vars(estimates(PAIRS[:1])["acc"]) == {"value": 0.25, "low": 0.25, "high": 0.25}


def test_intervals_agree_with_scipys_bootstrap():
    pairs = jumbled(0, 200)
    hits = np.array([sum(a == b for a, b in zip(*pair, strict=True)) for pair in pairs])
    lengths = np.array([len(truth) for _, truth in pairs])
    taus = np.array([stats.kendalltau(list(map(ord, p)), list(map(ord, t))).statistic for p, t in pairs])
    how = {"method": "percentile", "paired": True, "rng": 1}
    acc = stats.bootstrap((hits, lengths), lambda h, n, axis: h.sum(axis) / n.sum(axis), **how)
    found, metrics = estimates(pairs), measure(pairs)
    assert [e.value for e in found.values()] == [metrics.acc, metrics.tau, metrics.pmr]
    for name, expected in (("acc", acc), ("tau", stats.bootstrap((taus,), np.mean, **how))):
        assert (found[name].low, found[name].high) == approx(expected.confidence_interval, abs=0.003)


def test_a_paired_test_worked_out():
    # Five documents favour the first system and one the second: 2 (1 + 6) of the 64 ways to swap are as lopsided.
    right, wrong = ("ab", "ab"), ("ba", "ab")
    found = differences([right] * 5 + [wrong] + [right] * 4, [wrong] * 5 + [right] * 5)
    assert [(d.value, d.p, d.better, d.worse) for d in found.values()] == [(v, 14 / 64, 5, 1) for v in (0.4, 0.8, 0.4)]
    assert found["pmr"].low <= 0 < 0.4 < found["pmr"].high
    # Of the eight sums ±3 ±2 ±1, four are at least 4 from zero.
    assert sign_flip_p(np.array([3.0, 2.0, -1.0, 0.0])) == 0.5


def test_a_system_does_not_differ_from_itself():
    assert {(d.value, d.low, d.high, d.p) for d in differences(PAIRS, PAIRS).values()} == {(0, 0, 0, 1)}
    with pytest.raises(ValueError, match="same documents"):
        differences(PAIRS, PAIRS[::-1])


@settings(max_examples=12)
@given(st.lists(st.integers(-4, 6), min_size=2, max_size=9))
def test_the_paired_test_is_exact_for_few_documents(gains):
    totals = [abs(np.dot(signs, gains)) for signs in product((1, -1), repeat=len(gains))]
    assert sign_flip_p(np.array(gains) / 3) == approx(np.mean(np.greater_equal(totals, abs(sum(gains)))))
