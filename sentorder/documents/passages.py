"""What can be checked and rearranged: the sentences of a paragraph, and the paragraphs of a section."""

import unicodedata
from collections.abc import Sequence
from copy import copy
from reprlib import repr as short
from typing import TYPE_CHECKING, Any

from sentorder.documents.atoms import literal, text_of
from sentorder.documents.blocks import Block
from sentorder.documents.history import History
from sentorder.documents.prose import Prose, Sentence
from sentorder.documents.rearrangeable import Rearrangeable, check_position
from sentorder.errors import InputError
from sentorder.text.limits import check_length
from sentorder.text.sentences import ends_sentence

if TYPE_CHECKING:
    from sentorder.decoding.draft import Placement
    from sentorder.orderer import Orderer

_MAX_LABEL_WORDS = 4


class Paragraph(Rearrangeable):
    """Its `items` are its sentences. In `order`, a new sentence stands as its text."""

    section: "Section"  # perhaps of this paragraph alone

    def __init__(self, number: int, block: Block, prose: Prose, span: range, history: History) -> None:
        super().__init__(prose.sentences[span.start : span.stop], history)
        self.number, self.block, self.prose, self.span = number, block, prose, span
        self.is_one_a_line = prose.is_one_a_line(span)
        prose.mark_open_ends(span)
        opening, closing = self.members[0], self.members[-1]
        first, *others = ([atom for atom in sentence.atoms if atom.text.strip()] for sentence in self.members[:2])
        is_label = len(opening.text.split()) <= _MAX_LABEL_WORDS and all("bold" in atom.styles for atom in first)
        is_heading = is_label and bool(others) and "bold" not in others[0][0].styles  # one in the line
        opening.stays_first = is_heading or (block.keeps_first and span.start == 0)
        closing.stays_last = closing.text.endswith(":") or (block.keeps_last and span.stop == len(prose.sentences))

    @property
    def name(self) -> str:
        parts = self.parts
        return f"Paragraph {self.number}" + (f", part {parts.index(self) + 1}" if parts[1:] and self in parts else "")

    @property
    def parts(self) -> list["Paragraph"]:
        """Those into which the original paragraph is now split."""
        return [paragraph for paragraph in self.section.members if paragraph.number == self.number]

    @property
    def keeps_first(self) -> bool:
        return bool(self.members[0].stays_first)

    @property
    def keeps_last(self) -> bool:
        return bool(self.members[-1].stays_last)

    @property
    def items(self) -> list[str]:
        *others, last = self.members
        return [*(text_of(s.followed) if s.stop and not self.is_one_a_line else s.text for s in others), last.text]

    @property
    def text(self) -> str:
        return " ".join(self.items)

    def place(self, orderer: "Orderer", sentence: str) -> list["Placement"]:
        """Where the `orderer` would put a new `sentence`, best first."""
        closed = [0] * self.keeps_first + [len(self.members)] * self.keeps_last
        return [place for place in orderer.place(self.items, new_sentence(sentence)) if place.position not in closed]

    def insert(self, position: int, sentence: str) -> None:
        """Add `sentence` after the first `position` sentences."""
        check_position("position", position, len(self.members))
        self.hold([*self.members[:position], typed(sentence), *self.members[position:]])

    def remove(self, item: int) -> None:
        """Delete the sentence at this position, with its footnotes."""
        check_position("item", item, len(self.members) - 1)
        self._check_is_there()
        if len(self.members) == 1:
            raise InputError(f"{self.name} has only this sentence, and must keep one.")
        if self.members[item].is_held:
            raise InputError(f"That sentence cannot leave {self.name}: a comment or bookmark reaches beyond it.")
        self.hold(self.members[:item] + self.members[item + 1 :])

    def move_to(self, item: int, paragraph: "Paragraph", position: int) -> None:
        """Move the sentence at the position `item` into another `paragraph`, after its first `position` sentences."""
        if not isinstance(paragraph, Paragraph) or paragraph is self or paragraph._history is not self._history:
            raise InputError(f"paragraph must be another paragraph of this document, not {short(paragraph)}.")
        check_position("position", position, len(paragraph.members))
        paragraph._check_is_there()
        with self._history.step():
            before = self.members
            self.remove(item)
            paragraph.hold([*paragraph.members[:position], before[item], *paragraph.members[position:]])

    def split(self, position: int) -> "Paragraph":
        """Start a new paragraph with the sentence at this `position`, and return it."""
        check_position("position", position, len(self.members) - 1, lowest=1)
        self._check_is_there()
        rest, around = self.part(self.members[position:]), self.section.members
        with self._history.step():
            self.hold(self.members[:position])
            self.section.hold([*around[: around.index(self) + 1], rest, *around[around.index(self) + 1 :]])
        return rest

    def part(self, sentences: Sequence[Sentence]) -> "Paragraph":
        """A paragraph with the looks of this one, which is in no section yet."""
        part = copy(self)
        Rearrangeable.__init__(part, sentences, self._history)
        return part

    def _check_is_there(self) -> None:
        if self not in self.section.members:
            raise InputError("That paragraph is gone: the split that made it was undone.")

    def _entry(self, member: Sentence) -> int | str:
        return member.text if member.is_new else super()._entry(member)

    def _member(self, entry: Any) -> Any:
        return typed(entry) if isinstance(entry, str) else super()._member(entry)


class Section(Rearrangeable):
    """Paragraphs with no heading, list, table or the like between them. Its `items` are their texts."""

    holds_paragraphs = True

    def __init__(self, paragraphs: Sequence[Paragraph], history: History) -> None:
        super().__init__(paragraphs, history)
        self.original = list(paragraphs)
        for paragraph in paragraphs:
            paragraph.section = self

    @property
    def name(self) -> str:
        return f"Paragraphs {self.original[0].number} to {self.original[-1].number}"

    @property
    def keeps_last(self) -> bool:
        return self.paragraphs[-1].keeps_last

    @property
    def paragraphs(self) -> list[Paragraph]:
        return list(self.members)

    @property
    def items(self) -> list[str]:
        return [paragraph.text for paragraph in self.members]


def typed(sentence: object) -> Sentence:
    return Sentence(literal(new_sentence(sentence)), is_new=True)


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
