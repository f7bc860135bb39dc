"""Base models as inference wants them: adapted, in the device's arithmetic, and made once."""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import torch
from filelock import FileLock
from safetensors import safe_open
from torch import Tensor

from sentorder.errors import ModelError
from sentorder.models.checkpoints import read_tensors, write_tensors
from sentorder.runtime.devices import weight_format
from sentorder.runtime.downloads import locate
from sentorder.runtime.heap import trim
from sentorder.runtime.paths import cache_folder, digest, fingerprint

LAYOUT = 1  # raise it whenever what is prepared changes
KEPT_BYTES = 2.5e9  # beside the newest file

Prepared = tuple[dict[str, Tensor], dict[str, Any]]  # tensors, and facts about them


def prepared(base: str, weights: Path | None, device: torch.device, make: Callable[[], Prepared]) -> Prepared:
    """What `make` makes of `base` and our `weights`, mapped from the cache. A cache that fails only costs time."""
    files = [(str(file), file.stat().st_mtime_ns) for file in sorted(locate(base).glob("*.safetensors"))]
    key = fingerprint([LAYOUT, files, str(weight_format(device))])
    path = cache_folder() / f"{digest(weights) if weights else 'base'}-{key}.safetensors"
    with suppress(ModelError, OSError):
        return _reused(path)
    made = None
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_name("preparing.lock")):
            with suppress(ModelError):  # another process may have made it meanwhile
                return _reused(path)
            made = _made(make)
            _make_room(path.parent)
            write_tensors(path, *made)
            made = None  # or the weights would be in memory twice
            return _reused(path)
    except OSError:
        print(f"Cannot write to {path.parent}, so starts are slow. Make room, or set SENTORDER_CACHE.", file=sys.stderr)
        return made or _made(make)


def _reused(path: Path) -> Prepared:
    """The kernel copies integers into a layout of its own, so those are read: a map would hold them twice."""
    tensors, facts = read_tensors(path)
    with safe_open(path, framework="pt", backend="pread") as file:
        tensors |= {name: file.get_tensor(name) for name, tensor in tensors.items() if tensor.dtype == torch.int8}
    with suppress(OSError):
        os.utime(path)
    return tensors, facts


def _made(make: Callable[[], Prepared]) -> Prepared:
    with torch.no_grad(), torch.random.fork_rng(devices=[]), torch.autocast("cpu", enabled=False):
        made = make()
    trim()
    return made


def _make_room(folder: Path) -> None:
    """The files that were used longest ago go."""
    size = 0
    for path in sorted(folder.glob("*-*.safetensors"), key=lambda path: -path.stat().st_mtime):
        if (size := size + path.stat().st_size) > KEPT_BYTES:
            with suppress(OSError):  # on Windows, while it is in use
                path.unlink()
