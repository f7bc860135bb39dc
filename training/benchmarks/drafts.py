"""Measures the draft checker: on each paragraph untouched, and with one sentence moved at random.

python training/benchmarks/drafts.py CORPORA
"""

import random
from pathlib import Path
from statistics import fmean

import typer
from rich.progress import track

from sentorder import Orderer
from sentorder.decoding.draft import moved
from sentorder.evaluation.samples import CorpusPuzzle
from training.corpora import puzzles

CORPORA = ("wikipedia", "openstax", "roc")


def spoiled(puzzle: CorpusPuzzle) -> list[str]:
    """The true order with any one sentence moved to any other place."""
    rng, size = random.Random(puzzle.id), len(puzzle.truth)
    while (draft := [puzzle.truth[i] for i in moved(size, *rng.sample(range(size), 2))]) == puzzle.truth:
        pass
    return draft


def outcomes(orderer: Orderer, puzzle: CorpusPuzzle) -> tuple[bool, bool, bool]:
    """Whether the untouched paragraph is left alone, the first proposal mends the other, and it gets any proposal."""
    draft = spoiled(puzzle)
    moves = orderer.check(draft).moves
    is_restored = bool(moves) and [draft[i] for i in moves[0].order] == puzzle.truth
    return not orderer.check(puzzle.truth).moves, is_restored, bool(moves)


def print_row(name: str, rows: list[tuple[bool, bool, bool]]) -> None:
    print(f"| {name} | {len(rows)} |", *(f"{fmean(column):.1%} |" for column in zip(*rows, strict=True)), flush=True)


def main(corpora: Path, documents: int = 100, split: str = "test", models: Path | None = None) -> None:
    orderer, everything = Orderer(models), []
    print(f"| Corpus | Paragraphs | Untouched: left alone | Moved: restored | Moved: any proposal |\n|{'---|' * 5}")
    for name in CORPORA:
        rows = [outcomes(orderer, p) for p in track(puzzles(corpora / name / f"{split}.jsonl.gz", documents), name)]
        print_row(f"`{name}`", rows)
        everything += rows
    print_row("All", everything)


if __name__ == "__main__":
    typer.run(main)
