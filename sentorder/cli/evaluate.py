"""sentorder evaluate"""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import sentorder
from sentorder.cli import shared
from sentorder.errors import InputError
from sentorder.evaluation.metrics import measure
from sentorder.evaluation.samples import draw_sample
from sentorder.options import Options
from sentorder.text.corpus import read_corpus
from sentorder.text.limits import MAX_ITEMS, MIN_ITEMS


def evaluate(
    file: Annotated[
        Path, Argument(help='JSON Lines rows of {"sentences": [...]} in their true order; may be gzipped.')
    ],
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
) -> None:
    """Shuffle and order a corpus, and print Acc, τ and PMR."""
    options = Options(method, verify, verifier, effort, beam_size)
    sample = draw_sample(read_corpus(file), limit, seed)
    if not sample.puzzles:
        raise InputError(
            f"{file} has no document of {MIN_ITEMS} to {MAX_ITEMS} sentences, so there is nothing to order."
        )
    if sample.too_short or sample.too_long:
        shared.note(
            f"Left out: {sample.too_short} documents of one sentence or none, {sample.too_long} past the limits."
        )
    orderer = sentorder.Orderer(models, device)
    with shared.progress_bar() as bar:
        puzzles = bar.track(sample.puzzles, description="Ordering")
        metrics = measure([(orderer.order(p.shuffled, **asdict(options)).sentences, p.truth) for p in puzzles])
    if as_json:
        print(json.dumps(asdict(metrics) | {"too_short": sample.too_short, "too_long": sample.too_long, "seed": seed}))
    else:
        print(f"Acc {metrics.acc:.1%}  τ {metrics.tau:.3f}  PMR {metrics.pmr:.1%}  ({metrics.documents:,} documents)")
