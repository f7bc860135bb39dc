"""Measures what a retraining gains and forgets. A simulated annotator gives the authors' orders.

python training/benchmarks/retraining.py CORPORA WORK

Everything is kept in the folder WORK, so the same command goes on after an interruption, and larger
samples add to smaller ones. A new --run retrains again on the same annotations.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import typer
from rich.progress import track

from sentorder import Orderer
from sentorder.evaluation.samples import CorpusPuzzle
from sentorder.learning.retraining.gate import Attempt, Trial, compare
from sentorder.learning.retraining.pipeline import try_both
from sentorder.models import versions
from sentorder.models.model_set import ModelSet
from sentorder.runtime.paths import SHIPPED_MODELS
from sentorder.search.orders import true_positions
from sentorder.store import NewTask, Store
from sentorder.store.annotations import Answer, save
from sentorder.store.tables import Task
from sentorder.store.tasks import passage_key
from training.corpora import puzzles


def annotate(store: Store, sample: list[CorpusPuzzle]) -> None:
    """As on /annotate: the model suggests an order, and the annotator accepts or corrects it."""
    truths = {passage_key(puzzle.truth): puzzle.truth for puzzle in sample}
    for correction in store.corrections():
        truths.pop(correction.key, None)
    store.add_tasks("simulated", [NewTask(puzzle.shuffled) for puzzle in sample])
    with store.read() as session:
        tasks = [(task.id, task.items) for task in session.query(Task) if passage_key(task.items) in truths]
    orderer = Orderer(SHIPPED_MODELS)
    for task_id, items in track(tasks, "Annotating"):
        result = orderer.order(items)
        with store.write() as session:
            task = session.get_one(Task, task_id)
            task.suggestion, task.confidence, task.model_version = result.order, result.probability, versions.SHIPPED
        save(store, task_id, "simulated", Answer(true_positions(truths[passage_key(items)], items)))


def retrain(db: Path, report: Path) -> dict[str, Any]:
    """Times the whole command, with its start and its gate."""
    if not report.exists():
        started = time.monotonic()
        output = subprocess.check_output([sys.executable, "-m", "sentorder", "retrain", "--db", db, "--json"])
        report.write_text(json.dumps(json.loads(output) | {"wall_seconds": time.monotonic() - started}), "utf-8")
    return json.loads(report.read_bytes())


def measure(before: ModelSet, after: ModelSet, sample: list[CorpusPuzzle], log: Path) -> list[Trial]:
    """Each trial is a line of `log`. A line that an interruption cut off is done again."""
    lines = log.read_text("utf-8").split("\n")[:-1] if log.exists() else []
    trials = {row["key"]: Trial(*(Attempt(**row[name]) for name in Trial._fields)) for row in map(json.loads, lines)}
    with log.open("a", encoding="utf-8", newline="\n", buffering=1) as file:
        file.truncate(sum(len(line) + 1 for line in lines))
        for puzzle in track([one for one in sample if passage_key(one.truth) not in trials], log.stem):
            key = passage_key(puzzle.truth)
            trials[key] = try_both(before, after, puzzle.truth)
            row = {name: attempt._asdict() for name, attempt in trials[key]._asdict().items()}
            print(json.dumps({"key": key, **row}), file=file)
    return [trials[passage_key(puzzle.truth)] for puzzle in sample]


def table_row(title: str, pairs: list[tuple[Attempt, Attempt]]) -> str:
    comparison = compare(pairs)
    tau, pmr = comparison["tau"], comparison["pmr"]
    confidences = [sum(attempt.confidence for attempt in side) / len(pairs) for side in zip(*pairs, strict=True)]
    cells = [
        title,
        f"{len(pairs):,}",
        f"{tau['before']['value']:.3f} → {tau['after']['value']:.3f}",
        "{value:+.3f} ({low:+.3f} to {high:+.3f})".format(**tau["change"]),
        f"{pmr['before']['value']:.1%} → {pmr['after']['value']:.1%}",
        "{:.1%} → {:.1%}".format(*confidences),
    ]
    return f"| {' | '.join(cells)} |"


def main(
    corpora: Path,
    work: Path,
    corrections: int = 300,
    documents: int = 1000,
    guard_documents: int = 500,
    corpus: str = "sind",
    guard: str = "roc",
    split: str = "test",
    run: str = "first",
) -> None:
    """Corrections come from CORPUS's valid file. It and GUARD are then measured on other documents of SPLIT."""
    folder = work / run
    folder.mkdir(parents=True, exist_ok=True)
    os.environ["SENTORDER_HOME"] = str(folder)  # the user's own models stay out of it
    store = Store(work / "annotations.db")
    annotate(store, puzzles(corpora / corpus / "valid.jsonl.gz", corrections))
    version = retrain(work / "annotations.db", folder / "retraining.json")
    print("{name} took {wall_seconds:.0f} s. Promoted: {active}. {reason}".format(**version), flush=True)

    seen = {sentence for correction in store.corrections() for sentence in correction.items}
    before = ModelSet(SHIPPED_MODELS)
    after = ModelSet(versions.folder(version["name"]), share=before)
    rows = ["| Corpus | Documents | τ | Change in τ | PMR | Mean confidence |", "|---" * 6 + "|"]
    for name, size in ((corpus, documents), (guard, guard_documents)):
        others = [one for one in puzzles(corpora / name / f"{split}.jsonl.gz", None) if seen.isdisjoint(one.truth)]
        if trials := measure(before, after, others[:size], folder / f"{name}-{split}.jsonl"):
            rows.append(table_row(f"`{name}`", [(trial.before, trial.after) for trial in trials]))
            rows.append(table_row("… Joint alone", [(t.unverified_before, t.unverified_after) for t in trials]))
    print(*rows, sep="\n")


if __name__ == "__main__":
    typer.run(main)
