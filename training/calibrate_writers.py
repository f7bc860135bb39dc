"""Fits the joins' confidence and the draft checker in calibration.json, on `valid`. Run it last.

python training/calibrate_writers.py CORPORA MODELS
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

import numpy as np
import typer
from corpora import puzzles
from drafts import spoiled
from fitting import PENALTY, fit_logistic, rounded
from rich.progress import track
from scipy.optimize import minimize
from scipy.special import logsumexp

from sentorder import draft
from sentorder.calibration import Calibration
from sentorder.evaluation.samples import Puzzle
from sentorder.joins import TRACE_FEATURES, join_features
from sentorder.models.model_set import CALIBRATION, ModelSet
from sentorder.reading import Reading
from sentorder.search import Pins

DOCUMENTS = {"wikipedia": 50, "openstax": 50, "roc": 50}
LEFT_ALONE = 0.9  # the share of untouched paragraphs that get no proposal
MOVE_PRIOR = 3  # the place of "1 for a move" among an option's features

Join = tuple[list[float], bool]
Choice = tuple[np.ndarray, list[bool]]  # each option's features, and which is the true order


@dataclass(frozen=True)
class Case:
    joins: list[Join]  # of the search's answer, if that is wrong
    untouched: Choice
    spoiled: Choice

    @classmethod
    def read(cls, models: ModelSet, puzzle: Puzzle) -> "Case":
        result, joins = Reading(models, puzzle.shuffled).order(), []
        if result.sentences != puzzle.truth:
            features = join_features(result.trace, models.passes(puzzle.shuffled).joint.follows)
            right = [join in pairwise(puzzle.truth) for join in pairwise(result.sentences)]
            joins = list(zip(features, right, strict=True))
        return cls(joins, *(choice(models, items, puzzle.truth) for items in (puzzle.truth, spoiled(puzzle))))


def choice(models: ModelSet, items: list[str], truth: list[str]) -> Choice:
    options = draft.options(Reading(models, items), Pins())
    return np.array([o.features for o in options]), [[items[i] for i in o.order] == truth for o in options]


def fit_draft(cases: Sequence[Case]) -> list[float]:
    """The weights that best pick the true option. The moves' prior is then set by LEFT_ALONE."""
    choices = [(rows, right.index(True)) for c in cases for rows, right in (c.untouched, c.spoiled) if any(right)]

    def loss(weights: np.ndarray) -> float:
        errors = sum(logsumexp(rows @ weights) - rows[right] @ weights for rows, right in choices)
        return errors + PENALTY * weights @ weights

    weights = minimize(loss, np.zeros(choices[0][0].shape[1])).x
    logits = [case.untouched[0] @ weights for case in cases]
    weights[MOVE_PRIOR] -= np.quantile([own[1:].max(initial=-np.inf) - own[0] for own in logits], LEFT_ALONE)
    return rounded(weights)


def fit(calibration: Calibration, cases: Sequence[Case]) -> Calibration:
    features, right = zip(*(join for case in cases for join in case.joins), strict=True)
    other_joins = fit_logistic([own[:TRACE_FEATURES] for own in features], right)
    return replace(calibration, joins=fit_logistic(features, right), other_joins=other_joins, draft=fit_draft(cases))


def main(corpora: Path, models: Path) -> None:
    model_set = ModelSet(models)
    sample = [p for name, count in DOCUMENTS.items() for p in puzzles(corpora / name / "valid.jsonl.gz", count)]
    fit(model_set.calibration, [Case.read(model_set, p) for p in track(sample, "Reading")]).save(models / CALIBRATION)
    print(models / CALIBRATION)


if __name__ == "__main__":
    typer.run(main)
