"""The device and number format in which models run."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch

from sentorder.errors import InputError


def choose_device(name: str | None = None) -> torch.device:
    """The named device, or else CUDA, MPS or the CPU: the first that is present."""
    present = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available(), "cpu": True}
    kinds = [kind for kind, is_present in present.items() if is_present]
    known = kinds + [f"cuda:{index}" for index in range(torch.cuda.device_count())]
    if name is not None and str(name) not in known:
        raise InputError(f"The device {name!r} is not available here. Choose from: {', '.join(known)}.")
    return torch.device(name or kinds[0])


def has_bf16(device: torch.device) -> bool:
    """Whether the hardware computes in bf16. Emulating it is slower than fp32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    features = torch.cpu.get_capabilities()
    return device.type == "cpu" and bool(features.get("avx512_bf16") or features.get("amx_bf16"))


def number_format(device: torch.device) -> torch.dtype:
    return torch.bfloat16 if has_bf16(device) else torch.float32


@contextmanager
def fast_inference(device: torch.device) -> Iterator[None]:
    with torch.inference_mode(), torch.autocast(device.type, torch.bfloat16, enabled=has_bf16(device)):
        yield
