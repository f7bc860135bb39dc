"""Orders a sample with several systems, and keeps a record of each document for `tables.py`.

    python training/benchmarks/records.py CORPORA/roc/test.jsonl.gz joint joint+joint btsort+lm --limit 300

A system may name an effort, as in joint+joint@fast. A document's model passes are
shared by all the systems. Records are kept under the precision and the digest of the models that made them, so a
second run does only what is missing. After changing the search, delete them.
"""

import json
import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import sentorder  # noqa: F401  # it sets how PyTorch's threads wait, so it comes first

# isort: split
import typer
from rich.progress import track

from sentorder.decoding.confidence import confidence_features, join_features
from sentorder.decoding.plan import fitted
from sentorder.decoding.reading import Reading
from sentorder.evaluation.records import Record
from sentorder.evaluation.samples import CorpusPuzzle
from sentorder.models.model_set import ModelSet
from sentorder.options import Options
from sentorder.runtime.paths import digest, fingerprint, home
from sentorder.search import REREAD
from sentorder.systems import METHODS, VERIFIERS
from sentorder.systems.joint import JointProposer
from training.calibration.default import SINGLE_TERM_WEIGHTS
from training.calibration.fitting import other_than, true_order
from training.corpora import paragraph_puzzles, puzzles

SINGLE_TERMS = {"joint+likelihood": "likelihood", "joint+graph": "graph"}  # of the language model
DEFAULT = "joint+joint"
NO_RUNOFF = "joint+joint-reread"
GRAPHS = (DEFAULT, "joint+graph")
PARAGRAPHS = "paragraphs"

Row = dict[str, Any]


def options_of(system: str, models: ModelSet) -> Options:
    if term := SINGLE_TERMS.get(system):
        weight = json.loads(SINGLE_TERM_WEIGHTS.read_bytes())[term] / getattr(models.calibration, term)
        return Options(verifier="lm", weights={"likelihood": 0, "graph": 0, term: weight})
    if system == NO_RUNOFF:
        return Options(verifier="joint", weights={REREAD: 0})
    pairing, _, effort = system.partition("@")
    method, _, verifier = pairing.partition("+")
    return Options(method, bool(verifier), verifier or "lm", effort or Options.effort)


def record_file(models: ModelSet, file: Path, system: str, cut: int | str | None = None) -> Path:
    options, terms = options_of(system, models), models.calibration
    kinds = METHODS[options.method].kinds + (VERIFIERS[options.verifier].kinds if options.verify else ())
    weights = [*terms.joint, terms.likelihood, terms.graph, fitted(models, options).weight]
    weights += [terms.on_joint.graph] if terms.on_joint and options.verifier == "joint" else []
    made_by = fingerprint([weights, *(digest(models.path(kind)) for kind in kinds)])
    sample = "-".join([file.parent.name, file.name.partition(".")[0], *([str(cut)] if cut else [])])
    return home() / "records" / models.precision / sample / f"{system}-{made_by}.jsonl"


def read_rows(path: Path) -> list[Row]:
    """In the order of the sample, so the first n are the sample of `--limit n`."""
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()] if path.exists() else []


def examine(reading: Reading, puzzle: CorpusPuzzle, system: str) -> Row:
    options, truth = options_of(system, reading.passes.models), true_order(puzzle)
    result = reading.order(**vars(options))
    preferences = None if options.verify else reading.preferences(options.method, options.effort).round(4).tolist()
    row: Row = {
        "record": vars(Record.of(puzzle, result.order, preferences=preferences)),
        "confidence_features": confidence_features(result.trace, {*puzzle.truth}),
    }
    if system == DEFAULT:
        row["join_features"] = join_features(result.trace, JointProposer(reading.passes).follows())
        row["rival"] = result.rival and result.rival.order
    if system in GRAPHS:
        shuffle = other_than(truth, len(truth), random.Random(puzzle.id))
        logits = [sum(reading.node_shares(order, options.verifier)) for order in (truth, shuffle)]
        row["graph_prefers_truth"] = logits[0] > logits[1]
    if system == "berson":
        row["after_true_prefix"] = next_items(reading, truth)
    return row


def next_items(reading: Reading, truth: Sequence[int]) -> list[int]:
    """The item that BERSON's decoder would put in each place, if all before it were right."""
    return [
        reading.order(method="berson", verify=False, beam_size=1, prefix=truth[:p]).order[p] for p in range(len(truth))
    ]


def main(
    file: Path,
    systems: list[str],
    limit: int | None = None,
    length: int | None = None,
    paragraphs: bool = False,
    models: Path | None = None,
) -> None:
    """--length orders passages of so many sentences, and --paragraphs runs of whole paragraphs."""
    if length and paragraphs:
        raise typer.BadParameter("Give --length or --paragraphs, not both.")
    sample = paragraph_puzzles(file, limit) if paragraphs else puzzles(file, limit, length)
    model_set = ModelSet(models)
    paths = {system: record_file(model_set, file, system, PARAGRAPHS if paragraphs else length) for system in systems}
    done = {system: len(read_rows(path)) for system, path in paths.items()}
    for number, puzzle in enumerate(track(sample, "Ordering")):
        reading = Reading(model_set, puzzle.shuffled)
        for system, path in paths.items():
            if number >= done[system]:
                path.parent.mkdir(parents=True, exist_ok=True)
                with path.open("a", encoding="utf-8") as rows:
                    rows.write(json.dumps(examine(reading, puzzle, system)) + "\n")


if __name__ == "__main__":
    typer.run(main)
