"""The one training loop.

A step's batch, random numbers and learning rate depend on its number alone, so a checkpoint
needs only the weights, their mean and the optimiser's moments, and a resumed run ends where an unbroken one does.
"""

import time
from pathlib import Path

import torch
from accelerate import Accelerator, DistributedDataParallelKwargs
from torch import Tensor, nn

from sentorder.errors import InputError
from sentorder.learning.objectives.base import Objective, OnProgress
from sentorder.learning.recipe import Schedule
from sentorder.models.checkpoints import assign, read_tensors, trained_tensors, write_tensors
from sentorder.runtime.devices import precision

CHECKPOINT_SECONDS = 120

Weights = dict[str, Tensor]


def accelerator_for(device: torch.device) -> Accelerator:
    return Accelerator(
        cpu=device.type == "cpu",
        mixed_precision="bf16" if precision(device) == "bf16" else "no",
        kwargs_handlers=[DistributedDataParallelKwargs(find_unused_parameters=True)],  # cached states skip the encoder
    )


def fit(
    objective: Objective, schedule: Schedule, accelerator: Accelerator, checkpoint: Path, on_progress: OnProgress
) -> None:
    """Train the objective's model in place, going on from `checkpoint` if that exists."""
    objective.to(accelerator.device).train()
    if accelerator.mixed_precision == "bf16":  # or autocast would convert the frozen weights at every step
        for name, module in objective.named_modules():
            if name.endswith(".base_layer"):
                module.bfloat16()
    optimizer = _optimizer(objective, schedule)
    peak_rates = [group["lr"] for group in optimizer.param_groups]
    start, mean = _restore(checkpoint, objective.model, optimizer, schedule) if checkpoint.exists() else (0, {})
    loss_of, stepper = accelerator.prepare(objective, optimizer)
    batches = objective.batches[accelerator.process_index :: accelerator.num_processes]
    steps = len(objective.batches) // accelerator.num_processes
    end = min(steps, schedule.cooldown[1]) if schedule.cooldown else steps
    saved_at = time.monotonic()
    for step in range(start, end):
        torch.manual_seed(hash((schedule.seed, step, accelerator.process_index)))
        for group, peak in zip(optimizer.param_groups, peak_rates, strict=True):
            group["lr"] = peak * rate_share(step, steps, schedule)
        loss = loss_of(batches[step])
        accelerator.backward(loss)
        accelerator.clip_grad_norm_(objective.parameters(), 1.0)
        stepper.step()
        stepper.zero_grad()
        if schedule.average_after is not None and step >= schedule.average_after:
            _add_to_mean(mean, trained_tensors(objective.model), step + 1 - schedule.average_after)
        due = step + 1 == end or time.monotonic() - saved_at >= CHECKPOINT_SECONDS
        if due and accelerator.is_main_process:
            _save(checkpoint, objective.model, mean, optimizer, schedule, step + 1)
            saved_at = time.monotonic()
        on_progress("Training", step + 1, end, loss.item())
    assign(objective.model, mean)


def rate_share(step: int, steps: int, schedule: Schedule) -> float:
    """Linear warm-up, then linear decay to zero at the last step or at the cooldown's."""
    if schedule.cooldown and step > schedule.cooldown[0]:
        start, end = schedule.cooldown
        return rate_share(start, steps, schedule) * (end - step) / (end - start)
    warmup_steps = max(1.0, schedule.warmup * steps)
    return min((step + 1) / warmup_steps, (steps - step) / max(1.0, steps - warmup_steps), 1.0)


def _optimizer(objective: Objective, schedule: Schedule) -> torch.optim.AdamW:
    trainable = [parameter for parameter in objective.parameters() if parameter.requires_grad]
    groups = [
        {"params": [p for p in trainable if p not in objective.pretrained], "lr": schedule.learning_rate},
        {"params": [p for p in trainable if p in objective.pretrained], "lr": schedule.base_learning_rate},
    ]
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=schedule.weight_decay, fused=True)


def _add_to_mean(mean: Weights, weights: Weights, count: int) -> None:
    for name, tensor in weights.items():
        mean[name] = mean.get(name, tensor).to(tensor.device).lerp(tensor, 1 / count)


def _save(
    path: Path, model: nn.Module, mean: Weights, optimizer: torch.optim.Optimizer, schedule: Schedule, step: int
) -> None:
    tensors = {f"model/{name}": tensor for name, tensor in trained_tensors(model).items()}
    tensors |= {f"mean/{name}": tensor for name, tensor in mean.items()}
    for index, moments in optimizer.state_dict()["state"].items():
        tensors |= {f"{index}/{name}": tensor for name, tensor in moments.items()}
    write_tensors(path, tensors, {"step": step, "recipe": schedule.fingerprint()})


def _restore(path: Path, model: nn.Module, optimizer: torch.optim.Optimizer, schedule: Schedule) -> tuple[int, Weights]:
    """The steps taken, and the mean so far."""
    tensors, facts = read_tensors(path)
    if facts["recipe"] != schedule.fingerprint():
        raise InputError(f"{path} belongs to another recipe. Undo the change, or choose another --output folder.")
    owners: dict[str, Weights] = {}
    for key, tensor in tensors.items():
        owner, name = key.split("/")
        owners.setdefault(owner, {})[name] = tensor
    assign(model, owners.pop("model"))
    mean = owners.pop("mean", {})
    optimizer.load_state_dict(optimizer.state_dict() | {"state": {int(i): state for i, state in owners.items()}})
    return int(facts["step"]), mean
