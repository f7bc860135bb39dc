"""Rotary position embeddings (Su et al. 2021), as ModernBERT and Llama have them."""

import torch
from torch import Tensor

Turns = tuple[Tensor, Tensor]  # cosines and signed sines, each (tokens, 1, head size)


def turns(positions: Tensor, head_size: int, theta: float) -> Turns:
    angles = positions[:, None, None] / theta ** (torch.arange(0, head_size, 2, device=positions.device) / head_size)
    return angles.cos().repeat(1, 1, 2), torch.cat([-angles.sin(), angles.sin()], dim=-1)


def turned(heads: Tensor, by: Turns) -> Tensor:
    """`heads` is (tokens, heads, head size)."""
    cosines, sines = by
    return torch.addcmul(heads * cosines, heads.roll(heads.shape[-1] // 2, -1), sines).to(heads.dtype)
