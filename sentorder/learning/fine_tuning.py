"""Fine-tuning Joint on a corpus as a retraining does, and scoring it before and after on the held-out part."""

import json
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from shutil import copyfile
from typing import TypeVar

import torch

from sentorder.evaluation.examine import order_many
from sentorder.evaluation.records import Record
from sentorder.evaluation.samples import CorpusPuzzle
from sentorder.learning.corpus_split import Split
from sentorder.learning.objectives.base import OnProgress
from sentorder.learning.retraining import tuning
from sentorder.learning.retraining.dataset import LEARNED, Labelled, learned_by
from sentorder.learning.retraining.pipeline import fitted
from sentorder.models.checkpoints import load_model
from sentorder.models.cover.joint import JointGraph
from sentorder.models.joint.network import Joint
from sentorder.models.versions import JOINT, RECORD
from sentorder.options import Options
from sentorder.orderer import Orderer
from sentorder.runtime.json_files import write_json

HELD_OUT = "held-out.jsonl"

T = TypeVar("T")


def fine_tune(
    split: Split, source: Path | None, output: Path, device: str | None, on_progress: OnProgress
) -> tuple[list[Record], list[Record]]:
    """Makes `output` a folder of models: those of `source`, tuned. Returns the records before and after."""
    orderer = Orderer(source, device)
    start, used_device = orderer.models.path(Joint.kind), orderer.models.device
    graph = orderer.models.path(JointGraph.kind) if orderer.models.verifier == "joint" else None
    before = _ordered(orderer, split.held_out, "Scoring before", on_progress)
    del orderer  # training needs its memory
    with tempfile.TemporaryDirectory(dir=output) as folder:  # an interrupted run leaves no half-made models
        staged = Path(folder)
        for path in source.iterdir() if source else ():
            if path.suffix in (".safetensors", ".json") and path.name not in (JOINT, RECORD):
                copyfile(path, staged / path.name)
        labelled = _tune(start, split.learned, staged / JOINT, used_device, on_progress)
        if graph:
            passages = _counted(labelled, len(labelled), "Reading the documents", on_progress)
            tuning.tune_verifier(graph, staged, passages, used_device, on_progress)
        write_json(staged / LEARNED, {"digests": sorted(split.digests | (learned_by(source) if source else set()))})
        rows = ({"id": p.id, "sentences": p.truth, "also": p.also, "metadata": p.metadata} for p in split.held_out)
        (staged / HELD_OUT).write_text("".join(json.dumps(row) + "\n" for row in rows), "utf-8")
        for path in list(staged.iterdir()):
            path.rename(output / path.name)
    return before, _ordered(Orderer(output, device), split.held_out, "Scoring after", on_progress)


def _tune(
    start: Path, puzzles: Sequence[CorpusPuzzle], path: Path, device: torch.device, report: OnProgress
) -> list[Labelled]:
    joint = load_model(Joint, start)
    labelled = [fitted(joint, Labelled(puzzle.truth, also=puzzle.also)) for puzzle in puzzles]
    tuning.tune(tuning.ProposerTuning(joint, labelled), device, path, report)
    return labelled


def _ordered(orderer: Orderer, puzzles: Sequence[CorpusPuzzle], stage: str, on_progress: OnProgress) -> list[Record]:
    return list(_counted(order_many(orderer, puzzles, Options()), len(puzzles), stage, on_progress))


def _counted(things: Iterable[T], total: int, stage: str, on_progress: OnProgress) -> Iterator[T]:
    for done, thing in enumerate(things, start=1):
        yield thing
        on_progress(stage, done, total)
