"""What plain text and Markdown share: a changed paragraph is spliced in, and every other byte stays."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import suppress
from itertools import product

from sentorder.documents.atoms import Atom
from sentorder.documents.blocks import Block, Moved, Rewritten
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

    def text(self, rewritten: Rewritten, moved: Moved) -> str:
        pieces, position = [], 0
        for slot in self.blocks:
            if (block := moved.get(slot, slot)) is not slot or block in rewritten:
                paragraph = self._text[block.place]
                if block in rewritten:
                    paragraph = self._protect(self._wrapped_like(paragraph, block.atoms, rewritten[block]))
                pieces += [self._text[position : slot.place.start], paragraph]
                position = slot.place.stop
        return "".join([*pieces, self._text[position:]])

    def write(self, rewritten: Rewritten, moved: Moved) -> bytes:
        """In the file's own encoding, unless that lacks a new character."""
        text = self.text(rewritten, moved)
        for mark, codec in product(["", _BOM], [self._encoding, f"{self._encoding}-be"]):  # "utf-16" is either
            with suppress(UnicodeError, LookupError):
                if (mark + self._text).encode(codec) == self._data:
                    return (mark + text).encode(codec)
        return (_BOM + text).encode()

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
