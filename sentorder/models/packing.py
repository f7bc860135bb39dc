"""Faster linear layers for CPUs that compute in fp32.

A search step multiplies a few dozen rows by every weight of the language model, so fetching
the weights costs as much as the arithmetic. Packed as fp16, they are half the size.
"""

import torch
from torch import Tensor, nn

from sentorder.models.devices import has_bf16


class PackedLinear(nn.Module):
    """fp16 weights, fp32 arithmetic. For inference only."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self._packed = torch.ops.quantized.linear_prepack_fp16(linear.weight, linear.bias)

    def forward(self, inputs: Tensor) -> Tensor:
        return torch.ops.quantized.linear_dynamic_fp16(inputs, self._packed)


def pack_linear_layers(model: nn.Module, device: torch.device) -> None:
    """Replace the model's linear layers, where that helps: on an x86 CPU that has AVX2 but no bf16."""
    has_kernel = torch.backends.quantized.engine in ("x86", "fbgemm") and torch.cpu.get_capabilities().get("avx2")
    if device.type != "cpu" or has_bf16(device) or not has_kernel:
        return
    for name, child in model.named_children():
        if isinstance(child, nn.Linear):
            setattr(model, name, PackedLinear(child))
        else:
            pack_linear_layers(child, device)
