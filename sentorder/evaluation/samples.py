"""Seeded samples of a corpus, shuffled for a model to order."""

import heapq
import random
import sys
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from operator import itemgetter
from typing import Any

from sentorder.errors import InputError
from sentorder.evaluation.metadata import Filter
from sentorder.options import Options
from sentorder.runtime.paths import fingerprint
from sentorder.text.corpus import Entry
from sentorder.text.limits import MAX_ITEMS, MIN_ITEMS, checked_items

MAX_PREDICTED_ITEMS = 1000  # no model reads them, but the metrics compare every pair


@dataclass(frozen=True)
class CorpusPuzzle:
    truth: list[str]
    shuffled: list[str]
    id: str = ""
    also: list[list[int]] = field(default_factory=list)  # other right orders, as indices into `truth`
    metadata: dict[str, Any] = field(default_factory=dict)


@dataclass
class Sample:
    puzzles: list[CorpusPuzzle] = field(default_factory=list)
    too_short: int = 0  # documents of the corpus that were left out: one sentence or none
    too_long: int = 0  # and those past the orderer's limits
    learned: int = 0  # and those that the model was retrained on
    where: list[str] = field(default_factory=list)  # the conditions on metadata that all these meet


def draw_sample(
    documents: Iterable[Entry],
    limit: int | None = None,
    seed: int = 0,
    learned: Collection[str] = (),
    wanted: Filter | None = None,
    *,
    for_models: bool = True,
) -> Sample:
    """A random `limit` documents, or all. For one seed, a smaller sample is the start of a larger one.

    `learned` has the digests of the documents to leave out. Neither it nor `wanted` changes the others' shuffles.
    A sample that is not for the models is theirs, and then as many longer documents as it has room for.
    """
    wanted = wanted or Filter()
    sample, rng, rng_of_long = Sample(where=wanted.conditions), random.Random(seed), random.Random(f"{seed} long")
    long_keys: list[float] = []

    def keyed() -> Iterator[tuple[float, Entry]]:
        for document in documents:
            key = rng.random() if _is_orderable(document) else None
            if key is None and not for_models and MIN_ITEMS <= len(document.sentences) <= MAX_PREDICTED_ITEMS:
                key = 1 + rng_of_long.random()
            if not wanted(document.metadata):
                continue
            if key is None:
                sample.too_short += len(document.sentences) < MIN_ITEMS
                sample.too_long += len(document.sentences) >= MIN_ITEMS
            elif learned and fingerprint(document.sentences) in learned:
                sample.learned += 1
            else:
                long_keys.extend([key] * (key >= 1))
                yield key, document

    drawn = heapq.nsmallest(sys.maxsize if limit is None else limit, keyed(), key=itemgetter(0))
    if drawn and drawn[0][0] < 1:  # the long ones gave way to shorter ones
        sample.too_long += sum(key > drawn[-1][0] for key in long_keys)
    for key, one in drawn:
        shuffled = random.Random(key).sample(one.sentences, len(one.sentences))
        sample.puzzles.append(CorpusPuzzle(one.sentences, shuffled, one.id, one.also, one.metadata))
    return sample


def sample_for(
    options: Options | None,
    documents: Iterable[Entry],
    name: str,
    limit: int | None,
    seed: int,
    learned: Collection[str] = (),
    where: Sequence[str] = (),
) -> Sample:
    """`draw_sample`, less what is too long for the method. Those go after the draw, so that methods share a sample."""
    if limit is not None and limit < 1:
        raise InputError(f"The limit must be at least 1 document, not {limit}.")
    sample = draw_sample(documents, limit, seed, learned, wanted := Filter(where), for_models=options is not None)
    if where and sample == Sample(where=sample.where):
        raise wanted.miss(name)
    if sample.learned and not sample.puzzles:
        raise InputError(f"The model was retrained on all of {name}, so that says nothing of it. Use other passages.")
    if not sample.puzzles:
        most = MAX_ITEMS if options else MAX_PREDICTED_ITEMS
        raise InputError(
            f"{name} has no document of {MIN_ITEMS} to {most:,} sentences ({sample.too_short:,} shorter, "
            f"{sample.too_long:,} longer). In plain text, put a blank line between documents and nowhere else."
        )
    if options is None:
        return sample
    drawn, sample.puzzles = sample.puzzles, []
    for puzzle in drawn:
        try:
            options.check(puzzle.truth)
            sample.puzzles.append(puzzle)
        except InputError as error:
            sample.too_long += 1
            if puzzle is drawn[-1] and not sample.puzzles:
                raise InputError(f"No document drawn from {name} can be ordered. {error}") from None
    return sample


def _is_orderable(document: Entry) -> bool:
    try:
        return bool(checked_items(document.sentences))
    except InputError:
        return False
