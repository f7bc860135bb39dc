"""The likelihoods of a document's orders in one pass, with gradients. The search has `PrefixTree` instead."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn import functional as F

from sentorder.models.language_model import COMMON_TOKENS
from sentorder.models.tokens import Encoded
from sentorder.search import Prefix


class OrderTree(NamedTuple):
    """Several orders of one document as a row of tokens, in which a prefix that they share stands once."""

    ids: Tensor
    positions: Tensor
    parents: Tensor  # the token before each, which predicts it
    sees: Tensor  # (tokens, tokens)
    paths: Tensor  # (orders, tokens): which tokens make up each order

    @classmethod
    def of(cls, start: int, first: Encoded, later: Encoded, orders: Sequence[Prefix]) -> "OrderTree":
        """An item has its `first` ids at the opening, and its `later` ones elsewhere."""
        nodes = list(dict.fromkeys(order[:end] for order in orders for end in range(len(order) + 1)))
        tokens = [(later if node[1:] else first)[node[-1]] if node else [start] for node in nodes]
        lengths = torch.tensor([len(own) for own in tokens])
        ends = dict(zip(nodes, accumulate(map(len, tokens)), strict=True))
        parents = [
            parent
            for node, own in zip(nodes, tokens, strict=True)
            for parent in (ends[node[:-1]] - 1, *range(ends[node] - len(own), ends[node] - 1))
        ]
        within = torch.tensor([[row[: len(node)] == node for node in nodes] for row in (*nodes, *orders)])
        ancestors, paths = within.repeat_interleave(lengths, dim=1).split([len(nodes), len(orders)])
        sees = ancestors.repeat_interleave(lengths, dim=0).tril()
        paths[:, 0] = False  # nothing predicts the start token
        ids = torch.tensor([token for own in tokens for token in own])
        return cls(ids, sees.sum(dim=1) - 1, torch.tensor(parents), sees, paths)

    def log_likelihoods(self, model: Any) -> Tensor:
        """Of each order, over the vocabulary that `PrefixTree` uses."""
        return (self.paths.to(model.device) * self.log_probabilities(model)).sum(dim=1)

    def log_probabilities(self, model: Any) -> Tensor:
        """Of each token."""
        ids, positions, parents, sees, _ = (part.to(model.device) for part in self)
        mask = torch.where(sees, 0.0, -torch.inf).to(model.dtype)[None, None]
        output = model.base_model(
            input_ids=ids[None], position_ids=positions[None], attention_mask=mask, use_cache=False
        )
        weights = model.get_output_embeddings().weight
        common = torch.arange(min(COMMON_TOKENS, len(weights)), device=model.device)
        vocabulary, targets = torch.cat([ids, common]).unique(return_inverse=True)
        logits = output.last_hidden_state[0, parents] @ weights[vocabulary].T
        return -F.cross_entropy(logits.float(), targets[: len(ids)], reduction="none")
