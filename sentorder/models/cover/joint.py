"""CoVer on the states that Joint has made of the shuffled items, so that it needs no pass of its own."""

from typing import Any

import torch
from torch import Tensor

from sentorder.models.checkpoints import Storable
from sentorder.models.cover.graph import Graph


class JointGraph(Graph, Storable):
    """`joint` is the digest of the weight file whose states it learned to read. Another's mean nothing to it."""

    kind = "cover-joint"

    def __init__(self, joint: str, **shape: Any) -> None:
        super().__init__(**shape)
        self.settings = {"joint": joint, **shape}


def with_paragraph(items: Tensor) -> Tensor:
    """(…, n, size) states in a prefix's order, as the graph takes them. The paragraph is the mean of those so far."""
    counts = torch.arange(1, items.shape[-2] + 1, device=items.device)
    return torch.stack([items, items.cumsum(-2) / counts[:, None]], dim=-2)
