"""Causal language models that read new tokens under any mask, after keys and values that the caller has kept."""

from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from sentorder.errors import ModelError
from sentorder.models import lora
from sentorder.models.backbones import is_plain_llama, load_language_model
from sentorder.models.prepared import Prepared, prepared
from sentorder.models.rotary import Turns, turned, turns
from sentorder.models.tokens import Tokenizer
from sentorder.runtime.devices import weight_format
from sentorder.runtime.packing import load_prepared, prepared_tensors

COMMON_TOKENS = 12_288  # the most frequent ones


class Pass(NamedTuple):
    outputs: Tensor  # (tokens, size): what predicts the next token
    states: Tensor  # (tokens, size): after the layer that was asked for
    keys_values: Tensor  # (layers, 2, heads, tokens, head size)


class Decoder(nn.Module):
    """`forward(ids, positions, mask, past, layer, whole)` gives a `Pass`. Unless `whole`, it may stop after `layer`.

    `mask` is (tokens, past and new tokens), and `past` has the shape of `Pass.keys_values`.
    """

    head: nn.Module  # the logits of the common tokens
    output_weights: Tensor  # of every token
    start_keys_values: Tensor
    start_output: Tensor


class LlamaLayer(nn.Module):
    """Linear layers that have the same input are joined."""

    def __init__(self, config: Any) -> None:
        super().__init__()
        size, inner, linear = (
            config.hidden_size,
            config.intermediate_size,
            partial(nn.Linear, bias=False, device="meta"),
        )
        self.heads = [config.num_attention_heads, config.num_key_value_heads, config.num_key_value_heads]
        self.attention_norm, self.mlp_norm = (nn.RMSNorm(size, config.rms_norm_eps) for _ in range(2))
        self.attention_in = linear(size, sum(self.heads) * config.head_dim)
        self.attention_out = linear(self.heads[0] * config.head_dim, size)
        self.mlp_in, self.mlp_out = linear(size, 2 * inner), linear(inner, size)

    def take_over(self, layer: Any) -> "LlamaLayer":
        """The weights of one of transformers' layers."""
        attention, mlp = layer.self_attn, layer.mlp
        sources = {
            "attention_norm": [layer.input_layernorm],
            "attention_in": [attention.q_proj, attention.k_proj, attention.v_proj],
            "attention_out": [attention.o_proj],
            "mlp_norm": [layer.post_attention_layernorm],
            "mlp_in": [mlp.gate_proj, mlp.up_proj],
            "mlp_out": [mlp.down_proj],
        }
        weights = {f"{name}.weight": torch.cat([one.weight for one in own]).float() for name, own in sources.items()}
        self.load_state_dict(weights, assign=True)
        return self

    def forward(self, states: Tensor, at: Turns, mask: Tensor, past: Tensor) -> tuple[Tensor, Tensor]:
        heads = self.attention_in(self.attention_norm(states)).view(len(states), sum(self.heads), -1)
        query, key = turned(heads[:, : -self.heads[2]], at).split(self.heads[:2], dim=1)
        new = torch.stack([key, heads[:, -self.heads[2] :]]).transpose(1, 2).to(past.dtype)
        keys, values = torch.cat([past, new], dim=2).float().split(1)
        attended = F.scaled_dot_product_attention(query.transpose(0, 1)[None], keys, values, mask, enable_gqa=True)
        states = states + self.attention_out(attended[0].transpose(0, 1).flatten(1))
        gate, inner = self.mlp_in(self.mlp_norm(states)).chunk(2, dim=-1)
        return states + self.mlp_out(F.silu(gate) * inner), new


