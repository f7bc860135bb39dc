"""Attention under any mask. transformers' own would first copy the keys and values for each head that shares them."""

import torch
from torch import Tensor, nn
from transformers import AttentionInterface

MASKED = "masked"


def masked_attention(
    _: nn.Module, query: Tensor, key: Tensor, value: Tensor, mask: Tensor | None, scaling: float, **__: object
) -> tuple[Tensor, None]:
    if query.is_cpu and query.dtype == torch.bfloat16 and mask is not None:  # the fused kernel takes twice as long
        output = by_products(query * scaling, key, value, mask)
    else:
        output = nn.functional.scaled_dot_product_attention(query, key, value, mask, scale=scaling, enable_gqa=True)
    return output.transpose(1, 2), None


def by_products(query: Tensor, key: Tensor, value: Tensor, mask: Tensor) -> Tensor:
    """(batch, heads, tokens, size). The heads that share keys are stacked, as rows of one product."""
    stacked = (*key.shape[:2], -1)
    scores = (query.reshape(*stacked, query.shape[-1]) @ key.mT).view(*query.shape[:-1], -1).add_(mask)
    return (scores.softmax(-1).view(*stacked, key.shape[2]) @ value).view(query.shape)


AttentionInterface.register(MASKED, masked_attention)
