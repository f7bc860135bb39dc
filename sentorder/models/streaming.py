"""Brings a language model into memory one layer at a time, so that it is never there both plain and packed."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

import torch
from torch import nn
from transformers.modeling_layers import GradientCheckpointingLayer

from sentorder.models.adapter import Adapter
from sentorder.models.backbones import read_weights
from sentorder.models.devices import number_format


@contextmanager
def layer_by_layer(
    model: Any, base: str, device: torch.device, adapter: Adapter | None, pack: Callable[[nn.Module], None]
) -> Iterator[None]:
    """In the one pass that must run meanwhile, each layer is read and adapted before it runs, and packed after.

    The model comes as a map of its file. On a CPU the embeddings stay so.
    """
    layers = {name: one for name, one in model.named_modules() if isinstance(one, GradientCheckpointingLayer)}
    later = {*model.get_input_embeddings().parameters(), *nn.ModuleList(layers.values()).parameters()}
    for parameter in {*model.parameters()} - later:
        parameter.data = parameter.to(number_format(device), copy=True)
    model.to(device)

    def fetch(name: str, layer: nn.Module, _: object) -> None:
        layer.load_state_dict(read_weights(base, f"{name}."), strict=False, assign=True)
        layer.to(device, number_format(device))
        if adapter:
            adapter.merge_into(model, within=f"{name}.")

    with ExitStack() as hooks:
        for name, layer in layers.items():
            hooks.enter_context(layer.register_forward_pre_hook(partial(fetch, name)))
            hooks.enter_context(layer.register_forward_hook(lambda layer, *_: pack(layer)))
        yield
