import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import kendalltau

from sentorder.evaluation.metrics import Metrics, measure
from sentorder.evaluation.samples import draw_sample
from sentorder.search.orders import kendall_tau
from sentorder.text.corpus import Entry


def test_a_case_worked_by_hand():
    # One inversion in six pairs, none in one, three in three. Right places: 2 + 2 + 1 of 9.
    metrics = measure([("bacd", "abcd"), ("ab", "ab"), ("cba", "abc")])
    assert metrics == Metrics(acc=pytest.approx(5 / 9), tau=pytest.approx((2 / 3 + 1 - 1) / 3), pmr=1 / 3, documents=3)


def test_equal_items_are_interchangeable():
    assert measure([("abab", "abab")]) == Metrics(1, 1, 1, 1)
    assert kendall_tau("aab", "aba") == pytest.approx(1 / 3)


@given(st.integers(2, 12).flatmap(lambda size: st.permutations(range(size))))
def test_tau_agrees_with_scipy(order):
    assert kendall_tau(order, sorted(order)) == pytest.approx(kendalltau(order, sorted(order)).statistic)


def test_a_sample_is_seeded_shuffled_and_counts_what_it_leaves_out():
    documents = [Entry(str(size), [f"Line {n}." for n in range(size)]) for size in (0, 1, *range(8, 20), 51)]
    sample = draw_sample(documents)
    assert (len(sample.puzzles), sample.too_short, sample.too_long) == (12, 2, 1)
    assert all(p.shuffled != p.truth and sorted(p.shuffled) == sorted(p.truth) for p in sample.puzzles)
    assert draw_sample(documents, limit=5).puzzles == sample.puzzles[:5] != draw_sample(documents, 5, seed=1).puzzles
    assert draw_sample(documents, limit=0).puzzles == []
