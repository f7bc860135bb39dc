"""Measures the draft checker on clean passages, and on as many with one planted fault.

python training/benchmarks/drafts.py CORPORA
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import typer
from rich.progress import track

from sentorder import Orderer
from sentorder.decoding.draft import DraftCheck
from training import planted

MOVE, STRAY, HOME, BREAK, PARAGRAPH = "move", "stray", "other paragraph", "break", "paragraph move"


class Proposal(NamedTuple):
    kind: str
    probability: float
    mend: object  # the new order of the items, or the place that it names


class Trial(NamedTuple):
    row: str
    proposal: Proposal | None  # the first
    right: tuple[str, object] | None = None  # the kind and the mend that the fault needs

    @property
    def is_right(self) -> bool:
        return (self.proposal and (self.proposal.kind, self.proposal.mend)) == self.right


def first_proposal(check: DraftCheck, move: str = MOVE) -> Proposal | None:
    if check.strays:
        return Proposal(STRAY, check.stray_probabilities[check.strays[0]], check.strays[0])
    if check.moves:
        return Proposal(move, check.moves[0].probability, [check.items[item] for item in check.moves[0].order])
    return Proposal(BREAK, check.break_probabilities[check.breaks[0]], check.breaks[0]) if check.breaks else None


def paragraph_trials(orderer: Orderer, one: planted.Paragraph) -> Iterator[Trial]:
    yield Trial(f"A clean paragraph, `{one.corpus}`", first_proposal(orderer.check(one.clean)))
    yield Trial(f"A moved sentence, `{one.corpus}`", first_proposal(orderer.check(one.moved)), (MOVE, one.clean))
    found = first_proposal(orderer.check(one.foreign.items))
    yield Trial(f"A stray from another document, `{one.corpus}`", found, (STRAY, one.foreign.at))


def essay_trials(orderer: Orderer, essay: planted.Essay) -> Iterator[Trial]:
    clean, moved = (orderer.check(items, are_paragraphs=True) for items in (essay.texts, essay.moved))
    yield Trial("A clean run of paragraphs", first_proposal(clean, PARAGRAPH))
    yield Trial("A moved paragraph", first_proposal(moved, PARAGRAPH), (PARAGRAPH, essay.texts))
    yield Trial("A missing break", first_proposal(orderer.check(essay.merged.items)), (BREAK, essay.merged.at))
    items, at = essay.host
    found = first_proposal(check := orderer.check(items))
    if check.strays and (home := orderer.find_home(items[check.strays[0]], essay.others)):
        found = Proposal(HOME, home.probability, (check.strays[0], home.paragraph))
    yield Trial("A sentence of another paragraph", found, (HOME, (at, essay.home[0])))
    home = orderer.find_home(essay.foreign, essay.others)
    yield Trial("A stray that has no home", Proposal(HOME, home.probability, home.paragraph) if home else None)
    odd = orderer.read(items).without_stray().stray
    yield Trial("The odd one out", Proposal("odd one out", odd.probability, odd.item), ("odd one out", at))


def print_tables(trials: Sequence[Trial]) -> None:
    rows, kinds = defaultdict(list), defaultdict(list)
    for trial in trials:
        for row in dict.fromkeys([trial.row, trial.row.partition(",")[0]]):
            rows[row].append(trial)
        if trial.proposal:
            kinds[trial.proposal.kind].append((trial.is_right, trial.proposal.probability))
    print(f"| Passage | Sample | Mended, or left alone | Any proposal |\n|{'---|' * 4}")
    for name, own in sorted(rows.items()):
        right, proposed = fmean(one.is_right for one in own), fmean(bool(one.proposal) for one in own)
        print(f"| {name} | {len(own)} | {right:.1%} | {proposed:.1%} |")
    print(f"\n| Kind | Findings | Right | Mean probability |\n|{'---|' * 4}")
    for name, found in kinds.items():
        print(f"| {name} | {len(found)} |", *(f"{fmean(column):.1%} |" for column in zip(*found, strict=True)))


def main(
    corpora: Path, paragraphs: int = 60, essays: int = 30, split: str = "test", models: Path | None = None
) -> None:
    """--paragraphs and --essays count those of each corpus."""
    orderer = Orderer(models)
    trials = [
        t for one in track(planted.paragraphs(corpora, split, paragraphs)) for t in paragraph_trials(orderer, one)
    ]
    trials += [t for essay in track(planted.essays(corpora, split, essays)) for t in essay_trials(orderer, essay)]
    print_tables(trials)


if __name__ == "__main__":
    typer.run(main)
