"""The pair classifier of B-TSort (Prabhumoye et al. 2020), which is also BERSON's encoder."""

from collections.abc import Callable, Sequence
from itertools import permutations
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from sentorder.models.backbones import load_encoder
from sentorder.models.encoder import EncoderModel, RowStates
from sentorder.models.tokens import Encoded


class PairReadings(NamedTuple):
    """Every ordered pair (i, j) of a document's n items, read as "[CLS] i [SEP] j [SEP]". Diagonals are 0."""

    logits: Tensor  # (n, n, 2): i comes somewhere before j; j comes directly after i
    summaries: Tensor  # (n, n, size): the states of [CLS]
    tokens: Tensor  # (n, 2(n - 1), tokens, size): each item's states in each of its pairs, padded with 0

    def precedes(self) -> Tensor:
        """(n, n) antisymmetric logits of "i comes before j": the mean over both orientations."""
        return (self.logits[..., 0] - self.logits[..., 0].T) / 2


class Pairwise(EncoderModel):
    kind = "pairwise"

    def __init__(self, base: str, head_size: int = 256) -> None:
        super().__init__(*load_encoder(base))
        self.settings = {"base": base, "head_size": head_size}
        size = 4 * self.state_size
        self.classifier = nn.Sequential(
            nn.LayerNorm(size), nn.Linear(size, head_size), nn.GELU(), nn.Linear(head_size, 2)
        )

    def classify(self, rows: Sequence[RowStates]) -> Tensor:
        """(pairs, 2) logits."""
        left, right = torch.stack([row.means() for row in rows]).unbind(1)
        summaries = torch.stack([row.summary for row in rows])
        return self.classifier(torch.cat([summaries, left - right, left + right, left * right], dim=-1)).float()

    def forward(self, document: Encoded, on_progress: Callable[[float], object] | None = None) -> PairReadings:
        n = len(document)
        pairs = list(permutations(range(n), 2))
        rows = self.rows([[document[i], document[j]] for i, j in pairs], on_progress)
        views: list[list[Tensor]] = [[] for _ in document]
        for pair, row in zip(pairs, rows, strict=True):
            for item, states in zip(pair, row.items, strict=True):
                views[item].append(states)
        tokens = pad_sequence([states for own in views for states in own], batch_first=True).unflatten(0, (n, -1))
        return PairReadings(_table(self.classify(rows), n), _table(torch.stack([r.summary for r in rows]), n), tokens)


def _table(values: Tensor, n: int) -> Tensor:
    """(n, n, size), from a row for each ordered pair."""
    table = values.new_zeros(n, n, values.shape[-1])
    table[~torch.eye(n, dtype=torch.bool)] = values
    return table
