"""A paragraph of any format as a flat list. Each piece carries its formatting, so the list can be cut anywhere."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any, NamedTuple


class Atom(NamedTuple):
    """A character, or something that cannot be divided, such as a footnote mark or a formula."""

    text: str  # as it is read aloud; "\n" only for a line break that the author meant
    source: Any  # as the file spells it
    wrappers: tuple[Any, ...] = ()  # the emphasis, links and runs around it, outermost first
    styles: frozenset[str] = frozenset()  # how to show it: bold, italic, underline, struck, code, link, raised, note
    tied: bool = False  # to the atom before it
    held: bool = False  # in its paragraph, as one edge of a range whose other edge is in another


def literal(text: str) -> list[Atom]:
    return [Atom(character, character) for character in text]


def text_of(atoms: Iterable[Atom]) -> str:
    return " ".join("".join(atom.text for atom in atoms).split())


def nested(atoms: Iterable[Atom], depth: int) -> Iterator[tuple[Any, list[Atom]]]:
    """Neighbours that share a wrapper at this depth, with that wrapper or None."""
    for key, group in groupby(atoms, lambda atom: id(atom.wrappers[depth]) if depth < len(atom.wrappers) else None):
        members = list(group)
        yield (None if key is None else members[0].wrappers[depth]), members


def tie(atoms: list[Atom], first: int, last: int) -> None:
    """Forbid a cut between these two."""
    atoms[first + 1 : last + 1] = [atom._replace(tied=True) for atom in atoms[first + 1 : last + 1]]


def styled_runs(atoms: Iterable[Atom]) -> list[tuple[str, list[str]]]:
    """Stretches of text with their styles, for display."""
    shown = (atom for atom in atoms if atom.text or "note" in atom.styles)
    return [
        ("".join(atom.text or "*" for atom in group), sorted(styles))
        for styles, group in groupby(shown, lambda atom: atom.styles)
    ]
