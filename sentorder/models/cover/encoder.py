"""CoVer as its paper has it: the graph's nodes come from a bidirectional encoder."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from sentorder.models.backbones import load_encoder
from sentorder.models.cover.graph import Graph
from sentorder.models.encoder import EncoderModel
from sentorder.models.tokens import Encoded
from sentorder.runtime.batching import runs


class EncoderCover(EncoderModel):
    """A sentence's node is its [CLS] state when read "alone", or the mean of its tokens' states "in-context"."""

    kind = "cover-encoder"
    bears_7_bits = True

    def __init__(self, base: str, sentence_nodes: str = "alone", **shape: Any) -> None:
        super().__init__(*load_encoder(base))
        self.settings = {"base": base, "sentence_nodes": sentence_nodes, **shape}
        self.graph = Graph(self.state_size, **shape)

    def alone(self, items: Encoded) -> Tensor | None:
        """The sentences' nodes, where they do not depend on the order."""
        if self.settings["sentence_nodes"] != "alone":
            return None
        return self.rows([[item] for item in items]).summaries

    def states(self, items: Encoded, alone: Tensor | None, prefixes: Sequence[Sequence[int]]) -> list[Tensor]:
        """Each prefix as the graph takes it. One that is longer than the window is read in parts."""
        parts = [list(runs([items[i] for i in prefix], len, self.window - 1)) for prefix in prefixes]
        rows = self.rows([part for own in parts for part in own])
        nodes = rows.means if alone is None else alone[[item for prefix in prefixes for item in prefix]]
        read = zip(nodes.split([*map(len, prefixes)]), rows.summaries.split([*map(len, parts)]), strict=True)
        return [torch.stack([own, summaries.mean(0).expand_as(own)], dim=1) for own, summaries in read]
