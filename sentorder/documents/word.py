"""Word files. Saving rewrites the changed paragraphs and the numbers of their notes, and copies all else as it is."""

import io
import re
import zipfile
from collections.abc import Iterator
from copy import deepcopy
from itertools import count, zip_longest
from typing import Any

from docx.opc.oxml import serialize_part_xml
from docx.oxml import parse_xml

from sentorder.documents.blocks import Block, Kind, Moved, Rewritten, kind_of
from sentorder.documents.limits import counted_words
from sentorder.documents.word_runs import W, plain_text
from sentorder.documents.word_spreads import Spread, is_drop_cap, runs_on
from sentorder.files.archives import naming_damage
from sentorder.files.office import open_word

_STYLE_NAMES: dict[Kind, str] = {
    "heading": r"heading|title",
    "list": r"^list\b|bullet",
    "code": r"\bcode\b|preformatted|verbatim",
    "quotation": r"quot|^block text",
    "other": r"caption|^toc|bibliograph|^index|^table of",
}


class Word:
    format = "docx"

    def __init__(self, data: bytes, name: str) -> None:
        document = open_word(data, name)
        with naming_damage(name):
            self._data, self._root, self._part = data, document.element, document.part.partname.membername
            self._styles = {style.get(f"{W}styleId"): style for style in document.styles.element.iter(f"{W}style")}
            self._notes = {
                kind: (link.target_part.partname.membername, parse_xml(link.target_part.blob))
                for link in document.part.rels.values()
                for kind in ("footnote", "endnote")
                if link.reltype.endswith(f"/{kind}s")
            }
            self.words = counted_words(plain_text(self._root.body), name)
            self.blocks = list(self._read())

    def write(self, rewritten: Rewritten, moved: Moved) -> bytes:
        root = deepcopy(self._root)
        twins = dict(zip(self._root.iter(f"{W}p"), root.iter(f"{W}p"), strict=True))
        for slot in {*rewritten, *moved}:
            block, old = moved.get(slot, slot), [twins[paragraph] for paragraph in slot.place.paragraphs]
            new = block.place.rebuilt(rewritten[block]) if block in rewritten else map(deepcopy, block.place.paragraphs)
            for paragraph in new:
                old[0].addprevious(paragraph)
            for paragraph in old:
                paragraph.getparent().remove(paragraph)
        _renumber_repeats(root)
        changed = {self._part: root}
        for kind, (name, notes) in self._notes.items():
            if _renumber_notes(root, renumbered := deepcopy(notes), kind):
                changed[name] = renumbered
        output = io.BytesIO()
        with zipfile.ZipFile(io.BytesIO(self._data)) as original, zipfile.ZipFile(output, "w") as copy:
            for part in original.infolist():
                tree = changed.get(part.filename)
                copy.writestr(part, original.read(part) if tree is None else serialize_part_xml(tree))
        return output.getvalue()

    def _read(self) -> Iterator[Block]:
        open_fields = 0  # a table of contents or a bibliography is a field of many paragraphs
        for elements in self._as_seen():
            element = elements[-1]
            text = "".join(plain_text(piece).removesuffix("\n") for piece in elements).strip()
            signs = [sign.get(f"{W}fldCharType") for piece in elements for sign in piece.iter(f"{W}fldChar")]
            was_in_field, open_fields = open_fields > 0, open_fields + signs.count("begin") - signs.count("end")
            if element.tag == f"{W}tbl":
                rows = (map(plain_text, row.iter(f"{W}tc")) for row in element.iterchildren(f"{W}tr"))
                yield Block("table", "\n".join(" | ".join(cell.strip() for cell in row) for row in rows))
            elif not text:
                if element.xpath(".//w:drawing | .//w:pict | .//w:object | .//w:br | .//w:sectPr | .//m:oMath"):
                    yield Block("other", "")
            elif was_in_field or open_fields > 0:
                yield Block("other", text)
            elif (kind := self._marked_kind(element) or kind_of(text)) != "paragraph":
                yield Block(kind, text)
            else:
                yield self._paragraph(elements, text)

    def _as_seen(self) -> Iterator[list[Any]]:
        """Each table, and each paragraph together with those that run on into it."""
        elements: list[Any] = []
        blocks = list(_body_blocks(self._root.body))
        for element, following in zip_longest(blocks, blocks[1:]):
            elements.append(element)
            may_join = following is not None and element.tag == following.tag == f"{W}p" and len(element)
            goes_on = may_join and runs_on(element) and (len(elements) > 1 or plain_text(element).strip())
            if not (goes_on or (may_join and len(elements) == 1 and self._is_drop_cap(element))):
                yield elements
                elements = []

    def _paragraph(self, elements: list[Any], text: str) -> Block:
        last = elements[-1]
        spread = Spread(elements, has_cap=len(elements) > 1 and self._is_drop_cap(elements[0]))
        if spread.is_divided:
            return Block("other", text)
        atoms, reaches_out = spread.read()
        is_special = runs_on(last) or last.xpath("w:pPr/w:sectPr | w:pPr/w:framePr | w:r/w:br[@w:type='page']")
        anchored = reaches_out or bool(is_special) or len(elements) > 1 or last.getparent() is not self._root.body
        return Block("paragraph", text, spread, atoms, anchored, keeps_first=spread.opens_with_heading)

    def _is_drop_cap(self, paragraph: Any) -> bool:
        frames = (holder.find(f"{W}pPr/{W}framePr") for holder in self._holders(paragraph))
        return is_drop_cap(paragraph, next((frame for frame in frames if frame is not None), None))

    def _holders(self, paragraph: Any) -> list[Any]:
        """Of its settings: the paragraph, its style and that style's ancestors."""
        holders, style = [paragraph], self._styles.get(_value(paragraph, "pPr", "pStyle"))
        while style is not None and style not in holders:
            holders.append(style)
            style = self._styles.get(_value(style, "basedOn"))
        return holders

    def _marked_kind(self, paragraph: Any) -> Kind | None:
        holders = self._holders(paragraph)
        for holder in holders:
            for kind, pattern in _STYLE_NAMES.items():
                if re.search(pattern, _value(holder, "name") or "", re.IGNORECASE):
                    return kind
        if _inherited(holders, "pPr", "outlineLvl") not in (None, "9"):
            return "heading"
        return None if _inherited(holders, "pPr", "numPr", "numId") in (None, "0") else "list"


