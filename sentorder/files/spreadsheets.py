"""Writing users' text where a spreadsheet program will open it."""

import codecs
import csv
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import IO, Any

from sentorder.errors import InputError
from sentorder.files.sheets import MAX_ROWS

Rows = Iterable[Mapping[str, object]]

_FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_CELL_CHARACTERS = 32_767
_CUT = "… [cut here: a cell holds no more]"
_as_json = json.JSONEncoder(ensure_ascii=False).encode
_WIDE_COLUMNS = ("items", "sentences", "comment")


def safe_cell(value: object) -> object:
    """`value` for a CSV cell. Text that could run as a formula gets an apostrophe first; numbers stay numbers."""
    if not isinstance(value, str):
        return value
    text = _NOT_XML.sub(" ", value)
    return "'" + text if _FORMULA.match(text) else text


def write_csv(stream: IO[bytes], fields: Sequence[str], rows: Rows, *, bom: bool = True) -> int:
    """UTF-8, with lists as JSON. Returns the number of rows. Excel garbles accents without the byte order mark."""
    writer = csv.writer(codecs.getwriter("utf-8-sig" if bom else "utf-8")(stream))
    writer.writerow(fields)
    count = 0
    for row in rows:
        writer.writerow(safe_cell(_flat(row[field])) for field in fields)
        count += 1
    return count


def write_xlsx(stream: IO[bytes], sheets: Mapping[str, tuple[Sequence[str], Rows]]) -> list[int]:
    """Returns the number of rows of each sheet."""
    from openpyxl import Workbook
    from openpyxl.utils import get_column_letter

    workbook, counts = Workbook(write_only=True), []
    for title, (fields, rows) in sheets.items():
        sheet = workbook.create_sheet(title)
        sheet.freeze_panes = "A2"
        for number, field in enumerate(fields, start=1):
            sheet.column_dimensions[get_column_letter(number)].width = 60 if field in _WIDE_COLUMNS else 16
        sheet.append(fields)
        count = 0
        for count, row in enumerate(rows, start=1):
            if count >= MAX_ROWS:
                raise InputError(f"A sheet holds at most {MAX_ROWS:,} rows. Export CSV, or one collection at a time.")
            sheet.append([_typed_cell(sheet, _flat(row[field])) for field in fields])
        counts.append(count)
    workbook.save(stream)
    return counts


def _flat(value: object) -> object:
    return _as_json(value) if isinstance(value, list) else value


def _typed_cell(sheet: Any, value: object) -> object:
    """A workbook can say that a cell is text, so there the text needs no apostrophe."""
    from openpyxl.cell import WriteOnlyCell

    if not isinstance(value, str):
        return value
    text = _NOT_XML.sub(" ", value)
    cell = WriteOnlyCell(sheet, text if len(text) <= _CELL_CHARACTERS else text[: _CELL_CHARACTERS - len(_CUT)] + _CUT)
    cell.data_type = "s"
    if _FORMULA.match(text):
        cell.quotePrefix = True  # it stays text when someone edits it
    return cell
