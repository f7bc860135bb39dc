"""Finding a pretrained base model: in a folder, in the local cache, or by downloading it once."""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from huggingface_hub import snapshot_download

from sentorder.errors import ModelError

FOLDER_VARIABLE = "SENTORDER_BASE_MODELS"

# Our weights were trained on these commits, and would be wrong on any other.
REVISIONS = {
    "answerdotai/ModernBERT-large": "45bb4654a4d5aaff24dd11d4781fa46d39bf8c13",
    "HuggingFaceTB/SmolLM2-135M": "93efa2f097d58c2a74874c7e644dbc9b0cee75a2",
    "albert/albert-base-v2": "8e2f239c5f8a2c0f253781ca60135db913e5c80c",
    "sentence-transformers/all-MiniLM-L12-v2": "a50ef00143b4d5391434df20ae11632588ac25be",
}

_FILES: dict[str, Any] = {
    "allow_patterns": ["*.json", "*.safetensors", "*.txt", "*.model"],
    "ignore_patterns": ["*/*"],
}


def locate(name: str) -> Path:
    """The folder of a base model. The network is asked only when no whole copy is on this machine."""
    for folder in _local_copies(name):
        if _is_whole(folder):
            return folder
    print(f"Downloading {name}. This happens once.", file=sys.stderr)
    try:
        folder = Path(snapshot_download(name, revision=REVISIONS.get(name), **_FILES))
    except Exception as error:  # the hub client and its HTTP library share no base class
        raise _unavailable(name) from error
    if not _is_whole(folder):
        raise _unavailable(name)
    return folder


def _local_copies(name: str) -> Iterator[Path]:
    yield Path(name)
    if root := os.environ.get(FOLDER_VARIABLE):
        yield Path(root).expanduser() / name
        yield Path(root).expanduser() / Path(name).name
    with suppress(OSError, ValueError):  # not cached, or not a hub name
        yield Path(snapshot_download(name, revision=REVISIONS.get(name), local_files_only=True, **_FILES))


def _is_whole(folder: Path) -> bool:
    """An interrupted download leaves some files out."""
    needs = [("config.json",), ("*.safetensors",), ("tokenizer.json", "vocab.*", "*.model")]
    return all(any(path.is_file() for pattern in need for path in folder.glob(pattern)) for need in needs)


def _unavailable(name: str) -> ModelError:
    return ModelError(
        f"The base model {name} is not on this machine and could not be downloaded. Connect to the internet "
        f"once, or copy it into a folder called {Path(name).name} and set {FOLDER_VARIABLE} to that folder's parent."
    )
