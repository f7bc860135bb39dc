"""sentorder evaluate"""

import json
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, TypeVar

from typer import Argument, Option

import sentorder
from sentorder.cli import shared
from sentorder.errors import InputError
from sentorder.evaluation.samples import Sample, sample_for
from sentorder.models import versions
from sentorder.options import Options
from sentorder.text.corpus import read_corpus

T = TypeVar("T")


def evaluate(
    file: Annotated[Path, Argument(help=f"Documents in their true order. {shared.FILE_FORMS}")],
    limit: Annotated[int | None, Option(min=1, help="Use a random sample of this many documents.")] = None,
    seed: Annotated[int, Option(help="Chooses the sample and the shuffles.")] = 0,
    method: shared.Method = "joint",
    verify: shared.Verify = True,
    verifier: shared.Verifier = "lm",
    effort: shared.Effort = "balanced",
    beam_size: shared.BeamSize = None,
    models: shared.Models = None,
    device: shared.Device = None,
    as_json: shared.Json = False,
    details: Annotated[bool, Option("--details", help="Print JSON with intervals and the error analyses.")] = False,
    save: Annotated[bool, Option("--save", help="Keep the run, for the Evaluate page to show.")] = False,
    beam_sweep: Annotated[bool, Option("--beam-sweep", help="With --details or --save, try more beam sizes.")] = False,
) -> None:
    """Shuffle and order a corpus, and print Acc, τ and PMR."""
    options = Options(method, verify, verifier, effort, beam_size)
    if beam_sweep and not (details or save):
        raise InputError("Nothing would show the results of --beam-sweep. Add --details or --save.")
    from sentorder.learning.retraining.dataset import learned_by

    learned = learned_by(folder) if (folder := models or versions.active_folder()) else set()
    sample = sample_for(options, read_corpus(file), str(file), limit, seed, learned)
    if sample.learned:
        shared.note(f"Left out: {shared.counted(sample.learned, 'document')} that the model was retrained on.")
    if sample.too_short or sample.too_long:
        shared.note(
            f"Left out: {sample.too_short} documents of one sentence or none, {sample.too_long} past the limits."
        )

    from sentorder.evaluation.examine import BEAM_SIZES, examine_many
    from sentorder.evaluation.metrics import measure
    from sentorder.evaluation.report import report
    from sentorder.evaluation.runs import Plan, Run, RunFiles

    orderer = sentorder.Orderer(models, device)
    if details or save:
        version = versions.CUSTOM if models else versions.active()
        plan = Plan.of(file.name, sample, seed, options, list(BEAM_SIZES) if beam_sweep else [], version)
        run = Run(plan, _tracked(examine_many(orderer, sample.puzzles, options, plan.beam_sizes), sample))
        if save:
            shared.note(f"Saved as run {RunFiles().save(run)}. The Evaluate page of sentorder serve shows it.")
        if details:
            print(json.dumps(report(run)))
            return
        metrics = measure([record.pair() for record in run.records])
    else:
        readings = orderer.read_many((puzzle.shuffled for puzzle in sample.puzzles), **asdict(options))
        pairs = ((next(readings).order(**asdict(options)).sentences, puzzle.truth) for puzzle in sample.puzzles)
        metrics = measure(_tracked(pairs, sample))
    if as_json:
        print(json.dumps(asdict(metrics) | {"too_short": sample.too_short, "too_long": sample.too_long, "seed": seed}))
    else:
        print(f"Acc {metrics.acc:.1%}  τ {metrics.tau:.3f}  PMR {metrics.pmr:.1%}  ({metrics.documents:,} documents)")


def _tracked(work: Iterator[T], sample: Sample) -> list[T]:
    with shared.progress_bar() as bar:
        return list(bar.track(work, len(sample.puzzles), description="Ordering"))
