"""Fits paper-systems.json. `refit.py` runs it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from rich.progress import track

from sentorder.calibration import PaperSystems, System
from sentorder.decoding.plan import plan
from sentorder.evaluation.samples import CorpusPuzzle
from sentorder.models.model_set import ModelSet
from sentorder.options import Options
from sentorder.search import Pins, Trace
from sentorder.systems import METHODS, VERIFIERS
from sentorder.systems.base import Passes
from training.calibration.fitting import (
    PrefixPair,
    fit_choice,
    fit_coherence,
    fit_confidence,
    is_right,
    reader_of,
    reranked,
)
from training.corpora import valid_puzzles

DOCUMENTS = {"roc": 270, "nips": 15, "wikipedia": 15}
ALPHAS = (0.1, 0.01, 0.5, 1.0)  # the paper's choices for Equation 2; its own comes first, to win a tie
SMALL_SAMPLE_PENALTY = 2.0
EFFORT = {"encoder": "fast"}  # the encoder's full beam takes seconds a story
FULL_BEAM_SHARE = 0.6  # of the sample, for `with_full_beam`

EVERY = [Options(m, bool(v), v or "lm", EFFORT.get(v, "balanced")) for m in METHODS for v in ("", *VERIFIERS)]
SYSTEMS = {options.system: options for options in EVERY if options.system not in ("joint", "joint+joint", "joint+lm")}
AFTER_JOINT = [name for name in SYSTEMS if "joint" in name or name.endswith("+lm")]  # these depend on Joint


def reweighted(trace: Trace, system: str, weight: float) -> Trace:
    """The finalists as ranked with this weight in place of 1."""
    scales_proposer = system == "berson+encoder"
    names = [name for name in trace.finalists[0].terms if (name == "proposer") == scales_proposer]
    return reranked(trace, ({name: weight * c.terms[name] for name in names} for c in trace.finalists))


def fit_weight(system: str, sample: Sequence[CorpusPuzzle], traces: Sequence[Trace]) -> float:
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


def with_full_beam(models: ModelSet, sample: Sequence[CorpusPuzzle]) -> PaperSystems:
    """Algorithm 1's and Equation 2's leads change with the beam and α, so their confidence needs the real search."""
    sample, traces = sample[: round(FULL_BEAM_SHARE * len(sample))], defaultdict(list)
    for puzzle in track(sample, "Searching with the full beam"):
        passes = Passes(models, puzzle.shuffled)
        for options in (Options(name, verifier=verifier) for name, row in METHODS.items() for verifier in row.rankings):
            traces[options.system].append(plan(passes, options, Pins()).run())
    systems = dict(models.paper_systems.systems)
    for name, own in traces.items():
        systems[name] = System(systems[name].weight, fit_confidence(sample, own, SMALL_SAMPLE_PENALTY))
    return replace(models.paper_systems, systems=systems)


def paper_systems(models: ModelSet, corpora: Path, share: float, every: bool) -> PaperSystems:
    """Of `every` system, or else of those that a new Joint outdates."""
    names, sample = list(SYSTEMS) if every else AFTER_JOINT, valid_puzzles(corpora, DOCUMENTS, share)
    start = models.paper_systems
    models.paper_systems = replace(start, systems={**start.systems, **dict.fromkeys(names, System(1.0, [0] * 7))})
    traces, contrasts = defaultdict(list), []
    for puzzle in track(sample, "Searching with the papers' systems"):
        passes = Passes(models, puzzle.shuffled)
        for name in names:
            traces[name].append(plan(passes, SYSTEMS[name], Pins()).run())
        if every:
            contrasts.append(PrefixPair.read(reader_of(passes, "encoder"), puzzle))
    fitted = dict(start.systems)
    for name, own in traces.items():
        weight = fit_weight(name, sample, own)
        ranked = [reweighted(trace, name, weight) for trace in own]
        fitted[name] = System(weight, fit_confidence(sample, ranked, SMALL_SAMPLE_PENALTY))
        right = sum(is_right(puzzle, trace.finalists[0].prefix) for puzzle, trace in zip(sample, ranked, strict=True))
        print(f"{name}: weight {weight}, {right} of {len(sample)} right")
    if not every:
        return replace(start, systems=fitted)
    models.paper_systems = PaperSystems(fit_coherence(contrasts, [0, 1]), fitted)
    return with_full_beam(models, sample)
