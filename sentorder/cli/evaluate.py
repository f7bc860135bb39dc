"""sentorder evaluate"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import sentorder
from sentorder.cli import shared
from sentorder.cli.evaluation_output import Output, TableFormat
from sentorder.errors import InputError
from sentorder.models import versions
from sentorder.options import Options
from sentorder.text.corpus import read_corpus

if TYPE_CHECKING:
    from sentorder.evaluation.runs import Plan, Run
    from sentorder.evaluation.samples import Sample

Predictions = Annotated[Path | None, Option(help="Score this file's orders, by id, in place of the models'.")]
SkipUnusable = Annotated[bool, Option("--skip-unusable", help="Leave out missing and mismatched predictions.")]
Ignore = Annotated[bool, Option("--ignore-predictions", help="Score the models on a corpus that holds predictions.")]
Where = Annotated[
    list[str] | None, Option(metavar="FIELD=VALUE", help="Only documents with this metadata. May repeat.")
]


def evaluate(
    file: Annotated[Path | None, Argument(help=f"Documents in their true order. {shared.FILE_FORMS}")] = None,
    limit: Annotated[int | None, Option(min=1, help="Use a random sample of this many documents.")] = None,
    seed: Annotated[int, Option(help="Chooses the sample and the shuffles.")] = 0,
    where: Where = None,
    predictions: Predictions = None,
    skip_unusable: SkipUnusable = False,
    ignore_predictions: Ignore = False,
    method: shared.Method = "joint",
    proposer: shared.Proposer = None,
    verify: shared.Verify = True,
    verifier: shared.AnyVerifier = "auto",
    effort: shared.Effort = "balanced",
    beam_size: shared.BeamSize = None,
    models: shared.Models = None,
    device: shared.Device = None,
    beam_sweep: Annotated[bool, Option("--beam-sweep", help="With --details or --save, try more beam sizes.")] = False,
    save: Annotated[bool, Option("--save", help="Keep the run, to compare with or to see on the page.")] = False,
    saved: Annotated[int | None, Option("--run", help="Show this saved run, in place of a file.")] = None,
    baseline: Annotated[int | None, Option(help="Compare with this saved run, by a paired test.")] = None,
    as_json: shared.Json = False,
    details: Annotated[bool, Option("--details", help="Print JSON with intervals and the error analyses.")] = False,
    table: Annotated[TableFormat | None, Option(help="Print the scores as a table.")] = None,
    export: Annotated[Path | None, Option(help="A new folder for all tables, and figures as PDF and SVG.")] = None,
) -> None:
    """Shuffle and order a corpus, or score another system's orders of it, and print Acc, τ and PMR."""
    from sentorder.evaluation.runs import RunFiles

    where = where or []
    if (file is None) == (saved is None):
        raise InputError("Give a corpus file, or a saved run's number as --run.")
    if saved is not None and (predictions or limit or seed or save):
        raise InputError("--run shows a run as it was saved. Leave out --predictions, --limit, --seed and --save.")
    chooses_a_model = (method, verify, verifier, effort, beam_size) != ("joint", True, "auto", "balanced", None)
    if (predictions or saved is not None) and (chooses_a_model or proposer or models or beam_sweep):
        raise InputError("No model runs with --predictions or --run. Leave out the flags that choose one.")
    if beam_sweep and not (details or save or export):
        raise InputError("Nothing would show the results of --beam-sweep. Add --details, --save or --export.")
    output = Output(as_json, details, table, export, baseline)

    if file is None:
        run = RunFiles().load(saved or 0).narrowed(where)
    elif predictions:
        run = _scored(file, predictions, limit, seed, where, skip_unusable)
    else:
        method, verifier = shared.system(method, proposer, verifier)
        options = Options(method, verify, verifier, effort, beam_size)
        sample = _sample(file, options, models, limit, seed, where, ignore_predictions)
        orderer = sentorder.Orderer(models, device)
        plan = _plan(file, sample, seed, options.settled(orderer.models), models, beam_sweep)
        run = _ordered(orderer, plan, sample, options, save or output.needs_analyses)
    if save:
        shared.note(f"Saved as run {RunFiles().save(run)}. The Evaluate page of sentorder serve shows it.")
    output.write(run)


def _scored(file: Path, predictions: Path, limit: int | None, seed: int, where: list[str], skip: bool) -> "Run":
    from sentorder.evaluation.predictions import scoring
    from sentorder.evaluation.predictions.rows import read_rows

    documents, rows = list(scoring.read_documents(file, str(file))), read_rows(predictions, str(predictions))
    if predictions.samefile(file):
        scoring.check_has_predictions(documents, str(file))
    run, problems = scoring.score(
        documents, rows, file.name, predictions.name, limit=limit, seed=seed, where=where, skip_unusable=skip
    )
    for problem in problems:
        shared.note(f"Skipped {problem}")
    return run


def _sample(
    file: Path, options: Options, models: Path | None, limit: int | None, seed: int, where: list[str], ignore: bool
) -> "Sample":
    from sentorder.evaluation.predictions.scoring import refusing_predictions
    from sentorder.evaluation.samples import sample_for
    from sentorder.learning.retraining.dataset import learned_by

    learned = learned_by(folder) if (folder := models or versions.active_folder()) else set()
    documents = read_corpus(file) if ignore else refusing_predictions(read_corpus(file), str(file))
    return sample_for(options, documents, str(file), limit, seed, learned, where)


def _plan(file: Path, sample: "Sample", seed: int, options: Options, models: Path | None, sweep: bool) -> "Plan":
    from sentorder.evaluation.examine import BEAM_SIZES
    from sentorder.evaluation.runs import Plan

    version = versions.CUSTOM if models else versions.active()
    return Plan.of(file.name, sample, seed, options, list(BEAM_SIZES) if sweep else [], version)


def _ordered(orderer: "sentorder.Orderer", plan: "Plan", sample: "Sample", options: Options, analyse: bool) -> "Run":
    from sentorder.evaluation.examine import examine_many, order_many
    from sentorder.evaluation.runs import Run

    records = (
        examine_many(orderer, sample.puzzles, options, plan.beam_sizes)
        if analyse
        else order_many(orderer, sample.puzzles, options)
    )
    with shared.progress_bar() as bar:
        return Run(plan, list(bar.track(records, len(sample.puzzles), description="Ordering")))
