"""What a row says beside its sentences: the gold order, other right orders, a suggestion, and metadata."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from string import ascii_lowercase
from typing import Any

from sentorder.errors import InputError
from sentorder.text.corpus.listed import as_list
from sentorder.text.corpus.names import plain_name
from sentorder.text.numbering import split_labels

METADATA_PREFIX = "metadata."  # of an exported column
MAX_ALSO = 120  # for a task: every order of five sentences
MAX_DEPTH = 50
ORDER_FIELDS = ("also", "suggestion")

_YES = ("yes", "y", "true", "x", "1", "1.0", "gold", "✓")
_NO = ("", "no", "n", "false", "0", "0.0", "-", "none", "null", "na", "n/a", "nan", "[]")
_BROKEN = re.compile("[\0\ud800-\udfff]")
_CONTROL = re.compile("[\0-\x1f\ufffe\uffff]")
_BETWEEN_ORDERS = (r"[;|/\n\])]|\bor\b", r"\W")


def gold_order(gold: object, labels: Sequence[str]) -> list[int] | None:
    """From a yes, a no, or an order."""
    text, size = str(gold).strip().lower(), len(labels)
    if text in _NO:
        return None
    if order := list(range(size)) if text in _YES else _order(gold, labels):
        return order
    raise InputError(f"The gold value {text[:40]!r} is not yes, no, or an order of all {size} sentences, as in 2 1 3.")


def listed_orders(also: object, labels: Sequence[str]) -> list[list[int]]:
    """From one order or several. Repeats are left out."""
    if (text := str(also).strip().lower()) in _NO:
        return []
    divided = ([part for part in re.split(between, text) if re.search(r"\w", part)] for between in _BETWEEN_ORDERS)
    for written in ([also], also) if isinstance(also, list) else ([also], *divided):
        orders = [_order(one, labels) for one in written]
        if orders and all(orders):
            return [list(order) for order in dict.fromkeys(tuple(o) for o in orders if o)]
    raise InputError(
        f'"also" must list orders of all {len(labels)} sentences, as in [[1, 0, 2], [0, 2, 1]], not {text[:40]!r}.'
    )


def suggested_order(suggestion: object, labels: Sequence[str]) -> list[int] | None:
    """None for a remark in words, which is metadata."""
    text = str(suggestion).strip()
    order = _order(suggestion, labels)
    letters = set(filter(str.isalpha, text.lower())) - {"s", *ascii_lowercase[: len(labels) + 1]}
    if order or text.lower() in _NO or letters or re.search("[a-z]{2} [a-z]{2}", text):
        return order
    raise InputError(f"The suggestion {text[:40]!r} is not an order of all {len(labels)} sentences, as in 2 1 3.")


def read_extras(
    fields: Mapping[str, Any], sentences: list[str], ids: Sequence[str] | None, gold: object
) -> dict[str, Any]:
    """An entry's `gold`, and from the fields that have no other use its `also`, `suggestion` and `metadata`.

    `ids` are the names that the file gives the sentences, apart from their text.
    """
    has_orders = gold or any(plain_name(name) in ORDER_FIELDS for name in fields)
    labels = ids or ([label for label, _ in split_labels(sentences)] if has_orders else [])
    places = _places(fields, sentences)

    def placed(order: list[int] | None) -> list[int] | None:
        return order and [places[index] for index in order]

    extras: dict[str, Any] = {"gold": placed(gold_order(gold, labels)) if gold else None}
    metadata: dict[str, Any] = {}
    for name, value in fields.items():
        plain = plain_name(name)
        if plain == "also":
            orders = map(placed, listed_orders(value, labels))
            extras["also"] = [order for order in orders if order != (extras["gold"] or sorted(places))]
        elif plain == "suggestion" and (order := suggested_order(value, labels)):
            extras["suggestion"] = placed(order)
        elif plain in ("metadata", "meta") and isinstance(value, dict):
            metadata |= filled(value.items())
        elif plain != "suggestion" or str(value).lower() not in _NO:
            metadata.setdefault(name.removeprefix(METADATA_PREFIX) or name, value)
    plain_values = ((_CONTROL.sub(" ", name), _plain(value)) for name, value in metadata.items())
    return extras | {"metadata": filled((_plain(name), value) for name, value in plain_values)}


def filled(fields: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    return {name: value for name, value in fields if value is not None and value != ""}


def _places(fields: Mapping[str, Any], sentences: list[str]) -> list[int]:
    """Where the things that a row's orders count stand among its sentences. Our exports count by their `items`."""
    items, places = fields.get("items") if "shown" in fields else None, range(len(sentences))
    items = as_list(items) if isinstance(items, str) else items
    if not isinstance(items, list) or sorted(map(str, items)) != sorted(sentences):
        return list(places)
    pairs = zip(sorted(places, key=lambda at: str(items[at])), sorted(places, key=sentences.__getitem__), strict=True)
    return [place for _, place in sorted(pairs)]


def _plain(value: Any, depth: int = 0) -> Any:
    """As strict JSON and any database can hold it."""
    if isinstance(value, str):
        return _BROKEN.sub("\ufffd", value)
    if depth > MAX_DEPTH:
        raise InputError(f"a field is nested more than {MAX_DEPTH} deep. Remove it.")
    if isinstance(value, dict):
        return {_plain(name): _plain(inner, depth + 1) for name, inner in value.items()}
    if isinstance(value, list):
        return [_plain(inner, depth + 1) for inner in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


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
