"""Joint: one encoder pass over all the items, and small heads that say which goes where."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from sentorder.models.encoder import EncoderModel
from sentorder.models.tokens import Encoded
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


class Joint(EncoderModel):
    kind = "joint"

    def __init__(self, base: str, head_size: int = 256) -> None:
        super().__init__(base)
        self.settings = {"base": base, "head_size": head_size}
        self.heads = JointHeads(self.state_size, head_size)

    def forward(self, documents: Sequence[Encoded]) -> list[JointLogits]:
        """Read encoded documents, each of which fits the window."""
        return [self.heads(row.means()) for row in self.rows(documents)]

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
