"""A language model's embeddings are large and a passage needs few of them, so on a CPU they stay in their file."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any, NamedTuple

import torch
from safetensors import safe_open
from torch import Tensor

from sentorder.models.backbones import files_of_weights


class Vocabulary(NamedTuple):
    """Some tokens, by rising id, with their input and output embeddings."""

    ids: Tensor
    inputs: Tensor
    outputs: Tensor

    def select(self, ids: Tensor) -> "Vocabulary":
        rows = torch.searchsorted(self.ids, ids)
        return Vocabulary(ids, self.inputs[rows], self.outputs[rows])


class Embeddings:
    def __init__(self, model: Any, base: str, dtype: torch.dtype) -> None:
        self._inputs, self.outputs = model.get_input_embeddings(), model.get_output_embeddings().weight
        self._name = next(name for name, weight in model.named_parameters() if weight is self._inputs.weight)
        self._file = files_of_weights(base).get(self._name) if self._inputs.weight.is_cpu else None
        self._dtype = dtype

    @torch.no_grad()
    def read(self, tokens: Iterable[int]) -> Vocabulary:
        ids = torch.tensor(sorted({*tokens}), device=self.outputs.device)
        vocabulary = Vocabulary(ids, self._inputs(ids).to(self._dtype), self.outputs[ids].to(self._dtype))
        self._map_anew()
        return vocabulary

    def first_outputs(self, count: int) -> Tensor:
        outputs = self.outputs.detach()[:count].to(self._dtype, copy=True)
        self._map_anew()
        return outputs

    def _map_anew(self) -> None:
        """The system maps far more than the rows that are read, and a process holds it all until the map is closed."""
        if self._file:
            with suppress(OSError), safe_open(self._file, framework="pt") as file:  # the old map outlives the file
                self._inputs.weight.data = file.get_tensor(self._name)
