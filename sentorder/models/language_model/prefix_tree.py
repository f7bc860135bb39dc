"""The frozen language model, reading many orders of a passage as one prefix tree.

A causal model's states for a prefix never change. So each prefix is read once, its keys and
values are kept, and all the new prefixes of a step share one pass under a tree-shaped mask.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor, nn

from sentorder.errors import ModelError
from sentorder.models.language_model.decoders import COMMON_TOKENS, load_decoder
from sentorder.models.tokens import Encoded, shorten
from sentorder.runtime.batching import runs
from sentorder.runtime.devices import pass_tokens, storage_format
from sentorder.runtime.model_queue import QUEUE
from sentorder.search import Prefix

CONTEXT_TOKENS = 256  # an item sees the whole items before it that fit in this many tokens
PASS_TOKENS = 384
REMEMBERED_TOKENS = 2000  # keys and values are dropped beyond this, the longest unused first


class LanguageModel:
    """`layer` is the one whose states become the graph's nodes. With `states_only`, nothing above it runs."""

    def __init__(
        self, base: str, layer: int, device: torch.device, *, states_only: bool = False, adapter: Path | None = None
    ) -> None:
        self.decoder, self.tokenizer = load_decoder(base, adapter, device)
        if layer > (depth := len(self.decoder.start_keys_values)):
            raise ModelError(f"{base} has {depth} layers, so the graph cannot read layer {layer}.")
        self.layer, self.device, self.states_only = layer, device, states_only
        self.pass_tokens = pass_tokens(PASS_TOKENS, device)
        self.start = _Memory(self.decoder.start_keys_values.to(storage_format(device)), self.decoder.start_output)

    def encode(self, items: Sequence[str], prefix: str = " ") -> Encoded:
        return [shorten(ids) for ids in self.tokenizer(items, prefix)]


class ItemReading(NamedTuple):
    """The last item of a prefix, read after the items before it."""

    tokens: list[tuple[int, float]]  # each token's id and log-probability
    states: Tensor  # (2, size): the mean of its tokens' states, and its last token's state

    @property
    def log_likelihood(self) -> float:
        return sum(log_probability for _, log_probability in self.tokens)


class _Memory(NamedTuple):
    keys_values: Tensor  # (layers, 2, heads, tokens, head size)
    last_output: Tensor  # (size,): predicts the next item's first token


