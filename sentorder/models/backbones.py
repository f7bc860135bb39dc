"""Pretrained base models: from a folder, from the local cache, or downloaded once."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from typing import Any, Literal
from weakref import WeakValueDictionary

import torch
from huggingface_hub import snapshot_download
from safetensors import safe_open
from torch import Tensor
from transformers import AutoConfig, AutoModel, AutoModelForCausalLM, AutoTokenizer
from transformers.utils import logging

from sentorder.errors import ModelError

FOLDER_VARIABLE = "SENTORDER_BASE_MODELS"

_FILES: dict[str, Any] = {
    "allow_patterns": ["*.json", "*.safetensors", "*.txt", "*.model"],
    "ignore_patterns": ["*/*"],
}
_tokenizers: WeakValueDictionary[object, Any] = WeakValueDictionary()


def locate(name: str) -> Path:
    """The folder of a base model. The network is asked only when no whole copy is on this machine."""
    for folder in _local_copies(name):
        if _is_whole(folder):
            return folder
    print(f"Downloading {name}. This happens once.", file=sys.stderr)
    try:
        folder = Path(snapshot_download(name, **_FILES))
    except Exception as error:  # the hub client and its HTTP library share no base class
        raise _unavailable(name) from error
    if not _is_whole(folder):
        raise _unavailable(name)
    return folder


def load_encoder(name: str) -> tuple[Any, Any]:
    """An encoder without its pooler, and its tokenizer."""
    with _loading(name) as folder:
        config = AutoConfig.from_pretrained(folder)
        if getattr(config, "hidden_act", None) == "gelu_new":
            config.hidden_act = "gelu"  # one fused kernel in place of an approximation in eight
        encoder = AutoModel.from_pretrained(folder, config=config, dtype=torch.float32)
        if hasattr(encoder, "pooler"):
            encoder.pooler = None
        for parameter in encoder.parameters():  # or the last one that stays would keep the whole file mapped
            parameter.data = parameter.clone()
        return encoder, AutoTokenizer.from_pretrained(folder)


def load_language_model(
    name: str, dtype: torch.dtype | Literal["auto"], layers: int | None = None, attention: str | None = None
) -> tuple[Any, Any]:
    """A causal language model, cut off after `layers` layers if that is given, and its tokenizer."""
    with _loading(name) as folder:
        config = AutoConfig.from_pretrained(folder)
        config.num_hidden_layers = min(config.num_hidden_layers, layers or config.num_hidden_layers)
        model = AutoModelForCausalLM.from_pretrained(folder, config=config, dtype=dtype, attn_implementation=attention)
        return model, _shared_tokenizer(folder, config.model_type)


def read_weights(name: str, prefix: str) -> dict[str, Tensor]:
    """Copies of the tensors whose names start with `prefix`, under the rest of their names."""
    tensors: dict[str, Tensor] = {}
    for path in locate(name).glob("*.safetensors"):
        with safe_open(path, framework="pt") as file:
            keys = [key for key in file.keys() if key.startswith(prefix)]  # noqa: SIM118
            tensors |= {key.removeprefix(prefix): file.get_tensor(key).clone() for key in keys}
    return tensors


def files_of_weights(name: str) -> dict[str, Path]:
    """For each tensor's name, the file that holds it."""
    return {key: path for path in locate(name).glob("*.safetensors") for key in safe_open(path, framework="pt").keys()}  # noqa: SIM118


def _shared_tokenizer(folder: Path, model_type: str) -> Any:
    """The sizes of one model have the same tokenizer, and each copy would take 35 MB."""
    files = sorted(path for pattern in ("*token*", "vocab.*", "merges.*", "*.model") for path in folder.glob(pattern))
    key = model_type, *(sha256(path.read_bytes()).digest() for path in files)
    if (tokenizer := _tokenizers.get(key)) is None:
        tokenizer = _tokenizers[key] = AutoTokenizer.from_pretrained(folder)
    return tokenizer


def _local_copies(name: str) -> Iterator[Path]:
    yield Path(name)
    if root := os.environ.get(FOLDER_VARIABLE):
        yield Path(root).expanduser() / name
        yield Path(root).expanduser() / Path(name).name
    with suppress(OSError, ValueError):  # not cached, or not a hub name
        yield Path(snapshot_download(name, local_files_only=True, **_FILES))


def _is_whole(folder: Path) -> bool:
    """An interrupted download leaves some files out."""
    needs = [("config.json",), ("*.safetensors",), ("tokenizer.json", "vocab.*", "*.model")]
    return all(any(path.is_file() for pattern in need for path in folder.glob(pattern)) for need in needs)


def _unavailable(name: str) -> ModelError:
    return ModelError(
        f"The base model {name} is not on this machine and could not be downloaded. Connect to the internet "
        f"once, or copy it into a folder called {Path(name).name} and set {FOLDER_VARIABLE} to that folder's parent."
    )


@contextmanager
def _loading(name: str) -> Iterator[Path]:
    """Load without transformers' bars and its report on the heads that we leave out."""
    folder = locate(name)
    verbosity, had_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield folder
    except Exception as error:  # each of the model's files has a parser with errors of its own
        raise ModelError(
            f"The base model in {folder} cannot be read. Delete that folder and fetch it again."
        ) from error
    finally:
        logging.set_verbosity(verbosity)
        if had_bars:
            logging.enable_progress_bar()
