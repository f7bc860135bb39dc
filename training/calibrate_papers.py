"""Fits paper-systems.json on the `valid` files. Run it after `calibrate.py`, or after training any of the other models.

python training/calibrate_papers.py CORPORA MODELS
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import typer
from corpora import puzzles
from fitting import Contrast, fit_choice, fit_coherence, fit_confidence, is_right, reranked
from rich.progress import track

from sentorder.calibration import PaperSystems, System
from sentorder.decoding import plan
from sentorder.evaluation.samples import Puzzle
from sentorder.models.model_set import PAPER_SYSTEMS, ModelSet
from sentorder.options import METHODS, PAIRWISE_METHODS, VERIFIERS, Options
from sentorder.search import Pins, Trace

SHARES = {"roc": 0.9, "nips": 0.05, "wikipedia": 0.05}
ALPHAS = (0.1, 0.01, 0.5, 1.0)  # the paper's choices for Equation 2; its own comes first, to win a tie
SMALL_SAMPLE_PENALTY = 2.0
EFFORT = {None: "balanced", "lm": "balanced", "encoder": "fast"}  # the encoder's full beam takes seconds a story
FULL_BEAM_SHARE = 0.6  # of the sample, for `with_full_beam`

EVERY = [Options(method, bool(v), v or "lm", EFFORT[v]) for method in METHODS for v in (None, *VERIFIERS)]
SYSTEMS = {options.system: options for options in EVERY if options.system not in ("joint", "joint+lm")}


def reweighted(trace: Trace, system: str, weight: float) -> Trace:
    """The finalists as ranked with this weight in place of 1."""
    scales_proposer = system == "berson+encoder"
    names = [name for name in trace.finalists[0].terms if (name == "proposer") == scales_proposer]
    return reranked(trace, ({name: weight * c.terms[name] for name in names} for c in trace.finalists))


def fit_weight(system: str, sample: Sequence[Puzzle], traces: Sequence[Trace]) -> float:
    results = list(zip(sample, traces, strict=True))
    if system == "berson+encoder":
        return max(
            ALPHAS, key=lambda a: sum(is_right(p, reweighted(t, system, a).finalists[0].prefix) for p, t in results)
        )
    if system == "btsort+encoder" or not SYSTEMS[system].verify:
        return 1.0
    lists = [
        (
            [[c.terms["proposer"], c.total - c.terms["proposer"]] for c in trace.finalists],
            [is_right(puzzle, c.prefix) for c in trace.finalists],
        )
        for puzzle, trace in results
    ]
    return fit_choice(lists, SMALL_SAMPLE_PENALTY)[0]


def with_full_beam(models: ModelSet, sample: Sequence[Puzzle]) -> PaperSystems:
    """Algorithm 1's and Equation 2's leads change with the beam and α, so their confidence needs the real search."""
    sample, traces = sample[: round(FULL_BEAM_SHARE * len(sample))], defaultdict(list)
    for puzzle in track(sample, "Searching with the full beam"):
        for options in (Options(method, verifier="encoder") for method in PAIRWISE_METHODS):
            traces[options.system].append(plan(models.passes(puzzle.shuffled), options, Pins()).run())
    systems = dict(models.paper_systems.systems)
    for name, own in traces.items():
        systems[name] = System(systems[name].weight, fit_confidence(sample, own, SMALL_SAMPLE_PENALTY))
    return replace(models.paper_systems, systems=systems)


def main(corpora: Path, models: Path, documents: int = 100) -> None:
    model_set = ModelSet(models)
    model_set.paper_systems = PaperSystems([0] * 5, dict.fromkeys(SYSTEMS, System(1.0, [0] * 5)))
    sample = [
        p
        for name, share in SHARES.items()
        for p in puzzles(corpora / name / "valid.jsonl.gz", round(share * documents))
    ]
    traces, contrasts = defaultdict(list), []
    for puzzle in track(sample, "Searching"):
        passes = model_set.passes(puzzle.shuffled)
        for name, options in SYSTEMS.items():
            traces[name].append(plan(passes, options, Pins()).run())
        contrasts.append(Contrast.read(passes.witness("encoder"), puzzle))
    fitted = {}
    for name, own in traces.items():
        weight = fit_weight(name, sample, own)
        ranked = [reweighted(trace, name, weight) for trace in own]
        fitted[name] = System(weight, fit_confidence(sample, ranked, SMALL_SAMPLE_PENALTY))
        right = sum(is_right(puzzle, trace.finalists[0].prefix) for puzzle, trace in zip(sample, ranked, strict=True))
        print(f"{name}: weight {weight}, {right} of {len(sample)} right")
    model_set.paper_systems = PaperSystems(fit_coherence(contrasts, [0, 1]), fitted)
    with_full_beam(model_set, sample).save(models / PAPER_SYSTEMS)


if __name__ == "__main__":
    typer.run(main)
