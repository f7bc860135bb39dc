"""SLM's sentence-level language models. Each maps a set of embeddings to a prediction of every item's successor."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

MAX_STEPS = 3
HALTED = 0.99


class AdaptiveRecurrence(nn.Module):
    """Applies one block again and again, until each position halts (Dehghani et al. 2018)."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.step_embeddings = nn.Parameter(0.02 * torch.randn(MAX_STEPS, size))
        self.halt = nn.Sequential(nn.LayerNorm(size), nn.Linear(size, 1), nn.Sigmoid())

    def forward(self, block: Callable[[Tensor], Tensor], states: Tensor) -> Tensor:
        """The mean of the steps' states, weighted by the probability of halting at each."""
        output, spent = torch.zeros_like(states), torch.zeros_like(states[..., :1])
        for step, embedding in enumerate(self.step_embeddings, start=1):
            states = block(states + embedding)
            halt = self.halt(states)
            share = torch.where((spent + halt > HALTED) | (step == MAX_STEPS), 1 - spent, halt)
            output, spent = output + share * states, spent + share
        return output


class UniversalTransformer(nn.Module):
    """No position signal, so a prediction depends on the set and not on its order."""

    def __init__(self, size: int, dropout: float) -> None:
        super().__init__()
        self.encoder = nn.TransformerEncoderLayer(size, 8, 4 * size, dropout, batch_first=True, norm_first=True)
        self.decoder = nn.TransformerDecoderLayer(size, 8, 4 * size, dropout, batch_first=True, norm_first=True)
        self.encode, self.decode = AdaptiveRecurrence(size), AdaptiveRecurrence(size)

    def forward(self, items: Tensor) -> Tensor:
        context = self.encode(self.encoder, items)
        return self.decode(lambda states: self.decoder(states, context), items)


class BiLstm(nn.Module):
    def __init__(self, size: int, dropout: float) -> None:
        super().__init__()
        self.lstm = nn.LSTM(size, size // 2, num_layers=2, dropout=dropout, batch_first=True, bidirectional=True)

    def forward(self, items: Tensor) -> Tensor:
        return items + self.lstm(items)[0]


PREDICTORS = {"universal-transformer": UniversalTransformer, "bilstm": BiLstm}
