"""Choosing documents by their metadata. A condition reads FIELD=VALUE, and values are compared as text."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from sentorder.errors import InputError, shown
from sentorder.text.corpus.names import plain_name

MAX_CHOICES = 100  # values of a field, and characters of each
_NAMED = 10

Metadata = Mapping[str, Any]


class Filter:
    """Each field that is named must have one of its values. It remembers some of what it saw, to explain a miss."""

    def __init__(self, conditions: Sequence[str] = ()) -> None:
        self.conditions = list(conditions)
        self._wanted: dict[str, set[str]] = defaultdict(set)
        self._seen: dict[str, set[str]] = defaultdict(set)
        for condition in conditions:
            name, sign, value = (part.strip() for part in condition.partition("="))
            if not (name and sign):
                raise InputError(f"A filter reads FIELD=VALUE, as in genre=news, not {shown(condition)}.")
            self._wanted[name].add(value)

    def __call__(self, metadata: Metadata) -> bool:
        for name, value in metadata.items() if self._wanted else ():
            if len(self._seen[name]) <= _NAMED:
                self._seen[name].update(_texts(value))
        return all(values.intersection(_texts(metadata.get(name, ""))) for name, values in self._wanted.items())

    def miss(self, corpus: str) -> InputError:
        if unknown := [name for name in self._wanted if name not in self._seen]:
            known = f"Its fields are {_some(self._seen)}." if self._seen else "It has no metadata."
            return InputError(f"No document of {corpus} has the field {shown(unknown[0])}. {known}")
        known = " ".join(f"{name} has {_some(self._seen[name])}." for name in self._wanted)
        return InputError(f"No document of {corpus} has {' and '.join(self.conditions)}. {known}")


def choices(documents: Iterable[Metadata]) -> dict[str, int]:
    """How many documents meet each condition, for the fields that have few and short values."""
    fields: dict[str, Counter[str]] = defaultdict(Counter)
    for metadata in documents:
        for name, value in metadata.items():
            fields[name].update(set(_texts(value)))
    return {
        f"{name}={value}": count
        for name, counts in sorted(fields.items())
        if "=" not in name and not is_prediction(name) and max([len(counts), *map(len, counts)]) <= MAX_CHOICES
        for value, count in sorted(counts.items())
    }


def is_prediction(name: str) -> bool:
    """Whether a field of this name holds a system's order."""
    return re.fullmatch("(?:model)?pred(?:s|icted|ictions?)?(?:order|sentences|indices)?", plain_name(name)) is not None


def as_text(value: object) -> str:
    """As a table would hold it: 7.0 is "7", and True is "true"."""
    value = int(value) if isinstance(value, float) and value.is_integer() else value
    return value.strip() if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _texts(value: object) -> list[str]:
    return [as_text(one) for one in (value if isinstance(value, list) else [value])]


def _some(names: Iterable[str]) -> str:
    listed = sorted(names)
    return ", ".join(map(shown, listed[:_NAMED])) + " and more" * (len(listed) > _NAMED)