class Llama(Decoder):
    """The shipped model's architecture, on prepared weights. It starts without transformers."""

    def __init__(self, config: dict[str, Any], tensors: dict[str, Tensor], device: torch.device) -> None:
        super().__init__()
        self.config = own = SimpleNamespace(**config)
        self.layers = nn.ModuleList(LlamaLayer(own) for _ in range(own.num_hidden_layers))
        self.norm = nn.RMSNorm(own.hidden_size, own.rms_norm_eps)
        self.head = nn.Linear(own.hidden_size, min(COMMON_TOKENS, own.vocab_size), bias=False, device="meta")
        for name in tensors:
            if "." not in name:
                self.register_buffer(name, tensors[name])
        load_prepared(self, tensors, device)
        self.inputs: Tensor = getattr(self, "input_weights", self.output_weights)

    def forward(self, ids: Tensor, positions: Tensor, mask: Tensor, past: Tensor, layer: int, whole: bool) -> Pass:
        at = turns(positions, self.config.head_dim, self.config.rope_parameters["rope_theta"])
        states = wanted = self.inputs[ids].float()
        keys_values = []
        for number in range(len(self.layers) if whole else layer):
            states, new = self.layers[number](states, at, mask, past[number])
            keys_values.append(new)
            wanted = states if number < layer else wanted
        outputs = self.norm(states)
        return Pass(outputs, outputs if layer == len(self.layers) else wanted, torch.stack(keys_values))


class AnyDecoder(Decoder):
    """Any architecture, as transformers runs it."""

    def __init__(self, model: Any, start: int) -> None:
        super().__init__()
        self.model = model.eval().requires_grad_(False)
        self.output_weights = model.get_output_embeddings().weight.data
        self.head = nn.Linear(self.output_weights.shape[1], 1, bias=False)
        self.head.weight = nn.Parameter(self.output_weights[:COMMON_TOKENS].clone(), requires_grad=False)
        zero = torch.zeros(1, dtype=torch.long, device=model.device)
        read = self(zero + start, zero, zero[None].float(), torch.empty(0), 0, True)
        self.start_keys_values, self.start_output = read.keys_values, read.outputs[0]

    def forward(self, ids: Tensor, positions: Tensor, mask: Tensor, past: Tensor, layer: int, whole: bool) -> Pass:
        from transformers import DynamicCache

        cache = DynamicCache()
        for number, (keys, values) in enumerate(past.to(self.model.dtype)):
            cache.update(keys[None], values[None], number)
        output = self.model.base_model(
            input_ids=ids[None],
            position_ids=positions[None],
            attention_mask=mask[None, None].to(self.model.dtype),
            cache=cache,
            use_cache=True,
            output_hidden_states=True,
        )
        new = torch.stack([torch.cat([own.keys, own.values])[:, :, -len(ids) :] for own in cache.layers])
        return Pass(output.last_hidden_state[0].float(), output.hidden_states[layer][0].float(), new.to(past.dtype))


def load_decoder(base: str, adapter: Path | None, device: torch.device) -> tuple[Decoder, Tokenizer]:
    """With the adapter in that file merged in."""

    def adapted(dtype: Any) -> tuple[Any, Tokenizer]:
        model, tokenizer = load_language_model(base, dtype)
        if adapter:
            misfit = ModelError(f"{adapter} does not fit {base}. Restore it, or delete it.")
            lora.merge(model, lora.read_adapter(adapter, base), misfit)
        return model, tokenizer

    if not is_plain_llama(base):
        model, tokenizer = adapted(torch.float32)
        return AnyDecoder(model.to(device), tokenizer.special["bos"]), tokenizer
    dtype = weight_format(device)
    tensors, facts = prepared(
        base, adapter, device, lambda: _prepare(*adapted(dtype if dtype == torch.float32 else "auto"), dtype)
    )
    return Llama(facts["config"], tensors, device), Tokenizer(**facts["tokenizer"])


def _prepare(model: Any, tokenizer: Tokenizer, dtype: torch.dtype) -> Prepared:
    """The start token is read before the weights are rounded: its states are huge, and every token looks at them."""
    plain, inputs = AnyDecoder(model, tokenizer.special["bos"]), model.get_input_embeddings().weight.data
    tensors = {name: getattr(plain, name) for name in ("output_weights", "start_keys_values", "start_output")}
    tensors |= {} if model.config.tie_word_embeddings else {"input_weights": inputs}
    tensors |= prepared_tensors(plain.head, dtype, "head.") | prepared_tensors(model.model.norm.float(), dtype, "norm.")
    for number, layer in enumerate(model.model.layers):
        tensors |= prepared_tensors(LlamaLayer(model.config).take_over(layer), dtype, f"layers.{number}.")
    return tensors, {"config": model.config.to_dict(), "tokenizer": tokenizer.to_dict()}
