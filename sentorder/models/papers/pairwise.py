"""The pair classifier of B-TSort (Prabhumoye et al. 2020), which is also BERSON's encoder."""

from collections.abc import Callable, Sequence
from itertools import permutations
from typing import NamedTuple

import torch
from torch import Tensor, nn

from sentorder.models.backbones import load_encoder
from sentorder.models.encoder import EncoderModel, RowStates
from sentorder.models.tokens import Encoded


class PairReadings(NamedTuple):
    """Every ordered pair (i, j) of a document's n items, read as "[CLS] i [SEP] j [SEP]". Diagonals are 0.

    Documents of one size may be stacked along a leading axis.
    """

    logits: Tensor  # (n, n, 2): i comes somewhere before j; j comes directly after i
    summaries: Tensor  # (n, n, size): the states of [CLS]
    tokens: Tensor  # (n, 2(n - 1), tokens, size): each item's states in each of its pairs, padded with 0

    def precedes(self) -> Tensor:
        """(n, n) antisymmetric logits of "i comes before j": the mean over both orientations."""
        return (self.logits[..., 0] - self.logits[..., 0].mT) / 2


class Pairwise(EncoderModel):
    kind = "pairwise"

    def __init__(self, base: str, head_size: int = 256) -> None:
        super().__init__(*load_encoder(base))
        self.settings = {"base": base, "head_size": head_size}
        size = 4 * self.state_size
        self.classifier = nn.Sequential(
            nn.LayerNorm(size), nn.Linear(size, head_size), nn.GELU(), nn.Linear(head_size, 2)
        )

    def classify(self, rows: RowStates) -> Tensor:
        """(pairs, 2) logits."""
        left, right = rows.means.unflatten(0, (-1, 2)).unbind(1)
        return self.classifier(torch.cat([rows.summaries, left - right, left + right, left * right], dim=-1)).float()

    def forward(self, document: Encoded, on_progress: Callable[[float], object] | None = None) -> PairReadings:
        return PairReadings(*(stacked[0] for stacked in self.read([document], on_progress)))

    def read(self, documents: Sequence[Encoded], on_progress: Callable[[float], object] | None = None) -> PairReadings:
        """Of documents of one size, stacked."""
        n = len(documents[0])
        rows = self.rows([list(pair) for items in documents for pair in permutations(items, 2)], on_progress)
        by_item = torch.tensor([*permutations(range(n), 2)]).flatten().argsort(stable=True).view(n, -1)
        tokens = rows.padded().unflatten(0, (len(documents), -1))[:, by_item]
        return PairReadings(_tables(self.classify(rows), n), _tables(rows.summaries, n), tokens)


def _tables(values: Tensor, n: int) -> Tensor:
    """(documents, n, n, size), from a row for each ordered pair of each document."""
    tables = values.new_zeros(len(values) // (n * (n - 1)), n, n, values.shape[-1])
    tables[:, ~torch.eye(n, dtype=torch.bool)] = values.unflatten(0, (len(tables), -1))
    return tables
