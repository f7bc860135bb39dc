"""What can be checked and rearranged: the sentences of a paragraph, and the paragraphs of a section."""

import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Sequence
from reprlib import repr as short
from typing import TYPE_CHECKING, Any

from sentorder.documents.atoms import text_of
from sentorder.documents.blocks import Block
from sentorder.documents.prose import Entry, Prose
from sentorder.errors import InputError
from sentorder.text.limits import MAX_CHARACTERS, MAX_ITEMS, MIN_ITEMS, check_length
from sentorder.text.sentences import ends_sentence

if TYPE_CHECKING:
    from sentorder.decoding.draft import DraftCheck, Placement
    from sentorder.orderer import Orderer

_MAX_LABEL_WORDS = 4


class Rearrangeable(ABC):
    """Positions count from 0, in the present order."""

    keeps_first = keeps_last = False  # whether no proposal may change that end

    def __init__(self, size: int) -> None:
        self._size = size
        self.order: list[Any] = list(range(size))  # which of the original items stands at each position

    @property
    @abstractmethod
    def items(self) -> list[str]: ...

    @property
    @abstractmethod
    def name(self) -> str: ...

    @property
    def is_changed(self) -> bool:
        return self.order != list(range(self._size))

    @property
    def can_be_checked(self) -> bool:
        return MIN_ITEMS <= len(self.order) <= MAX_ITEMS and sum(map(len, self.items)) <= MAX_CHARACTERS

    def check(self, orderer: "Orderer") -> "DraftCheck":
        ends = [0] * self.keeps_first + [len(self.order) - 1] * self.keeps_last
        return orderer.check(self.items, pins=[(end, end) for end in ends])

    def move(self, item: int, to: int) -> None:
        """Move the item at the position `item`, so that it stands at `to`."""
        _check_position("item", item, len(self.order) - 1)
        _check_position("to", to, len(self.order) - 1)
        self.order.insert(to, self.order.pop(item))

    def arrange(self, order: Sequence[Entry]) -> None:
        """Set `order`. An earlier copy of it undoes all that was done since."""
        entries = [self._checked(entry) for entry in order] if isinstance(order, list | tuple | range) else []
        if sorted(entry for entry in entries if isinstance(entry, int)) != list(range(self._size)):
            raise InputError(f"The order must name each of 0 to {self._size - 1} once, not {short(order)}.")
        self.order = entries

    def _checked(self, entry: Any) -> Entry:
        _check_position("Each entry of the order", entry, self._size - 1)
        return int(entry)

    def __repr__(self) -> str:
        return f"<{self.name}: {short(self.items)}>"


class Paragraph(Rearrangeable):
    """Its `items` are its sentences. In `order`, a new sentence stands as its text."""

    def __init__(self, number: int, block: Block, prose: Prose, span: range) -> None:
        super().__init__(len(span))
        self.number, self.block, self.prose, self.span = number, block, prose, span
        self._sentences = [text_of(prose.sentences[index]) for index in span]
        first, *others = ([a for a in prose.sentences[index] if a.text.strip()] for index in span)
        is_label = len(self._sentences[0].split()) <= _MAX_LABEL_WORDS and all("bold" in a.styles for a in first)
        self.keeps_first = is_label and bool(others) and "bold" not in others[0][0].styles  # a heading in the line
        self.keeps_last = self._sentences[-1].endswith(":")  # it introduces what follows
        self.keeps_first |= block.keeps_first and span.start == 0
        self.keeps_last |= block.keeps_last and span.stop == len(prose.sentences)

    @property
    def name(self) -> str:
        return f"Paragraph {self.number}"

    @property
    def items(self) -> list[str]:
        sentences = self._sentences
        if self.order[-1] != len(sentences) - 1:
            sentences = [*sentences[:-1], text_of(self.prose.followed(self.span))]
        return [entry if isinstance(entry, str) else sentences[entry] for entry in self.order]

    @property
    def text(self) -> str:
        return " ".join(self.items)

    def place(self, orderer: "Orderer", sentence: str) -> list["Placement"]:
        """Where the `orderer` would put a new `sentence`, best first."""
        closed = [0] * self.keeps_first + [len(self.order)] * self.keeps_last
        return [place for place in orderer.place(self.items, new_sentence(sentence)) if place.position not in closed]

    def insert(self, position: int, sentence: str) -> None:
        """Add `sentence` after the first `position` sentences."""
        _check_position("position", position, len(self.order))
        self.order.insert(position, new_sentence(sentence))

    def _checked(self, entry: Any) -> Entry:
        return new_sentence(entry) if isinstance(entry, str) else super()._checked(entry)


class Section(Rearrangeable):
    """Paragraphs with no heading, list, table or the like between them. Its `items` are their texts."""

    def __init__(self, paragraphs: Sequence[Paragraph]) -> None:
        super().__init__(len(paragraphs))
        self.original = list(paragraphs)
        self.keeps_last = paragraphs[-1].keeps_last

    @property
    def name(self) -> str:
        return f"Paragraphs {self.original[0].number} to {self.original[-1].number}"

    @property
    def paragraphs(self) -> list[Paragraph]:
        return [self.original[index] for index in self.order]

    @property
    def items(self) -> list[str]:
        return [paragraph.text for paragraph in self.paragraphs]


def new_sentence(sentence: object) -> str:
    """On one line, and with a full stop if it lacks one, so that it does not run into its neighbour."""
    if not isinstance(sentence, str) or not sentence.strip():
        raise InputError(f"The new sentence must be some text, not {short(sentence)}.")
    check_length(len(sentence))
    text = " ".join(sentence.split())
    for character in text:
        if unicodedata.category(character) in ("Cc", "Cs") or character in "\ufffe\uffff":
            raise InputError(f"The new sentence holds a broken character, {character!a}. Delete or retype it.")
    return text if ends_sentence(text) or text[-1] in ".,:;—" else text + "."


def _check_position(name: str, value: Any, highest: int) -> None:
    if isinstance(value, bool | float) or value not in range(highest + 1):
        raise InputError(f"{name} must be a whole number from 0 to {highest}, not {short(value)}.")
