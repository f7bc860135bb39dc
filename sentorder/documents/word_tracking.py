"""A Word file in which the difference between a draft and its mended form is tracked."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import deepcopy
from itertools import groupby, islice
from typing import Any

from sentorder.documents import word_runs
from sentorder.documents.atoms import Atom
from sentorder.documents.blocks import Block
from sentorder.documents.pieces import Piece, Stretch
from sentorder.documents.prose import Sentence
from sentorder.documents.tracking import Comparison, Merged, Side, Span
from sentorder.documents.word_copy import WordCopy
from sentorder.documents.word_marks import REVISIONS, Marks, spell_out_fields
from sentorder.documents.word_spreads import Spread, is_mark, is_spacer
from sentorder.files.word import W, WordFile

_IS_GONE = "w:pPr/w:rPr/w:del | w:pPr/w:rPr/w:moveFrom"
_KINDS = {("old", False): "del", ("new", False): "ins", ("old", True): "moveFrom", ("new", True): "moveTo"}


class Tracker:
    """`spread_of` and `in_word` give a block's place and an atom's form in the file, if they were read from another."""

    def __init__(
        self,
        file: WordFile,
        spread_of: Callable[[Block], Spread] = lambda block: block.place,
        in_word: Callable[[Sequence[Atom]], Sequence[Atom]] = list,
    ) -> None:
        self._copy, self._spread_of, self._in_word = WordCopy(file), spread_of, in_word
        self._marks = Marks(self._copy)

    def write(self, stretches: Sequence[Stretch], comments: Mapping[Sentence, str]) -> bytes:
        self._comments = comments
        changed = {piece.block for stretch in stretches for piece in stretch.new if not piece.is_as_written}
        replaced = {block for block in changed if len(self._spread_of(block).paragraphs) > 1}
        self._comparison = Comparison(stretches, replaced.__contains__, self._can_move)
        for merged in self._comparison.merged:
            self._write(merged)
        self._marks.copy_comments()
        self._marks.mark_notes()
        self._marks.spare_last_mark()
        return self._copy.to_bytes()

    def _can_move(self, sentence: Sentence) -> bool:
        """Word nests a deletion in someone's earlier change, but not a move. So it does when text is cut and pasted."""
        parts = (part for atom in self._in_word(sentence.atoms) for part in (*atom.wrappers, atom.source))
        return not any(not isinstance(part, str) and part.tag in (*REVISIONS, f"{W}p") for part in parts)

    def _write(self, merged: Merged) -> None:
        spread = self._spread_of(merged.old.block)
        first, last = (self._copy.twins[spread.paragraphs[end]] for end in (0, -1))
        if not merged.new and spread.spacer is not None:
            self._delete_spacer(first, last)
        for piece in merged.before:
            for made in (*self._one_sided(piece, "new"), *self._spacer(spread)):
                first.addprevious(made)
        for made in reversed([e for p in merged.after for e in (*self._spacer(spread), *self._one_sided(p, "new"))]):
            last.addnext(made)
        commented = [sentence for sentence in merged.old.prose.sentences if sentence in self._comments]
        if not merged.new:
            self._copy.replace(spread.paragraphs, self._one_sided(merged.old, "old"))
        elif not merged.new[0].is_as_written or (commented and first is last):
            self._copy.replace(spread.paragraphs, list(self._paragraphs(list(self._comparison.spans(merged)))))
        else:
            self._comment_on([first, last], commented)

    def _one_sided(self, piece: Piece, side: Side) -> list[Any]:
        """A paragraph that is stored as several is deleted or inserted whole."""
        spread = self._spread_of(piece.block)
        if len(spread.paragraphs) == 1:
            return list(self._paragraphs(self._comparison.whole(piece, side)))
        if side == "old":
            paragraphs = list(map(deepcopy, spread.paragraphs))
        else:
            atoms = [atom for atom in piece.atoms if not (is_mark(atom) and atom.source.xpath(_IS_GONE))]
            paragraphs = spread.rebuilt(atoms, is_first=piece.is_first, is_last=piece.is_last)
        for paragraph in paragraphs:
            self._mark(paragraph, side, _KINDS[side, False])
            self._marks.mark_end(paragraph, _KINDS[side, False])
        if side == "new":
            self._comment_on(paragraphs, (one.sentence for one in piece.placed))
        return paragraphs

    def _paragraphs(self, spans: Sequence[Span]) -> Iterator[Any]:
        """The paragraphs that the spans' marks end, and the ends of ranges that hold such a mark."""
        start = 0
        for end, mark in enumerate(spans):
            if piece := mark.piece:
                spread = self._spread_of(piece.block)
                shell = spread.shell(is_first=piece.is_first, is_last=piece.is_last)
                self._fill(shell, spans[start:end])
                start = end + 1
                if mark.side != "both":
                    self._marks.mark_end(shell, _KINDS[mark.side, bool(mark.move)])
                yield shell
                if mark.move:
                    yield shell[-1]  # which leaves the paragraph, to stand after it
                if mark.side == "new" and start < len(spans):
                    yield from self._spacer(spread)

    def _fill(self, paragraph: Any, spans: Sequence[Span]) -> None:
        spans = [span._replace(atoms=[a for a in self._in_word(span.atoms) if not is_mark(a)]) for span in spans]
        housed = iter(word_runs.housed(paragraph, [atom for span in spans for atom in span.atoms]))
        spans = [span._replace(atoms=list(islice(housed, len(span.atoms)))) for span in spans if span.atoms]
        about = [span.sentence if span.side != "old" and span.sentence in self._comments else None for span in spans]
        marks = {
            sentence: self._marks.comment(self._comments[sentence]) for sentence in dict.fromkeys(about) if sentence
        }
        lasts = {sentence: index for index, sentence in enumerate(about)}
        for (side, move), group in groupby(enumerate(spans), lambda pair: (pair[1].side, pair[1].move)):
            kind = _KINDS.get((side, bool(move)))
            edges = self._marks.move_range(kind, move) if kind and move else ()
            paragraph.extend(edges[:1])
            for sentence, part in groupby(group, lambda pair: about[pair[0]]):
                indices, members = zip(*part, strict=True)
                holder = word_runs.rebuilt(paragraph.makeelement(f"{W}p"), [a for span in members for a in span.atoms])
                if kind:
                    self._mark(holder, side, kind)
                opening, closing = marks[sentence] if sentence else ([], [])
                paragraph.extend([*(opening if about.index(sentence) in indices else []), *holder])
                paragraph.extend(closing if lasts[sentence] in indices else [])
            paragraph.extend(edges[1:])

    def _mark(self, holder: Any, side: Side, kind: str) -> None:
        spell_out_fields(holder)
        if side == "new":
            self._marks.as_copy(holder)
        self._marks.mark_content(holder, kind)

    def _comment_on(self, paragraphs: Sequence[Any], sentences: Iterable[Sentence]) -> None:
        for sentence in filter(self._comments.__contains__, sentences):
            (opening,), closing = self._marks.comment(self._comments[sentence])
            paragraphs[0].get_or_add_pPr().addnext(opening)
            paragraphs[-1].extend(closing)

    def _spacer(self, spread: Spread) -> list[Any]:
        if spread.spacer is None:
            return []
        self._marks.mark_end(spacer := deepcopy(spread.spacer), "ins")
        return [spacer]

    def _delete_spacer(self, first: Any, last: Any) -> None:
        for near in (last.getnext(), first.getprevious()):
            if is_spacer(near) and near.find(f"{W}pPr/{W}rPr/{W}del") is None:
                return self._marks.mark_end(near, "del")
        return None
