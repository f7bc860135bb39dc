"""SBERT-WK (Wang and Kuo 2020): a sentence embedding from how each token changes from layer to layer."""

import torch
from torch import Tensor
from torch.nn.functional import cosine_similarity

FIRST_LAYER = 4
REACH = 2  # a layer's neighbours are this many layers either side
_TINY = 1e-6


def sbert_wk(states: Tensor, mask: Tensor) -> Tensor:
    """(sentences, size), from (sentences, tokens, layers, size) states and a (sentences, tokens) mask."""
    with torch.no_grad():
        importance = token_weights(states) * mask + _TINY * mask
        weights = layer_weights(states) * _shares(importance)[..., None]
    return torch.einsum("stl,stld->sd", weights, states)


def token_weights(states: Tensor) -> Tensor:
    """The variance of a token's cosines between consecutive layers."""
    return cosine_similarity(states[..., 1:, :], states[..., :-1, :], dim=-1).var(-1, correction=0)


def layer_weights(states: Tensor) -> Tensor:
    """(…, layers): a layer counts for what its neighbours cannot express, and against its likeness to them."""
    layers, precise = states.shape[-2], states.double()
    products = precise @ precise.mT + _TINY * torch.eye(layers, device=states.device)
    novelty, alignment = [], []
    for layer in range(layers):
        window = [*(other for other in range(layers) if 0 < abs(other - layer) <= REACH), layer]
        # In the basis that QR finds, the layer's own vector is R's last column, and its residual that column's end.
        # R is also the Cholesky factor of the products, which a GPU finds for all tokens at once.
        r = torch.linalg.cholesky_ex(products[..., window, :][..., window], upper=True).L.float()
        own, projection, neighbours = r[..., -1], r[..., :-1, -1:], r[..., :-1, :-1]
        novelty.append(own[..., -1].abs() / own.norm(dim=-1).clamp(min=_TINY))
        alignment.append(cosine_similarity(projection, neighbours, dim=-2).mean(-1))
    inverse_alignment = 1 / torch.stack(alignment, dim=-1).clamp(min=_TINY)
    return (_shares(torch.stack(novelty, dim=-1) + _TINY) + _shares(inverse_alignment)) / 2


def _shares(weights: Tensor) -> Tensor:
    return weights / weights.sum(-1, keepdim=True)
