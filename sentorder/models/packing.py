"""Faster linear layers for CPUs. For inference only.

A search step multiplies a few dozen rows by every weight of the language model, so fetching
the weights costs as much as the arithmetic. Packed, they are a half or a quarter of the size.
"""

import math
from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.utils.weak import WeakIdKeyDictionary

from sentorder.models.devices import has_int8, precision

BLOCK = 64
FP16_BLOCK = 512
USUAL_ROWS = 64
LARGEST_INT7 = 63
ROWS_AT_ONCE = 128  # of a weight matrix, so that quantising it takes little room


class Bf16Linear(nn.Module):
    """The weights lie as the kernel wants them, which it would otherwise arrange at every call."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self._packed = torch.ops.mkldnn._reorder_linear_weight(linear.weight.detach().bfloat16(), USUAL_ROWS)
        self._bias = None if linear.bias is None else linear.bias.detach().bfloat16()

    def forward(self, inputs: Tensor) -> Tensor:
        return torch.ops.mkldnn._linear_pointwise(inputs.bfloat16(), self._packed, self._bias, "none", [], "")


class Fp16Linear(nn.Module):
    """fp16 weights, fp32 arithmetic. The kernel pads its columns to whole blocks, so a small remainder stays out."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        blocks, remainder = divmod(linear.in_features, FP16_BLOCK)
        self._columns = blocks * FP16_BLOCK if blocks and remainder < FP16_BLOCK // 4 else linear.in_features
        weights = linear.weight.detach().float()
        self._packed = torch.ops.quantized.linear_prepack_fp16(weights[:, : self._columns], linear.bias)
        self._remainder = weights[:, self._columns :].T.half()

    def forward(self, inputs: Tensor) -> Tensor:
        rows = inputs.flatten(end_dim=-2)
        outputs = torch.ops.quantized.linear_dynamic_fp16(rows[:, : self._columns], self._packed)
        if len(self._remainder):
            outputs.addmm_(rows[:, self._columns :], self._remainder.float())
        return outputs.view(*inputs.shape[:-1], -1)


class Int8Rows(NamedTuple):
    values: Tensor  # (rows, size)
    scales: Tensor  # (rows, 1)


def quantise(rows: Tensor, largest: int = 127) -> Int8Rows:
    """Each row by itself, after a rotation that keeps dot products.

    A few features are far larger than the rest, and would leave those no precision. The rotation
    spreads them over their block (Ashkboos et al. 2024).
    """
    size = rows.shape[-1]
    rotation = _hadamard(math.gcd(size, BLOCK))
    rotated = (rows.float().reshape(-1, len(rotation)) @ rotation).view(-1, size)
    peaks = torch.maximum(rotated.amax(dim=1, keepdim=True), -rotated.amin(dim=1, keepdim=True))  # abs() would copy
    scales = peaks.clamp_(min=1e-12).div_(largest)
    return Int8Rows(rotated.div_(scales).round_().to(torch.int8), scales)


def _quantised_weights(linear: nn.Linear) -> Int8Rows:
    parts = [quantise(rows) for rows in linear.weight.detach().split(ROWS_AT_ONCE)]
    return Int8Rows(*map(torch.cat, zip(*parts, strict=True)))


@cache
def _hadamard(size: int) -> Tensor:
    if size == 1:
        return torch.ones(1, 1)
    return torch.kron(torch.tensor([[1, 1], [1, -1]]) / math.sqrt(2), _hadamard(size // 2))


class _Quantiser:
    """Queries, keys and values have one input, so it is remembered for as long as that input lives."""

    def __init__(self, largest: int = 127) -> None:
        self._largest = largest
        self._known = WeakIdKeyDictionary()

    def __call__(self, inputs: Tensor) -> Int8Rows:
        if (rows := self._known.get(inputs)) is None:
            rows = self._known[inputs] = quantise(inputs, self._largest)
        return rows


class Int8Linear(nn.Module):
    """8-bit weights and inputs, multiplied as integers."""

    def __init__(self, linear: nn.Linear, quantiser: Callable[[Tensor], Int8Rows] = quantise) -> None:
        super().__init__()
        weights = _quantised_weights(linear)
        self._weights, self._scales = weights.values.T, weights.scales.T
        self._bias = None if linear.bias is None else linear.bias.detach()
        self._quantiser = quantiser

    def forward(self, inputs: Tensor) -> Tensor:
        values, scales = self._quantiser(inputs)
        sums = torch._int_mm(values, self._weights)
        outputs = sums.view(torch.float32).copy_(sums).mul_(scales).mul_(self._scales)  # to floats in place
        return (outputs if self._bias is None else outputs.add_(self._bias)).view(*inputs.shape[:-1], -1)


class PrepackedLinear(nn.Module):
    """8-bit weights that lie as the kernel wants them. That pays only for large matrices."""

    largest = 127  # of an input

    def __init__(self, linear: nn.Linear, quantiser: Callable[[Tensor], Int8Rows]) -> None:
        super().__init__()
        weights, scales = _quantised_weights(linear)
        self._weights = torch.ops.onednn.qlinear_prepack(weights, None), scales.flatten(), torch.zeros(1).long()
        self._bias = None if linear.bias is None else linear.bias.detach()
        self._quantiser = quantiser

    def forward(self, inputs: Tensor) -> Tensor:
        with torch.autocast("cpu", enabled=False):  # bf16 would round past the largest integer
            values, scales = self._quantiser(inputs)
        unsigned = values.view(torch.uint8) + self.largest, 1.0, self.largest  # with their scale and their zero
        outputs = torch.ops.onednn.qlinear_pointwise(
            *unsigned, *self._weights, None, 1.0, 0, torch.float32, "none", [], ""
        ).mul_(scales)
        outputs = outputs if self._bias is None else outputs.add_(self._bias)
        return outputs.to(inputs.dtype).view(*inputs.shape[:-1], -1)


class Int7Linear(PrepackedLinear):
    """With 7-bit inputs. AVX2 adds pairs of products in 16 bits, which 8-bit inputs would overflow."""

    largest = LARGEST_INT7


def pack_linear_layers(model: nn.Module, device: torch.device, *, coarse: bool = False, large: bool = False) -> None:
    """Replace the model's linear layers, where the device's precision calls for it.

    `coarse` allows 7-bit inputs. The verifier's likelihoods do not bear them, nor does a sort by each pair's sign.
    A `large` model multiplies integers even beside bf16, which takes twice the memory and is no faster.
    """
    arithmetic = precision(device)
    if large and arithmetic != "fp32" and has_int8(device):
        _replace(model, partial(PrepackedLinear, quantiser=_Quantiser()))
    elif arithmetic == "bf16" and device.type == "cpu" and _has_bf16_kernel():
        _replace(model, Bf16Linear)
    elif arithmetic == "int8":
        _replace(model, partial(Int8Linear, quantiser=_Quantiser()))
    elif arithmetic == "mixed":
        _replace(model, partial(Int7Linear, quantiser=_Quantiser(LARGEST_INT7)) if coarse else Fp16Linear)


def _has_bf16_kernel() -> bool:
    return torch.backends.mkldnn.is_available() and torch.ops.mkldnn._is_mkldnn_bf16_supported()


def _replace(model: nn.Module, pack: Callable[[nn.Linear], nn.Module]) -> None:
    for name, child in model.named_children():
        if isinstance(child, nn.Linear):
            setattr(model, name, pack(child))
        else:
            _replace(child, pack)
