"""What a reader sees of a Word file: tracked changes accepted, nothing hidden, and each paragraph in one piece.

A drop cap is stored as a paragraph of its own, in a frame. A paragraph runs on into the next if its mark is hidden, as
a style separator's is, or is tracked as deleted.
"""

import re
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any, Literal

from docx.oxml import parse_xml

from sentorder.errors import InputError
from sentorder.files.archives import Archive, unless_broken
from sentorder.files.sheets import PARAGRAPH, Sheet, SheetRow, row_of

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
SETTINGS = {f"{W}pPr", f"{W}rPr", f"{W}smartTagPr"}
MAX_PARAGRAPHS = 100_000

Style = Literal["heading", "list", "code", "quotation", "other"]

_TEXTS = (f"{W}t", "{http://schemas.openxmlformats.org/officeDocument/2006/math}t")
_SIGNS = {f"{W}tab": " ", f"{W}br": "\n", f"{W}cr": "\n", f"{W}noBreakHyphen": "-"}
_UNREAD = {*SETTINGS, f"{W}del", f"{W}moveFrom", f"{W}txbxContent"}
_STYLE_NAMES: dict[Style, str] = {
    "other": r"caption|^toc|bibliograph|^index|^table of",
    "heading": r"heading|title",
    "list": r"^list\b|bullet",
    "code": r"\bcode\b|preformatted|verbatim",
    "quotation": r"quot|^block text",
}


class WordFile:
    def __init__(self, archive: Archive) -> None:
        self.archive, self.part = archive, archive.main_part or "word/document.xml"
        if not any(part.startswith("word/") for part in archive.parts):
            raise InputError(f"{archive.name} is not a Word document. Save it as .docx, .txt or .md.")
        self.root, self._links = parse_xml(archive.read(self.part)), archive.links(self.part)
        if self.root.xpath("count(//w:p)") > MAX_PARAGRAPHS:
            raise InputError(f"{archive.name} has more than the limit of {MAX_PARAGRAPHS:,} paragraphs. Split it.")
        styles = (style for _, tree in self.linked("styles") for style in tree.iterfind(f"{W}style"))
        self._styles = {style.get(f"{W}styleId", ""): style for style in styles}

    def linked(self, kind: str) -> Iterator[tuple[str, Any]]:
        """The name and the tree of such a part, if there is a sound one."""
        with unless_broken():
            yield self._links[kind], parse_xml(self.archive.read(self._links[kind]))

    def as_seen(self, parent: Any) -> Iterator[list[Any]]:
        """Each table, and each paragraph together with those that run on into it."""
        elements: list[Any] = []
        blocks = list(_children(parent, "p", "tbl"))
        for element, following in zip_longest(blocks, blocks[1:]):
            elements.append(element)
            may_join = following is not None and element.tag == following.tag == f"{W}p" and len(element)
            goes_on = may_join and runs_on(element) and (len(elements) > 1 or plain_text(element).strip())
            if not (goes_on or (may_join and len(elements) == 1 and self.is_drop_cap(element))):
                yield elements
                elements = []

    def is_drop_cap(self, paragraph: Any) -> bool:
        """Converters do not call their frames drop caps, but a lone letter is one."""
        for holder in self._holders(paragraph):
            if (frame := holder.find(f"{W}pPr/{W}framePr")) is not None:
                is_letter = re.fullmatch(r"\W*[^\W\d]\n", plain_text(paragraph))
                return frame.get(f"{W}dropCap") in ("drop", "margin") or bool(is_letter)
        return False

    def style_of(self, paragraph: Any) -> Style | None:
        holders = self._holders(paragraph)
        for holder in holders[1:]:
            for style, pattern in _STYLE_NAMES.items():
                if re.search(pattern, _value(holder, "name") or "", re.IGNORECASE):
                    return style
        if _inherited(holders, "pPr", "outlineLvl") not in (None, "9"):
            return "heading"
        return None if _inherited(holders, "pPr", "numPr", "numId") in (None, "0") else "list"

    def sheets(self) -> list[Sheet]:
        """The paragraphs, as a sheet of one column, and the tables."""
        lines: list[SheetRow] = []
        tables: list[Sheet] = []
        previous_list = None
        for number, elements in enumerate(self.as_seen(self.root.body), start=1):
            if elements[0].tag == f"{W}tbl":
                tables.append(Sheet(list(self._rows(elements[0])), f"table {len(tables) + 1}"))
                lines.append(SheetRow(number - len(tables), []))
                continue
            number -= len(tables)
            text, last = text_of(elements), elements[-1]
            style = self.style_of(last) if text else None
            if style == "heading" or (elements[1:] and self.style_of(elements[0]) == "heading"):  # a run-in one
                heading = text if style == "heading" else text_of(elements[:1])
                lines.append(SheetRow(number, [], heading=" ".join(heading.split())))
                if not (text := text.removeprefix(heading)):
                    continue
            own_list = _inherited(self._holders(last), "pPr", "numPr", "numId") if style == "list" else None
            if own_list != previous_list:
                lines.append(SheetRow(number, []))
            previous_list = own_list
            text = "" if style == "other" else f"• {text}" if own_list and text else text  # Word adds the numbers
            lines += [row_of(number, [line]) for line in text.split("\n")]
        return [Sheet(lines, unit=PARAGRAPH), *tables]

    def _rows(self, table: Any) -> Iterator[SheetRow]:
        for number, row in enumerate(_children(table, "tr"), start=1):
            yield row_of(number, ("\n".join(map(text_of, self.as_seen(cell))) for cell in _children(row, "tc")))

    def _holders(self, paragraph: Any) -> list[Any]:
        """Of its settings: the paragraph, its style and that style's nearest ancestors."""
        holders, style = [paragraph], self._styles.get(_value(paragraph, "pPr", "pStyle"))
        while style is not None and len(holders) < 12:
            holders.append(style)
            style = self._styles.get(_value(style, "basedOn"))
        return holders


def text_of(elements: list[Any]) -> str:
    """Of what `as_seen` gives."""
    return "".join(plain_text(element).removesuffix("\n") for element in elements).strip()


def plain_text(node: Any) -> str:
    if node.tag in _TEXTS:
        return node.text or ""
    if node.tag in _UNREAD or is_hidden(node):
        return ""
    return _SIGNS.get(node.tag) or "".join(map(plain_text, node)) + ("\n" if node.tag == f"{W}p" else "")


def is_hidden(node: Any) -> bool:
    """A field's signs are read even if hidden, so that it stays in one piece."""
    return node.tag == f"{W}r" and _is_on(node, f"{W}rPr/{W}vanish") and node.find(f"{W}fldChar") is None


def runs_on(paragraph: Any) -> bool:
    return any(_is_on(paragraph, f"{W}pPr/{W}rPr/{W}{tag}") for tag in ("vanish", "specVanish", "del", "moveFrom"))


def _is_on(element: Any, path: str) -> bool:
    setting = element.find(path)
    return setting is not None and setting.get(f"{W}val") not in ("0", "false", "off")


def _children(parent: Any, *tags: str) -> Iterator[Any]:
    """Also those inside content controls."""
    for child in parent:
        if child.tag in (W + tag for tag in tags):
            yield child
        elif child.tag in (f"{W}sdt", f"{W}sdtContent", f"{W}customXml"):
            yield from _children(child, *tags)


def _value(element: Any, *path: str) -> str | None:
    found = element.find("/".join(W + tag for tag in path))
    return None if found is None else found.get(f"{W}val")


def _inherited(holders: list[Any], *path: str) -> str | None:
    return next(filter(None, (_value(holder, *path) for holder in holders)), None)
