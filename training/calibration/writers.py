"""Fits the joins' confidence and the draft checker in calibration.json. `refit.py` runs it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

import numpy as np
from rich.progress import track
from scipy.optimize import minimize
from scipy.special import logsumexp

from sentorder.calibration import Calibration
from sentorder.decoding import draft
from sentorder.decoding.confidence import TRACE_FEATURES, join_features
from sentorder.decoding.reading import InUse, Reading
from sentorder.evaluation.samples import CorpusPuzzle
from sentorder.models.model_set import ModelSet
from sentorder.search import Pins
from sentorder.systems.joint import JointProposer
from training.benchmarks.drafts import spoiled
from training.calibration.fitting import PENALTY, fit_logistic, rounded
from training.corpora import long_puzzles, valid_puzzles

DOCUMENTS = {"wikipedia": 40, "openstax": 40, "roc": 50}
LEFT_ALONE = 0.9  # the share of untouched paragraphs that get no proposal
MOVE_PRIOR = 3  # the place of "1 for a move" among an option's features

Join = tuple[list[float], bool]
Choice = tuple[np.ndarray, list[bool]]  # each option's features, and which is the true order


@dataclass(frozen=True)
class DraftCase:
    untouched: Choice
    spoiled: Choice

    @classmethod
    def read(cls, models: ModelSet, puzzle: CorpusPuzzle, in_use: InUse) -> "DraftCase":
        return cls(*(choice(Reading(models, items, in_use), puzzle.truth) for items in (puzzle.truth, spoiled(puzzle))))


def wrong_orders_joins(reading: Reading, puzzle: CorpusPuzzle) -> list[Join]:
    """The joins of the search's answer, if that is wrong."""
    result = reading.order()
    features = join_features(result.trace, JointProposer(reading.passes).follows())
    right = [join in pairwise(puzzle.truth) for join in pairwise(result.sentences)]
    return [] if all(right) else list(zip(features, right, strict=True))


def choice(reading: Reading, truth: list[str]) -> Choice:
    items, options = reading.items, draft.variants(reading, Pins())
    return np.array([o.features for o in options]), [[items[i] for i in o.order] == truth for o in options]


def fit_draft(cases: Sequence[DraftCase]) -> list[float]:
    """The weights that best pick the true option. The moves' prior is then set by LEFT_ALONE."""
    choices = [(rows, right.index(True)) for c in cases for rows, right in (c.untouched, c.spoiled) if any(right)]

    def loss(weights: np.ndarray) -> float:
        errors = sum(logsumexp(rows @ weights) - rows[right] @ weights for rows, right in choices)
        return errors + PENALTY * weights @ weights

    weights = minimize(loss, np.zeros(choices[0][0].shape[1])).x
    logits = [case.untouched[0] @ weights for case in cases]
    weights[MOVE_PRIOR] -= np.quantile([own[1:].max(initial=-np.inf) - own[0] for own in logits], LEFT_ALONE)
    return rounded(weights)


def fit(calibration: Calibration, joins: Sequence[Join], cases: Sequence[DraftCase]) -> Calibration:
    features, right = zip(*joins, strict=True)
    other_joins = fit_logistic([own[:TRACE_FEATURES] for own in features], right)
    return replace(calibration, joins=fit_logistic(features, right), other_joins=other_joins, draft=fit_draft(cases))


def with_writers(models: ModelSet, corpora: Path, share: float) -> Calibration:
    joins = [join for p in long_puzzles(corpora, share) for join in wrong_orders_joins(Reading(models, p.shuffled), p)]
    cases = []
    for puzzle in track(valid_puzzles(corpora, DOCUMENTS, share), "Checking drafts"):
        in_use: InUse = {}
        reading = Reading(models, puzzle.shuffled, in_use)
        joins += wrong_orders_joins(reading, puzzle)
        cases.append(DraftCase.read(models, puzzle, in_use))
    return fit(models.calibration, joins, cases)
