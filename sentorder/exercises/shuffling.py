"""Seeded shuffles that never read as the answer. Teachers grade by them later, so they must not change."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from hashlib import sha256
from itertools import islice, pairwise, zip_longest
from operator import eq
from random import Random

from sentorder.exercises.exercise import Exercise, Shuffle

_TRIES = 60

Order = tuple[int, ...]


def shuffles(exercise: Exercise, seed: int, versions: int) -> list[Shuffle]:
    """Those that the exercise keeps, and new ones up to `versions`, in which only the free sentences move.

    A new one is no accepted order and differs from the other versions, where it can. Next to that, it should leave
    little of the answer standing, and share few places with the other versions.
    """
    chosen, free = list(exercise.shuffles), exercise.free
    if len(chosen) >= versions:
        return chosen
    sentences = exercise.sentences
    typed = list(map("".join, zip_longest(exercise.prefixes, sentences, fillvalue="")))
    truth = tuple(map(sentences.index, sentences))  # equal sentences have one number
    joins, given = set(pairwise(truth)), len(exercise.given)
    used: Counter[Order] = Counter()

    def reading(shown: Sequence[int]) -> Order:
        return tuple(map(truth.__getitem__, shown))

    def draws() -> Iterator[tuple[Order, Order]]:
        # Python promises the same numbers in every release for random() alone, not for shuffle().
        numbers = iter(Random(repr((seed, [sentence.encode() for sentence in typed]))).random, None)
        while True:
            shown = sorted(free, key=dict(zip(free, numbers, strict=False)).__getitem__)
            for place in exercise.given:
                shown.insert(place, place)
            if (read := reading(shown)) != truth:
                yield tuple(shown), read

    def faults(draw: tuple[Order, Order]) -> tuple[bool, int, bool, int]:
        shown, read = draw
        standing = sum(map(eq, read, truth)) - given + sum(map(joins.__contains__, pairwise(read)))
        shared = max((sum(map(eq, read, earlier)) for earlier in used), default=0)
        is_accepted = bool(exercise.accepted) and exercise.is_right(shown)
        return is_accepted, used[read], shown == backwards or standing > len(free) // 3, shared

    mirrored = dict(zip(free, reversed(free), strict=True))
    backwards = tuple(mirrored.get(place, place) for place in range(len(truth)))
    stream = draws()
    for version in range(versions):
        tries = dict(islice(stream, _TRIES))
        if version == len(chosen):
            shown = min(tries.items(), key=faults)[0]
            chosen.append(Shuffle(shown, _stamp([sentences[place] for place in shown])))
        used[reading(chosen[version].shown)] += 1
    return chosen


def _stamp(shown: list[str]) -> str:
    """Of nothing but what a pupil sees, so that it cannot betray the answer."""
    return sha256(json.dumps(shown).encode()).hexdigest()[:8]
