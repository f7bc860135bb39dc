"""Weight files: the tensors that we trained, in fp16 safetensors, with the settings that rebuild the model."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, ClassVar, Self, TypeVar

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor, nn

from sentorder.errors import ModelError, check_format
from sentorder.runtime.packing import pack_linear_layers

FORMAT_VERSION = 1


class Storable(nn.Module):
    """A model that `save_model` can write."""

    kind: ClassVar[str]
    bears_7_bits: ClassVar[bool] = False  # as its encoder's inputs
    settings: dict[str, Any]  # the constructor's arguments

    @classmethod
    def rebuilt(cls, settings: dict[str, Any], tensors: Mapping[str, Tensor]) -> Self:
        """A model that has room for a file's tensors."""
        return cls(**settings)

    @classmethod
    def for_inference(cls, path: Path, device: torch.device) -> Self:
        model = load_model(cls, path).to(device)
        if hasattr(model, "encoder"):
            pack_linear_layers(model.get_submodule("encoder"), device, coarse=cls.bears_7_bits)
        return model


Model = TypeVar("Model", bound=Storable)


def named_tensors(model: nn.Module) -> dict[str, Tensor]:
    """The model's own tensors, under their names in a file. An adapter's are peft's, within the encoder."""
    return {
        name.removeprefix("encoder.").replace(".default.", ".") if ".lora_" in name else name: tensor
        for name, tensor in model.state_dict(keep_vars=True).items()
    }


def trained_tensors(model: nn.Module) -> dict[str, Tensor]:
    """Everything but the frozen tensors, which load from the base model."""
    return {
        name: tensor.detach()
        for name, tensor in named_tensors(model).items()
        if tensor.requires_grad or ".lora_" in name or not isinstance(tensor, nn.Parameter)
    }


def assign(model: nn.Module, tensors: Mapping[str, Tensor]) -> None:
    own = named_tensors(model)
    for name, tensor in tensors.items():
        own[name].detach().copy_(tensor)


def write_tensors(path: Path, tensors: dict[str, Tensor], facts: dict[str, Any]) -> None:
    """Replace the file in one step, so that a crash leaves the old one whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    metadata = {"sentorder": json.dumps({"format": FORMAT_VERSION, **facts})}
    partial = path.with_suffix(".partial")
    partial.touch()
    usual_mode = partial.stat().st_mode
    try:
        save_file({name: tensor.cpu().contiguous() for name, tensor in tensors.items()}, partial, metadata)
    except SafetensorError as error:
        raise OSError(str(error)) from error
    with partial.open("rb+") as file:
        os.fsync(file.fileno())
    partial.chmod(usual_mode)  # safetensors would keep it from other accounts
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
    check_format(path, facts["format"], FORMAT_VERSION, ModelError)
    return tensors, facts


def save_model(model: Storable, path: Path) -> None:
    tensors = {name: tensor.to(torch.float16) for name, tensor in trained_tensors(model).items()}
    write_tensors(path, tensors, {"kind": model.kind, "settings": model.settings})


def read_model(model_class: type[Storable], path: Path) -> tuple[dict[str, Tensor], dict[str, Any]]:
    """Its tensors and its settings."""
    tensors, facts = read_tensors(path)
    if facts.get("kind") != model_class.kind:
        raise ModelError(f"{path} does not hold a {model_class.kind} model. Restore it, or train it again.")
    return tensors, facts["settings"]


def load_model(model_class: type[Model], path: Path) -> Model:
    tensors, settings = read_model(model_class, path)
    return filled(model_class.rebuilt(settings, tensors), tensors, path)


def filled(model: Model, tensors: Mapping[str, Tensor], path: Path) -> Model:
    shapes = {name: tensor.shape for name, tensor in trained_tensors(model).items()}
    if shapes != {name: tensor.shape for name, tensor in tensors.items()}:
        raise ModelError(f"{path} does not fit its base model. Use the base model that it was trained on.")
    assign(model, tensors)
    return model.eval()
