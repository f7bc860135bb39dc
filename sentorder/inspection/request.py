"""What to inspect, from plain JSON in which items may be named as a person would name them."""

from collections.abc import Mapping
from dataclasses import fields
from reprlib import repr as short
from typing import Any, NamedTuple

from sentorder.errors import InputError
from sentorder.inspection.truth import checked_labels, checked_truth, named_truth
from sentorder.options import Options
from sentorder.text.limits import checked_items
from sentorder.text.naming import item_names, named_items
from sentorder.text.paste import Passage, parse

KEYS = ("text", "items", "labels", "truth", "options")


class Request(NamedTuple):
    passage: Passage
    truth: list[int] | None
    options: Options


def read_request(body: Mapping[str, Any]) -> Request:
    """`truth` is indices, names such as "2 3 1", or true for the order given. The option `prefix` may be names too."""
    text, items, labels, truth, options = map(body.get, KEYS)
    if (text is None) == (items is None):
        raise InputError('Give either "text", to be split, or "items", a list of strings.')
    passage = parse(text) if text is not None else Passage(checked_items(items), labels)
    size = len(checked_items(passage.items))
    names = item_names(size, checked_labels(passage.labels, size))
    if truth is True:
        truth = range(size)
    elif isinstance(truth, str):
        truth = named_truth(truth, names)
    return Request(passage, None if truth is None else checked_truth(truth, size), _options(options, passage, names))


def _options(given: object, passage: Passage, names: list[str]) -> Options:
    known = [option.name for option in fields(Options)]
    given = {} if given is None else given
    if not isinstance(given, dict) or not given.keys() <= set(known):
        raise InputError(f"The options must be an object with any of {', '.join(known)}, not {short(given)}.")
    chosen: dict[str, Any] = {"first": passage.first, "last": passage.last}
    chosen |= {name: value for name, value in given.items() if value is not None}
    if isinstance(chosen.get("prefix"), str):
        chosen["prefix"] = named_items(chosen["prefix"], names, "The forced prefix")
    options = Options(**chosen)
    options.check(passage.items)
    return options
