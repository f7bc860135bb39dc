"""Parting a corpus into what a fine-tuning learns from and what it is scored on. Imports no torch."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from sentorder.errors import InputError
from sentorder.evaluation.predictions.matching import letters
from sentorder.evaluation.samples import CorpusPuzzle, draw_sample
from sentorder.learning.retraining.dataset import HELD_OUT_ONE_IN, MIN_EACH_SIDE, Labelled
from sentorder.text.corpus import Entry

MAX_SCORED = 300  # of the held-out documents


@dataclass(frozen=True)
class Split:
    learned: list[CorpusPuzzle]
    held_out: list[CorpusPuzzle]  # those that are scored
    repeats: int  # documents that were left out, as copies of another or near copies of a held-out one
    unorderable: int
    digests: set[str]  # of all on the learning side, with their copies


def split(documents: Iterable[Entry], name: str, limit: int | None = None) -> Split:
    """The text alone decides the side, as in retraining, so no later tuning is scored on what this one learned."""
    sample = draw_sample(documents, limit)
    sides: dict[bool, dict[str, CorpusPuzzle]] = {False: {}, True: {}}
    digests = set()
    for puzzle in sample.puzzles:
        passage = Labelled(puzzle.truth)
        sides[passage.is_held_out].setdefault(passage.key, puzzle)
        digests |= set() if passage.is_held_out else {passage.digest}
    held_out = list(sides[True].values())
    learned = _unlike(sides[False].values(), held_out[:MAX_SCORED])
    if min(len(learned), len(held_out)) < MIN_EACH_SIDE:
        raise InputError(
            f"{name} gives {len(learned):,} different documents to learn from and {len(held_out):,} to hold out, and "
            f"each side needs {MIN_EACH_SIDE}. About one in {HELD_OUT_ONE_IN} is held out. Give more documents."
        )
    repeats = len(sample.puzzles) - len(learned) - len(held_out)
    return Split(learned, held_out[:MAX_SCORED], repeats, sample.too_short + sample.too_long, digests)


def _unlike(puzzles: Iterable[CorpusPuzzle], held_out: list[CorpusPuzzle]) -> list[CorpusPuzzle]:
    """Those that share at most half of the shorter one's sentences with each held-out document."""
    scored = [set(map(letters, puzzle.truth)) for puzzle in held_out]
    holders = defaultdict(list)
    for number, sentences in enumerate(scored):
        for sentence in sentences:
            holders[sentence].append(number)

    def is_unlike(sentences: set[str]) -> bool:
        shared = Counter(number for sentence in sentences for number in holders.get(sentence, ()))
        return all(2 * count <= min(len(sentences), len(scored[number])) for number, count in shared.items())

    return [puzzle for puzzle in puzzles if is_unlike(set(map(letters, puzzle.truth)))]
