"""Floors on the default system as users get it, so that a broken model or calibration fails."""

from statistics import fmean

import pytest

from sentorder.evaluation.metrics import measure
from sentorder.evaluation.samples import draw_sample
from sentorder.runtime.paths import ASSETS
from sentorder.text.corpus import read_corpus


@pytest.fixture(scope="module")
def outcomes(orderer):
    puzzles = draw_sample(read_corpus(ASSETS / "examples" / "general.jsonl")).puzzles
    return list(zip(orderer.order_many(puzzle.shuffled for puzzle in puzzles), puzzles, strict=True))


def test_most_example_passages_come_back_right(outcomes):
    metrics = measure([(result.sentences, puzzle.truth) for result, puzzle in outcomes])
    assert metrics.documents >= 36
    assert metrics.pmr >= 0.6
    assert metrics.tau >= 0.8


def test_the_confidence_is_near_the_share_that_is_right(outcomes):
    right = fmean(result.sentences == puzzle.truth for result, puzzle in outcomes)
    assert fmean(result.confidence for result, _ in outcomes) == pytest.approx(right, abs=0.25)
