"""Fits the joins' confidence in calibration.json. `refit.py` runs it."""

from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from rich.progress import track

from sentorder.calibration import Calibration
from sentorder.decoding.confidence import TRACE_FEATURES, join_features
from sentorder.decoding.reading import Reading
from sentorder.evaluation.samples import CorpusPuzzle
from sentorder.models.model_set import ModelSet
from sentorder.systems.joint import JointProposer
from training.calibration.fitting import fit_logistic
from training.corpora import long_puzzles, valid_puzzles

DOCUMENTS = {"wikipedia": 40, "openstax": 40, "roc": 50}


def wrong_orders_joins(reading: Reading, puzzle: CorpusPuzzle, verifier: str) -> list[tuple[list[float], bool]]:
    """The joins of the search's answer, if that is wrong."""
    result = reading.order(verifier=verifier)
    features = join_features(result.trace, JointProposer(reading.passes).follows())
    right = [join in pairwise(puzzle.truth) for join in pairwise(result.sentences)]
    return [] if all(right) else list(zip(features, right, strict=True))


def with_joins(models: ModelSet, corpora: Path, share: float) -> Calibration:
    joins: dict[str, list[tuple[list[float], bool]]] = {verifier: [] for verifier in ("joint", "lm")}
    for puzzle in track(
        [*long_puzzles(corpora, share), *valid_puzzles(corpora, DOCUMENTS, share)], "Fitting the joins"
    ):
        reading = Reading(models, puzzle.shuffled)
        for verifier, own in joins.items():
            own += wrong_orders_joins(reading, puzzle, verifier)

    def fit(verifier: str, features: int | None = None) -> list[float]:
        return fit_logistic([own[:features] for own, _ in joins[verifier]], [right for _, right in joins[verifier]])

    fitted = models.calibration
    return replace(
        fitted,
        joins=fit("lm"),
        other_joins=fit("lm", TRACE_FEATURES),
        on_joint=fitted.on_joint and replace(fitted.on_joint, joins=fit("joint")),
    )
