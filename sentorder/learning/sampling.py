"""Which documents a run sees."""

import random
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeVar

T = TypeVar("T")


def shuffled(things: Sequence[T], rng: random.Random) -> list[T]:
    copy = list(things)
    rng.shuffle(copy)
    return copy


def draw(one_pass: Callable[[], Sequence[T]], size: Callable[[T], float], total: float) -> Iterator[T]:
    """From one pass after another, until the sizes reach `total`. So nothing comes twice before all has come once."""
    while True:
        for thing in one_pass():
            if total <= 0:
                return
            total -= size(thing)
            yield thing


class Jumble(NamedTuple):
    items: list[str]
    order: list[int]  # the items' indices in the author's order


def jumbles(documents: Sequence[Sequence[str]], rng: random.Random) -> list[Jumble]:
    """The documents in a random order, each with its items in a random order."""
    shuffles = [(document, shuffled(range(len(document)), rng)) for document in shuffled(documents, rng)]
    return [
        Jumble([document[place] for place in places], sorted(range(len(places)), key=places.__getitem__))
        for document, places in shuffles
    ]
