"""CoVer's coherence model (Jia et al. 2023, section 4.1): an RGCN over a tournament graph."""

import warnings
from collections.abc import Sequence
from functools import cache
from typing import Any

import torch
from torch import Tensor, nn

from sentorder.models.checkpoints import Storable

with warnings.catch_warnings():
    warnings.simplefilter("ignore")  # torch-geometric still calls torch.jit, which warns on import
    from torch_geometric.nn import RGCNConv

RELATIONS = PARAGRAPH, SEQUENTIAL, SKIP = range(3)


@cache
def tournament(sentences: int) -> list[tuple[int, int, int]]:
    """Edges as (source, target, relation). Node 0 is the paragraph and node i its i-th sentence."""
    return [
        (source, target, PARAGRAPH if source == 0 else SEQUENTIAL if target == source + 1 else SKIP)
        for target in range(1, sentences + 1)
        for source in range(target)
    ]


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
        self.layers = nn.ModuleList(RGCNConv(inputs, size, len(RELATIONS), num_bases=2) for inputs in (node_size, size))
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
        sizes = [len(graph) for graph in graphs]
        edges, start = [], 0
        for size in sizes:
            edges.append(torch.tensor(tournament(size - 1)) + torch.tensor([start, start, 0]))
            start += size
        edge_table = torch.cat(edges).T
        edge_table = edge_table[:, torch.isin(edge_table[2], torch.tensor(self.relations))].to(self.centre.device)
        nodes = torch.cat(graphs)
        for layer in self.layers:
            nodes = layer(self.dropout(nodes), edge_table[:2], edge_table[2]).relu()
        shares = self.output(nodes)[:, 0].float().split(sizes)
        return [own if PARAGRAPH in self.relations else nn.functional.pad(own[1:], (1, 0)) for own in shares]


class CoherenceGraph(Graph, Storable):
    """`base` and `layer` name the language-model states that it reads; that model is not part of this module."""

    kind = "cover-lm"

    def __init__(self, base: str, layer: int, **shape: Any) -> None:
        super().__init__(**shape)
        self.base, self.layer = base, layer
        self.settings = {"base": base, "layer": layer, **shape}
