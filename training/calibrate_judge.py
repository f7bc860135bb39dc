"""Fits judge.json, or with --small small-judge.json, on the `valid` files. Run it after `calibrate.py`.

python training/calibrate_judge.py CORPORA MODELS
"""

from collections.abc import Sequence
from pathlib import Path

import typer
from corpora import puzzles
from fitting import fit_choice, fit_confidence, is_right, reranked
from rich.progress import track

from sentorder.calibration import JudgeCalibration
from sentorder.decoding import plan
from sentorder.evaluation.samples import Puzzle
from sentorder.models.model_set import JUDGE_FILE, SMALL_JUDGE_FILE, ModelSet
from sentorder.models.passes import Passes
from sentorder.options import Options
from sentorder.search import JUDGE, Pins, Trace

DOCUMENTS = {"roc": 100, "nips": 30, "wikipedia": 50, "openstax": 15, "storybooks": 15}
SMALL_DOCUMENTS = {"roc": 400, "nips": 60, "wikipedia": 130, "openstax": 40, "storybooks": 30, "simplewiki": 30}


def reweighted(trace: Trace, factor: float) -> Trace:
    """Which orders the judge reads does not depend on its weight."""
    return reranked(trace, ({JUDGE: factor * c.terms[JUDGE]} for c in trace.finalists))


def fit(start: JudgeCalibration, sample: Sequence[Puzzle], traces: Sequence[Trace]) -> JudgeCalibration:
    lists = [
        (
            [[c.total - c.terms[JUDGE], c.terms[JUDGE]] for c in trace.finalists],
            [is_right(puzzle, c.prefix) for c in trace.finalists],
        )
        for puzzle, trace in zip(sample, traces, strict=True)
    ]
    (factor,) = fit_choice(lists)
    confidence = fit_confidence(sample, [reweighted(trace, factor) for trace in traces])
    return JudgeCalibration(start.base, round(factor * start.weight, 4), confidence)


def is_judged(passes: Passes, small: bool) -> bool:
    return passes.suits_small_judge if small else not passes.judge_obstacle


def main(corpora: Path, models: Path, small: bool = False) -> None:
    model_set = ModelSet(models)
    if obstacle := model_set.small_judge_obstacle if small else model_set.judge_obstacle:
        raise SystemExit(f"There is no judge. {obstacle}")
    counts, options = (SMALL_DOCUMENTS, Options()) if small else (DOCUMENTS, Options(effort="best"))
    drawn = [p for name, count in counts.items() for p in puzzles(corpora / name / "valid.jsonl.gz", count)]
    sample = [puzzle for puzzle in drawn if is_judged(model_set.passes(puzzle.shuffled), small)]
    traces = [plan(model_set.passes(p.shuffled), options, Pins()).run() for p in track(sample, "Judging")]
    start, file = (
        (model_set.small_judge_calibration, SMALL_JUDGE_FILE) if small else (model_set.judge_calibration, JUDGE_FILE)
    )
    fit(start, sample, traces).save(models / file)
    print(models / file)


if __name__ == "__main__":
    typer.run(main)
