"""The keys and values of one pass of a language model."""

from collections.abc import Sequence

import torch
from torch import Tensor
from transformers import DynamicCache


class PassCache(DynamicCache):
    """The past is joined to the new tokens for one layer at a time, since a copy of it all would be large.

    Keys and values come and go as (layers, 2, heads, tokens, head size), in `dtype`.
    """

    def __init__(self, past: Sequence[Tensor], dtype: torch.dtype) -> None:
        super().__init__()
        self._past = [part.unbind() for part in past]
        self._dtype = dtype
        self._new: list[Tensor] = []

    def update(self, keys: Tensor, values: Tensor, layer_idx: int, *_: object, **__: object) -> tuple[Tensor, Tensor]:
        self._new.append(torch.cat([keys, values]).to(self._dtype))
        both = torch.cat([*(part[layer_idx] for part in self._past), self._new[-1]], dim=2).to(keys.dtype)
        return both[:1], both[1:]

    def split(self, lengths: list[int]) -> list[Tensor]:
        """Those of the new tokens, in runs of these lengths."""
        return [torch.stack(run) for run in zip(*(layer.split(lengths, dim=2) for layer in self._new), strict=True)]
