"""The old and the new paragraphs of a stretch, merged into one text whose differences are marked.

Sentences are moved whole, each with one space. So whichever changes a reader accepts, no sentence is lost or doubled.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from sentorder.documents.atoms import Atom
from sentorder.documents.blocks import Block
from sentorder.documents.pieces import Piece, Stretch
from sentorder.documents.prose import Placed, Sentence

Side = Literal["old", "new", "both"]


class Span(NamedTuple):
    """Atoms, or with a `piece` the mark that ends it."""

    side: Side
    atoms: Sequence[Atom] = ()
    move: int = 0  # the same number on both sides; 0 for a plain deletion or insertion
    sentence: Sentence | None = None
    piece: Piece | None = None


@dataclass
class Merged:
    """What stands in the place of a block."""

    old: Piece
    before: list[Piece] = field(default_factory=list)  # paragraphs that came here whole
    new: list[Piece] = field(default_factory=list)  # from its first piece that stays to its last
    after: list[Piece] = field(default_factory=list)


class Comparison:
    """Sentences of a block that `is_replaced` do not stay in place. Those that are not `movable` are typed again."""

    def __init__(
        self, stretches: Sequence[Stretch], is_replaced: Callable[[Block], bool], movable: Callable[[Sentence], bool]
    ) -> None:
        self._staying = {sentence for stretch in stretches for sentence in _staying(stretch, is_replaced)}
        self.merged = [merged for stretch in stretches for merged in self._merge(stretch)]
        self._moves: dict[Sentence, int] = {}
        self._whole: set[Block] = set()  # those that move as they are, mark and all
        olds = (piece for stretch in stretches for piece in stretch.old if not is_replaced(piece.block))
        earlier = {
            one.sentence: piece.prose.sentences[index - 1 : index]
            for piece in olds
            for index, one in enumerate(piece.placed)
        }
        for piece in (piece for stretch in stretches for piece in stretch.new if not is_replaced(piece.block)):
            sentences = [one.sentence for one in piece.placed]
            for before, sentence in zip([None, *sentences], sentences, strict=False):
                if sentence in earlier and sentence not in self._staying and movable(sentence):
                    goes_on = before in self._moves and earlier[sentence] == [before]
                    self._moves[sentence] = self._moves[before] if before and goes_on else len(self._moves) + 1
            if piece.is_as_written and all(sentence in self._moves for sentence in sentences):
                self._whole.add(piece.block)

    def whole(self, piece: Piece, side: Side) -> list[Span]:
        """A paragraph that is on one side only."""
        move = self._moves[piece.placed[0].sentence] if piece.block in self._whole else 0
        sentences = self._leading(piece.placed, (), side)
        return [
            Span(side, piece.lead, move),
            *sentences,
            Span(side, piece.tail, move),
            Span(side, (), move, piece=piece),
        ]

    def spans(self, merged: Merged) -> Iterator[Span]:
        """Of a block in which some sentence stays."""
        old, new = self._between(merged.old.placed), merged.new
        yield Span("both", merged.old.lead)
        gone, kept = next(old)
        yield from self._leading(gone, kept.gap if kept else (), "old")
        for piece in new:
            if not self._stays(piece):
                yield from self.whole(piece, "new")
                continue
            for position, (come, stays) in enumerate(self._between(piece.placed)):
                if stays is None or kept is None:
                    yield from self._trailing(come, "new")
                    break
                if kept.sentence is not self._first_staying(merged):
                    joint = (gone[0] if gone else kept).gap
                    if position:
                        yield from _difference(joint, (come[0] if come else stays).gap)
                    yield from self._leading(gone, kept.gap, "old")
                yield from self._leading(come, stays.gap, "new")
                yield from (span._replace(sentence=stays.sentence) for span in _difference(kept.atoms, stays.atoms))
                gone, kept = next(old)
            if kept:
                joint = (gone[0] if gone else kept).gap  # a plain space stays, so that a break is one change
                yield Span("both" if all(atom.text == " " for atom in joint) else "old", joint)
                yield Span("new", piece=piece)
        yield from self._trailing(gone, "old")
        yield Span("both", merged.old.tail)
        yield Span("both", piece=new[-1])

    def _first_staying(self, merged: Merged) -> Sentence:
        return next(one.sentence for one in merged.old.placed if one.sentence in self._staying)

    def _stays(self, piece: Piece) -> bool:
        return any(one.sentence in self._staying for one in piece.placed)

    def _merge(self, stretch: Stretch) -> list[Merged]:
        merged = {piece.block: Merged(piece) for piece in stretch.old}
        waiting: list[Piece] = []
        for piece in stretch.new:
            if self._stays(piece):
                place = merged[piece.block]
                (place.new if place.new else place.before).extend(waiting)
                place.new.append(piece)
                waiting = []
            else:
                waiting.append(piece)
        merged[stretch.old[-1].block].after = waiting
        for piece in stretch.new:
            if stay := merged[piece.block].new:  # the block's own start and end stay too
                piece.is_first, piece.is_last = piece is stay[0], piece is stay[-1]
        return list(merged.values())

    def _between(self, placed: Sequence[Placed]) -> Iterator[tuple[list[Placed], Placed | None]]:
        """Each sentence that stays, after those before it that do not. Then the rest, with None."""
        others: list[Placed] = []
        for one in placed:
            if one.sentence in self._staying:
                yield others, one
                others = []
            else:
                others.append(one)
        yield others, None

    def _leading(self, placed: Sequence[Placed], last_gap: Sequence[Atom], side: Side) -> Iterator[Span]:
        """Each with the space after it."""
        for one, gap in zip(placed, [*(one.gap for one in placed[1:]), last_gap], strict=False):
            move = self._moves.get(one.sentence, 0)
            yield from (Span(side, one.atoms, move, one.sentence), Span(side, gap, move))

    def _trailing(self, placed: Sequence[Placed], side: Side) -> Iterator[Span]:
        """Each with the space before it."""
        for one in placed:
            move = self._moves.get(one.sentence, 0)
            yield from (Span(side, one.gap, move), Span(side, one.atoms, move, one.sentence))


def _staying(stretch: Stretch, is_replaced: Callable[[Block], bool]) -> list[Sentence]:
    """As many sentences as can be that are still in their own block, and in their old order."""
    old = [(piece.block, one.sentence) for piece in stretch.old for one in piece.placed]
    ranks = {pair: rank for rank, pair in enumerate(old) if not is_replaced(pair[0])}
    chains: list[list[int]] = []  # of each length, the rising one that ends lowest
    for rank in (ranks.get((piece.block, one.sentence)) for piece in stretch.new for one in piece.placed):
        if rank is not None:
            length = bisect_left(chains, rank, key=lambda chain: chain[-1])
            chains[length : length + 1] = [[*(chains[length - 1] if length else []), rank]]
    return [old[rank][1] for chain in chains[-1:] for rank in chain]


def _difference(old: Sequence[Atom], new: Sequence[Atom]) -> list[Span]:
    """Of a sentence that gains a full stop, or of two spaces."""
    start = _shared(old, new)
    end = _shared(old[start:][::-1], new[start:][::-1])
    middles = Span("old", old[start : len(old) - end]), Span("new", new[start : len(new) - end])
    return [Span("both", old[:start]), *middles, Span("both", old[len(old) - end :])]


def _shared(old: Sequence[Atom], new: Sequence[Atom]) -> int:
    pairs = enumerate(zip(old, new, strict=False))
    return next((index for index, (a, b) in pairs if a.text != b.text), min(len(old), len(new)))
