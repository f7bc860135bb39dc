"""The papers' searches, on cases that are small enough to work out on paper."""

import math
from dataclasses import replace
from itertools import pairwise, permutations
from types import SimpleNamespace
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sentorder.calibration import System
from sentorder.decoding.plan import plan
from sentorder.options import Options
from sentorder.search import Pins, Trace, Verdict
from sentorder.systems import METHODS
from sentorder.systems.base import Proposal
from sentorder.systems.btsort import TopologicalSort
from sentorder.systems.slm import SuccessorSearch

A, B, C, D = range(4)


def log_precedes(probabilities, size):
    """From P(i before j) for each pair, given in one direction."""
    table = np.ones((size, size))
    for (i, j), probability in probabilities.items():
        table[i, j], table[j, i] = probability, 1 - probability
    return np.log(table)


IN_A_ROW = log_precedes({(A, B): 0.6, (A, C): 0.9, (A, D): 0.9, (B, C): 0.8, (B, D): 0.9, (C, D): 0.7}, 4)


def search(size, *, precedes=None, pointer=None, successors=None, logits=None, slm="exact", pins=None, **options):
    """The real search, on models whose outputs are given."""

    def verifier(prefixes):
        return [Verdict({"graph": logits.get(prefix, -9.0)}, 0.5) for prefix in prefixes]

    given = {
        "btsort": type("Given", (TopologicalSort,), {"precedes": lambda _: precedes}),
        "berson": lambda *_: SimpleNamespace(propose=lambda *_: Proposal(pointer)),
        "slm": type("Given", (SuccessorSearch,), {"successors": lambda _: successors}),
    }
    models = SimpleNamespace(
        fitted=lambda _: System(0.1, [0] * 7), get=lambda _: SimpleNamespace(settings={"search": slm})
    )
    passes = SimpleNamespace(items=list("ABCDEFG"[:size]), models=models, verifier=lambda _: verifier)
    options = Options(verify=logits is not None, verifier="encoder", **options)
    with patch.dict(METHODS, {options.method: replace(METHODS[options.method], code=given[options.method])}):
        return plan(passes, options, pins or Pins())


def prefixes(step):
    return {candidate.prefix: candidate.kept for candidate in step.candidates}


def test_topological_sort_emits_one_order_and_scores_all_its_pairs():
    (only,) = search(4, method="btsort", precedes=IN_A_ROW).run().finalists
    assert only.prefix == (A, B, C, D)
    assert math.exp(only.total) == pytest.approx(0.6 * 0.9 * 0.9 * 0.8 * 0.9 * 0.7)


def test_a_cycle_is_broken_at_its_least_confident_edge():
    cycle = log_precedes({(A, B): 0.9, (B, C): 0.6, (C, A): 0.8}, 3)
    assert search(3, method="btsort", precedes=cycle).run().finalists[0].prefix == (C, A, B)


def test_topological_sort_keeps_to_pins():
    trace = search(4, method="btsort", precedes=IN_A_ROW, pins=Pins({0: D, 3: A})).run()
    assert trace.finalists[0].prefix == (D, B, C, A)


def test_algorithm_1():
    logits = {(A,): 1, (B,): 0, (A, B): 0, (A, C): 2, (B, A): 3, (B, C): 1}
    logits |= {(B, A, C): 1, (B, A, D): 0, (A, C, B): -1, (A, C, D): 2, (A, C, D, B): 0, (B, A, C, D): 5}
    steps = search(4, method="btsort", precedes=IN_A_ROW, logits=logits, beam_size=2).run().steps
    assert [prefixes(step) for step in steps] == [
        {(A,): True, (B,): True},
        {(A, B): False, (A, C): True, (B, A): True, (B, C): False},
        {(B, A, C): True, (B, A, D): False, (A, C, B): False, (A, C, D): True},
        {(B, A, C, D): True, (A, C, D, B): True},
    ]
    assert [candidate.total for candidate in steps[-1].kept] == [5, 0]  # CoVer alone


def test_algorithm_1_never_proposes_the_third_in_line():
    path = search(4, method="btsort", precedes=IN_A_ROW, logits={}).follow([A, D, B, C])
    assert [candidate.proposed for candidate in path] == [True, False, True, True]


def test_equation_2():
    def pointer(prefix):
        return {1 - prefix[0]: 0.0} if prefix else {A: math.log(0.8), B: math.log(0.2)}

    logits = {(A,): 0, (B,): -math.log(3), (A, B): -math.log(3), (B, A): math.log(3)}  # sigmoids: 1/2, 1/4, 1/4, 3/4
    best, other = search(2, method="berson", pointer=pointer, logits=logits).run().finalists
    assert (best.prefix, best.total) == ((B, A), pytest.approx(0.1 * math.log(0.2) + 1 / 4 + 3 / 4))
    assert (other.prefix, other.total) == ((A, B), pytest.approx(0.1 * math.log(0.8) + 1 / 2 + 1 / 4))


@given(st.integers(2, 6), st.integers(0, 10**6))
def test_slms_exact_search_is_brute_force_even_with_a_beam_of_one(size, seed):
    cosines = np.random.default_rng(seed).normal(size=(size, size))
    best = max(permutations(range(size)), key=lambda order: sum(cosines[step] for step in pairwise(order)))
    assert search(size, method="slm", successors=cosines, beam_size=1).run().finalists[0].prefix == best


def test_slms_greedy_search_misses_what_the_exact_one_finds():
    cosines = np.array([[0, 8, 9, 0], [0, 0, 8, 0], [0, 0, 0, 8], [0, 1, 0, 0]], float)
    found = {
        way: search(4, method="slm", successors=cosines, slm=way).run().finalists[0] for way in ("exact", "greedy")
    }
    assert (found["exact"].prefix, found["greedy"].prefix) == ((A, B, C, D), (A, C, D, B))


@given(st.integers(0, 10**6), st.sampled_from(["btsort", "slm"]))
def test_following_an_order_scores_it_as_the_search_did(seed, method):
    rng = np.random.default_rng(seed)
    planned = search(4, method=method, precedes=IN_A_ROW, successors=rng.normal(size=(4, 4)))
    trace = planned.run()
    for finalist in trace.finalists:
        assert planned.follow(finalist.prefix)[-1].terms == pytest.approx(finalist.terms)
    assert Trace.from_dict(trace.to_dict()) == trace
