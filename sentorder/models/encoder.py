"""What the models on a bidirectional encoder share: reading items side by side."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import embedding, pad

from sentorder.models.checkpoints import Storable
from sentorder.models.tokens import Encoded, Tokenizer, like_length_batches, shorten
from sentorder.runtime.devices import pass_tokens
from sentorder.runtime.model_queue import QUEUE

PASS_TOKENS = 1024


class RowStates(NamedTuple):
    """The encoder's states for rows of the form "[CLS] item [SEP] item [SEP] …"."""

    summaries: Tensor  # (rows, size): of [CLS], and of whatever else leads the row
    means: Tensor  # (items, size), row after row
    tokens: Tensor  # (tokens, size), row after row
    starts: Tensor  # (items,): where each begins among those
    lengths: Tensor  # (items,)

    def padded(self) -> Tensor:
        """(items, tokens, size), filled up with 0."""
        places = torch.arange(int(self.lengths.max()))
        index = torch.where(places < self.lengths[:, None], self.starts[:, None] + places, -1)
        return embedding(index.to(self.tokens.device) + 1, pad(self.tokens, (0, 0, 1, 0)), padding_idx=0)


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
        self,
        documents: Sequence[Encoded],
        on_progress: Callable[[float], object] | None = None,
        leads: Sequence[list[int]] | None = None,
    ) -> RowStates:
        """Read encoded documents, each of which fits the window."""
        leads = leads or [[self.tokenizer.special["cls"]]] * len(documents)
        parts = [[lead, *items] for lead, items in zip(leads, documents, strict=True)]
        tokens = self.token_states([[token for part in row for token in part] for row in parts], on_progress)
        lengths = torch.tensor([len(part) for row in parts for part in row])
        is_item = torch.tensor([place > 0 for row in parts for place in range(len(row))])
        owners = torch.arange(len(lengths)).repeat_interleave(lengths).to(tokens.device)
        means = tokens.new_zeros(len(lengths), self.state_size).index_add(0, owners, tokens)
        means = means / lengths[:, None].to(tokens)
        return RowStates(
            means[~is_item], means[is_item], tokens, (lengths.cumsum(0) - lengths)[is_item], lengths[is_item]
        )

    def token_states(self, rows: Sequence[list[int]], on_progress: Callable[[float], object] | None = None) -> Tensor:
        """(tokens, size), row after row. Rows of like length share a pass."""
        device, filler = self.encoder.device, self.tokenizer.special["pad"]
        passes: list[Tensor] = []
        starts: dict[int, int] = {}  # of each row, among the passes' padded states
        for batch in like_length_batches(
            range(len(rows)), lambda i: len(rows[i]) - 1, pass_tokens(PASS_TOKENS, device)
        ):
            QUEUE.checkpoint()
            width, read = len(rows[batch[-1]]), sum(map(len, passes))
            ids = torch.tensor([rows[i] + [filler] * (width - len(rows[i])) for i in batch])
            mask = (torch.arange(width) < torch.tensor([[len(rows[i])] for i in batch])).long()
            states = self.encoder(input_ids=ids.to(device), attention_mask=mask.to(device)).last_hidden_state
            passes.append(states.float().flatten(0, 1))
            starts |= {i: read + place * width for place, i in enumerate(batch)}
            if on_progress:
                on_progress(len(starts) / len(rows))
        places = [place for i, row in enumerate(rows) for place in range(starts[i], starts[i] + len(row))]
        return torch.cat(passes).index_select(0, torch.tensor(places, device=device))
