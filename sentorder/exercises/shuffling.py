"""Seeded shuffles that never read as the answer. Teachers grade by them later, so they must not change."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from operator import eq
from random import Random

_TRIES = 60


def shuffles(sentences: Sequence[str], free: Sequence[int], seed: int, versions: int) -> list[list[int]]:
    """For each version, the true places in the order shown. Only the `free` ones move, and two of them must differ.

    Versions differ where they can. Next to that, a shuffle should leave little of the answer standing,
    and share few places with the other versions.
    """
    random = Random(repr((seed, [sentence.encode() for sentence in sentences])))
    used: Counter[tuple[str, ...]] = Counter()
    joins = set(pairwise(sentences))

    def texts(shown: list[int]) -> tuple[str, ...]:
        return tuple(sentences[place] for place in shown)

    def faults(shown: list[int]) -> tuple[int, bool, int]:
        read = texts(shown)
        standing = sum(read[place] == sentences[place] for place in free) + sum(j in joins for j in pairwise(read))
        shared = max((sum(map(eq, read, earlier)) for earlier in used), default=0)
        is_backwards = [shown[place] for place in reversed(free)] == list(free)
        return used[read], is_backwards or standing > len(free) // 3, shared

    def draws() -> Iterator[list[int]]:
        while True:
            # Python promises the same numbers in every release for random() alone, not for shuffle().
            moved = dict(zip(free, sorted(free, key=lambda _: random.random()), strict=True))
            shown = [moved.get(place, place) for place in range(len(sentences))]
            if texts(shown) != tuple(sentences):
                yield shown

    chosen = []
    for _ in range(versions):
        chosen.append(min(islice(draws(), _TRIES), key=faults))
        used[texts(chosen[-1])] += 1
    return chosen
