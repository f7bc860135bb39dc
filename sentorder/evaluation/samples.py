"""Seeded samples of a corpus, shuffled for a model to order."""

import heapq
import random
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field

from sentorder.errors import InputError
from sentorder.options import Options
from sentorder.runtime.paths import fingerprint
from sentorder.text.corpus import Entry
from sentorder.text.limits import MAX_ITEMS, MIN_ITEMS, checked_items


@dataclass(frozen=True)
class CorpusPuzzle:
    truth: list[str]
    shuffled: list[str]
    id: str = ""


@dataclass
class Sample:
    puzzles: list[CorpusPuzzle] = field(default_factory=list)
    too_short: int = 0  # documents of the corpus that were left out: one sentence or none
    too_long: int = 0  # and those past the orderer's limits
    learned: int = 0  # and those that the model was retrained on


def draw_sample(
    documents: Iterable[Entry], limit: int | None = None, seed: int = 0, learned: Collection[str] = ()
) -> Sample:
    """A random `limit` documents, or all. For one seed, a smaller sample is the start of a larger one.

    `learned` has the digests of the documents to leave out. The others are shuffled as they would be with them.
    """
    sample = Sample()
    rng = random.Random(seed)

    def keyed() -> Iterator[tuple[float, list[str], str]]:
        for document in _orderable(documents, sample):
            key = rng.random()
            if learned and fingerprint(document.sentences) in learned:
                sample.learned += 1
            else:
                yield key, document.sentences, document.id

    for key, truth, name in sorted(keyed()) if limit is None else heapq.nsmallest(limit, keyed()):
        sample.puzzles.append(CorpusPuzzle(truth, random.Random(key).sample(truth, len(truth)), name))
    return sample


def sample_for(
    options: Options, documents: Iterable[Entry], name: str, limit: int | None, seed: int, learned: Collection[str] = ()
) -> Sample:
    """`draw_sample`, less what is too long for the method. Those go after the draw, so that methods share a sample."""
    sample = draw_sample(documents, limit, seed, learned)
    if sample.learned and not sample.puzzles:
        raise InputError(f"The model was retrained on all of {name}, so that says nothing of it. Use other passages.")
    if not sample.puzzles:
        raise InputError(
            f"{name} has no document of {MIN_ITEMS} to {MAX_ITEMS} sentences ({sample.too_short:,} shorter, "
            f"{sample.too_long:,} longer). In plain text, put a blank line between documents and nowhere else."
        )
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


def _orderable(documents: Iterable[Entry], sample: Sample) -> Iterator[Entry]:
    for document in documents:
        try:
            checked_items(document.sentences)
        except InputError:
            if len(document.sentences) < MIN_ITEMS:
                sample.too_short += 1
            else:
                sample.too_long += 1
        else:
            yield document
