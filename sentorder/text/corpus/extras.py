"""What a row says beside its sentences: the gold order, other right orders, a suggestion, and metadata."""

import re
from collections.abc import Iterable, Mapping, Sequence
from string import ascii_lowercase
from typing import Any

from sentorder.errors import InputError
from sentorder.text.corpus.names import plain_name

METADATA_PREFIX = "metadata."  # of an exported column
ORDER_FIELDS = ("also", "suggestion")

_YES = ("yes", "y", "true", "x", "1", "1.0", "gold", "✓")
_NO = ("", "no", "n", "false", "0", "0.0", "-", "none", "null", "na", "n/a", "nan", "[]")
_BETWEEN_ORDERS = (r"[;|/\n\])]|\bor\b", r"\W")


def gold_order(gold: object, labels: Sequence[str]) -> list[int] | None:
    """From a yes, a no, or an order."""
    text, size = str(gold).strip().lower(), len(labels)
    if text in _NO:
        return None
    if order := list(range(size)) if text in _YES else _order(gold, labels):
        return order
    raise InputError(f"The gold value {text[:40]!r} is not yes, no, or an order of all {size} sentences, as in 2 1 3.")


def other_orders(also: object, labels: Sequence[str], right: list[int]) -> list[list[int]]:
    """From one order or several. The `right` one and repeats are left out."""
    if (text := str(also).strip().lower()) in _NO:
        return []
    divided = ([part for part in re.split(between, text) if re.search(r"\w", part)] for between in _BETWEEN_ORDERS)
    for written in ([also], also) if isinstance(also, list) else ([also], *divided):
        orders = [_order(one, labels) for one in written]
        if orders and all(orders):
            return [list(order) for order in dict.fromkeys(tuple(o) for o in orders if o and o != right)]
    raise InputError(
        f'"also" must list orders of all {len(labels)} sentences, as in [[1, 0, 2], [0, 2, 1]], not {text[:40]!r}.'
    )


def suggested_order(suggestion: object, labels: Sequence[str]) -> list[int] | None:
    """None for a remark in words, which is metadata."""
    text = str(suggestion).strip()
    order = _order(suggestion, labels)
    if order or text.lower() in _NO or re.search(r"[^\W\dA-Z]{2}", text):
        return order
    raise InputError(f"The suggestion {text[:40]!r} is not an order of all {len(labels)} sentences, as in 2 1 3.")


def read_extras(fields: Mapping[str, Any], labels: Sequence[str], gold: list[int] | None) -> dict[str, Any]:
    """An entry's `also`, `suggestion` and `metadata`, from the fields that have no other use."""
    extras: dict[str, Any] = {"metadata": (metadata := {})}
    for name, value in fields.items():
        plain = plain_name(name)
        if plain == "also":
            extras["also"] = other_orders(value, labels, gold or list(range(len(labels))))
        elif plain == "suggestion" and (order := suggested_order(value, labels)):
            extras["suggestion"] = order
        elif plain in ("metadata", "meta") and isinstance(value, dict):
            metadata |= filled(value.items())
        elif plain != "suggestion" or str(value).lower() not in _NO:
            metadata.setdefault(name.removeprefix(METADATA_PREFIX) or name, value)
    return extras


def filled(fields: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    return {name: value for name, value in fields if value is not None and value != ""}


def _order(order: object, labels: Sequence[str]) -> list[int] | None:
    """From the items' own labels, numbers or letters."""
    text, size = str(order).lower(), len(labels)
    words = [str(name).lower() for name in order] if isinstance(order, list) else re.findall(r"\w+", text)
    symbols = words if isinstance(order, list) else re.findall(r"\d+|[a-z]", text)
    symbols = list(symbols[0]) if len(symbols) == 1 else symbols
    for names in (map(str.lower, labels), map(str, range(size)), map(str, range(1, size + 1)), ascii_lowercase[:size]):
        index = {name: place for place, name in enumerate(names)}
        for written in (words, symbols):
            if len(written) == len(index) == size and set(written) == set(index):
                return [index[symbol] for symbol in written]
    return None
