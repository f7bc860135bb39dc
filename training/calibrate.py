"""Fits calibration.json on the `valid` files. Run it after training Joint or the graph.

python training/calibrate.py CORPORA MODELS
"""

import json
import random
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import typer
from corpora import puzzles
from numpy.typing import ArrayLike
from rich.progress import track
from scipy.optimize import minimize
from scipy.special import log_expit, logsumexp

from sentorder.calibration import Calibration, coherence_features, confidence_features, reference_order
from sentorder.decoding import choose_beam, decode
from sentorder.evaluation.metrics import true_positions
from sentorder.models.cover import CoverReading, Evidence
from sentorder.models.model_set import CALIBRATION, ModelSet
from sentorder.options import Options
from sentorder.search import Candidate, ChainProposer, ChainScores, Prefix, Step, Trace

DOCUMENTS = {"roc": 220, "nips": 35, "wikipedia": 35, "simplewiki": 15, "openstax": 15, "storybooks": 15, "onestop": 10}
SINGLE_TERM_WEIGHTS = Path(__file__).parent / "single_term_weights.json"
START = Calibration(
    joint=[0.1, 0.5, 1.5, 0.5],
    likelihood=0.6,
    graph=4.0,
    coherence=[0] * 5,
    confidence=[],
    unverified_confidence=[],
)


@dataclass
class Case:
    """A validation document, with everything that the models have said of it."""

    items: list[str]
    truth: Prefix
    scores: ChainScores
    evidence: dict[Prefix, Evidence] = field(default_factory=dict)
    trace: Trace = field(init=False)

    @property
    def finalists(self) -> list[Candidate]:
        return self.trace.finalists

    @property
    def reference(self) -> Evidence:
        return self.evidence[reference_order(len(self.items))]

    def is_right(self, order: Prefix) -> bool:
        return all(self.items[a] == self.items[b] for a, b in zip(order, self.truth, strict=True))

    def search(self, reading: CoverReading, calibration: Calibration) -> tuple[Prefix, Prefix]:
        """Run the default search. Returns a prefix of the true order and a wrong one of the same length, both read."""

        def evidence_for(prefixes: Sequence[Prefix]) -> list[Evidence]:
            self.evidence |= zip(prefixes, reading(prefixes), strict=True)
            return [self.evidence[prefix] for prefix in prefixes]

        beam = choose_beam(self.items, Options())
        self.trace = decode(self.items, self.scores, evidence_for, calibration, beam)
        rng = random.Random(self.items[0])
        length = rng.choice([len(self.truth), rng.randint(1, len(self.truth))])
        right = wrong = self.truth[:length]
        while wrong == right:
            wrong = tuple(rng.sample(self.truth, length))
        evidence_for([right, wrong])
        return right, wrong

    def reranked(self, calibration: Calibration) -> Trace:
        verifier = calibration.verifier(lambda orders: [self.evidence[order] for order in orders], len(self.items))
        verdicts = verifier([candidate.prefix for candidate in self.finalists])
        rescored = [replace(c, terms={**c.terms, **v.terms}) for c, v in zip(self.finalists, verdicts, strict=True)]
        return Trace([*self.trace.steps[:-1], Step(sorted(rescored, key=lambda candidate: -candidate.total))])


def fit_proposer(cases: Sequence[Case]) -> Calibration:
    """The weights under which Joint gives the true orders the highest probability."""

    def loss(weights: np.ndarray) -> float:
        proposers = [(ChainProposer(case.scores.weighted(*weights)), case.truth) for case in cases]
        return -sum(proposer(truth[:place])[item] for proposer, truth in proposers for place, item in enumerate(truth))

    return replace(START, joint=rounded(minimize(loss, START.joint, bounds=[(0, None)] * 4, tol=1e-4).x))


def fit_verifier(cases: Sequence[Case], terms: Sequence[int]) -> list[float]:
    """The weights of these terms of `Evidence`, beside the proposer's 1, that best pick the true finalist."""
    lists = [
        (np.array([[c.terms["proposer"], *(case.evidence[c.prefix][t] for t in terms)] for c in case.finalists]), right)
        for case in cases
        if any(right := [case.is_right(c.prefix) for c in case.finalists])
    ]

    def loss(weights: np.ndarray) -> float:
        return sum(logsumexp(rows @ weights) - rows[right][0] @ weights for rows, right in lists)

    weights = minimize(loss, np.full(1 + len(terms), 0.5), bounds=[(0.05, None)] + [(0, None)] * len(terms)).x
    return rounded(weights[1:] / weights[0])


def fit_logistic(features: ArrayLike, outcomes: ArrayLike) -> list[float]:
    signed = np.asarray(features) * np.where(outcomes, 1, -1)[:, None]
    return rounded(minimize(lambda w: -log_expit(signed @ w).sum() + 0.1 * w @ w, np.zeros(signed.shape[1])).x)


def fit_confidence(cases: Sequence[Case], traces: Sequence[Trace]) -> list[float]:
    results = list(zip(cases, traces, strict=True))
    features = [confidence_features(trace, len(case.items)) for case, trace in results]
    return fit_logistic(features, [case.is_right(trace.finalists[0].prefix) for case, trace in results])


def rounded(weights: np.ndarray) -> list[float]:
    return weights.round(4).tolist()


def fit(models: ModelSet, cases: Sequence[Case]) -> Calibration:
    calibration = fit_proposer(cases)
    contrasts = [case.search(models.cover.read(case.items), calibration) for case in track(cases, "Searching")]
    likelihood, graph = weights = fit_verifier(cases, terms=[0, 1])
    calibration = replace(calibration, likelihood=likelihood, graph=graph)
    coherence = [
        coherence_features(float(np.dot(weights, case.evidence[prefix])), len(prefix), case.reference, len(case.items))
        for case, contrast in zip(cases, contrasts, strict=True)
        for prefix in contrast
    ]
    unverified = [
        decode(c.items, c.scores, None, calibration, choose_beam(c.items, Options(verify=False))) for c in cases
    ]
    return replace(
        calibration,
        coherence=fit_logistic(coherence, [True, False] * len(cases)),
        confidence=fit_confidence(cases, [case.reranked(calibration) for case in cases]),
        unverified_confidence=fit_confidence(cases, unverified),
    )


def read_cases(models: ModelSet, corpora: Path) -> list[Case]:
    sample = [
        puzzle for name, count in DOCUMENTS.items() for puzzle in puzzles(corpora / name / "valid.jsonl.gz", count)
    ]
    return [
        Case(puzzle.shuffled, tuple(true_positions(puzzle.truth, puzzle.shuffled)), models.propose(puzzle.shuffled))
        for puzzle in track(sample, "Proposing")
    ]


def main(corpora: Path, models: Path) -> None:
    model_set = ModelSet(models)
    cases = read_cases(model_set, corpora)
    fit(model_set, cases).save(models / CALIBRATION)
    alone = {name: fit_verifier(cases, [term])[0] for term, name in enumerate(("likelihood", "graph"))}
    SINGLE_TERM_WEIGHTS.write_text(json.dumps(alone) + "\n", encoding="utf-8")
    print(models / CALIBRATION)


if __name__ == "__main__":
    typer.run(main)
