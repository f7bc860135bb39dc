"""Word files. Saving rewrites the changed paragraphs and the numbers of their notes, and copies all else as it is."""

from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from typing import Any

from sentorder.documents.blocks import Block, kind_of
from sentorder.documents.limits import counted_words
from sentorder.documents.pieces import Piece, Stretch, by_slot
from sentorder.documents.prose import Sentence
from sentorder.documents.word_copy import WordCopy
from sentorder.documents.word_spreads import Spread
from sentorder.documents.word_tracking import Tracker
from sentorder.files.archives import Archive, naming_damage
from sentorder.files.word import W, WordFile, plain_text, runs_on, text_of


class Word:
    format = "docx"

    def __init__(self, data: bytes, name: str) -> None:
        with naming_damage(name):
            self._file = WordFile(Archive(data, name))
            self._root = self._file.root
            self.words = counted_words(plain_text(self._root.body), name)
            self.blocks = list(self._read())

    def text(self, stretches: Sequence[Stretch]) -> str:
        """Only the words."""
        changed = {
            slot: ["".join(atom.text for atom in piece.atoms).strip() for piece in pieces]
            for slot, pieces in by_slot(stretches).items()
        }
        return "\n\n".join(text for block in self.blocks for text in changed.get(block, [block.text]) if text)

    def write(self, stretches: Sequence[Stretch]) -> bytes:
        copy = WordCopy(self._file)
        for slot, (first, *others) in by_slot(stretches).items():
            paragraphs, spacer = _paragraphs(first), slot.place.spacer
            for piece in others:
                paragraphs += [*([] if spacer is None else [deepcopy(spacer)]), *_paragraphs(piece)]
            copy.replace(slot.place.paragraphs, paragraphs)
        return copy.to_bytes()

    def write_tracked(self, stretches: Sequence[Stretch], comments: Mapping[Sentence, str]) -> bytes:
        return Tracker(self._file).write(stretches, comments)

    def _read(self) -> Iterator[Block]:
        open_fields = 0  # a table of contents or a bibliography is a field of many paragraphs
        for elements in self._file.as_seen(self._root.body):
            element, text = elements[-1], text_of(elements)
            signs = [sign.get(f"{W}fldCharType") for piece in elements for sign in piece.iter(f"{W}fldChar")]
            was_in_field, open_fields = open_fields > 0, open_fields + signs.count("begin") - signs.count("end")
            if element.tag == f"{W}tbl":
                rows = (map(plain_text, row.iter(f"{W}tc")) for row in element.iterchildren(f"{W}tr"))
                yield Block("table", "\n".join(" | ".join(cell.strip() for cell in row) for row in rows))
            elif not text:
                if len(element) and element.xpath(
                    ".//w:drawing | .//w:pict | .//w:object | .//w:br | .//w:sectPr | .//m:oMath"
                ):
                    yield Block("other", "")
            elif was_in_field or open_fields > 0:
                yield Block("other", text)
            elif (kind := self._file.style_of(element) or kind_of(text)) != "paragraph":
                yield Block(kind, text)
            else:
                yield self._paragraph(elements, text)

    def _paragraph(self, elements: list[Any], text: str) -> Block:
        last = elements[-1]
        spread = Spread(elements, has_cap=len(elements) > 1 and self._file.is_drop_cap(elements[0]))
        if spread.is_divided:
            return Block("other", text)
        atoms, reaches_out = spread.read()
        is_special = runs_on(last) or last.xpath("w:pPr/w:sectPr | w:pPr/w:framePr | w:r/w:br[@w:type='page']")
        anchored = reaches_out or bool(is_special) or len(elements) > 1 or last.getparent() is not self._root.body
        return Block("paragraph", text, spread, atoms, anchored, keeps_first=spread.opens_with_heading)


def _paragraphs(piece: Piece) -> list[Any]:
    spread: Spread = piece.block.place
    if piece.is_as_written:
        return list(map(deepcopy, spread.paragraphs))
    return spread.rebuilt(piece.atoms, is_first=piece.is_first, is_last=piece.is_last)
