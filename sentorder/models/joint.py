"""Joint: one encoder pass over all the items, and small heads that say which goes where."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from sentorder.models.backbones import load_encoder
from sentorder.models.checkpoints import Storable
from sentorder.models.tokens import MAX_ITEM_TOKENS, shorten, tokenize
from sentorder.models.windows import covering_groups
from sentorder.search import ChainScores


class JointLogits(NamedTuple):
    """The heads' outputs for one document of n items."""

    precedes: Tensor  # (n, n), antisymmetric: i comes somewhere before j
    follows: Tensor  # (n, n): j comes directly after i
    first: Tensor  # (n,)
    last: Tensor  # (n,)

    def successors(self) -> Tensor:
        """(n, n) log-probabilities of what comes directly after i. The diagonal stands for "nothing: i is last"."""
        return self.follows.diagonal_scatter(self.last).log_softmax(-1)

    def log_probabilities(self) -> ChainScores:
        successors = self.successors()
        precedes = nn.functional.logsigmoid(self.precedes).fill_diagonal_(0)
        parts = (precedes, successors, self.first.log_softmax(-1), successors.diagonal())
        return ChainScores(*(part.cpu().double().numpy() for part in parts))


class JointHeads(nn.Module):
    def __init__(self, item_size: int, size: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(item_size)
        self.roles = nn.Linear(item_size, 4 * size)
        self.pair = nn.Sequential(nn.GELU(), nn.Linear(2 * size, size), nn.GELU(), nn.Linear(size, 2))
        self.single = nn.Sequential(nn.Linear(item_size, size), nn.GELU(), nn.Linear(size, 3))

    def forward(self, items: Tensor) -> JointLogits:
        items = self.norm(items)  # (n, item_size)
        left, right, query, key = self.roles(items).chunk(4, dim=-1)
        pairs = torch.cat([left[:, None] + right[None], query[:, None] * key[None]], dim=-1)
        precedes, follows = self.pair(pairs).float().unbind(-1)
        earliness, first, last = self.single(items).float().unbind(-1)
        precedes = precedes + earliness[:, None]
        return JointLogits(precedes - precedes.T, follows, first, last)


class Joint(Storable):
    kind = "joint"

    def __init__(self, base: str, head_size: int = 256) -> None:
        super().__init__()
        self.settings = {"base": base, "head_size": head_size}
        self.encoder, self.tokenizer = load_encoder(base)
        self.encoder.embeddings.requires_grad_(False)
        self.heads = JointHeads(self.encoder.config.hidden_size, head_size)
        self.window = min(self.encoder.config.max_position_embeddings, self.tokenizer.model_max_length)

    def encode(self, items: Sequence[str]) -> list[list[int]]:
        """Each item's ids, closed by a separator."""
        return [[*shorten(ids), self.tokenizer.sep_token_id] for ids in tokenize(self.tokenizer, items)]

    def forward(self, documents: Sequence[Sequence[list[int]]]) -> list[JointLogits]:
        """Read encoded documents, each of which fits the window."""
        rows = [
            torch.tensor([self.tokenizer.cls_token_id, *(t for item in items for t in item)]) for items in documents
        ]
        ids = pad_sequence(rows, batch_first=True, padding_value=self.tokenizer.pad_token_id)
        mask = pad_sequence([torch.ones_like(row) for row in rows], batch_first=True)
        device = self.encoder.device
        states = self.encoder(input_ids=ids.to(device), attention_mask=mask.to(device)).last_hidden_state
        logits = []
        for items, row in zip(documents, states, strict=True):
            lengths = [len(item) for item in items]
            spans = row[1 : 1 + sum(lengths)].split(lengths)
            logits.append(self.heads(torch.stack([span.float().mean(0) for span in spans])))
        return logits

    def long_items(self, items: Sequence[str]) -> list[int]:
        """The indices of the items that `encode` shortens."""
        return [index for index, ids in enumerate(tokenize(self.tokenizer, items)) if len(ids) > MAX_ITEM_TOKENS]

    @torch.inference_mode()
    def read(self, items: Sequence[str], on_progress: Callable[[float], object] | None = None) -> ChainScores:
        """Score a passage of any length: where it needs several passes, their logits are averaged."""
        encoded = self.encode(items)
        groups = covering_groups([len(item) for item in encoded], self.window - 1)
        n = len(items)
        pairs, singles, meetings = torch.zeros(2, n, n), torch.zeros(2, n), torch.zeros(n, n)
        for done, group in enumerate(groups, start=1):
            logits = self([[encoded[i] for i in group]])[0]
            at = torch.tensor(group)
            pairs[:, at[:, None], at] += torch.stack([logits.precedes, logits.follows]).cpu()
            singles[:, at] += torch.stack([logits.first, logits.last]).cpu()
            meetings[at[:, None], at] += 1
            if on_progress:
                on_progress(done / len(groups))
        return JointLogits(*(pairs / meetings), *(singles / meetings.diagonal())).log_probabilities()
