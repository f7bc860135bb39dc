"""Cutting a paragraph's atoms into sentences, and joining them again in another order."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from sentorder.documents.atoms import Atom, literal, text_of
from sentorder.documents.blocks import has_stop
from sentorder.documents.endings import closed, full_stop
from sentorder.text.sentences import split_sentences

Entry = int | str  # the index of a sentence, or a new sentence

_SILENT = dict.fromkeys(map(ord, "¹²³⁰⁴⁵⁶⁷⁸⁹†‡\u200b\u200e\u200f\u2060\u00ad"))


class Prose:
    def __init__(self, atoms: Sequence[Atom], language: str) -> None:
        filled = [index for index, atom in enumerate(atoms) if not atom.text.isspace()]
        start, end = filled[0], filled[-1] + 1
        gaps = [(start, start), *_gaps(atoms, language), (end, end)]
        self._lead, self._tail = atoms[:start], atoms[end:]
        self._gaps = [atoms[first:last] for first, last in gaps[1:-1]]  # each follows the sentence of its index
        self.sentences = [atoms[before[1] : after[0]] for before, after in pairwise(gaps)]

    def lines(self) -> list[range]:
        """The sentences between the author's line breaks; or all of them, if each has a line of its own."""
        breaks = [index + 1 for index, gap in enumerate(self._gaps) if any(atom.text == "\n" for atom in gap)]
        ends = [0, *(breaks if len(breaks) < len(self._gaps) else []), len(self.sentences)]
        return [range(start, end) for start, end in pairwise(ends)]

    def is_one_a_line(self, span: range) -> bool:
        return any(atom.text == "\n" for atom in _usual(self._gaps[span.start : span.stop - 1]))

    def followed(self, span: range) -> Sequence[Atom]:
        """The last sentence of this stretch, as it stands once another follows it."""
        last = self.sentences[span[-1]]
        return last if self.is_one_a_line(span) else closed(last, full_stop(text_of(self.sentences[span[0]])))

    def arranged(self, parts: Sequence[tuple[range, Sequence[Entry]]]) -> list[Atom]:
        """The paragraph, given the new order of each stretch of its sentences."""
        atoms: list[Atom] = []
        for span, entries in parts:
            usual = _usual(self._gaps[span.start : span.stop - 1])
            for before, entry in zip([None, *entries], entries, strict=False):
                sentence: Sequence[Atom] = literal(entry) if isinstance(entry, str) else self.sentences[entry]
                if entry == span[-1] != entries[-1]:
                    sentence = self.followed(span)
                if isinstance(before, int) and entry == before + 1:
                    atoms += self._gaps[before]
                elif atoms:
                    gap = usual if before is not None else self._gaps[span.start - 1] or usual
                    atoms += _between(atoms[-1], gap, sentence[0])
                atoms += sentence
        return [*_between(None, self._lead, atoms[0]), *atoms, *_between(atoms[-1], self._tail, None)]


def _usual(gaps: Sequence[Sequence[Atom]]) -> Sequence[Atom]:
    """One space, two, or a new line: whichever this author puts between sentences."""
    spellings = ["".join(a.source if isinstance(a.source, str) else a.text for a in gap) for gap in gaps]
    counts = Counter(filter(None, spellings))
    return gaps[spellings.index(counts.most_common(1)[0][0])] if counts else literal(" ")


def _between(before: Atom | None, gap: Sequence[Atom], after: Atom | None) -> list[Atom]:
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
