"""Fits calibration.json on the `valid` files. Run it after training Joint or the graph.

python training/calibrate.py CORPORA MODELS
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import typer
from corpora import puzzles
from fitting import Contrast, fit_choice, fit_coherence, fit_confidence, is_right, reranked, rounded, true_order
from rich.progress import track
from scipy.optimize import minimize

from sentorder.calibration import Calibration
from sentorder.decoding import plan
from sentorder.evaluation.samples import Puzzle
from sentorder.models.cover import Evidence
from sentorder.models.model_set import CALIBRATION, ModelSet
from sentorder.options import Options
from sentorder.paths import SHIPPED_MODELS
from sentorder.search import JUDGE, ChainProposer, ChainScores, Pins, Trace

DOCUMENTS = {"roc": 220, "nips": 35, "wikipedia": 70, "simplewiki": 15, "openstax": 15, "storybooks": 15, "onestop": 10}
SINGLE_TERM_WEIGHTS = Path(__file__).parent / "single_term_weights.json"
START = replace(Calibration.load(SHIPPED_MODELS / CALIBRATION), joint=[0.1, 0.5, 1.5, 0.5], likelihood=0.6, graph=4.0)


@dataclass(frozen=True)
class Case:
    """A validation document, with what the models have said of it."""

    puzzle: Puzzle
    unverified: Trace
    verified: Trace
    evidence: Sequence[Evidence]  # for each finalist
    contrast: Contrast

    def reranked(self, likelihood: float, graph: float) -> Trace:
        terms = ({"likelihood": likelihood * own.likelihood, "graph": graph * own.logit} for own in self.evidence)
        return reranked(self.verified, terms)


def fit_proposer(sample: Sequence[Puzzle], scores: Sequence[ChainScores]) -> list[float]:
    """The weights under which Joint gives the true orders the highest probability."""
    truths = [true_order(puzzle) for puzzle in sample]

    def loss(weights: np.ndarray) -> float:
        proposers = zip((ChainProposer(own.weighted(*weights)) for own in scores), truths, strict=True)
        return -sum(proposer(truth[:place])[item] for proposer, truth in proposers for place, item in enumerate(truth))

    return rounded(minimize(loss, START.joint, bounds=[(0, None)] * 4, tol=1e-4).x)


def search(models: ModelSet, puzzle: Puzzle, scores: ChainScores) -> Case:
    passes = models.passes(puzzle.shuffled)
    passes.joint = scores
    unverified, verified = (
        plan(passes, Options(verify=verify, weights={JUDGE: 0}), Pins()).run() for verify in (False, True)
    )
    witness = passes.witness("lm")
    evidence = witness([candidate.prefix for candidate in verified.finalists])
    return Case(puzzle, unverified, verified, evidence, Contrast.read(witness, puzzle))


def fit_verifier(cases: Sequence[Case], terms: Sequence[int]) -> list[float]:
    """The weights of these terms of `Evidence`, beside the proposer's 1, that best pick the true finalist."""
    lists = []
    for case in cases:
        finalists = list(zip(case.verified.finalists, case.evidence, strict=True))
        rows = [[c.terms["proposer"], *(evidence[term] for term in terms)] for c, evidence in finalists]
        lists.append((rows, [is_right(case.puzzle, c.prefix) for c, _ in finalists]))
    return fit_choice(lists)


def fit(cases: Sequence[Case], joint: Sequence[float]) -> Calibration:
    weights, sample = fit_verifier(cases, terms=[0, 1]), [case.puzzle for case in cases]
    return replace(
        START,
        joint=joint,
        likelihood=weights[0],
        graph=weights[1],
        coherence=fit_coherence([case.contrast for case in cases], weights),
        confidence=fit_confidence(sample, [case.reranked(*weights) for case in cases]),
        unverified_confidence=fit_confidence(sample, [case.unverified for case in cases]),
    )


def main(corpora: Path, models: Path) -> None:
    model_set = ModelSet(models)
    sample = [p for name, count in DOCUMENTS.items() for p in puzzles(corpora / name / "valid.jsonl.gz", count)]
    scores = [model_set.passes(puzzle.shuffled).joint for puzzle in track(sample, "Proposing")]
    model_set.calibration = start = replace(START, joint=fit_proposer(sample, scores))
    cases = [search(model_set, *pair) for pair in track(list(zip(sample, scores, strict=True)), "Searching")]
    fit(cases, start.joint).save(models / CALIBRATION)
    alone = {name: fit_verifier(cases, [term])[0] for term, name in enumerate(("likelihood", "graph"))}
    SINGLE_TERM_WEIGHTS.write_text(json.dumps(alone) + "\n", encoding="utf-8")
    print(models / CALIBRATION)


if __name__ == "__main__":
    typer.run(main)