class PrefixTree:
    def __init__(self, language_model: LanguageModel, items: Sequence[str]) -> None:
        self._lm = language_model
        self._opening_ids = language_model.encode(items, prefix="")
        self._later_ids = language_model.encode(items)
        own = {token for ids in (*self._opening_ids, *self._later_ids) for token in ids}
        rare = torch.tensor(sorted(token for token in own if token >= COMMON_TOKENS), dtype=torch.long)
        self._rare_weights = language_model.decoder.output_weights[rare].float()
        self._readings: dict[Prefix, ItemReading] = {}
        self._memory: dict[Prefix, _Memory] = {(): language_model.start}

    def read(self, prefixes: Sequence[Prefix]) -> list[list[ItemReading]]:
        """For each prefix, the reading of each of its items."""
        paths = [[prefix[: end + 1] for end in range(len(prefix))] for prefix in prefixes]
        needed: dict[Prefix, None] = {}
        for node in (node for path in paths for node in path if node not in self._readings):
            self._gather(node, needed)
        unread = [node for node in needed if node not in self._memory]
        for nodes in runs(unread, lambda node: len(self._ids(node)), self._lm.pass_tokens):
            QUEUE.checkpoint()
            with torch.autocast(self._lm.device.type, enabled=False):  # the decoder has number formats of its own
                self._run(nodes)
        self._forget(keep=needed)
        return [[self._readings[node] for node in path] for path in paths]

    def _ids(self, node: Prefix) -> list[int]:
        if not node:
            return [self._lm.tokenizer.special["bos"]]
        return (self._opening_ids if len(node) == 1 else self._later_ids)[node[-1]]

    def _context(self, node: Prefix) -> list[Prefix]:
        """The shorter prefixes whose last items `node` attends to. The start token, the empty prefix, is always one."""
        context: list[Prefix] = [()] if node else []
        tokens = 0
        for end in range(len(node) - 1, 0, -1):
            tokens += len(self._ids(node[:end]))
            if tokens > CONTEXT_TOKENS:
                break
            context.append(node[:end])
        return context

    def _gather(self, node: Prefix, needed: dict[Prefix, None]) -> None:
        """Add `node` to `needed`, after whatever must be in memory to read it."""
        if node not in needed and node not in self._memory:
            for earlier in self._context(node):
                self._gather(earlier, needed)
        needed[node] = None

    def _forget(self, keep: dict[Prefix, None]) -> None:
        for node in keep:
            self._memory[node] = self._memory.pop(node)
        tokens = sum(len(self._ids(node)) for node in self._memory)
        for node in list(self._memory):
            if tokens > REMEMBERED_TOKENS and node and node not in keep:
                tokens -= len(self._ids(node))
                del self._memory[node]

    @torch.inference_mode()
    def _run(self, nodes: list[Prefix]) -> None:
        lm = self._lm
        past = list(dict.fromkeys(seen for node in nodes for seen in self._context(node) if seen not in nodes))
        lengths = [len(self._ids(node)) for node in nodes]
        ids = torch.tensor([token for node in nodes for token in self._ids(node)], device=lm.device)
        depth = min(len(self._memory[node].keys_values) for node in past)  # the start token has every layer
        read = lm.decoder(
            ids,
            torch.cat([self._positions(node) for node in nodes]).to(lm.device),
            self._mask(past, nodes).to(lm.device),
            torch.cat([self._memory[node].keys_values[:depth] for node in past], dim=3),
            lm.layer,
            not lm.states_only,
        )
        outputs = read.outputs.split(lengths)
        for node, keys_values, own in zip(nodes, read.keys_values.split(lengths, dim=3), outputs, strict=True):
            self._memory[node] = _Memory(keys_values.clone(), own[-1].clone())

        log_probabilities = torch.zeros(len(ids), 2)
        if not lm.states_only:
            before = [
                (self._memory[node[:-1]].last_output[None], own[:-1]) for node, own in zip(nodes, outputs, strict=True)
            ]
            log_probabilities = self._log_probabilities(torch.cat([part for parts in before for part in parts]), ids)
        states = nn.functional.rms_norm(read.states, read.states.shape[-1:])  # a few tokens have huge norms
        for node, own, logs in zip(nodes, states.split(lengths), log_probabilities.split(lengths), strict=True):
            tokens = list(zip(self._ids(node), logs.tolist(), strict=True))
            self._readings.setdefault(node, ItemReading(tokens, torch.stack([own.mean(0), own[-1]])))

    def _log_probabilities(self, outputs: Tensor, targets: Tensor) -> Tensor:
        """Of each row's target, among the common tokens and the passage's own. The others cost a sixth of a pass."""
        decoder = self._lm.decoder
        common = torch.cat(
            [decoder.head(rows).float().logsumexp(1) for rows in outputs.split(self._lm.pass_tokens // 3)]
        )
        rare = (outputs @ self._rare_weights.T).float().logsumexp(dim=1)
        logits = (outputs * decoder.output_weights[targets]).sum(dim=1)
        return (logits - torch.logaddexp(common, rare)).cpu()

    def _positions(self, node: Prefix) -> Tensor:
        start = sum(len(self._ids(node[:end])) for end in range(len(node)))
        return torch.arange(start, start + len(self._ids(node)))

    def _mask(self, past: list[Prefix], nodes: list[Prefix]) -> Tensor:
        """(new tokens, all tokens): 0 where a token may look, else minus infinity."""
        columns = past + nodes
        visible = [{node, *self._context(node)} for node in nodes]
        lengths = torch.tensor([len(self._ids(node)) for node in columns])
        sees = torch.tensor([[column in row for column in columns] for row in visible])
        sees = sees.repeat_interleave(lengths[len(past) :], dim=0).repeat_interleave(lengths, dim=1)
        return torch.where(sees.tril(sees.shape[1] - sees.shape[0]), 0.0, -torch.inf)
