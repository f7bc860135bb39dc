"""Which documents a run sees, and in which batches."""

import random
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from typing import TypeVar

Encoded = list[list[int]]  # a document: the token ids of each item
T = TypeVar("T")


def token_count(document: Encoded) -> int:
    return sum(map(len, document))


def shuffled(things: Sequence[T], rng: random.Random) -> list[T]:
    copy = list(things)
    rng.shuffle(copy)
    return copy


def draw(
    documents: Sequence[Sequence[str]], encode: Callable[[Sequence[str]], Encoded], tokens: float, rng: random.Random
) -> Iterator[Sequence[str]]:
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


def like_length_batches(documents: Sequence[T], size: Callable[[T], int], limit: int) -> list[list[T]]:
    """Batches whose padded size is at most `limit`, unless one document alone is larger."""
    batches: list[list[T]] = []
    for document in sorted(documents, key=size):
        if not batches or (len(batches[-1]) + 1) * size(document) > limit:
            batches.append([])
        batches[-1].append(document)
    return batches
