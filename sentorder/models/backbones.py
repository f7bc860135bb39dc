"""Loading pretrained base models.

transformers takes seconds to import, and prepared weights do without it, so only what needs it imports it.
"""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

import torch
from safetensors import safe_open
from torch import Tensor

from sentorder.errors import ModelError
from sentorder.models.tokens import Tokenizer
from sentorder.runtime.downloads import locate


def load_config(name: str) -> dict[str, Any]:
    from transformers import AutoConfig

    with _loading(name) as folder:
        return AutoConfig.from_pretrained(folder).to_dict()


def load_tokenizer(name: str) -> Tokenizer:
    from transformers import AutoTokenizer

    with _loading(name) as folder:
        return Tokenizer.of(AutoTokenizer.from_pretrained(folder))


def load_encoder(name: str) -> tuple[Any, Tokenizer]:
    """An encoder without its pooler, and its tokenizer."""
    from transformers import AutoConfig, AutoModel

    with _loading(name) as folder:
        config = AutoConfig.from_pretrained(folder)
        if getattr(config, "hidden_act", None) == "gelu_new":
            config.hidden_act = "gelu"  # one fused kernel in place of an approximation in eight
        encoder = AutoModel.from_pretrained(folder, config=config, dtype=torch.float32)
        if hasattr(encoder, "pooler"):
            encoder.pooler = None
        for parameter in encoder.parameters():  # or the last one that stays would keep the whole file mapped
            parameter.data = parameter.clone()
    return encoder, load_tokenizer(name)


def load_language_model(name: str, dtype: torch.dtype | Literal["auto"]) -> tuple[Any, Tokenizer]:
    from transformers import AutoModelForCausalLM

    with _loading(name) as folder:
        model = AutoModelForCausalLM.from_pretrained(folder, dtype=dtype)
    return model, load_tokenizer(name)


def is_plain_llama(name: str) -> bool:
    with _reading(name) as folder:
        config = json.loads((folder / "config.json").read_bytes())
        rope = config.get("rope_parameters") or config.get("rope_scaling") or {"rope_type": "default"}
        shape = config["model_type"], config.get("hidden_act"), rope.get("rope_type")
        return shape == ("llama", "silu", "default") and not (config.get("attention_bias") or config.get("mlp_bias"))


def read_weights(name: str, prefix: str, keys: Iterable[str]) -> dict[str, Tensor]:
    """Copies of the tensors whose names are `prefix` and a key."""
    with _reading(name) as folder, safe_open(folder / "model.safetensors", framework="pt") as file:
        return {key: file.get_tensor(prefix + key).clone() for key in keys}


@contextmanager
def _reading(name: str) -> Iterator[Path]:
    folder = locate(name)
    try:
        yield folder
    except Exception as error:  # each of the model's files has a parser with errors of its own
        raise ModelError(
            f"The base model in {folder} cannot be read. Delete that folder and fetch it again."
        ) from error


@contextmanager
def _loading(name: str) -> Iterator[Path]:
    """Load without transformers' bars and its report on the heads that we leave out."""
    from transformers.utils import logging

    verbosity, had_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        with _reading(name) as folder:
            yield folder
    finally:
        logging.set_verbosity(verbosity)
        if had_bars:
            logging.enable_progress_bar()
