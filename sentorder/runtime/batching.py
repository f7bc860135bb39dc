"""Cutting a stream into runs of a bounded size."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")


def runs(things: Iterable[T], size: Callable[[T], float], limit: float) -> Iterator[list[T]]:
    """The things in their order, in runs whose sizes add up to at most `limit`, unless one thing alone is larger."""
    run: list[T] = []
    used = 0.0
    for thing in things:
        own = size(thing)
        if run and used + own > limit:
            yield run
            run, used = [], 0.0
        run.append(thing)
        used += own
    if run:
        yield run