def _body_blocks(parent: Any) -> Iterator[Any]:
    for child in parent:
        if child.tag in (f"{W}p", f"{W}tbl"):
            yield child
        elif child.tag in (f"{W}sdt", f"{W}sdtContent", f"{W}customXml"):
            yield from _body_blocks(child)


def _value(element: Any, *path: str) -> str | None:
    found = element.find("/".join(W + tag for tag in path))
    return None if found is None else found.get(f"{W}val")


def _inherited(holders: list[Any], *path: str) -> str | None:
    return next(filter(None, (_value(holder, *path) for holder in holders)), None)


def _renumber_notes(root: Any, notes: Any, kind: str) -> bool:
    """LibreOffice pairs marks with notes by their order, not their ids. Returns whether any had to move."""
    marks = list(root.iter(f"{W}{kind}Reference"))
    wanted = list(dict.fromkeys(mark.get(f"{W}id") for mark in marks))
    by_id = {note.get(f"{W}id"): note for note in notes}
    places = [number for number in by_id if number in wanted]
    new_ids = dict(zip((number for number in wanted if number in by_id), places, strict=True))
    for old, new in new_ids.items():
        note = deepcopy(by_id[old])
        note.set(f"{W}id", new)
        notes.replace(by_id[new], note)
    for mark in marks:
        mark.set(f"{W}id", new_ids.get(mark.get(f"{W}id"), mark.get(f"{W}id")))
    return any(old != new for old, new in new_ids.items())


def _renumber_repeats(root: Any) -> None:
    """Each half of a tracked change that was divided needs an id of its own."""
    taken = set(root.xpath("//@w:id"))
    free = (str(number) for number in count(1) if str(number) not in taken)
    seen = set()
    for change in root.iter(f"{W}ins", f"{W}moveTo", f"{W}rPrChange"):
        if change.get(f"{W}id") in seen:
            change.set(f"{W}id", next(free))
        seen.add(change.get(f"{W}id"))
