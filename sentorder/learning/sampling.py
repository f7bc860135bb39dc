"""Which documents a run sees."""

import random
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple, TypeVar

from sentorder.models.tokens import Encoded, token_count

T = TypeVar("T")


def shuffled(things: Sequence[T], rng: random.Random) -> list[T]:
    copy = list(things)
    rng.shuffle(copy)
    return copy


def draw(
    documents: Sequence[list[str]], encode: Callable[[Sequence[str]], Encoded], tokens: float, rng: random.Random
) -> Iterator[list[str]]:
    """Random documents until `tokens` are spent. None comes twice before all have come once."""
    while True:
        for document in rng.sample(documents, len(documents)):
            if tokens <= 0:
                return
            tokens -= token_count(encode(document))
            yield document


def opening(document: Encoded, tokens: int) -> Encoded:
    """As many whole items from the start as fit."""
    return [item for item, end in zip(document, accumulate(map(len, document)), strict=True) if end <= tokens]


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
