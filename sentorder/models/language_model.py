"""The frozen language model, reading many orders of a passage as one prefix tree.

A causal model's states for a prefix never change. So each prefix is read once, its keys and
values are kept, and all the new prefixes of a step share one pass under a tree-shaped mask.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from sentorder.heap import trim
from sentorder.models.adapter import Adapter
from sentorder.models.attention import MASKED
from sentorder.models.backbones import load_language_model
from sentorder.models.devices import number_format, pass_tokens, storage_format
from sentorder.models.embeddings import Embeddings
from sentorder.models.packing import pack_linear_layers
from sentorder.models.pass_cache import PassCache
from sentorder.models.streaming import layer_by_layer
from sentorder.models.tokens import shorten, tokenize
from sentorder.search import Prefix

CONTEXT_TOKENS = 256  # an item sees the whole items before it that fit in this many tokens
PASS_TOKENS = 384
COMMON_TOKENS = 12_288  # a token's probability is its share among this many, the most frequent, and the passage's own
REMEMBERED_TOKENS = 2000  # keys and values are dropped beyond this, the longest unused first


def encode(tokenizer: Any, items: Sequence[str], prefix: str = " ") -> list[list[int]]:
    return [shorten(ids) for ids in tokenize(tokenizer, items, prefix=prefix)]


def line_break(tokenizer: Any) -> int:
    return tokenizer("\n", add_special_tokens=False, split_special_tokens=True)["input_ids"][-1]


class LanguageModel:
    """`layer` is the one whose states become the graph's nodes. With `states_only`, nothing above it runs.

    `large` and `coarse` are as in `pack_linear_layers`.
    """

    def __init__(
        self,
        base: str,
        layer: int,
        device: torch.device,
        *,
        states_only: bool = False,
        adapter: Adapter | None = None,
        large: bool = False,
        coarse: bool = False,
    ) -> None:
        # The last layer's states come normalised, so one more layer than `layer` must run.
        layers = layer + 1 if states_only else None
        model, self.tokenizer = load_language_model(base, "auto", layers, MASKED)
        self.model = model.eval().requires_grad_(False)
        self.layer = layer
        self.states_only = states_only
        self.dtype, self.storage = number_format(device), storage_format(device)
        self.pass_tokens = pass_tokens(PASS_TOKENS, device)
        pack = partial(pack_linear_layers, device=device, coarse=coarse, large=large)
        with layer_by_layer(model, base, device, adapter, pack):
            self.embeddings = Embeddings(model, base, self.dtype)
            self.start = self._read_start()  # not packed: its states are huge, and every token looks at them
        common = self.embeddings.first_outputs(COMMON_TOKENS)
        head = nn.Linear(common.shape[1], len(common), bias=False, device="meta")
        head.weight = nn.Parameter(common, requires_grad=False)
        model.set_output_embeddings(head)
        pack(model)
        trim()
        self._latest: tuple[list[str], PrefixTree] | None = None

    def tree(self, items: Sequence[str]) -> "PrefixTree":
        """Asked for the same items twice in a row, it gives the same tree."""
        if self._latest is None or self._latest[0] != list(items):
            self._latest = list(items), PrefixTree(self, items)
        return self._latest[1]

    def encode(self, items: Sequence[str], prefix: str = " ") -> list[list[int]]:
        return encode(self.tokenizer, items, prefix)

    def embed(self, ids: Tensor) -> Tensor:
        return self.embeddings.read(ids.flatten().tolist()).select(ids).inputs

    @property
    def output_weights(self) -> Tensor:
        return self.embeddings.outputs

    @torch.no_grad()
    def _read_start(self) -> "_Memory":
        start, cache = self.embeddings.read([self.tokenizer.bos_token_id]), PassCache([], self.storage)
        output = self.model.base_model(inputs_embeds=start.inputs[None], cache=cache, use_cache=True)
        return _Memory(cache.split([1])[0], output.last_hidden_state[0, -1])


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
    def __init__(self, language_model: LanguageModel, items: Sequence[str], context_tokens: int | None = None) -> None:
        self._lm = language_model
        self._context_tokens = context_tokens or CONTEXT_TOKENS
        self._opening_ids = language_model.encode(items, prefix="")
        self._later_ids = language_model.encode(items)
        own = {token for ids in (*self._opening_ids, *self._later_ids) for token in ids}
        self._line_break = line_break(language_model.tokenizer)
        self._vocabulary = language_model.embeddings.read([*own, self._line_break])
        rare = [token in own and token >= COMMON_TOKENS for token in self._vocabulary.ids.tolist()]
        self._rare_weights = self._vocabulary.outputs[rare]
        self._readings: dict[Prefix, ItemReading] = {}
        self._memory: dict[Prefix, _Memory] = {(): language_model.start}

    def read(self, prefixes: Sequence[Prefix]) -> list[list[ItemReading]]:
        """For each prefix, the reading of each of its items."""
        paths = [[prefix[: end + 1] for end in range(len(prefix))] for prefix in prefixes]
        needed: dict[Prefix, None] = {}
        for node in (node for path in paths for node in path if node not in self._readings):
            self._gather(node, needed)
        for nodes in self._passes([node for node in needed if node not in self._memory]):
            self._run(nodes)
        self._forget(keep=needed)
        return [[self._readings[node] for node in path] for path in paths]

    @torch.inference_mode()
    def line_breaks(self, prefixes: Sequence[Prefix]) -> list[float]:
        """The log-probability of a line break after each of the prefixes that `read` was last given."""
        outputs = torch.stack([self._memory[prefix].last_output for prefix in prefixes])
        line_breaks = self._vocabulary.select(torch.tensor([self._line_break], device=outputs.device))
        return self._log_probabilities(outputs, line_breaks.outputs).tolist()

    def _ids(self, node: Prefix) -> list[int]:
        if not node:
            return [self._lm.tokenizer.bos_token_id]
        return (self._opening_ids if len(node) == 1 else self._later_ids)[node[-1]]

    def _context(self, node: Prefix) -> list[Prefix]:
        """The shorter prefixes whose last items `node` attends to. The start token, the empty prefix, is always one."""
        context: list[Prefix] = [()] if node else []
        tokens = 0
        for end in range(len(node) - 1, 0, -1):
            tokens += len(self._ids(node[:end]))
            if tokens > self._context_tokens:
                break
            context.append(node[:end])
        return context

    def _gather(self, node: Prefix, needed: dict[Prefix, None]) -> None:
        """Add `node` to `needed`, after whatever must be in memory to read it."""
        if node not in needed and node not in self._memory:
            for earlier in self._context(node):
                self._gather(earlier, needed)
        needed[node] = None

    def _passes(self, nodes: Sequence[Prefix]) -> Iterator[list[Prefix]]:
        batch: list[Prefix] = []
        for node in nodes:
            if batch and sum(len(self._ids(member)) for member in (*batch, node)) > self._lm.pass_tokens:
                yield batch
                batch = []
            batch.append(node)
        if batch:
            yield batch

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
        model = self._lm.model
        past = list(dict.fromkeys(seen for node in nodes for seen in self._context(node) if seen not in nodes))
        lengths = [len(self._ids(node)) for node in nodes]
        ids = torch.tensor([token for node in nodes for token in self._ids(node)], device=model.device)
        new = self._vocabulary.select(ids)
        cache = PassCache([self._memory[node].keys_values for node in past], self._lm.storage)
        output = model.base_model(
            inputs_embeds=new.inputs[None],
            position_ids=torch.cat([self._positions(node) for node in nodes])[None].to(model.device),
            attention_mask=self._mask(past, nodes).to(model.device, self._lm.dtype),
            cache=cache,
            use_cache=True,
            output_hidden_states=[self._lm.layer],
        )
        outputs = output.last_hidden_state[0].split(lengths)
        for node, keys_values, own in zip(nodes, cache.split(lengths), outputs, strict=True):
            self._memory[node] = _Memory(keys_values, own[-1].clone())

        log_probabilities = torch.zeros(len(ids))
        if not self._lm.states_only:
            before = [
                (self._memory[node[:-1]].last_output[None], own[:-1]) for node, own in zip(nodes, outputs, strict=True)
            ]
            predicting = torch.cat([part for parts in before for part in parts])
            log_probabilities = self._log_probabilities(predicting, new.outputs)
        states = output.hidden_states[self._lm.layer][0].float()
        states = nn.functional.rms_norm(states, states.shape[-1:])  # a few tokens have huge norms
        for node, own, logs in zip(nodes, states.split(lengths), log_probabilities.split(lengths), strict=True):
            tokens = list(zip(self._ids(node), logs.tolist(), strict=True))
            self._readings.setdefault(node, ItemReading(tokens, torch.stack([own.mean(0), own[-1]])))

    def _log_probabilities(self, outputs: Tensor, targets: Tensor) -> Tensor:
        """Of each row's target. The rare tokens that the passage lacks are left out: they cost a sixth of a pass."""
        head = self._lm.model.get_output_embeddings()
        common = torch.cat([head(rows).float().logsumexp(dim=1) for rows in outputs.split(self._lm.pass_tokens // 3)])
        rare = (outputs @ self._rare_weights.T).float().logsumexp(dim=1)
        return (outputs.float() * targets.float()).sum(dim=1) - torch.logaddexp(common, rare)

    def _positions(self, node: Prefix) -> Tensor:
        start = sum(len(self._ids(node[:end])) for end in range(len(node)))
        return torch.arange(start, start + len(self._ids(node)))

    def _mask(self, past: list[Prefix], nodes: list[Prefix]) -> Tensor:
        """(1, 1, new tokens, all tokens): 0 where a token may look, else minus infinity."""
        columns = past + nodes
        visible = [{node, *self._context(node)} for node in nodes]
        lengths = torch.tensor([len(self._ids(node)) for node in columns])
        sees = torch.tensor([[column in row for column in columns] for row in visible])
        sees = sees.repeat_interleave(lengths[len(past) :], dim=0).repeat_interleave(lengths, dim=1)
        return torch.where(sees.tril(sees.shape[1] - sees.shape[0]), 0.0, -torch.inf)[None, None]
