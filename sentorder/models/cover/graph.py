"""CoVer's coherence model (Jia et al. 2023, section 4.1): an RGCN over a tournament graph."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from sentorder.models.checkpoints import Storable

RELATIONS = PARAGRAPH, SEQUENTIAL, SKIP = range(3)
BASES = 2


def tournament(sentences: int) -> Tensor:
    """(relations, target, source): 1 where there is an edge. Node 0 is the paragraph and node i its i-th sentence."""
    source = torch.arange(sentences + 1)
    distance = source[:, None] - source
    kinds = {PARAGRAPH: source == 0, SEQUENTIAL: (source > 0) & (distance == 1), SKIP: (source > 0) & (distance > 1)}
    return torch.stack([kinds[relation] & (distance > 0) for relation in RELATIONS]).float()


class Convolution(nn.Module):
    """An RGCN layer (Schlichtkrull et al. 2018). Each relation's weights are a mix, `comp`, of a few bases."""

    def __init__(self, inputs: int, size: int) -> None:
        super().__init__()

        def glorot(*shape: int) -> nn.Parameter:
            return nn.Parameter((2 * torch.rand(shape) - 1) * (6 / sum(shape[-2:])) ** 0.5)

        self.weight, self.comp = glorot(BASES, inputs, size), glorot(len(RELATIONS), BASES)
        self.root, self.bias = glorot(inputs, size), nn.Parameter(torch.zeros(size))

    def forward(self, nodes: Tensor, edges: Tensor) -> Tensor:
        """`nodes` is (graphs, nodes, inputs). A node gets the mean of each relation's messages."""
        shares = (self.comp[:, :, None, None] * (edges / edges.sum(-1, keepdim=True).clamp(min=1))[:, None]).sum(0)
        messages = sum(share @ (nodes @ basis) for share, basis in zip(shares, self.weight, strict=True))
        return messages + nodes @ self.root + self.bias


def graph_nodes(states: Tensor) -> Tensor:
    """A prefix's nodes. Its (items, 2, size) states hold each item's node, and the paragraph's as of that item."""
    return torch.cat([states[-1:, 1], states[:, 0]])


class Graph(nn.Module):
    """`skip_edges` and `paragraph_node` are switched off in the paper's ablations."""

    centre: Tensor
    spread: Tensor

    def __init__(
        self,
        node_size: int,
        size: int = 200,
        dropout: float = 0.0,
        skip_edges: bool = True,
        paragraph_node: bool = True,
    ) -> None:
        super().__init__()
        self.relations = [SEQUENTIAL, *[SKIP] * skip_edges, *[PARAGRAPH] * paragraph_node]
        self.register_buffer("centre", torch.zeros(2, node_size))  # row 0: sentence nodes; row 1: paragraph nodes
        self.register_buffer("spread", torch.ones(2, node_size))
        self.dropout = nn.Dropout(dropout)
        self.layers = nn.ModuleList(Convolution(inputs, size) for inputs in (node_size, size))
        self.output = nn.Linear(size, 1, bias=False)
        nn.init.zeros_(self.output.weight)  # start where the sigmoid of a sum over nodes has a slope

    def standardise_on(self, states: Tensor) -> None:
        """Fit the input scaling to (items, 2, size) states."""
        self.centre.copy_(states.mean(0))
        self.spread.copy_(states.std(0).clamp(min=1e-3))

    def forward(self, prefixes: Sequence[Tensor]) -> Tensor:
        """One logit for each prefix, given as its items' (items, 2, size) states."""
        return torch.stack([shares.sum() for shares in self.node_shares(prefixes)])

    def node_shares(self, prefixes: Sequence[Tensor]) -> list[Tensor]:
        """For each prefix, what the paragraph's node and then each item's adds to the logit."""
        graphs = [graph_nodes((states - self.centre) / self.spread) for states in prefixes]
        nodes = pad_sequence(graphs, batch_first=True)  # edges run forwards, so the padding reaches no other node
        is_used = torch.tensor([relation in self.relations for relation in RELATIONS])
        edges = (tournament(nodes.shape[1] - 1) * is_used[:, None, None]).to(nodes.device)
        for layer in self.layers:
            nodes = layer(self.dropout(nodes), edges).relu()
        shares = [own[: len(graph)] for own, graph in zip(self.output(nodes)[..., 0].float(), graphs, strict=True)]
        return [own if PARAGRAPH in self.relations else nn.functional.pad(own[1:], (1, 0)) for own in shares]


class CoherenceGraph(Graph, Storable):
    """`base` and `layer` name the language-model states that it reads; that model is not part of this module."""

    kind = "cover-lm"

    def __init__(self, base: str, layer: int, **shape: Any) -> None:
        super().__init__(**shape)
        self.base, self.layer = base, layer
        self.settings = {"base": base, "layer": layer, **shape}
