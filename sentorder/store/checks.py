"""Checks on what is about to be stored."""

import unicodedata
from collections.abc import Sequence
from reprlib import repr as short
from typing import Any

from sentorder.errors import InputError, is_index_list
from sentorder.text.corpus.extras import MAX_ALSO
from sentorder.text.limits import check_characters

MAX_NAME = 100


def normalized(text: str) -> str:
    """Without the differences that do not show."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def checked_text(what: str, value: object, limit: int) -> str:
    if not isinstance(value, str):
        raise InputError(f"The {what} must be text, not {short(value)}.")
    if len(value) > limit:
        raise InputError(f"The {what} has {len(value):,} characters, and the limit is {limit:,}. Shorten it.")
    value = value.replace("\0", "")  # PostgreSQL cannot hold one
    check_characters(value)
    return value


def checked_name(what: str, value: object) -> str:
    """Of a person or a collection, with its white space tidied."""
    if not (name := normalized(checked_text(what, value, MAX_NAME))):
        raise InputError(f"The {what} is missing. Give a name.")
    return name


def checked_order(order: Any, size: int, what: str = "order") -> list[int]:
    if not is_index_list(order, size) or len(order) != size:
        raise InputError(f"The {what} must list each number from 0 to {size - 1} once, not {short(order)}.")
    return [int(number) for number in order]


def checked_orders(orders: Sequence[Any], size: int) -> list[list[int]]:
    if len(orders) > MAX_ALSO:
        raise InputError(f"There are {len(orders):,} other right orders, and the limit is {MAX_ALSO}. Remove some.")
    return [checked_order(order, size, "other right order") for order in orders]
