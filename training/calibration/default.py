"""Fits the terms' weights, the CoVer score and the confidence in calibration.json. `refit.py` runs it."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from rich.progress import track
from scipy.optimize import minimize

from sentorder.calibration import Calibration, OnJoint
from sentorder.decoding.plan import plan
from sentorder.evaluation.samples import CorpusPuzzle
from sentorder.models.cover.evidence import Evidence
from sentorder.models.model_set import ModelSet
from sentorder.models.versions import CALIBRATION
from sentorder.options import Options
from sentorder.runtime.paths import SHIPPED_MODELS
from sentorder.search import REREAD, ChainProposer, ChainScores, Pins, Runoff, Search, Trace
from sentorder.systems.base import Passes
from sentorder.systems.joint import JointProposer, readings_of
from training.calibration.fitting import (
    PrefixPair,
    fit_choice,
    fit_coherence,
    fit_confidence,
    is_right,
    reader_of,
    reranked,
    rounded,
    true_order,
)
from training.corpora import long_puzzles, paragraph_puzzles, valid_puzzles

DOCUMENTS = {  # of many kinds, since the confidence must hold on text of any kind
    "roc": 240,
    "sind": 140,
    "wikipedia": 300,  # long sentences want far less of the likelihood than stories do
    "nips": 100,
    "simplewiki": 60,
    "openstax": 60,
    "storybooks": 60,
    "acl_abstracts": 40,
    "fairytale": 40,
    "recipes_pd": 40,
}
MORE_DOCUMENTS = {"roc": 900, "sind": 400, "wikipedia": 450}
PARAGRAPH_RUNS = 32  # whole paragraphs give large leads, so the confidence must meet some
LEAST_PRECEDES = 0.05  # the likelihood would drop this term, which keeps τ up where the order is wrong
LEAST_GRAPH = 0.1  # on Joint's states. With no weight, there would be no CoVer score
SINGLE_TERM_WEIGHTS = Path(__file__).parent / "single_term_weights.json"
START = replace(Calibration.load(SHIPPED_MODELS / CALIBRATION), joint=[0.1, 0.5, 1.5, 0.5], likelihood=0.6, graph=4.0)


@dataclass(frozen=True)
class Case:
    """A validation document, with what Joint and one verifier have said of it."""

    puzzle: CorpusPuzzle
    verified: Trace  # before the runoff
    runoff: Runoff | None
    evidence: Sequence[Evidence]  # for each finalist
    contrast: PrefixPair

    def reranked(self, likelihood: float, graph: float) -> Trace:
        terms = ({"likelihood": likelihood * own.likelihood, "graph": graph * own.graph} for own in self.evidence)
        return reranked(self.verified, terms, self.runoff)


def fit_proposer(sample: Sequence[CorpusPuzzle], scores: Sequence[ChainScores]) -> list[float]:
    """The weights under which Joint gives the true orders the highest probability."""
    truths = [true_order(puzzle) for puzzle in sample]

    def loss(weights: np.ndarray) -> float:
        proposers = zip((ChainProposer(own.weighted(*weights)) for own in scores), truths, strict=True)
        return -sum(proposer(truth[:place])[item] for proposer, truth in proposers for place, item in enumerate(truth))

    return rounded(minimize(loss, START.joint, bounds=[(LEAST_PRECEDES, None)] + [(0, None)] * 3, tol=1e-4).x)


def alone(read: Passes) -> Search:
    return plan(read, Options(verify=False), Pins())


def search(puzzle: CorpusPuzzle, read: Passes, verifier: str) -> Case:
    passes = Passes(read.models, puzzle.shuffled)  # what CoVer reads is dropped with it
    readings_of(passes).update(readings_of(read))
    verified = plan(passes, Options(verifier=verifier, weights={REREAD: 0}), Pins()).run()
    reader = reader_of(passes, verifier)
    evidence = reader([candidate.prefix for candidate in verified.finalists])
    return Case(puzzle, verified, alone(read).runoff, evidence, PrefixPair.read(reader, puzzle))


def fit_verifier(cases: Sequence[Case], terms: Sequence[int]) -> list[float]:
    """The weights of these terms of `Evidence`, beside the proposer's 1, that best pick the true finalist."""
    lists = []
    for case in cases:
        finalists = list(zip(case.verified.finalists, case.evidence, strict=True))
        rows = [[c.terms["proposer"], *(evidence[term] for term in terms)] for c, evidence in finalists]
        lists.append((rows, [is_right(case.puzzle, c.prefix) for c, _ in finalists]))
    return fit_choice(lists)


def fit_scores(cases: Sequence[Case], weights: Sequence[float], runs: Sequence[CorpusPuzzle]) -> dict[str, Any]:
    """Whole paragraphs, the `runs`, gain far more per item, and would flatten the CoVer score of sentences."""
    return {
        "coherence": fit_coherence([case.contrast for case in cases if case.puzzle not in runs], weights),
        "confidence": fit_confidence([case.puzzle for case in cases], [case.reranked(*weights) for case in cases]),
    }


def read_sample(
    models: ModelSet, corpora: Path, share: float, documents: Mapping[str, int]
) -> tuple[list[tuple[CorpusPuzzle, Passes]], list[CorpusPuzzle]]:
    """Paragraphs, long passages and runs of paragraphs, as Joint has read them. And those runs."""
    runs = paragraph_puzzles(corpora / "openstax" / "valid.jsonl.gz", round(share * PARAGRAPH_RUNS))
    sample = valid_puzzles(corpora, documents, share) + long_puzzles(corpora, share) + runs
    read = [Passes(models, puzzle.shuffled) for puzzle in sample]
    JointProposer(read[0]).read_with(read)
    return list(zip(sample, read, strict=True)), runs


def calibrated(models: ModelSet, corpora: Path, share: float) -> Calibration:
    """Joint's terms, and CoVer on the language model."""
    sample, runs = read_sample(models, corpora, share, DOCUMENTS)
    paragraphs = valid_puzzles(corpora, DOCUMENTS, share)
    scores = [JointProposer(passes).scores() for _, passes in sample[: len(paragraphs)]]
    models.calibration = replace(START, joint=fit_proposer(paragraphs, scores))
    cases = [search(*pair, "lm") for pair in track(sample, "Searching with the language model")]
    single = {name: fit_verifier(cases, [term])[0] for term, name in enumerate(Evidence._fields)}
    SINGLE_TERM_WEIGHTS.write_text(json.dumps(single) + "\n", encoding="utf-8")
    weights = fit_verifier(cases, [0, 1])
    return replace(models.calibration, likelihood=weights[0], graph=weights[1], **fit_scores(cases, weights, runs))


def with_default(models: ModelSet, corpora: Path, share: float) -> Calibration:
    """Joint alone, and CoVer on its states. These are cheap, so they have a larger sample."""
    sample, runs = read_sample(models, corpora, share, DOCUMENTS | MORE_DOCUMENTS)
    cases = [search(*pair, "joint") for pair in track(sample, "Searching")]
    graph = max(LEAST_GRAPH, *fit_verifier(cases, [1]))
    traces = [alone(passes).run() for _, passes in track(sample, "Rereading")]
    return replace(
        models.calibration,
        unverified_confidence=fit_confidence([puzzle for puzzle, _ in sample], traces),
        on_joint=OnJoint(graph, **fit_scores(cases, [0, graph], runs), joins=START.joins),  # `with_joins` fits them
    )
