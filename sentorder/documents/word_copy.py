"""A copy of a Word file while it is changed. What Word counts or pairs is put right at the end."""

import io
import posixpath
import zipfile
from collections.abc import Container, Iterator, Sequence
from copy import deepcopy
from itertools import count
from shutil import copyfileobj
from typing import Any

from docx.opc.constants import CONTENT_TYPE, NAMESPACE, RELATIONSHIP_TYPE
from docx.opc.oxml import serialize_part_xml
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn

from sentorder.files.archives import naming_damage, unless_broken
from sentorder.files.word import W, WordFile

_REVISIONS = [W + tag for tag in ("ins", "del", "moveFrom", "moveTo", "rPrChange", "pPrChange")]
_TYPES = "[Content_Types].xml"


class WordCopy:
    def __init__(self, file: WordFile) -> None:
        self._file, self.root = file, deepcopy(file.root)
        self.twins = dict(zip(file.root.iter(f"{W}p"), self.root.iter(f"{W}p"), strict=True))
        self._changed = {file.part: self.root}
        self._notes = {kind: part for kind in ("footnote", "endnote") for part in file.linked(f"{kind}s")}
        self._comments = next(file.linked("comments"), None)
        trees = [self.root, *(tree for _, tree in filter(None, [*self._notes.values(), self._comments]))]
        taken = {element.get(f"{W}id") for tree in trees for element in tree.iter()}
        self._free_ids = (str(number) for number in count(1) if str(number) not in taken)

    def new_id(self) -> str:
        return next(self._free_ids)

    def replace(self, originals: Sequence[Any], paragraphs: Sequence[Any]) -> None:
        for paragraph in paragraphs:
            self.twins[originals[0]].addprevious(paragraph)
        for paragraph in map(self.twins.get, originals):
            paragraph.getparent().remove(paragraph)  # type: ignore[union-attr]

    @property
    def comments(self) -> Any:
        """The part that holds them, which is made if need be."""
        name, tree = self._comments = self._comments or self._add_comments_part()
        return self._changed.setdefault(name, tree)

    def paired_notes(self) -> list[tuple[Any, Any]]:
        """Each mark, with a note that is its own and may be changed."""
        pairs = []
        for kind, (name, notes) in self._notes.items():
            self._renumber_notes(kind)
            by_id = {note.get(f"{W}id"): note for note in self._changed.setdefault(name, notes)}
            pairs += [(mark, by_id[mark.get(f"{W}id")]) for mark in _marks(self.root, kind, by_id)]
        return pairs

    def to_bytes(self) -> bytes:
        for kind in self._notes:
            self._renumber_notes(kind)
        for tree in self._changed.values():
            self._renumber_repeats(tree)
        output, original = io.BytesIO(), self._file.archive.zip
        changed = {name: serialize_part_xml(tree) for name, tree in self._changed.items()}
        with zipfile.ZipFile(output, "w") as copy:
            for part in original.infolist():
                if part.filename in changed:
                    copy.writestr(deepcopy(part), changed.pop(part.filename))
                    continue
                with copy.open(deepcopy(part), "w") as target, unless_broken(), original.open(part) as source:
                    copyfileobj(source, target)
            for name, content in changed.items():
                copy.writestr(name, content, zipfile.ZIP_DEFLATED)
        return output.getvalue()

    def _add_comments_part(self) -> tuple[str, Any]:
        archive, (folder, file) = self._file.archive, posixpath.split(self._file.part)
        name, links_name = posixpath.join(folder, "comments.xml"), posixpath.join(folder, "_rels", f"{file}.rels")
        no_links = f'<Relationships xmlns="{NAMESPACE.OPC_RELATIONSHIPS}"/>'
        with naming_damage(archive.name):
            links = parse_xml(archive.read(links_name) if links_name in archive.parts else no_links)
            types = parse_xml(archive.read(_TYPES))
        for stale in [
            *links.findall(f"*[@Type='{RELATIONSHIP_TYPE.COMMENTS}']"),
            *types.findall(f"*[@PartName='/{name}']"),
        ]:
            stale.getparent().remove(stale)
        link = {"Id": "rIdComments", "Type": RELATIONSHIP_TYPE.COMMENTS, "Target": "comments.xml"}
        links.append(links.makeelement(f"{{{NAMESPACE.OPC_RELATIONSHIPS}}}Relationship", link))
        kind = {"PartName": f"/{name}", "ContentType": CONTENT_TYPE.WML_COMMENTS}
        types.append(types.makeelement(f"{{{NAMESPACE.OPC_CONTENT_TYPES}}}Override", kind))
        self._changed |= {links_name: links, _TYPES: types}
        return name, parse_xml(f"<w:comments {nsdecls('w')}/>")

    def _renumber_notes(self, kind: str) -> None:
        """A note for each mark, in their order: LibreOffice pairs them so, not by their ids."""
        name, notes = self._notes[kind]
        by_id = {note.get(f"{W}id"): note for note in notes}
        marks, before = _marks(self.root, kind, by_id), [m.get(f"{W}id") for m in _marks(self._file.root, kind, by_id)]
        if name in self._changed or before == [mark.get(f"{W}id") for mark in marks]:
            return
        self._changed[name] = notes
        for number in set(before):
            notes.remove(by_id[number])
        numbers: Iterator[str] = (str(n) for n in count(1) if str(n) in before or str(n) not in by_id)
        seen = set()
        for mark, number in zip(marks, numbers, strict=False):
            note = deepcopy(by_id[mark.get(f"{W}id")])
            if mark.get(f"{W}id") in seen:
                drop(note, "bookmarkStart", "bookmarkEnd", "commentRangeStart", "commentRangeEnd", "commentReference")
            seen.add(mark.get(f"{W}id"))
            note.set(f"{W}id", number)
            mark.set(f"{W}id", number)
            notes.append(note)

    def _renumber_repeats(self, root: Any) -> None:
        """Each half of what was divided, and each copy, needs an id of its own."""
        pictures = [int(number) for e in root.iter(qn("wp:docPr")) if (number := e.get("id", "")).isdecimal()]
        for tags, name, numbers in [
            (_REVISIONS, f"{W}id", self._free_ids),
            ([qn("wp:docPr")], "id", map(str, count(max(pictures, default=0) + 1))),
            ([f"{W}p"], qn("w14:paraId"), None),
        ]:
            seen = set()
            for element in root.iter(*tags):
                if (number := element.get(name)) in seen and number:
                    element.set(name, next(numbers)) if numbers else element.attrib.pop(name)
                seen.add(number)


def _marks(root: Any, kind: str, numbers: Container[str]) -> list[Any]:
    return [mark for mark in root.iter(f"{W}{kind}Reference") if mark.get(f"{W}id") in numbers]


def drop(parent: Any, *tags: str) -> None:
    for element in list(parent.iter(*(W + tag for tag in tags))):
        element.getparent().remove(element)
