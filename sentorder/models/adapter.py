"""Low-rank updates (LoRA, Hu et al. 2022) for the language model's upper layers.

The layers that the graph reads stay as they are, so either part can be trained without the other.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn

from sentorder.models.checkpoints import Storable


class Adapter(Storable):
    """`shapes` gives the output and input size of each linear layer that it changes, by name."""

    kind = "adapter"

    def __init__(self, base: str, layer: int, shapes: Mapping[str, Sequence[int]], rank: int = 16) -> None:
        super().__init__()
        self.base, self.layer = base, layer
        self.settings = {"base": base, "layer": layer, "shapes": dict(shapes), "rank": rank}
        self.downs = nn.ParameterList(torch.randn(rank, inputs) / inputs**0.5 for _, inputs in shapes.values())
        self.ups = nn.ParameterList(torch.zeros(outputs, rank) for outputs, _ in shapes.values())

    @classmethod
    def for_model(cls, model: Any, base: str, layer: int, **shape: int) -> "Adapter":
        """One that changes nothing yet, for every linear layer above `layer`."""
        upper = set(model.base_model.layers[layer:].modules())
        linear = {name: one for name, one in model.named_modules() if one in upper and isinstance(one, nn.Linear)}
        return cls(base, layer, {name: list(one.weight.shape) for name, one in linear.items()}, **shape)

    def attach_to(self, model: nn.Module) -> None:
        """For training: each update is added to its layer's output."""
        for linear, down, up in self._updates(model):
            linear.register_forward_hook(partial(_with_update, down, up))

    @torch.no_grad()
    def merge_into(self, model: nn.Module, within: str = "") -> None:
        """For inference: the updates become part of the weights, and cost no time. `within` starts their names."""
        for linear, down, up in self._updates(model, within):
            linear.weight.add_((up @ down).to(linear.weight.device))

    def _updates(self, model: nn.Module, within: str = "") -> Iterator[tuple[Any, Tensor, Tensor]]:
        updates = zip(self.settings["shapes"], self.downs, self.ups, strict=True)
        return ((model.get_submodule(name), down, up) for name, down, up in updates if name.startswith(within))


class JudgeAdapter(Adapter):
    """The same for the small judge."""

    kind = "small-judge"


def _with_update(down: Tensor, up: Tensor, _: nn.Module, inputs: tuple[Tensor], output: Tensor) -> Tensor:
    return output + inputs[0] @ down.T @ up.T
