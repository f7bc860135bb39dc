"""Clean passages, and copies of them with one fault planted, for fitting and measuring the draft checker."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from sentorder.decoding.draft_evidence import moved
from training.corpora import paragraph_runs, puzzles, source_paragraphs

PARAGRAPH_CORPORA = ("wikipedia", "openstax", "roc")
ESSAY_CORPORA = ("openstax", "onestop")  # these have runs of paragraphs


class Planted(NamedTuple):
    items: list[str]
    at: int  # the stray, or the sentence that should open a paragraph


@dataclass(frozen=True)
class Paragraph:
    corpus: str
    clean: list[str]
    moved: list[str]
    foreign: Planted  # with a sentence of another document of its corpus


@dataclass(frozen=True)
class Essay:
    clean: list[list[str]]
    moved: list[str]  # its paragraphs as items, with one in the wrong place
    merged: Planted  # two neighbours without their break
    foreign: str  # a sentence of another essay
    host: Planted  # a paragraph with a sentence of another paragraph
    others: list[list[str]]  # all but the host, without that sentence
    home: tuple[int, int]  # its paragraph among those, and its position

    @property
    def texts(self) -> list[str]:
        return [" ".join(paragraph) for paragraph in self.clean]


def paragraphs(corpora: Path, split: str, each: int) -> list[Paragraph]:
    """So many of each corpus."""
    found = []
    for name in PARAGRAPH_CORPORA:
        file = corpora / name / f"{split}.jsonl.gz"
        documents = [list(own.values()) for own in source_paragraphs(file).values()]
        documents = [[story] for story in documents[0]] if len(documents) == 1 else documents
        for puzzle in puzzles(file, each):
            rng = random.Random(puzzle.id)
            spoiled = _with_a_move(puzzle.truth, rng)
            stray = rng.choice(rng.choice(rng.choice([own for own in documents if puzzle.truth not in own])))
            found.append(Paragraph(name, puzzle.truth, spoiled, _with(puzzle.truth, stray, rng)))
    return found


def essays(corpora: Path, split: str, each: int) -> list[Essay]:
    """Up to so many of each corpus, each from a document of its own."""
    found = []
    for name in ESSAY_CORPORA:
        rng = random.Random(name)
        documents = source_paragraphs(corpora / name / f"{split}.jsonl.gz")
        by_source = {source.rsplit("-", name == "onestop")[0]: own for source, own in documents.items()}  # one level
        runs = [rng.choice(own) for document in by_source.values() if (own := list(paragraph_runs(document)))]
        rng.shuffle(runs)
        found += [_essay(run, rng.choice(rng.choice(runs[index - 1])), rng) for index, run in enumerate(runs[:each])]
    return found


def _essay(clean: list[list[str]], foreign: str, rng: random.Random) -> Essay:
    spoiled = _with_a_move([" ".join(paragraph) for paragraph in clean], rng)
    first = rng.randrange(len(clean) - 1)
    merged = Planted([*clean[first], *clean[first + 1]], len(clean[first]))
    others = [list(paragraph) for paragraph in clean]
    host = others.pop(rng.randrange(len(others)))
    position = rng.randrange(len(others[source := rng.randrange(len(others))]))
    with_stray = _with(host, others[source].pop(position), rng)
    return Essay(clean, spoiled, merged, foreign, with_stray, others, (source, position))


def _with_a_move(items: Sequence[str], rng: random.Random) -> list[str]:
    """Any one item in any other place."""
    while (draft := [items[i] for i in moved(len(items), *rng.sample(range(len(items)), 2))]) == items:
        pass
    return draft


def _with(items: Sequence[str], stray: str, rng: random.Random) -> Planted:
    at = rng.randint(0, len(items))
    return Planted([*items[:at], stray, *items[at:]], at)
