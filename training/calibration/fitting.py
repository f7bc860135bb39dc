"""Maximum-likelihood fits that the calibration scripts share."""

import random
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import minimize
from scipy.special import log_expit, logsumexp

from sentorder.decoding.confidence import confidence_features
from sentorder.errors import ModelError
from sentorder.evaluation.samples import CorpusPuzzle
from sentorder.models.cover.evidence import Evidence, EvidenceReader
from sentorder.search import Prefix, Runoff, Step, Trace
from sentorder.search.orders import true_positions
from sentorder.systems.base import Passes
from sentorder.systems.cover import Cover, coherence_features

PENALTY = 0.1  # on the squares of a logistic function's weights
USUAL_WEIGHT = 0.5  # of a proposer's log-probability, beside a verifier


def true_order(puzzle: CorpusPuzzle) -> Prefix:
    return tuple(true_positions(puzzle.truth, puzzle.shuffled))


def is_right(puzzle: CorpusPuzzle, order: Prefix) -> bool:
    return [puzzle.shuffled[index] for index in order] == puzzle.truth


def reader_of(passes: Passes, verifier: str) -> EvidenceReader:
    cover = passes.verifier(verifier)
    assert isinstance(cover, Cover)
    return cover.reader


def reranked(trace: Trace, new_terms: Iterable[Mapping[str, float]], runoff: Runoff | None = None) -> Trace:
    """As if each finalist had had these terms in place of its own of the same names."""
    finalists = [replace(c, terms={**c.terms, **new}) for c, new in zip(trace.finalists, new_terms, strict=True)]
    others = trace.steps[-1].candidates[len(finalists) :]
    finalists.sort(key=lambda candidate: -candidate.total)
    return Trace([*trace.steps[:-1], Step([*(runoff.decided(finalists) if runoff else finalists), *others])])


@dataclass(frozen=True)
class PrefixPair:
    """What a verifier says of a true prefix, and of a random one of the same length."""

    length: int
    baseline: Evidence
    right: Evidence
    wrong: Evidence

    @classmethod
    def read(cls, reader: EvidenceReader, puzzle: CorpusPuzzle) -> "PrefixPair":
        rng, truth = random.Random(puzzle.shuffled[0]), true_order(puzzle)
        length = rng.choice([len(truth), rng.randint(1, len(truth))])
        return cls(length, reader.baseline(), *reader([truth[:length], other_than(truth[:length], len(truth), rng)]))


def other_than(prefix: Prefix, size: int, rng: random.Random) -> Prefix:
    while (other := tuple(rng.sample(range(size), len(prefix)))) == prefix:
        pass
    return other


def fit_coherence(contrasts: Sequence[PrefixPair], weights: Sequence[float]) -> list[float]:
    scale = max(weights) or 1  # so that the penalty is the same whatever the terms count for in the search
    features = [
        coherence_features(float(np.dot(weights, evidence)) / scale, contrast.length, contrast.baseline)
        for contrast in contrasts
        for evidence in (contrast.right, contrast.wrong)
    ]
    return rounded(np.divide(fit_logistic(features, [True, False] * len(contrasts)), [1, scale, 1, 1, 1]))


def fit_confidence(puzzles: Sequence[CorpusPuzzle], traces: Sequence[Trace], penalty: float = PENALTY) -> list[float]:
    results = list(zip(puzzles, traces, strict=True))
    features = [confidence_features(trace, {*puzzle.truth}) for puzzle, trace in results]
    return fit_logistic(features, [is_right(puzzle, trace.finalists[0].prefix) for puzzle, trace in results], penalty)


def fit_choice(lists: Sequence[tuple[ArrayLike, Sequence[bool]]], penalty: float = 0.0) -> list[float]:
    """Each list has a row of terms for each finalist, and says which is right. Returns weights beside the first's 1.

    `penalty` holds the first term's weight near its usual value, where a small sample might drop that term.
    """
    tables = [(np.asarray(rows), right.index(True)) for rows, right in lists if any(right)]
    if not tables:
        raise ModelError(f"No finalist is right in any of {len(lists)} passages. Train the model further, then refit.")
    terms = tables[0][0].shape[1]

    def loss(weights: np.ndarray) -> float:
        errors = sum(logsumexp(rows @ weights) - rows[right] @ weights for rows, right in tables)
        return errors + penalty * np.log(weights[0] / USUAL_WEIGHT) ** 2

    weights = minimize(loss, np.full(terms, USUAL_WEIGHT), bounds=[(0.02, None)] + [(0, None)] * (terms - 1)).x
    return rounded(weights[1:] / weights[0])


def fit_logistic(features: ArrayLike, outcomes: ArrayLike, penalty: float = PENALTY) -> list[float]:
    signed = np.asarray(features) * np.where(outcomes, 1, -1)[:, None]
    return rounded(minimize(lambda w: -log_expit(signed @ w).sum() + penalty * w @ w, np.zeros(signed.shape[1])).x)


def rounded(weights: np.ndarray) -> list[float]:
    return weights.round(4).tolist()
