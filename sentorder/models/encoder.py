"""What the models on a bidirectional encoder share: reading items side by side."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from sentorder.models.checkpoints import Storable
from sentorder.models.tokens import Encoded, Tokenizer, like_length_batches, shorten
from sentorder.runtime.devices import pass_tokens
from sentorder.runtime.model_queue import QUEUE

PASS_TOKENS = 1024


class RowStates(NamedTuple):
    """The encoder's states for "[CLS] item [SEP] item [SEP] …"."""

    summary: Tensor  # (size,): of [CLS]
    items: Sequence[Tensor]  # (tokens, size) each

    def means(self) -> Tensor:
        return torch.stack([item.mean(0) for item in self.items])


class EncoderModel(Storable):
    def __init__(self, encoder: Any, tokenizer: Tokenizer) -> None:
        super().__init__()
        self.encoder, self.tokenizer = encoder, tokenizer
        self.encoder.embeddings.requires_grad_(False)
        self.state_size: int = self.encoder.config.hidden_size
        self.window: int = min(self.encoder.config.max_position_embeddings, self.tokenizer.max_length)

    def encode(self, items: Sequence[str]) -> Encoded:
        """Each item's ids, closed by a separator."""
        return [[*shorten(ids), self.tokenizer.special["sep"]] for ids in self.tokenizer(items)]

    def rows(
        self, documents: Sequence[Encoded], on_progress: Callable[[float], object] | None = None
    ) -> list[RowStates]:
        """Read encoded documents, each of which fits the window."""
        ids = [[self.tokenizer.special["cls"], *(token for item in items for token in item)] for items in documents]
        return [
            RowStates(states[0], states[1:].split([len(item) for item in items]))
            for items, states in zip(documents, self.token_states(ids, on_progress), strict=True)
        ]

    def token_states(
        self, rows: Sequence[list[int]], on_progress: Callable[[float], object] | None = None
    ) -> list[Tensor]:
        """Each row's (tokens, size) states. Rows of like length share a pass."""
        found: dict[int, Tensor] = {}
        device = self.encoder.device
        for batch in like_length_batches(
            range(len(rows)), lambda i: len(rows[i]) - 1, pass_tokens(PASS_TOKENS, device)
        ):
            QUEUE.checkpoint()
            flat = [torch.tensor(rows[i]) for i in batch]
            ids = pad_sequence(flat, batch_first=True, padding_value=self.tokenizer.special["pad"])
            mask = pad_sequence([torch.ones_like(row) for row in flat], batch_first=True)
            states = self.encoder(input_ids=ids.to(device), attention_mask=mask.to(device)).last_hidden_state.float()
            found |= {i: own[: len(rows[i])] for i, own in zip(batch, states, strict=True)}
            if on_progress:
                on_progress(len(found) / len(rows))
        return [found[i] for i in range(len(rows))]
