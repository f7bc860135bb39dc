"""The device and number format in which models run."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

import torch
from torch import Tensor

from sentorder.errors import InputError, ModelError

PRECISION_VARIABLE = "SENTORDER_PRECISION"

Precision = Literal["bf16", "fp16", "int8", "mixed", "fp32"]

_HALVES = {"bf16": torch.bfloat16, "fp16": torch.float16}
_GPU_BATCH_FACTOR = 8


def choose_device(name: str | None = None) -> tuple[torch.device, str | None]:
    """The named device, or else the first of CUDA, MPS and the CPU that is present. And a note, if it is not that."""
    present = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available(), "cpu": True}
    kinds = [kind for kind, is_present in present.items() if is_present]
    known = kinds + [f"cuda:{index}" for index in range(torch.cuda.device_count())]
    if name is not None and str(name) not in known:
        raise InputError(f"The device {name!r} is not available here. Choose from: {', '.join(known)}.")
    device = torch.device(name or kinds[0])
    try:
        square = torch.ones(2, 2, device=device)
        (square @ square).sum().item()
    except RuntimeError as error:  # as on a GPU for which this PyTorch has no kernels
        note = f"The GPU cannot be used ({str(error).splitlines()[0].rstrip('.')}), so the models run on the CPU."
        print(note, file=sys.stderr, flush=True)
        return torch.device("cpu"), note
    return device, None


def is_out_of_memory(error: RuntimeError, device: torch.device) -> bool:
    """On a GPU. Only CUDA's own allocator has a class of error for it."""
    return device.type != "cpu" and bool(re.search("out of memory|ALLOC_FAILED", str(error)))


def finite(output: Tensor) -> Tensor:
    if not output.isfinite().all():
        raise ModelError(f"A model's output is not a number. Set {PRECISION_VARIABLE}=fp32, or restore its weights.")
    return output


def has_bf16(device: torch.device) -> bool:
    """Whether the hardware computes in bf16. Emulating it is slower than fp32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    features = torch.cpu.get_capabilities()
    return device.type == "cpu" and bool(features.get("avx512_bf16") or features.get("amx_bf16"))


def has_int8(device: torch.device) -> bool:
    """Whether the CPU multiplies 8-bit integers without overflow."""
    has_kernel = device.type == "cpu" and torch.backends.mkldnn.is_available()
    return has_kernel and bool(torch.cpu.get_capabilities().get("avx512_vnni"))


def precision(device: torch.device) -> Precision:
    """The fastest arithmetic that the device has, unless the user asks for plain fp32."""
    wish = os.environ.get(PRECISION_VARIABLE, "").strip().lower() or "auto"
    if wish not in ("auto", "fp32"):
        raise InputError(f"{PRECISION_VARIABLE} must be auto or fp32, not {wish!r}.")
    if wish == "fp32":
        return "fp32"
    if has_bf16(device):
        return "bf16"
    if device.type != "cpu":
        return "fp16"
    features = torch.cpu.get_capabilities()
    if not torch.backends.mkldnn.is_available():
        return "fp32"
    if has_int8(device):
        return "int8"
    return "mixed" if features.get("avx2") and torch.backends.quantized.engine in ("x86", "fbgemm") else "fp32"


def weight_format(device: torch.device) -> torch.dtype:
    """For the linear layers of the default models. Integers take half the memory of bf16, and are no slower."""
    arithmetic = precision(device)
    if arithmetic == "mixed" or (arithmetic != "fp32" and has_int8(device)):
        return torch.int8
    return _HALVES.get(arithmetic, torch.float32)


def storage_format(device: torch.device) -> torch.dtype:
    """For the keys and values that a search keeps."""
    return torch.float32 if precision(device) == "fp32" else torch.float16


def pass_tokens(on_a_cpu: int, device: torch.device) -> int:
    """How many tokens one pass takes."""
    return on_a_cpu if device.type == "cpu" else _GPU_BATCH_FACTOR * on_a_cpu


@contextmanager
def fast_inference(device: torch.device) -> Iterator[None]:
    half = _HALVES.get(precision(device))
    with torch.inference_mode(), torch.autocast(device.type, half, enabled=half is not None):
        yield
