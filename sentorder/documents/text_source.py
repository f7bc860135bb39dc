"""What plain text and Markdown share: a changed paragraph is spliced in, and every other byte stays."""

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import pairwise, product

from sentorder.documents.atoms import Atom
from sentorder.documents.blocks import Block
from sentorder.documents.pieces import Piece, Stretch, by_slot
from sentorder.documents.prose import Sentence
from sentorder.text.sentences import ends_sentence

NEWLINE = r"(?:\r\n|\r|\n)"
LINE = re.compile(rf"([^\r\n]*)(?:{NEWLINE}|\Z)")

_BOM = "\ufeff"
BREAKABLE = "\0"  # stands for a space while a paragraph is wrapped again; decoding has removed any real one


class TextSource(ABC):
    format: str

    def __init__(self, text: str, words: int, data: bytes, encoding: str) -> None:
        self._text, self._data, self._encoding = text, data, encoding
        self.words = words
        self.blocks = self._read(text)

    @abstractmethod
    def _read(self, text: str) -> list[Block]: ...

    @abstractmethod
    def _spell(self, atoms: Sequence[Atom]) -> str: ...

    def _protect(self, paragraph: str) -> str:
        """Keep a paragraph from being read as something else."""
        return paragraph

    def text(self, stretches: Sequence[Stretch]) -> str:
        written, position = [], 0
        for slot, pieces in by_slot(stretches).items():
            paragraphs = [self._paragraph(piece) for piece in pieces]
            separator = self._separator(slot) if len(paragraphs) > 1 else ""
            written += [self._text[position : slot.place.start], separator.join(paragraphs)]
            position = slot.place.stop
        return "".join([*written, self._text[position:]])

    def write(self, stretches: Sequence[Stretch]) -> bytes:
        """In the file's own encoding, unless that lacks a new character."""
        text = self.text(stretches)
        for mark, codec in product(["", _BOM], [self._encoding, f"{self._encoding}-be"]):  # "utf-16" is either
            with suppress(UnicodeError, LookupError):
                if (mark + self._text).encode(codec) == self._data:
                    return (mark + text).encode(codec)
        return (_BOM + text).encode()

    def write_tracked(self, stretches: Sequence[Stretch], comments: Mapping[Sentence, str]) -> bytes:
        """As a Word file."""
        from sentorder.documents.word_export import tracked_copy  # python-docx is slow to import

        return tracked_copy(self.blocks, self.link_target, stretches, comments)

    def link_target(self, atom: Atom) -> str | None:
        return None

    def _paragraph(self, piece: Piece) -> str:
        original = self._text[piece.block.place]
        if piece.is_as_written:
            return original
        return self._protect(self._wrapped_like(original, piece.block.atoms, piece.atoms))

    def _separator(self, slot: Block) -> str:
        """What this author puts between paragraphs, indent and all."""
        pairs = ((a.place, b.place) for a, b in pairwise(self.blocks) if a.kind == b.kind == "paragraph")
        gaps = Counter(gap for a, b in pairs if (gap := self._text[a.stop : b.start]).isspace())
        newline, before = re.search(NEWLINE, self._text), self._text[: slot.place.start]
        indent = before[len(before.rstrip(" \t")) :]
        return gaps.most_common(1)[0][0] if gaps else 2 * (newline[0] if newline else "\n") + indent

    def _wrapped_like(self, original: str, old: Sequence[Atom], new: Sequence[Atom]) -> str:
        """A paragraph whose lines broke at a margin gets that margin again."""
        lines = re.split(NEWLINE, original)
        newlines = [atom.source for atom in old if _is_breakable(atom) and re.search(NEWLINE, atom.source)]
        if not newlines or all(ends_sentence(line) for line in lines[:-1]):
            return self._spell(new)
        spelt = self._spell([atom._replace(source=BREAKABLE) if _is_breakable(atom) else atom for atom in new])
        width, newline = max(map(len, lines)), newlines[0].lstrip(" \t")
        wrapped, column = "", 0
        for spaces, word in re.findall(f"({BREAKABLE}*)([^{BREAKABLE}]+)", spelt):
            overflows = spaces and column + len(spaces) + len(re.split(NEWLINE, word)[0]) > width
            piece = (newline if overflows else " " * len(spaces)) + word
            *earlier, last = re.split(NEWLINE, piece)
            wrapped, column = wrapped + piece, len(last) + (0 if earlier else column)
        return wrapped


def _is_breakable(atom: Atom) -> bool:
    return atom.text == " " and not atom.source.strip(" \t\r\n")


def trimmed(text: str, start: int, end: int) -> slice:
    """The place without the white space around it, so that an indent stays where it is."""
    content = text[start:end]
    return slice(start + len(content) - len(content.lstrip()), start + len(content.rstrip()))
