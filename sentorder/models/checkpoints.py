"""Weight files: the tensors that we trained, in fp16 safetensors, with the settings that rebuild the model."""

import hashlib
import json
from pathlib import Path
from typing import Any, ClassVar, TypeVar

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor, nn

from sentorder.errors import ModelError

FORMAT_VERSION = 1


class Storable(nn.Module):
    """A model that `save_model` can write."""

    kind: ClassVar[str]
    settings: dict[str, Any]  # the constructor's arguments


Model = TypeVar("Model", bound=Storable)


def trained_tensors(model: nn.Module) -> dict[str, Tensor]:
    """Everything but the frozen tensors, which load from the base model."""
    frozen = {name for name, parameter in model.named_parameters() if not parameter.requires_grad}
    return {name: tensor for name, tensor in model.state_dict().items() if name not in frozen}


def write_tensors(path: Path, tensors: dict[str, Tensor], facts: dict[str, Any]) -> None:
    """Replace the file in one step, so that a crash leaves the old one whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    metadata = {"sentorder": json.dumps({"format": FORMAT_VERSION, **facts})}
    partial = path.with_suffix(".partial")
    partial.write_bytes(save({name: tensor.cpu().contiguous() for name, tensor in tensors.items()}, metadata))
    partial.replace(path)


def read_tensors(path: Path) -> tuple[dict[str, Tensor], dict[str, Any]]:
    try:
        with safe_open(path, framework="pt") as file:
            facts = json.loads((file.metadata() or {})["sentorder"])
            tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
    except (OSError, SafetensorError, KeyError, ValueError) as error:
        raise ModelError(
            f"{path} is missing or is not a sentorder weight file. Restore it, or train it again."
        ) from error
    if facts["format"] > FORMAT_VERSION:
        raise ModelError(f"{path} was written by a newer sentorder (format {facts['format']}). Upgrade to read it.")
    return tensors, facts


def digest(path: Path) -> str:
    """Tells one weight file from another."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


def save_model(model: Storable, path: Path) -> None:
    tensors = {name: tensor.to(torch.float16) for name, tensor in trained_tensors(model).items()}
    write_tensors(path, tensors, {"kind": model.kind, "settings": model.settings})


def load_model(model_class: type[Model], path: Path) -> Model:
    tensors, facts = read_tensors(path)
    if facts.get("kind") != model_class.kind:
        raise ModelError(f"{path} does not hold a {model_class.kind} model. Restore it, or train it again.")
    model = model_class(**facts["settings"])
    shapes = {name: tensor.shape for name, tensor in trained_tensors(model).items()}
    if shapes != {name: tensor.shape for name, tensor in tensors.items()}:
        raise ModelError(f"{path} does not fit its base model. Use the base model that it was trained on.")
    model.load_state_dict(tensors, strict=False)
    return model.eval()
