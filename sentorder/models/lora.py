"""Low-rank adapters (LoRA, Hu et al. 2022), through peft. Their scale is 1."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from torch import Tensor, nn

from sentorder.errors import ModelError
from sentorder.models.checkpoints import read_tensors

Adapter = Mapping[str, Tensor]  # under peft's names: LAYER.lora_A.weight and LAYER.lora_B.weight

_DOWN = ".lora_A.weight"


def rank_of(tensors: Mapping[str, Tensor]) -> int | None:
    return next((len(tensor) for name, tensor in tensors.items() if name.endswith(_DOWN)), None)


def attach(model: nn.Module, layers: Iterable[str], rank: int) -> None:
    """Freeze the model, and give these linear layers an adapter that changes nothing yet."""
    from peft import LoraConfig, inject_adapter_in_model

    inject_adapter_in_model(LoraConfig(r=rank, lora_alpha=rank, target_modules=list(layers)), model)


def merge(model: nn.Module, adapter: Adapter, misfit: ModelError) -> None:
    """Add the adapter to the model's own weights, where it costs no time. Raises `misfit` if it does not fit."""
    from peft import set_peft_model_state_dict

    layers = [name.removesuffix(_DOWN) for name in adapter if name.endswith(_DOWN)]
    try:
        attach(model, layers, rank_of(adapter) or 0)
        set_peft_model_state_dict(model, dict(adapter))
        for name in layers:
            adapted = model.get_submodule(name)
            adapted.merge()  # type: ignore[operator]
            model.set_submodule(name, adapted.get_submodule("base_layer"))
    except (RuntimeError, AttributeError, ValueError) as error:
        raise misfit from error


def read_adapter(path: Path, base: str) -> Adapter:
    """The language model's adapter in a folder of models. Its file numbers the layers that its settings name."""
    tensors, facts = read_tensors(path)
    if facts.get("kind") != "adapter" or facts["settings"]["base"] != base:
        raise ModelError(f"{path} is not an adapter for {base}. Restore it, or delete it.")
    return {
        f"{layer}.lora_{side}.weight": tensors[f"{stored}.{number}"]
        for number, layer in enumerate(facts["settings"]["shapes"])
        for side, stored in (("A", "downs"), ("B", "ups"))
    }
