"""What every format writes a file from: the paragraphs that now stand where some blocks stood."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, Protocol

from sentorder.documents.atoms import Atom
from sentorder.documents.blocks import Block
from sentorder.documents.passages import Section
from sentorder.documents.prose import Placed, Prose, Sentence, between


@dataclass(eq=False)
class Piece:
    """A paragraph of the copy. It has the looks of `block`, which has several pieces once it is split."""

    block: Block
    prose: Prose
    placed: list[Placed]
    is_first: bool = True  # of the block's pieces
    is_last: bool = True

    @property
    def is_as_written(self) -> bool:
        return self.is_first and self.is_last and self.placed == self.prose.as_written()

    @property
    def lead(self) -> Sequence[Atom]:
        return self.prose.lead if self.is_first else ()

    @property
    def tail(self) -> Sequence[Atom]:
        return self.prose.tail if self.is_last else ()

    @property
    def atoms(self) -> list[Atom]:
        atoms = [atom for one in self.placed for atom in (*one.gap, *one.atoms)]
        return [*between(None, self.lead, None), *atoms, *between(None, self.tail, None)]


class Stretch(NamedTuple):
    """Neighbouring blocks, as they were and as they are."""

    old: list[Piece]
    new: list[Piece]

    @property
    def is_changed(self) -> bool:
        return any(not new.is_as_written or new.block is not old.block for old, new in zip(*self, strict=False))


class Source(Protocol):
    """A file that was read."""

    @property
    def format(self) -> str: ...

    blocks: list[Block]
    words: int

    def text(self, stretches: Sequence[Stretch]) -> str: ...

    def write(self, stretches: Sequence[Stretch]) -> bytes: ...

    def write_tracked(self, stretches: Sequence[Stretch], comments: Mapping[Sentence, str]) -> bytes: ...


def stretch_of(runs: Sequence[Section]) -> Stretch:
    """Of one run of paragraphs, or of those of one block that is checked in parts."""
    proses = {paragraph.block: paragraph.prose for run in runs for paragraph in run.original}
    pieces: list[Piece] = []
    for run in runs:
        for paragraph in run.members:
            prose, span = paragraph.prose, paragraph.span
            if pieces and paragraph is run.members[0]:
                pieces[-1].placed += prose.placed(span, paragraph.members, after=pieces[-1].placed[-1])
            else:
                pieces.append(Piece(paragraph.block, prose, prose.placed(span, paragraph.members)))
    for block in proses:
        for before, after in pairwise(piece for piece in pieces if piece.block is block):
            before.is_last = after.is_first = False
    return Stretch([Piece(block, prose, prose.as_written()) for block, prose in proses.items()], pieces)


def by_slot(stretches: Sequence[Stretch]) -> dict[Block, list[Piece]]:
    """For the place of each block, what now stands there, if that has changed. In the order of the file."""
    filled: dict[Block, list[Piece]] = {}
    for old, new in stretches:
        slots = (piece.block for piece in old)
        for piece in new:
            if piece.is_first:
                pieces = filled[next(slots)] = []
            pieces.append(piece)
    return {
        slot: new for slot, new in filled.items() if new[1:] or new[0].block is not slot or not new[0].is_as_written
    }
