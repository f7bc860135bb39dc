"""The evidence that CoVer finds for the prefixes of one passage, on each backbone."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

import torch
from torch import Tensor

from sentorder.models.cover.encoder import EncoderCover
from sentorder.models.cover.graph import Graph
from sentorder.models.cover.joint import with_paragraph
from sentorder.models.language_model.prefix_tree import LanguageModel, PrefixTree
from sentorder.models.tokens import Tokenizer
from sentorder.runtime.devices import fast_inference, finite
from sentorder.search import Prefix


class Evidence(NamedTuple):
    likelihood: float  # the prefix's log-likelihood, less that of each of its items read alone; 0 for an encoder
    graph: float  # its logit


class EvidenceReader(ABC):
    """One passage. What has been read of it is remembered between calls."""

    def __init__(self, graph: Graph, tokenizer: Tokenizer, size: int) -> None:
        self._graph, self.tokenizer = graph, tokenizer
        self._singles: list[Prefix] = [(item,) for item in range(size)]
        self._evidence: dict[Prefix, Evidence] = {}

    @torch.inference_mode()
    def __call__(self, prefixes: Sequence[Prefix]) -> list[Evidence]:
        if new := [prefix for prefix in dict.fromkeys(prefixes) if prefix not in self._evidence]:
            likelihoods, states = zip(*self._read(new), strict=True)
            finite(torch.tensor(likelihoods))
            self._evidence |= zip(new, map(Evidence, likelihoods, finite(self._graph(states)).tolist()), strict=True)
        return [self._evidence[prefix] for prefix in prefixes]

    @torch.inference_mode()
    def node_shares(self, prefix: Prefix) -> list[float]:
        ((_, states),) = self._read([prefix])
        return self._graph.node_shares([states])[0].tolist()

    def prepare(self, prefixes: Sequence[Prefix]) -> None:
        """Read these now, in as few passes as may be, because they will be asked about."""
        self([*self._singles, *prefixes])

    def baseline(self) -> Evidence:
        """A guess at what an item gains in any order, merely because the passage keeps to one topic."""
        return Evidence(0.0, fmean(evidence.graph for evidence in self(self._singles)))

    @abstractmethod
    def _read(self, prefixes: Sequence[Prefix]) -> list[tuple[float, Tensor]]:
        """Each prefix's likelihood, and its states for the graph."""


class JointReader(EvidenceReader):
    def __init__(self, graph: Graph, tokenizer: Tokenizer, states: Tensor) -> None:
        super().__init__(graph, tokenizer, len(states))
        self._states = states.to(graph.centre)

    def _read(self, prefixes: Sequence[Prefix]) -> list[tuple[float, Tensor]]:
        return [(0.0, with_paragraph(self._states[list(prefix)])) for prefix in prefixes]


class LanguageModelReader(EvidenceReader):
    def __init__(self, graph: Graph, language_model: LanguageModel, items: Sequence[str]) -> None:
        super().__init__(graph, language_model.tokenizer, len(items))
        self._tree = PrefixTree(language_model, items)

    def baseline(self) -> Evidence:
        """A word that several items share is a surprise only the first time."""
        surprises = defaultdict(list)
        for (item,) in self._tree.read(self._singles):
            for token, log_probability in dict(reversed(item.tokens)).items():
                surprises[token].append(-log_probability)
        saved = sum(fmean(each) * (len(each) - 1) for each in surprises.values())
        return super().baseline()._replace(likelihood=saved / (len(self._singles) - 1))

    def _read(self, prefixes: Sequence[Prefix]) -> list[tuple[float, Tensor]]:
        size = len(self._singles)
        # One item is left for these, so reading it now spares the last step a pass of its own.
        completed = [(*prefix, *set(range(size)).difference(prefix)) for prefix in prefixes if len(prefix) == size - 1]
        paths = self._tree.read([*self._singles, *prefixes, *completed])
        alone = [path[0].log_likelihood for path in paths[:size]]
        return [
            (
                sum(item.log_likelihood for item in path) - sum(alone[i] for i in prefix),
                torch.stack([item.states for item in path]),
            )
            for prefix, path in zip(prefixes, paths[size:], strict=False)
        ]


class EncoderReader(EvidenceReader):
    def __init__(self, cover: EncoderCover, items: Sequence[str]) -> None:
        super().__init__(cover.graph, cover.tokenizer, len(items))
        self._cover = cover
        self._items = cover.encode(items)
        with fast_inference(cover.encoder.device):
            self._alone = cover.alone(self._items)
        self._states: dict[Prefix, Tensor] = {}

    def _read(self, prefixes: Sequence[Prefix]) -> list[tuple[float, Tensor]]:
        if new := [prefix for prefix in dict.fromkeys(prefixes) if prefix not in self._states]:
            with fast_inference(self._cover.encoder.device):
                self._states |= zip(new, self._cover.states(self._items, self._alone, new), strict=True)
        return [(0.0, self._states[prefix]) for prefix in prefixes]
