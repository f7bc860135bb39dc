"""Opening Word and Excel files, and reading them as sheets of rows."""

import io
import re
import warnings
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from sentorder.errors import InputError
from sentorder.files.archives import checked_parts, naming_damage
from sentorder.files.sheets import Sheet, SheetRow, bounded, row_of

PARAGRAPH = "paragraph"

_MAX_COLUMNS = 256
_UNCALCULATED = re.compile(rb'<c r="(\w+)"(?![^>]*t="str")[^>]*><f>[^<]*</f>(?:<v ?/>|<v></v>)?</c>')
_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_MARKS = {f"{_W}tab": " ", f"{_W}br": "\n", f"{_W}cr": "\n", f"{_W}noBreakHyphen": "-"}
_NOT_BODY_TEXT = (f"{_W}moveFrom", f"{_W}del", f"{_W}txbxContent", f"{_W}pPr")
_HEADING = re.compile("heading|title|subtitle|caption|toc", re.IGNORECASE)


def open_word(data: bytes, name: str) -> Any:
    """python-docx's document."""
    if not _is_word(checked_parts(data, name)):
        raise InputError(f"{name} is not a Word document. Save it as .docx, .txt or .md.")
    return _word(data, name)


def read_sheets(data: bytes, parts: dict[str, bytes], name: str) -> list[Sheet]:
    """A workbook's visible sheets; or a document's paragraphs, as a sheet of one column, and its tables."""
    with naming_damage(name):
        if _is_word(parts):
            return _document(_word(data, name))
        if "xl/workbook.xml" not in parts:
            raise InputError(f"{name} is a zip file, but not .xlsx or .docx. Save it as one of those, or as CSV.")
        for content in parts.values():
            if cell := _UNCALCULATED.search(content):
                raise InputError(
                    f"{name}: cell {cell[1].decode()} holds a formula that was never calculated. "
                    "Open the file in a spreadsheet program and save it."
                )
        return _workbook(data)


def _is_word(parts: dict[str, bytes]) -> bool:
    return any(part.startswith("word/") for part in parts)


def _word(data: bytes, name: str) -> Any:
    import docx

    with naming_damage(name):
        return docx.Document(io.BytesIO(data))


def _workbook(data: bytes) -> list[Sheet]:
    import openpyxl

    warnings.filterwarnings("ignore", module="openpyxl")  # about styles and extensions, which hold no text
    workbook = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
    visible = [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
    sheets = []
    for sheet in visible:
        sheet.reset_dimensions()  # some programs state them wrongly
        values = enumerate(bounded(sheet.iter_rows(values_only=True)), start=1)
        rows = [row_of(number, map(_cell_text, cells[:_MAX_COLUMNS])) for number, cells in values]
        sheets.append(Sheet(rows, f"sheet “{sheet.title}”" if len(visible) > 1 else ""))
    return sheets


def _cell_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    return "" if value is None else str(value).replace("_x000D_", "")


def _document(document: Any) -> list[Sheet]:
    styles = {style.style_id: style.name or "" for style in document.styles}
    lines: list[SheetRow] = []
    tables: list[Sheet] = []
    previous_list, number = None, 0
    for block in _children(document.element.body, "p", "tbl"):
        if block.tag == f"{_W}tbl":
            tables.append(_table(block, f"table {len(tables) + 1}"))
            lines.append(SheetRow(number, []))
            continue
        number += 1
        style = styles.get(_setting(block, "pStyle"), "")
        own_list = _setting(block, "numId") or (style if style.startswith("List ") else None)
        if own_list != previous_list:
            lines.append(SheetRow(number, []))
        previous_list = own_list
        text = "" if _HEADING.match(style) else _text(block).strip()
        text = f"• {text}" if own_list and text else text  # Word keeps a list's numbers out of its text
        lines += [row_of(number, [line]) for line in text.split("\n")]
    return [Sheet(lines, unit=PARAGRAPH), *tables]


def _table(table: Any, name: str) -> Sheet:
    rows = [
        row_of(number, ("\n".join(map(_text, cell.iter(f"{_W}p"))) for cell in _children(row, "tc")))
        for number, row in enumerate(_children(table, "tr"), start=1)
    ]
    return Sheet(rows, name)


def _children(parent: Any, *tags: str) -> Iterator[Any]:
    """Also those inside content controls."""
    for child in parent:
        if child.tag in (_W + tag for tag in tags):
            yield child
        elif child.tag in (f"{_W}sdt", f"{_W}sdtContent", f"{_W}customXml"):
            yield from _children(child, *tags)


def _setting(paragraph: Any, tag: str) -> str | None:
    found = paragraph.find(f"{_W}pPr//{_W}{tag}")
    return None if found is None or found.get(f"{_W}val") == "0" else found.get(f"{_W}val")


def _text(node: Any) -> str:
    """With tracked changes accepted. python-docx's own `text` would drop the insertions."""
    if node.tag == f"{_W}t":
        return node.text or ""
    return "" if node.tag in _NOT_BODY_TEXT else _MARKS.get(node.tag) or "".join(map(_text, node))
