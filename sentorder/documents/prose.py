"""Cutting a paragraph's atoms into sentences, and joining sentences of any paragraphs again."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, takewhile
from typing import NamedTuple

from sentorder.documents.atoms import Atom, literal, text_of
from sentorder.documents.blocks import has_stop
from sentorder.documents.endings import closed, full_stop
from sentorder.text.sentences import split_sentences

_SILENT = dict.fromkeys(map(ord, "¹²³⁰⁴⁵⁶⁷⁸⁹†‡\u200b\u200e\u200f\u2060\u00ad"))


@dataclass(eq=False)
class Sentence:
    """It stays the same object wherever it goes."""

    atoms: Sequence[Atom]
    is_new: bool = False
    stop: str = ""  # the one that it may lack, as the last of its paragraph or line
    stays_first: bool = False  # whether no proposal may take it from that end
    stays_last: bool = False

    @cached_property
    def text(self) -> str:
        return text_of(self.atoms)

    @cached_property
    def followed(self) -> Sequence[Atom]:
        """As it stands once another follows it on the line."""
        return closed(self.atoms, self.stop) if self.stop else self.atoms

    @property
    def is_held(self) -> bool:
        return any(atom.held for atom in self.atoms)


class Placed(NamedTuple):
    """A sentence as it stands in a paragraph, after the space that leads to it."""

    gap: Sequence[Atom]
    sentence: Sentence
    atoms: Sequence[Atom]


class Prose:
    def __init__(self, atoms: Sequence[Atom], language: str) -> None:
        filled = [index for index, atom in enumerate(atoms) if not atom.text.isspace()]
        start, end = filled[0], filled[-1] + 1
        gaps = [(start, start), *_gaps(atoms, language), (end, end)]
        self.lead, self.tail = atoms[:start], atoms[end:]
        self._gaps = [atoms[first:last] for first, last in gaps[1:-1]]  # each follows the sentence of its index
        self.sentences = [Sentence(atoms[before[1] : after[0]]) for before, after in pairwise(gaps)]
        self._indices = {sentence: index for index, sentence in enumerate(self.sentences)}

    def lines(self) -> list[range]:
        """The sentences between the author's line breaks; or all of them, if each has a line of its own."""
        breaks = [index + 1 for index, gap in enumerate(self._gaps) if any(atom.text == "\n" for atom in gap)]
        ends = [0, *(breaks if len(breaks) < len(self._gaps) else []), len(self.sentences)]
        return [range(start, end) for start, end in pairwise(ends)]

    def is_one_a_line(self, span: range) -> bool:
        return any(atom.text == "\n" for atom in _usual(self._gaps[span.start : span.stop - 1]))

    def mark_open_ends(self, span: range) -> None:
        own = self.sentences[span.start : span.stop]
        for sentence in own if self.is_one_a_line(span) else own[-1:]:
            sentence.stop = full_stop(own[0].text)

    def as_written(self) -> list[Placed]:
        return [Placed(gap, one, one.atoms) for gap, one in zip([(), *self._gaps], self.sentences, strict=True)]

    def placed(self, span: range, sentences: Sequence[Sentence], after: Placed | None = None) -> list[Placed]:
        """These sentences, set as those of this stretch are. They open a paragraph, or go on `after` a sentence."""
        usual, is_one_a_line = _usual(self._gaps[span.start : span.stop - 1]), self.is_one_a_line(span)
        placed: list[Placed] = []
        for sentence in sentences:
            atoms = sentence.atoms if is_one_a_line or sentence is sentences[-1] else sentence.followed
            index, before = self._indices.get(sentence), placed[-1] if placed else after
            if index is None:
                atoms = _unwrapped(atoms)
            if before is None:
                gap: Sequence[Atom] = ()
            elif index and index in (span[1:] if placed else span[:1]) and self.sentences[index - 1] is before.sentence:
                gap = self._gaps[index - 1]
            else:
                gap = between(before.atoms[-1], usual if placed else self._gaps[span.start - 1] or usual, atoms[0])
            placed.append(Placed(gap, sentence, atoms))
        return placed


def _unwrapped(atoms: Sequence[Atom]) -> list[Atom]:
    """Without the line ends of another paragraph's margin."""
    return [a._replace(source=a.text) if a.text in ("", " ") and _is_space(a.source) else a for a in atoms]


def _is_space(source: object) -> bool:
    return isinstance(source, str) and source.isspace()


def _usual(gaps: Sequence[Sequence[Atom]]) -> Sequence[Atom]:
    """One space, two, or a new line: whichever this author puts between sentences."""
    spellings = ["".join(a.source if isinstance(a.source, str) else a.text for a in gap) for gap in gaps]
    counts = Counter(filter(None, spellings))
    return gaps[spellings.index(counts.most_common(1)[0][0])] if counts else literal(" ")


def between(before: Atom | None, gap: Sequence[Atom], after: Atom | None) -> list[Atom]:
    """Space between new neighbours has only the formatting that they share."""
    pairs = zip(before.wrappers, after.wrappers, strict=False) if before and after else ()
    shared = tuple(wrapper for wrapper, _ in takewhile(lambda pair: pair[0] is pair[1], pairs))
    return [atom._replace(wrappers=shared) for atom in gap]


def _gaps(atoms: Sequence[Atom], language: str) -> Iterator[tuple[int, int]]:
    """Where the space between sentences starts and ends. A silent atom goes with the sentence that it touches."""
    readings = [_reading(atom) for atom in atoms]
    owners = [index for index, reading in enumerate(readings) for _ in reading]
    for offset in list(_sentence_starts("".join(readings), language))[1:]:
        first = end = owners[offset]
        while not readings[end - 1]:
            end -= 1
        start = end
        while atoms[start - 1].text.isspace():
            start -= 1
        if start == end:
            start = end = first
        if owners[offset - 1] != first and not any(atom.tied for atom in atoms[start : end + 1]):
            yield start, end


def _reading(atom: Atom) -> str:
    """What the splitter sees: no footnote marks, which would hide a full stop, and no stops inside code."""
    if atom.text.isspace():
        return "\n" if atom.text == "\n" else " "
    if "raised" in atom.styles:
        return ""
    if "code" in atom.styles and atom.text:
        return "Code"
    return (
        atom.text if len(atom.text) == 1 and atom.text.isascii() else re.sub(r"\s", " ", atom.text.translate(_SILENT))
    )


def _sentence_starts(text: str, language: str) -> Iterator[int]:
    if has_stop(text):
        text = re.sub(r"\n(?= *[a-z])", " ", text)  # a line break in the middle of a sentence
    position = 0
    for line in text.split("\n"):
        for sentence in split_sentences(line, language):
            position = text.index(sentence, position)
            yield position
            position += len(sentence)
