"""ModernBERT (Warner et al. 2024) over passages that lie end to end, with no padding between them.

It gives the states of transformers' own model, which takes seconds to import and pads a batch to its longest row.
"""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from sentorder.errors import ModelError
from sentorder.models import lora
from sentorder.models.backbones import load_config, load_tokenizer, read_weights
from sentorder.models.prepared import Prepared, prepared
from sentorder.models.rotary import Turns, turned, turns
from sentorder.models.tokens import Tokenizer
from sentorder.runtime.devices import weight_format
from sentorder.runtime.model_queue import QUEUE
from sentorder.runtime.packing import load_prepared, prepared_tensors

WINDOW = 2048  # tokens: the longest passage that Joint trains on
LINEARS = ("attn.Wqkv", "attn.Wo", "mlp.Wi", "mlp.Wo")
QUERIES_AT_ONCE = 128  # in a layer that looks only nearby
MLP_TOKENS_AT_ONCE = 256  # so that its wide states stay in a CPU's cache

Attend = Callable[[Tensor, Tensor, Tensor], Tensor]  # each (tokens, heads, head size)


class Layer(nn.Module):
    def __init__(self, config: Any, is_first: bool) -> None:
        super().__init__()
        size, inner = config.hidden_size, config.intermediate_size
        linear = partial(nn.Linear, bias=False, device="meta")
        self.heads = config.num_attention_heads
        self.attn_norm = nn.Identity() if is_first else _norm(config)
        self.attn = nn.ModuleDict({"Wqkv": linear(size, 3 * size), "Wo": linear(size, size)})
        self.mlp_norm = _norm(config)
        self.mlp = nn.ModuleDict({"Wi": linear(size, 2 * inner), "Wo": linear(inner, size)})

    def forward(self, states: Tensor, at: Turns, attend: Attend) -> Tensor:
        query, key, value = self.attn["Wqkv"](self.attn_norm(states)).view(len(states), 3, self.heads, -1).unbind(1)
        states = states + self.attn["Wo"](attend(turned(query, at), turned(key, at), value).flatten(1))
        if self.training or not states.is_cpu:
            return self._with_mlp(states)
        return torch.cat([self._with_mlp(some) for some in states.split(MLP_TOKENS_AT_ONCE)])

    def _with_mlp(self, states: Tensor) -> Tensor:
        inner, gate = self.mlp["Wi"](self.mlp_norm(states)).chunk(2, dim=-1)
        return states + self.mlp["Wo"](F.gelu(inner) * gate)


