"""From a recipe to a weight file."""

from collections.abc import Callable
from pathlib import Path

import torch
from transformers import PreTrainedModel

from sentorder.errors import InputError
from sentorder.learning.loop import accelerator_for, fit
from sentorder.learning.objectives.base import Objective, OnProgress, Setup
from sentorder.learning.objectives.berson import BersonObjective
from sentorder.learning.objectives.cover import CoverObjective, EncoderCoverObjective, JointCoverObjective
from sentorder.learning.objectives.joint import JointObjective
from sentorder.learning.objectives.pairwise import PairwiseObjective
from sentorder.learning.objectives.slm import SlmObjective
from sentorder.learning.recipe import Recipe
from sentorder.models.checkpoints import save_model
from sentorder.runtime.devices import choose_device

OBJECTIVES: dict[str, Callable[[Setup], Objective]] = {
    "joint": JointObjective,
    "cover-joint": JointCoverObjective,
    "cover-lm": CoverObjective,
    "pairwise": PairwiseObjective,
    "berson": BersonObjective,
    "cover-encoder": EncoderCoverObjective,
    "slm": SlmObjective,
}


def train(recipe: Recipe, folder: Path, *, resume: bool, on_progress: OnProgress) -> Path:
    """Train into `folder`, which also takes the checkpoint, and return the weight file."""
    weights = folder / f"{recipe.model}.safetensors"
    checkpoint = folder / f"{recipe.model}.checkpoint"
    if checkpoint.exists() and not resume:
        raise InputError(f"{folder} already holds a run. Go on with --resume, or choose another --output folder.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write to {folder}: {error.strerror}. Choose another --output folder.") from None
    device, _ = choose_device()
    accelerator = accelerator_for(device)
    if device.type != "cpu":  # among several processes, accelerate's name for the CPU is "cpu:0"
        device = accelerator.device
    torch.manual_seed(recipe.seed)
    with accelerator.local_main_process_first():  # the others then find its downloads and cached states
        objective = OBJECTIVES[recipe.model](Setup(recipe, folder, device, on_progress))
    if not objective.batches:
        raise InputError(f"The corpora hold nothing for {recipe.model} to learn from. Add more or harder documents.")
    if device.type == "cpu":
        _use_plain_attention(objective)
    fit(objective, recipe, accelerator, checkpoint, on_progress)
    if accelerator.is_main_process:
        save_model(objective.model, weights)
    accelerator.wait_for_everyone()
    return weights


def _use_plain_attention(objective: Objective) -> None:
    """On a CPU, the fused kernel's backward pass is the slower one."""
    for module in objective.modules():
        if isinstance(module, PreTrainedModel):
            module.set_attn_implementation("eager")
