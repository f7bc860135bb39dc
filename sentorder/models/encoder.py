"""What the models on a bidirectional encoder share: reading items side by side."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from sentorder.models.backbones import load_encoder
from sentorder.models.checkpoints import Storable
from sentorder.models.devices import pass_tokens
from sentorder.models.tokens import Encoded, like_length_batches, shorten, token_count, tokenize

PASS_TOKENS = 1024


class Row(NamedTuple):
    """The encoder's states for "[CLS] item [SEP] item [SEP] …"."""

    summary: Tensor  # (size,): of [CLS]
    items: Sequence[Tensor]  # (tokens, size) each

    def means(self) -> Tensor:
        return torch.stack([item.mean(0) for item in self.items])


class EncoderModel(Storable):
    def __init__(self, base: str) -> None:
        super().__init__()
        self.encoder, self.tokenizer = load_encoder(base)
        self.encoder.embeddings.requires_grad_(False)
        self.state_size: int = self.encoder.config.hidden_size
        self.window: int = min(self.encoder.config.max_position_embeddings, self.tokenizer.model_max_length)

    def encode(self, items: Sequence[str]) -> Encoded:
        """Each item's ids, closed by a separator."""
        return [[*shorten(ids), self.tokenizer.sep_token_id] for ids in tokenize(self.tokenizer, items)]

    def rows(self, documents: Sequence[Encoded], on_progress: Callable[[float], object] | None = None) -> list[Row]:
        """Read encoded documents, each of which fits the window. Those of like length share a pass."""
        rows: dict[int, Row] = {}
        limit = pass_tokens(PASS_TOKENS, self.encoder.device)
        for batch in like_length_batches(range(len(documents)), lambda i: token_count(documents[i]), limit):
            rows |= zip(batch, self._pass([documents[i] for i in batch]), strict=True)
            if on_progress:
                on_progress(len(rows) / len(documents))
        return [rows[i] for i in range(len(documents))]

    def _pass(self, documents: Sequence[Encoded]) -> list[Row]:
        flat = [torch.tensor([self.tokenizer.cls_token_id, *(t for item in d for t in item)]) for d in documents]
        ids = pad_sequence(flat, batch_first=True, padding_value=self.tokenizer.pad_token_id)
        mask = pad_sequence([torch.ones_like(row) for row in flat], batch_first=True)
        device = self.encoder.device
        states = self.encoder(input_ids=ids.to(device), attention_mask=mask.to(device)).last_hidden_state.float()
        return [
            Row(row[0], row[1 : 1 + token_count(items)].split([len(item) for item in items]))
            for items, row in zip(documents, states, strict=True)
        ]
