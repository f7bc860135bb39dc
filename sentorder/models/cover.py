"""CoVer on a language model: the evidence that it finds for a prefix."""

from collections.abc import Sequence
from typing import NamedTuple

import torch

from sentorder.models.graph import CoherenceGraph
from sentorder.models.language_model import LanguageModel, PrefixTree
from sentorder.search import Prefix


class Evidence(NamedTuple):
    likelihood: float  # the prefix's log-likelihood, less that of each of its items read alone
    logit: float  # the graph's


class Cover:
    def __init__(self, graph: CoherenceGraph, device: torch.device) -> None:
        self.graph = graph.to(device)
        self.language_model = LanguageModel(graph.base, graph.layer, device)

    def read(self, items: Sequence[str]) -> "CoverReading":
        return CoverReading(self.graph, PrefixTree(self.language_model, items), len(items))


class CoverReading:
    """One passage. What the language model has read of it is remembered between calls."""

    def __init__(self, graph: CoherenceGraph, tree: PrefixTree, size: int) -> None:
        self._graph = graph
        self._tree = tree
        self._singles = [(item,) for item in range(size)]

    @torch.inference_mode()
    def __call__(self, prefixes: Sequence[Prefix]) -> list[Evidence]:
        paths = self._tree.read([*self._singles, *prefixes])
        alone, paths = [path[0].log_likelihood for path in paths[: len(self._singles)]], paths[len(self._singles) :]
        logits = self._graph([torch.stack([item.states for item in path]) for path in paths]).tolist()
        return [
            Evidence(sum(item.log_likelihood for item in path) - sum(alone[i] for i in prefix), logit)
            for prefix, path, logit in zip(prefixes, paths, logits, strict=True)
        ]
