"""Faster linear layers. For inference only.

A search step multiplies a few dozen rows by every weight of the language model, so fetching
the weights costs as much as the arithmetic. Packed, they are a half or a quarter of the size.
"""

import math
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import torch
from torch import Tensor, nn

from sentorder.runtime.devices import has_int8, precision

BLOCK = 64
FP16_BLOCK = 512
USUAL_ROWS = 64
ROWS_AT_ONCE = 128  # of a weight matrix, so that quantising it takes little room

_AS_FLOATS: tuple[object, ...] = (1.0, 0, torch.float32, "none", [], "")  # a kernel's output: unscaled, no activation
_ONE_BY_ONE = ([1, 1], [0, 0], [1, 1], 1)  # a convolution's stride, padding, dilation and groups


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


def _quantised_weights(weights: Tensor) -> Int8Rows:
    parts = [quantise(rows) for rows in weights.detach().split(ROWS_AT_ONCE)]
    return Int8Rows(*map(torch.cat, zip(*parts, strict=True)))


@cache
def _hadamard(size: int) -> Tensor:
    if size == 1:
        return torch.ones(1, 1)
    return torch.kron(torch.tensor([[1, 1], [1, -1]]) / math.sqrt(2), _hadamard(size // 2))


class Int8Linear(nn.Module):
    """8-bit weights that lie as the kernel wants them, multiplied as integers with 8-bit inputs. It needs VNNI."""

    largest = 127  # of an input

    def __init__(self, weights: Int8Rows, bias: Tensor | None = None) -> None:
        super().__init__()
        scales = weights.scales.flatten()
        self._weights = self._packed(weights.values, scales), scales, torch.zeros(1).long()
        self._bias = None if bias is None else bias.detach()

    def forward(self, inputs: Tensor) -> Tensor:
        with torch.autocast("cpu", enabled=False):  # bf16 would round past the largest integer
            values, scales = quantise(inputs, self.largest)
        outputs = self._product(values.view(torch.uint8).add_(self.largest)).mul_(scales)
        return (outputs if self._bias is None else outputs.add_(self._bias)).view(*inputs.shape[:-1], -1)

    def _packed(self, values: Tensor, scales: Tensor) -> Tensor:
        return torch.ops.onednn.qlinear_prepack(values, None)

    def _product(self, rows: Tensor) -> Tensor:
        """`rows` are unsigned: `largest` stands for 0."""
        return torch.ops.onednn.qlinear_pointwise(rows, 1.0, self.largest, *self._weights, None, *_AS_FLOATS)


class Int7Linear(Int8Linear):
    """For AVX2, which adds pairs of products in 16 bits, so that 8-bit inputs would overflow.

    There the matrix kernel lays the weights out anew at every call. That of a 1 × 1 convolution does not.
    """

    largest = 63

    def _packed(self, values: Tensor, scales: Tensor) -> Tensor:
        usual = [1, values.shape[1], USUAL_ROWS, 1]
        return torch.ops.onednn.qconv_prepack(values[:, :, None, None], scales, 1.0, self.largest, *_ONE_BY_ONE, usual)

    def _product(self, rows: Tensor) -> Tensor:
        image = rows[None, :, None].permute(0, 3, 1, 2)  # a pixel for each row
        sums = torch.ops.onednn.qconv_pointwise(
            image, 1.0, self.largest, *self._weights, None, *_ONE_BY_ONE, *_AS_FLOATS
        )
        return sums[0, :, :, 0].T


class FloatLinear(nn.Module):
    """Multiplies in the format of its weights, and answers in fp32."""

    def __init__(self, weights: Tensor) -> None:
        super().__init__()
        self._weights = weights

    def forward(self, inputs: Tensor) -> Tensor:
        return nn.functional.linear(inputs.to(self._weights.dtype), self._weights).float()


def prepared_tensors(model: nn.Module, dtype: torch.dtype, prefix: str) -> dict[str, Tensor]:
    """The model's tensors under `prefix`, with the weights of its linear layers, which have no bias, in `dtype`."""
    tensors = model.state_dict(prefix=prefix)
    for name, module in model.named_modules(prefix=prefix.removesuffix(".")):
        if isinstance(module, nn.Linear) and dtype == torch.int8:
            tensors[f"{name}.weight"], tensors[f"{name}.scales"] = _quantised_weights(module.weight)
        elif isinstance(module, nn.Linear | nn.Embedding):
            tensors[f"{name}.weight"] = module.weight.detach().to(dtype if dtype.is_floating_point else torch.half)
    return tensors


def load_prepared(model: nn.Module, tensors: dict[str, Tensor], device: torch.device) -> None:
    """Give a model without weights what `prepared_tensors` made of one like it. This uses `tensors` up."""
    for name, module in list(model.named_modules()):
        if isinstance(module, nn.Linear):
            weights, scales = tensors.pop(f"{name}.weight").to(device), tensors.get(f"{name}.scales")
            packed = FloatLinear(weights) if scales is None else _integers(device, Int8Rows(weights, scales))
            model.set_submodule(name, packed)
    model.load_state_dict({name: tensors[name].to(device) for name in model.state_dict()}, assign=True)
    model.eval().requires_grad_(False)


def pack_linear_layers(model: nn.Module, device: torch.device, *, coarse: bool = False) -> None:
    """Replace the linear layers of one of transformers' models, where the device's precision calls for it.

    `coarse` allows 7-bit inputs, which a sort by each pair's sign does not bear.
    """
    arithmetic = precision(device)
    if arithmetic == "bf16" and device.type == "cpu" and _has_bf16_kernel():
        _replace(model, Bf16Linear)
    elif arithmetic == "int8" or (arithmetic == "mixed" and coarse):
        _replace(model, lambda linear: _integers(device, _quantised_weights(linear.weight), linear.bias))
    elif arithmetic == "mixed":
        _replace(model, Fp16Linear)


def _integers(device: torch.device, weights: Int8Rows, bias: Tensor | None = None) -> Int8Linear:
    return (Int8Linear if has_int8(device) else Int7Linear)(weights, bias)


def _has_bf16_kernel() -> bool:
    return torch.backends.mkldnn.is_available() and torch.ops.mkldnn._is_mkldnn_bf16_supported()


def _replace(model: nn.Module, pack: Callable[[nn.Linear], nn.Module]) -> None:
    for name, child in model.named_children():
        if isinstance(child, nn.Linear):
            setattr(model, name, pack(child))
        else:
            _replace(child, pack)
