"""Samples of the corpora, as the scripts in this folder use them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import groupby, islice
from pathlib import Path

from sentorder.decoding.plan import canonical_order
from sentorder.evaluation.samples import CorpusPuzzle, draw_sample
from sentorder.text.corpus import Entry, read_corpus

LONG_PASSAGES = {10: 12, 16: 6, 30: 3}  # sentences: passages. Without these, confidence there would be a guess
SHORTEST_RUN, LONGEST_RUN = 4, 6  # paragraphs


def puzzles(file: Path, limit: int | None, length: int | None = None) -> list[CorpusPuzzle]:
    """The sample of `sentorder evaluate --seed 0`, with the items in the order in which models see them.

    With `length`, the sample is of long passages: each source document's paragraphs, joined and cut.
    """
    return _sample(_long_passages(file, length) if length else read_corpus(file), limit)


def paragraph_puzzles(file: Path, limit: int | None) -> list[CorpusPuzzle]:
    """Whole paragraphs as items: each source document's first run of them."""
    firsts = ((name, run) for name, own in source_paragraphs(file).items() for run in islice(paragraph_runs(own), 1))
    return _sample((Entry(name, [*map(" ".join, run)]) for name, run in firsts), limit)


def valid_puzzles(corpora: Path, counts: Mapping[str, int], share: float) -> list[CorpusPuzzle]:
    """So many documents of each corpus, times `share`."""
    return [
        p for name, count in counts.items() for p in puzzles(corpora / name / "valid.jsonl.gz", round(share * count))
    ]


def long_puzzles(corpora: Path, share: float) -> list[CorpusPuzzle]:
    file = corpora / "openstax" / "valid.jsonl.gz"
    return [p for length, count in LONG_PASSAGES.items() for p in puzzles(file, round(share * count), length)]


def source_paragraphs(file: Path) -> dict[str, dict[tuple[int, ...], list[str]]]:
    """Each source document's paragraphs, by number. A paragraph's id is its source's, followed by its number."""
    found: dict[str, dict[tuple[int, ...], list[str]]] = defaultdict(dict)
    for paragraph in read_corpus(file):
        name, numbers, _ = re.split(r"(?<!^wiki)((?:-\d+)+)$", paragraph.id)
        found[name][tuple(map(int, numbers[1:].split("-")))] = paragraph.sentences
    return {name: dict(sorted(paragraphs.items())) for name, paragraphs in found.items()}


def paragraph_runs(document: Mapping[tuple[int, ...], list[str]]) -> Iterator[list[list[str]]]:
    """Paragraphs that follow each other directly."""
    for _, run in groupby(enumerate(document.items()), lambda entry: entry[1][0][-1] - entry[0]):
        if len(own := [paragraph for _, (_, paragraph) in run]) >= SHORTEST_RUN:
            yield own[:LONGEST_RUN]


def sources(file: Path) -> Iterator[Entry]:
    """Each source document's paragraphs, joined."""
    for name, paragraphs in source_paragraphs(file).items():
        yield Entry(name, [sentence for paragraph in paragraphs.values() for sentence in paragraph])


def _sample(documents: Iterable[Entry], limit: int | None) -> list[CorpusPuzzle]:
    return [
        replace(puzzle, shuffled=[puzzle.shuffled[index] for index in canonical_order(puzzle.shuffled)])
        for puzzle in draw_sample(documents, limit).puzzles
    ]


def _long_passages(file: Path, length: int) -> Iterator[Entry]:
    return (Entry(whole.id, whole.sentences[:length]) for whole in sources(file) if len(whole.sentences) >= length)