class ModernBert(nn.Module):
    """It has no weights until some are assigned to it. Their names are those of the published file."""

    def __init__(self, config: dict[str, Any]) -> None:
        super().__init__()
        self.config = own = SimpleNamespace(**config | {"max_position_embeddings": WINDOW})
        table = torch.empty(own.vocab_size, own.hidden_size, device="meta")
        self.embeddings = nn.ModuleDict({"tok_embeddings": nn.Embedding.from_pretrained(table), "norm": _norm(own)})
        self.layers = nn.ModuleList(Layer(own, is_first=not number) for number in range(own.num_hidden_layers))
        self.final_norm = _norm(own)

    @property
    def device(self) -> torch.device:
        return self.final_norm.weight.device

    def forward(self, rows: Sequence[Sequence[int]]) -> Tensor:
        """(tokens, size), row after row."""
        config, lengths = self.config, [len(row) for row in rows]
        ids = torch.tensor([token for row in rows for token in row], device=self.device)
        positions = torch.cat([torch.arange(length) for length in lengths]).to(self.device)
        attention = _packed_attention if self.training and self.device.type == "cuda" else _attention_by_rows
        reaches = {"full_attention": None, "sliding_attention": config.local_attention // 2}
        head_size = config.hidden_size // config.num_attention_heads
        kinds = {
            kind: (turns(positions, head_size, rope["rope_theta"]), attention(lengths, reaches[kind], self.device))
            for kind, rope in config.rope_parameters.items()
        }
        states = self.embeddings["norm"](self.embeddings["tok_embeddings"](ids).float())
        for layer, kind in zip(self.layers, config.layer_types, strict=True):
            QUEUE.checkpoint()
            states = layer(states, *kinds[kind])
        return self.final_norm(states).float()


def adapted_encoder(base: str, rank: int) -> tuple[ModernBert, Tokenizer]:
    """For training: frozen, with an adapter on each linear layer."""
    encoder = ModernBert(_config(base))
    for name in _parts(encoder):
        _fetch(encoder, name, base)
    lora.attach(encoder, LINEARS, rank)
    return encoder, load_tokenizer(base)


def merged_encoder(base: str, adapter: lora.Adapter, file: Path, device: torch.device) -> tuple[ModernBert, Tokenizer]:
    """For inference: with the adapter from `file` merged in, and in the device's fastest arithmetic."""

    def prepare() -> Prepared:
        config = _config(base)
        encoder = ModernBert(config)
        tensors: dict[str, Tensor] = {}
        misfit = ModelError(f"{file} does not fit {base}. Use the base model that it was trained on.")
        if sum(".lora_" in key for key in adapter) != 2 * len(LINEARS) * len(encoder.layers):
            raise misfit
        for name in _parts(encoder):  # one at a time, since the whole would take 1.6 GB
            part, prefix = _fetch(encoder, name, base), f"{name}."
            if own := {key.removeprefix(prefix): tensor for key, tensor in adapter.items() if key.startswith(prefix)}:
                lora.merge(part, own, misfit)
            tensors |= prepared_tensors(part, weight_format(device), prefix)
            part.to("meta")
        return tensors, {"config": config, "tokenizer": load_tokenizer(base).to_dict()}

    tensors, facts = prepared(base, file, device, prepare)
    encoder = ModernBert(facts["config"])
    load_prepared(encoder, tensors, device)
    return encoder, Tokenizer(**facts["tokenizer"])


def _norm(config: Any) -> nn.LayerNorm:
    return nn.LayerNorm(config.hidden_size, config.norm_eps, bias=False)


def _config(base: str) -> dict[str, Any]:
    config = load_config(base)
    if config["model_type"] != "modernbert":
        raise ModelError(f"Only a ModernBERT can have an adapter, and {base} is none. Leave the setting rank out.")
    return config


def _parts(encoder: ModernBert) -> list[str]:
    return ["embeddings", *(f"layers.{number}" for number in range(len(encoder.layers))), "final_norm"]


def _fetch(encoder: ModernBert, name: str, base: str) -> nn.Module:
    part = encoder.get_submodule(name)
    part.load_state_dict(read_weights(base, f"model.{name}.", part.state_dict()), assign=True)
    return part.float()


def _attention_by_rows(lengths: list[int], reach: int | None, device: torch.device) -> Attend:
    """Each token sees its own row, or the part of it that is within `reach`."""
    places = torch.arange(max(lengths), device=device)
    near = None if reach is None else (places[:, None] - places).abs() <= reach

    def within_row(query: Tensor, key: Tensor, value: Tensor) -> Tensor:  # each (heads, tokens, head size)
        if reach is None or near is None or query.shape[1] <= reach:
            return _attention(query, key, value, None)
        parts, near_here = [], near[: query.shape[1], : query.shape[1]]
        for start in range(0, query.shape[1], QUERIES_AT_ONCE):
            end = start + QUERIES_AT_ONCE
            seen = slice(max(0, start - reach), end + reach)
            parts.append(_attention(query[:, start:end], key[:, seen], value[:, seen], near_here[start:end, seen]))
        return torch.cat(parts, dim=1)

    def attend(*inputs: Tensor) -> Tensor:
        rows = map(within_row, *(one.transpose(0, 1).split(lengths, dim=1) for one in inputs))
        return torch.cat([row.transpose(0, 1) for row in rows])

    return attend


def _attention(query: Tensor, key: Tensor, value: Tensor, sees: Tensor | None) -> Tensor:
    if not query.requires_grad:
        return F.scaled_dot_product_attention(query[None], key[None], value[None], sees)[0]
    scores = (query * query.shape[-1] ** -0.5) @ key.mT  # on a CPU, the fused kernel's backward pass is the slower one
    return (scores if sees is None else scores.masked_fill(~sees, -torch.inf)).softmax(-1) @ value


def _packed_attention(lengths: list[int], reach: int | None, device: torch.device) -> Attend:
    """The same in one kernel, for the hundreds of rows in a GPU's batch. It needs a GPU that has bf16."""
    from torch.nn.attention.varlen import varlen_attn

    if not torch.is_autocast_enabled(device.type):
        return _attention_by_rows(lengths, reach, device)
    starts, longest = torch.tensor([0, *accumulate(lengths)], dtype=torch.int32, device=device), max(lengths)
    kernel: Any = partial(varlen_attn, window_size=(reach or -1, reach or -1))
    return lambda query, key, value: kernel(query, key, value.contiguous(), starts, starts, longest, longest)
