"""From a recipe to a weight file."""

from pathlib import Path

import torch
from accelerate import Accelerator

from sentorder.errors import InputError
from sentorder.models.checkpoints import save_model
from sentorder.models.devices import choose_device, has_bf16
from sentorder.train.cover import CoverObjective
from sentorder.train.joint import JointObjective
from sentorder.train.loop import Objective, OnProgress, fit
from sentorder.train.recipe import Recipe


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
    accelerator = Accelerator(mixed_precision="bf16" if has_bf16(choose_device()) else "no")
    torch.manual_seed(recipe.seed)
    objective: Objective
    if recipe.model == "joint":
        objective = JointObjective(recipe)
    else:
        objective = CoverObjective(recipe, accelerator.device, folder, on_progress)
    fit(objective, recipe, accelerator, checkpoint, on_progress)
    if accelerator.is_main_process:
        save_model(objective.model, weights)
    return weights
