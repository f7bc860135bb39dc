"""Loading pretrained base models.

transformers takes seconds to import, and prepared weights do without it, so only what needs it imports it.
"""

import json
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, Literal, TypeVar

import torch
from safetensors import safe_open
from torch import Tensor

from sentorder.errors import ModelError
from sentorder.models.tokens import Tokenizer
from sentorder.runtime.downloads import locate, mend, own_copy

T = TypeVar("T")

# torch and safetensors report this with errors of no particular class.
_NO_MEMORY = re.compile(r"allocate memory|(not enough|out of) memory|bad_alloc|paging file", re.IGNORECASE)


def load_config(name: str) -> dict[str, Any]:
    from transformers import AutoConfig

    return _load(name, lambda folder: AutoConfig.from_pretrained(folder).to_dict())


def load_tokenizer(name: str) -> Tokenizer:
    from transformers import AutoTokenizer

    return _load(name, lambda folder: Tokenizer.of(AutoTokenizer.from_pretrained(folder)))


def load_encoder(name: str) -> tuple[Any, Tokenizer]:
    """An encoder without its pooler or its decoder, and its tokenizer."""
    from transformers import AutoConfig, AutoModel

    def load(folder: Path) -> Any:
        config = AutoConfig.from_pretrained(folder)
        if getattr(config, "hidden_act", None) == "gelu_new":
            config.hidden_act = "gelu"  # one fused kernel in place of an approximation in eight
        encoder = AutoModel.from_pretrained(folder, config=config, dtype=torch.float32)
        if hasattr(encoder, "decoder"):  # as T5 has
            encoder = encoder.encoder
        if hasattr(encoder, "pooler"):
            encoder.pooler = None
        for parameter in encoder.parameters():  # or the last one that stays would keep the whole file mapped
            parameter.data = parameter.clone()
        return encoder

    return _load(name, load), load_tokenizer(name)


def load_language_model(name: str, dtype: torch.dtype | Literal["auto"]) -> tuple[Any, Tokenizer]:
    from transformers import AutoModelForCausalLM

    return _load(name, lambda folder: AutoModelForCausalLM.from_pretrained(folder, dtype=dtype)), load_tokenizer(name)


def is_plain_llama(name: str) -> bool:
    def read(folder: Path) -> bool:
        config = json.loads((folder / "config.json").read_bytes())
        rope = config.get("rope_parameters") or config.get("rope_scaling") or {"rope_type": "default"}
        shape = config["model_type"], config.get("hidden_act"), rope.get("rope_type")
        return shape == ("llama", "silu", "default") and not (config.get("attention_bias") or config.get("mlp_bias"))

    return _read(name, read)


def read_weights(name: str, prefix: str, keys: Iterable[str]) -> dict[str, Tensor]:
    """Copies of the tensors whose names are `prefix` and a key."""
    wanted = list(keys)

    def read(folder: Path) -> dict[str, Tensor]:
        with safe_open(folder / "model.safetensors", framework="pt") as file:
            return {key: file.get_tensor(prefix + key).clone() for key in wanted}

    return _read(name, read)


def _load(name: str, load: Callable[[Path], T]) -> T:
    """Load without transformers' bars and its report on the heads that we leave out."""
    from transformers.utils import logging

    verbosity, had_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        return _read(name, load)
    finally:
        logging.set_verbosity(verbosity)
        if had_bars:
            logging.enable_progress_bar()


def _read(name: str, read: Callable[[Path], T], *, may_mend: bool = True) -> T:
    """A cached model that is damaged is mended on the way."""
    folder = locate(name)
    try:
        return read(folder)
    except Exception as error:  # each of the model's files has a parser with errors of its own
        if isinstance(error, MemoryError) or _NO_MEMORY.search(str(error)):
            raise ModelError(f"There is not enough memory for the base model {name}. Close other programs.") from error
        if own_copy(name) or not (may_mend and mend(name, folder)):
            cause = str(error).strip().partition("\n")[0]
            cure = " If it is damaged, put a fresh copy there." if own_copy(name) else ""
            raise ModelError(f"The base model in {folder} cannot be loaded ({cause}).{cure}") from error
    return _read(name, read, may_mend=False)
