"""Fine-tuning Joint and CoVer's graph on labelled passages, from the active weights.

No corpus ships with the package, so there is nothing to rehearse. What guards against forgetting
is low rates, few steps, and going back part of the way afterwards.
"""

import random
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TypeVar

import torch
from torch import Tensor
from torch.nn import functional as F

from sentorder.decoding.reading import Reading
from sentorder.learning.loop import accelerator_for, fit
from sentorder.learning.objectives.base import MAX_ITEMS, Objective, OnProgress
from sentorder.learning.objectives.cover import JointCoverObjective
from sentorder.learning.objectives.joint import joint_loss
from sentorder.learning.objectives.permutations import Contrast, gradual_permutation
from sentorder.learning.recipe import Schedule
from sentorder.learning.retraining.dataset import Labelled
from sentorder.learning.sampling import shuffled
from sentorder.models.checkpoints import load_model, save_model, trained_tensors
from sentorder.models.cover.joint import JointGraph
from sentorder.models.joint.modernbert import ModernBert
from sentorder.models.joint.network import Joint
from sentorder.models.model_set import ModelSet
from sentorder.models.tokens import token_count
from sentorder.models.versions import JOINT, JOINT_COVER
from sentorder.runtime.batching import runs
from sentorder.runtime.paths import digest

# A batch is counted in tokens for the proposer, and in passages for the verifier.
PROPOSER_SCHEDULE = Schedule(epochs=2, batch_size=640, learning_rate=1e-4, base_learning_rate=2e-4, warmup=0.1)
WHOLE_ENCODER_RATE = 1.5e-5  # for a Joint that has no adapter
TUNED_LAYERS = 10  # of the adapter, from the top. No gradient has to pass the others
VERIFIER_SCHEDULE = Schedule(epochs=2, batch_size=8, learning_rate=1e-4, warmup=0.1)
KEPT_SHARE = 0.6  # of the way from the active weights to the trained ones
MISTAKE_WEIGHT = 0.5

T = TypeVar("T")


class ProposerTuning(Objective):
    """Joint's own loss, as a mean over the right orders, and one that ranks them above the model's wrong suggestion."""

    schedule = PROPOSER_SCHEDULE

    def __init__(self, joint: Joint, labelled: Sequence[Labelled]) -> None:
        if isinstance(joint.encoder, ModernBert):
            joint.encoder.layers[:-TUNED_LAYERS].requires_grad_(False)
        else:
            self.schedule = self.schedule.model_copy(update={"base_learning_rate": WHOLE_ENCODER_RATE})
        batches = _batches(labelled, lambda passage: token_count(joint.encode(passage.sentences)), self.schedule)
        super().__init__(joint, batches, base=joint.encoder)

    def forward(self, batch: Sequence[Labelled]) -> Tensor:
        shuffles = [torch.randperm(len(passage.sentences)) for passage in batch]
        documents = [
            self.model.encode([passage.sentences[i] for i in shuffle])
            for passage, shuffle in zip(batch, shuffles, strict=True)
        ]
        losses = []
        for passage, shuffle, states in zip(batch, shuffles, self.model.item_states(documents), strict=True):
            logits, places = self.model.heads(states), shuffle.to(states.device)
            rights = places.new_tensor(passage.right_orders).argsort()[:, places]
            losses.append(loss := torch.stack([joint_loss(logits, right) for right in rights]).mean())
            if passage.mistake:
                mistaken = places.new_tensor(passage.mistake).argsort()[places]
                losses.append(MISTAKE_WEIGHT * F.softplus(loss - joint_loss(logits, mistaken)))
        return torch.stack(losses).sum() / sum(map(len, documents))


class _Lesson(Contrast):
    """A stage counts as wrong only from where it has left every right order."""

    passage: Labelled

    def ranked_pairs(self, length: int) -> list[tuple[int, int]]:
        pairs = super().ranked_pairs(length)
        return [pair for pair in pairs if not self.passage.begins_rightly(self.stages[pair[1]][:length])]


def read_orders(models: ModelSet, passage: Labelled) -> tuple[Contrast, Tensor]:
    """The true order, a near miss and a far one, with the items' states. The near miss is the model's own, if any."""
    passage = passage.opening(MAX_ITEMS)
    truth, *stages = gradual_permutation(len(passage.sentences), random.Random(passage.key))
    wrong = [stage for stage in (tuple(passage.mistake or stages[0]), stages[-1]) if not passage.begins_rightly(stage)]
    contrast = _Lesson([truth, *dict.fromkeys(wrong)])
    contrast.passage = passage
    return contrast, Reading(models, passage.sentences).joint_states()


class VerifierTuning(Objective):
    """Ranks the true order above the others: whole, and cut off after a random item."""

    schedule = VERIFIER_SCHEDULE
    forward = JointCoverObjective.forward

    def __init__(self, graph: JointGraph, passages: Sequence[tuple[Contrast, Tensor]]) -> None:
        super().__init__(graph, _batches(passages, lambda _: 1, self.schedule))


def tune(objective: ProposerTuning | VerifierTuning, device: torch.device, path: Path, on_progress: OnProgress) -> None:
    """Train the objective's model, and write its weights to `path`."""
    start = {name: tensor.clone() for name, tensor in trained_tensors(objective.model).items()}
    checkpoint = path.with_suffix(".checkpoint")
    fit(objective, objective.schedule, accelerator_for(device), checkpoint, on_progress)
    checkpoint.unlink()
    for name, tensor in trained_tensors(objective.model).items():
        tensor.lerp_(start[name].to(tensor), 1 - KEPT_SHARE)
    save_model(objective.model, path)


def tune_verifier(
    start: Path, folder: Path, labelled: Iterable[Labelled], device: torch.device, on_progress: OnProgress
) -> None:
    """Teach the graph in the file `start` the states of the Joint in `folder`, and write it there."""
    models, graph = ModelSet(folder, str(device)), load_model(JointGraph, start)
    graph.settings["joint"] = digest(folder / JOINT)
    passages = [read_orders(models, passage) for passage in labelled]
    tune(VerifierTuning(graph, passages), device, folder / JOINT_COVER, on_progress)


def _batches(things: Sequence[T], size: Callable[[T], int], schedule: Schedule) -> list[list[T]]:
    rng = random.Random(schedule.seed)
    return [batch for _ in range(schedule.epochs) for batch in runs(shuffled(things, rng), size, schedule.batch_size)]
