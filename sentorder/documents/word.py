"""Word files. Saving rewrites the changed paragraphs and the numbers of their notes, and copies all else as it is."""

import io
import zipfile
from collections.abc import Iterator
from copy import deepcopy
from itertools import count
from shutil import copyfileobj
from typing import Any

from docx.opc.oxml import serialize_part_xml

from sentorder.documents.blocks import Block, Moved, Rewritten, kind_of
from sentorder.documents.limits import counted_words
from sentorder.documents.word_spreads import Spread
from sentorder.files.archives import Archive, naming_damage, unless_broken
from sentorder.files.word import W, WordFile, plain_text, runs_on, text_of


class Word:
    format = "docx"

    def __init__(self, data: bytes, name: str) -> None:
        with naming_damage(name):
            self._file = WordFile(Archive(data, name))
            self._root = self._file.root
            self._notes = {kind: part for kind in ("footnote", "endnote") for part in self._file.linked(f"{kind}s")}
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
        changed = {self._file.part: root}
        for kind, (name, notes) in self._notes.items():
            if _renumber_notes(root, renumbered := deepcopy(notes), kind):
                changed[name] = renumbered
        output, original = io.BytesIO(), self._file.archive.zip
        with zipfile.ZipFile(output, "w") as copy:
            for part in original.infolist():
                if part.filename in changed:
                    copy.writestr(deepcopy(part), serialize_part_xml(changed[part.filename]))
                    continue
                with copy.open(deepcopy(part), "w") as target, unless_broken(), original.open(part) as source:
                    copyfileobj(source, target)
        return output.getvalue()

    def _read(self) -> Iterator[Block]:
        open_fields = 0  # a table of contents or a bibliography is a field of many paragraphs
        for elements in self._file.as_seen(self._root.body):
            element, text = elements[-1], text_of(elements)
            signs = [sign.get(f"{W}fldCharType") for piece in elements for sign in piece.iter(f"{W}fldChar")]
            was_in_field, open_fields = open_fields > 0, open_fields + signs.count("begin") - signs.count("end")
            if element.tag == f"{W}tbl":
                rows = (map(plain_text, row.iter(f"{W}tc")) for row in element.iterchildren(f"{W}tr"))
                yield Block("table", "\n".join(" | ".join(cell.strip() for cell in row) for row in rows))
            elif not text:
                if len(element) and element.xpath(
                    ".//w:drawing | .//w:pict | .//w:object | .//w:br | .//w:sectPr | .//m:oMath"
                ):
                    yield Block("other", "")
            elif was_in_field or open_fields > 0:
                yield Block("other", text)
            elif (kind := self._file.style_of(element) or kind_of(text)) != "paragraph":
                yield Block(kind, text)
            else:
                yield self._paragraph(elements, text)

    def _paragraph(self, elements: list[Any], text: str) -> Block:
        last = elements[-1]
        spread = Spread(elements, has_cap=len(elements) > 1 and self._file.is_drop_cap(elements[0]))
        if spread.is_divided:
            return Block("other", text)
        atoms, reaches_out = spread.read()
        is_special = runs_on(last) or last.xpath("w:pPr/w:sectPr | w:pPr/w:framePr | w:r/w:br[@w:type='page']")
        anchored = reaches_out or bool(is_special) or len(elements) > 1 or last.getparent() is not self._root.body
        return Block("paragraph", text, spread, atoms, anchored, keeps_first=spread.opens_with_heading)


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
