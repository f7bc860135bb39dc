"""A Word paragraph to atoms and back. Runs and links wrap atoms; what is not understood is carried along whole."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from copy import deepcopy
from itertools import groupby
from typing import Any

from sentorder.documents.atoms import Atom, nested, tie
from sentorder.files.word import SETTINGS, W, is_hidden, plain_text

_KEEP_SPACE = {"{http://www.w3.org/XML/1998/namespace}space": "preserve"}
_WRAPPERS = {W + tag for tag in ("r", "hyperlink", "ins", "moveTo", "smartTag", "dir", "bdo")}
_STALE = {f"{W}proofErr", f"{W}lastRenderedPageBreak"}  # Word works these out again
_NOTES = {f"{W}footnoteReference", f"{W}endnoteReference"}
_STYLES = {f"{W}b": "bold", f"{W}i": "italic", f"{W}u": "underline", f"{W}strike": "struck"}
_STYLES_BY_VALUE = {"superscript": "raised", "Strong": "bold", "Emphasis": "italic", "FootnoteReference": "raised"}
_RANGE_EDGE = re.compile(r"(bookmark|perm|\w+Range)(Start|End)$")


def is_range_edge(element: Any) -> bool:
    return bool(_RANGE_EDGE.search(str(element.tag)))


def read(paragraph: Any) -> list[Atom]:
    return list(_atoms(paragraph, (), frozenset()))


def with_ties(atoms: list[Atom]) -> tuple[list[Atom], bool]:
    """Also whether a comment or a bookmark reaches beyond these atoms."""
    _tie_fields(atoms)
    return _with_ranges_kept(atoms)


def _atoms(parent: Any, wrappers: tuple[Any, ...], styles: frozenset[str]) -> Iterator[Atom]:
    for child in parent:
        if child.tag in _WRAPPERS and not is_hidden(child):
            yield from _atoms(child, (*wrappers, child), styles | _styles_of(child))
        elif child.tag == f"{W}t":
            for character in child.text or "":
                yield Atom(" " if character == "\n" else character, character, wrappers, styles)
        elif child.tag in _NOTES:
            yield Atom("", child, wrappers, frozenset({"note"}))
        elif child.tag not in SETTINGS and child.tag not in _STALE:
            yield Atom(plain_text(child), child, wrappers, styles)


def _styles_of(wrapper: Any) -> set[str]:
    styles = {"link"} if wrapper.tag == f"{W}hyperlink" else set()
    for setting in wrapper.iterfind(f"{W}rPr/*"):
        value = setting.get(f"{W}val")
        if value not in ("0", "false", "none") and (style := _STYLES.get(setting.tag) or _STYLES_BY_VALUE.get(value)):
            styles.add(style)
    return styles


def _elements(atoms: Sequence[Atom]) -> list[tuple[int, Any]]:
    return [(index, atom.source) for index, atom in enumerate(atoms) if not isinstance(atom.source, str)]


def _tie_fields(atoms: list[Atom]) -> None:
    """A citation or a cross-reference is several runs, from a sign that begins it to one that ends it."""
    begun = []
    for index, element in _elements(atoms):
        if element.get(f"{W}fldCharType") == "begin":
            begun.append(index)
        elif element.get(f"{W}fldCharType") == "end" and begun:
            tie(atoms, begun.pop(), index)


def _with_ranges_kept(atoms: list[Atom]) -> tuple[list[Atom], bool]:
    """Sentences under one comment or bookmark move as one. If it covers them all, its edges stay at the ends."""
    ranges: dict[tuple[str, str], dict[str, int]] = {}
    for index, element in _elements(atoms):
        if edge := _RANGE_EDGE.match(str(element.tag).removeprefix(W)):
            ranges.setdefault((edge[1], element.get(f"{W}id")), {})[edge[2]] = index
        elif element.tag == f"{W}commentReference" and (key := ("commentRange", element.get(f"{W}id"))) in ranges:
            ranges[key]["Reference"] = index
    filled = [index for index, atom in enumerate(atoms) if atom.text.strip()]
    sides: dict[int, int] = {}
    for edges in ranges.values():
        start, end = edges.get("Start", 0), edges.get("End", len(atoms) - 1)
        if start <= filled[0] and end >= filled[-1]:
            sides |= {index: -1 if name == "Start" else 1 for name, index in edges.items()}
        else:
            tie(atoms, start, end)
            if "Start" not in edges or "End" not in edges:
                atoms[start] = atoms[start]._replace(held=True)
    order = sorted(range(len(atoms)), key=lambda index: sides.get(index, 0))
    kept = [atoms[index]._replace(text=" ") if index in sides else atoms[index] for index in order]  # space stays put
    return kept, any("Start" not in edges or "End" not in edges for edges in ranges.values())


def rebuilt(paragraph: Any, atoms: Sequence[Atom]) -> Any:
    return _filled(paragraph, housed(paragraph, atoms), 0)


def housed(paragraph: Any, atoms: Sequence[Atom]) -> list[Atom]:
    """Each in a run. New spaces and sentences take the look of the paragraph's plainest text."""
    runs = Counter((atom.wrappers[-1], atom.styles) for atom in atoms if atom.wrappers and atom.text.strip())
    plainest = min(runs, key=lambda run: (len(run[1]), -runs[run]), default=(paragraph.makeelement(f"{W}r"),))[0]
    if plainest.tag != f"{W}r":
        plainest = paragraph.makeelement(f"{W}r")
    return [atom._replace(wrappers=(*atom.wrappers, plainest)) if _lacks_run(atom) else atom for atom in atoms]


def _lacks_run(atom: Atom) -> bool:
    needs_run = isinstance(atom.source, str) or atom.source.getparent().tag == f"{W}r"
    return needs_run and not (atom.wrappers and atom.wrappers[-1].tag == f"{W}r")


def _filled(model: Any, atoms: Sequence[Atom], depth: int) -> Any:
    """An element with the settings of `model`, around these atoms."""
    element = model.makeelement(model.tag, model.attrib, model.nsmap)
    element.extend(deepcopy(child) for child in model if child.tag in SETTINGS)
    for wrapper, members in nested(atoms, depth):
        if wrapper is not None:
            element.append(_filled(wrapper, members, depth + 1))
            continue
        for is_text, sources in groupby((atom.source for atom in members), lambda source: isinstance(source, str)):
            if is_text:
                element.append(model.makeelement(f"{W}t", _KEEP_SPACE, model.nsmap))
                element[-1].text = "".join(sources)
            else:
                element.extend(map(deepcopy, sources))
    return element
