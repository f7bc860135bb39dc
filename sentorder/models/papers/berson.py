"""BERSON (Cui et al. 2020): a pointer decoder that also looks at the relations between items."""

from pathlib import Path
from typing import NamedTuple, Self

import torch
from torch import Tensor, nn
from torch.nn.functional import logsigmoid, one_hot, pad

from sentorder.models.checkpoints import Storable
from sentorder.models.papers.pairwise import PairReadings, Pairwise
from sentorder.runtime.packing import pack_linear_layers
from sentorder.search import Prefix

RELATION_SIZE = 32
OPINIONS = 4  # a relation begins with the log-probabilities for and against each of the classifier's two outputs
SHORTCUT_GAIN = 10  # its few weights must move further than the others


class Encoding(NamedTuple):
    """Documents of one size may be stacked along a leading axis."""

    items: Tensor  # (n, size): s, pooled from each item's pairs
    in_context: Tensor  # (n, size): p, after the items have attended to each other
    relations: Tensor  # (n, n, RELATION_SIZE): r(i, j). The diagonal is 0


class AttentionPool(nn.Module):
    """A weighted mean over the last axis but one. Rows of zeros are padding."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.query = nn.Parameter(torch.zeros(size))

    def forward(self, states: Tensor) -> Tensor:
        weights = (states @ self.query).masked_fill(~states.any(-1), -torch.inf).softmax(-1)
        return (weights[..., None] * states).sum(-2)


class Berson(Storable):
    """With `base` it has a pair encoder of its own. Otherwise `encoder` is the digest of the one that it builds on."""

    kind = "berson"

    def __init__(
        self,
        state_size: int | None = None,
        encoder: str | None = None,
        base: str | None = None,
        size: int = 128,
        dropout: float = 0.1,
    ) -> None:
        super().__init__()
        self.settings = {"state_size": state_size, "encoder": encoder, "base": base, "size": size, "dropout": dropout}
        self.pairwise = Pairwise(base) if base else None
        states = self.pairwise.state_size if self.pairwise else state_size or 0
        self.pool = nn.Sequential(
            AttentionPool(states), nn.Dropout(dropout), nn.Linear(states, size), nn.Tanh(), AttentionPool(size)
        )
        self.relate = nn.Sequential(nn.Dropout(dropout), nn.Linear(states, RELATION_SIZE - OPINIONS), nn.Tanh())
        layer = nn.TransformerEncoderLayer(size, 8, 4 * size, dropout, norm_first=True, batch_first=True)
        self.paragraph = nn.TransformerEncoder(layer, 2, enable_nested_tensor=False)
        self.decoder = nn.LSTM(size, size, batch_first=True)
        self.query = nn.Linear(size, size)
        self.item_key = nn.Linear(2 * size, size)
        self.relation_key = nn.Linear(4 * RELATION_SIZE, size)
        self.attention = nn.Linear(size, 1, bias=False)
        self.shortcut = nn.Linear(4 * OPINIONS, 1, bias=False)  # a small corpus can then start from the opinions
        nn.init.zeros_(self.attention.weight)
        nn.init.zeros_(self.shortcut.weight)

    @classmethod
    def for_inference(cls, path: Path, device: torch.device) -> Self:
        model = super().for_inference(path, device)
        if model.pairwise:
            pack_linear_layers(model.pairwise.encoder, device)
        return model

    def read(self, pairs: PairReadings) -> Encoding:
        items = self.pool(pairs.tokens)
        opinions = logsigmoid(torch.cat([pairs.logits, -pairs.logits], dim=-1))
        relations = torch.cat([opinions, self.relate(pairs.summaries)], dim=-1)
        others = 1 - torch.eye(items.shape[-2], device=items.device)
        return Encoding(items, self.paragraph(items), relations * others[..., None])

    def forward(self, encoding: Encoding, prefix: Tensor) -> Tensor:
        """(len(prefix) + 1, n) log-probabilities of the next item, after each beginning of `prefix`."""
        items, in_context, relations = encoding
        n, start = items.shape[-2], in_context.mean(-2)[None]
        last = pad(one_hot(prefix, n), (0, 0, 1, 0)).to(relations)  # (steps, n)
        second_last, unplaced = pad(last[..., :-1, :], (0, 0, 1, 0)), 1 - last.cumsum(-2)
        states, _ = self.decoder(last @ items, (start, torch.zeros_like(start)))
        views = [  # each (steps, n, RELATION_SIZE)
            torch.einsum("...tk,...kjr->...tjr", last, relations),
            torch.einsum("...tk,...kjr->...tjr", second_last, relations),
            torch.einsum("...tk,...jkr->...tjr", unplaced, relations) / n,
            torch.einsum("...tk,...kjr->...tjr", unplaced, relations) / n,
        ]
        keys = self.item_key(torch.cat([items, in_context], dim=-1)).unsqueeze(-3)
        keys = keys + self.relation_key(torch.cat(views, dim=-1))
        opinions = torch.cat(
            [view[..., :OPINIONS] * scale for view, scale in zip(views, (1, 1, n, n), strict=True)], dim=-1
        )
        scores = self.attention((self.query(states).unsqueeze(-2) + keys).tanh())
        scores = scores + SHORTCUT_GAIN * self.shortcut(opinions)
        return scores[..., 0].float().masked_fill(unplaced == 0, -torch.inf).log_softmax(-1)


class PointerProposer:
    def __init__(self, berson: Berson, encoding: Encoding) -> None:
        self._berson, self._encoding = berson, encoding

    @torch.inference_mode()
    def __call__(self, prefix: Prefix) -> dict[int, float]:
        placed = torch.tensor(prefix, dtype=torch.long, device=self._encoding.items.device)
        scores = self._berson(self._encoding, placed)[-1].tolist()
        return {item: score for item, score in enumerate(scores) if item not in prefix}
