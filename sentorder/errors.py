"""The errors that front ends show as one line, and the checks of arguments that raise them."""

import re
import reprlib
from collections.abc import Collection, Mapping
from numbers import Integral
from typing import Any

_AS_JSON = {"None": "null", "True": "true", "False": "false"}


class InputError(ValueError):
    """Bad input. The message names the value, the cause and the fix."""


class NotFoundError(InputError):
    """The task, collection, run or account is not there."""


class ConflictError(InputError):
    """Someone else, or another tab, has changed it since the client saw it."""


class ModelError(RuntimeError):
    """A model cannot be found or read. The message says what to do."""


class BusyError(ModelError):
    """Too many others are waiting for the models."""


def shown(value: object) -> str:
    """A bad value as a message names it: briefly, and as JSON would have it."""
    if value is None or isinstance(value, Mapping):
        return "nothing" if value is None else "an object"
    return re.sub(r"\b(None|True|False)\b(?=[,\])]|$)", lambda word: _AS_JSON[word[0]], reprlib.repr(value))


def is_list(value: Any) -> bool:
    return isinstance(value, list | tuple | range) or getattr(value, "ndim", 0) > 0


def is_index_list(value: Any, size: int) -> bool:
    """Whether `value` lists different indices below `size`."""
    return is_list(value) and all(_is_whole(i) and 0 <= i < size for i in value) and len({*value}) == len(value)


def _is_whole(value: object) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool)


def check_choice(name: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"Unknown {name} {shown(value)}. Choose from: {', '.join(choices)}.")


def check_format(file: object, found: int, known: int, error: type[Exception] = InputError) -> None:
    if found > known:
        raise error(f"{file} was written by a newer sentorder (format {found}). Upgrade to read it.")


def check_range(name: str, value: object, low: int, high: int) -> None:
    if value is not None and not (_is_whole(value) and value in range(low, high + 1)):
        raise InputError(f"{name} must be a whole number from {low} to {high:,}, not {shown(value)}.")
