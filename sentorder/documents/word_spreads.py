"""A paragraph that Word stores as several. A hidden or deleted mark is an atom, and moves with its sentence."""

import re
from collections.abc import Sequence
from copy import deepcopy
from itertools import pairwise
from typing import Any

from sentorder.documents import word_runs
from sentorder.documents.atoms import Atom, tie
from sentorder.files.word import W, plain_text

_INITIAL = r"\W*\w[\u0300-\u036f]*"
_FIRST_WORD = r"\W*\w+"
_RUNS_ON = "self::w:vanish or self::w:specVanish or self::w:del or self::w:moveFrom"


class Spread:
    def __init__(self, paragraphs: Sequence[Any], has_cap: bool) -> None:
        self.paragraphs = paragraphs
        self._cap = paragraphs[0] if has_cap else None
        *self._leading, self._last = paragraphs[has_cap:]

    @property
    def is_divided(self) -> bool:
        """By a section break, or by the edge of a form field or the like. It could not be written back."""
        return any(a.getnext() is not b or a.xpath("w:pPr/w:sectPr") for a, b in pairwise(self.paragraphs))

    @property
    def opens_with_heading(self) -> bool:
        return bool(self._leading) and self._has_own_style(self._leading[0])

    def read(self) -> tuple[list[Atom], bool]:
        """Its atoms, and whether a comment or a bookmark reaches from it into another paragraph."""
        atoms: list[Atom] = []
        for paragraph in self._leading:
            piece = [*word_runs.read(paragraph), Atom("", paragraph)]
            if self._has_own_style(paragraph):  # which must not spread to a sentence that comes to stand before it
                piece.insert(0, Atom("", _separator(self._last)))
                tie(piece, 0, len(piece) - 1)
            atoms += piece
        atoms += word_runs.read(self._last)
        if self._cap is not None:
            atoms = [*_set_like(word_runs.read(self._cap), atoms), *atoms]
        return word_runs.with_ties(atoms)

    @property
    def spacer(self) -> Any:
        """The empty paragraph that sets this one off from a neighbour, if the author spaces paragraphs so."""
        for near in (self._last.itersiblings(), self.paragraphs[0].itersiblings(preceding=True)):
            empty, neighbour = next(near, None), next(near, None)
            if is_spacer(empty) and neighbour is not None and plain_text(neighbour).strip():
                return empty
        return None

    def rebuilt(self, atoms: Sequence[Atom], *, is_first: bool = True, is_last: bool = True) -> list[Any]:
        """The drop cap stays at the start, and takes the letter that now stands there."""
        paragraphs, piece = [], []
        if size := self._cap_size(atoms) if is_first else 0:
            paragraphs.append(word_runs.rebuilt(self._cap, _set_like(atoms[:size], word_runs.read(self._cap))))
        for atom in atoms[size:]:
            if not is_mark(atom):
                piece.append(atom)
            elif atom.source in self._leading or any(member.text.strip() for member in piece):
                paragraphs.append(word_runs.rebuilt(atom.source, piece))
                piece = []
        return [*paragraphs, word_runs.rebuilt(self.shell(is_first=is_first, is_last=is_last), piece)]

    def shell(self, *, is_first: bool, is_last: bool) -> Any:
        """An empty paragraph for one piece of this one. What happens before it or at its end happens only once."""
        shell = word_runs.rebuilt(self._last, [])
        not_first, not_last = "w:pPr/w:pageBreakBefore", "w:pPr/w:sectPr | w:pPr/w:rPr/*[" + _RUNS_ON + "]"
        for setting in [*([] if is_first else shell.xpath(not_first)), *([] if is_last else shell.xpath(not_last))]:
            setting.getparent().remove(setting)
        return shell

    def _has_own_style(self, paragraph: Any) -> bool:
        return bool((paragraph.style or "Normal") != (self._last.style or "Normal"))

    def _cap_size(self, atoms: Sequence[Atom]) -> int:
        """In atoms. 0 if the text now opens with what cannot go in a frame, such as a citation or a formula."""
        if self._cap is None or not (old := plain_text(self._cap).strip()):
            return 0
        shape = _INITIAL if re.fullmatch(_INITIAL, old) else _FIRST_WORD
        cap = re.match(rf"\s*{re.escape(old)}|{shape}", "".join(atom.text for atom in atoms))
        left = cap.end() if cap else 0
        for size, atom in enumerate(atoms):
            if not left:
                return size
            if not (isinstance(atom.source, str) or atom.text.isspace() or word_runs.is_range_edge(atom.source)):
                break
            left -= len(atom.text)
        return 0


def is_spacer(element: Any) -> bool:
    return element is not None and element.tag == f"{W}p" and not element.xpath(".//w:sectPr | *[not(self::w:pPr)]")


def is_mark(atom: Atom) -> bool:
    return not isinstance(atom.source, str) and atom.source.tag == f"{W}p"


def _set_like(atoms: Sequence[Atom], model: Sequence[Atom]) -> list[Atom]:
    """The letters in the font of the model's first one. They stay in their own links and tracked changes."""
    first = next((atom for atom in model if isinstance(atom.source, str) and atom.text.strip()), None)
    if first is None:
        return list(atoms)
    return [
        atom._replace(wrappers=(*atom.wrappers[:-1], *first.wrappers[-1:]), styles=first.styles)
        if isinstance(atom.source, str)
        else atom
        for atom in atoms
    ]


def _separator(model: Any) -> Any:
    """An empty paragraph in the model's style, which ends in a style separator."""
    paragraph = model.makeelement(model.tag, nsmap=model.nsmap)
    settings = paragraph.get_or_add_pPr()
    settings.extend(map(deepcopy, model.xpath("w:pPr/*[not(self::w:rPr or self::w:sectPr or self::w:pPrChange)]")))
    settings.append(mark := model.makeelement(f"{W}rPr"))
    mark.extend(model.makeelement(W + tag) for tag in ("vanish", "specVanish"))
    return paragraph
