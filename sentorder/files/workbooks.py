"""Excel files as sheets of rows. openpyxl's own loader would give up over any broken part, and fill in every gap."""

import io
import warnings
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.stylesheet import apply_stylesheet
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

from sentorder.errors import InputError
from sentorder.files.archives import MAX_UNPACKED_BYTES, Archive, check_size, unless_broken
from sentorder.files.sheets import Sheet, SheetRow, bounded, row_of

MAX_COLUMNS = 256


def read_workbook(data: bytes, archive: Archive) -> list[Sheet]:
    """The visible sheets."""
    warnings.filterwarnings("ignore", module="openpyxl")  # about styles and extensions, which hold no text
    reader = ExcelReader(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
    reader.archive = archive
    reader.read_manifest()
    reader.read_workbook()
    with unless_broken():  # if a cell needs one of these strings, that shows later
        reader.read_strings()
        reader.shared_strings = [text.strip() for text in reader.shared_strings]  # once, and not for each cell
    with unless_broken():
        apply_stylesheet(archive, reader.wb)
    visible = [
        (sheet.name, link.target)
        for sheet, link in reader.parser.find_sheets()
        if sheet.state == "visible" and link.Type.endswith("/worksheet")
    ]
    return [
        Sheet(list(bounded(_Parser(reader, part).rows())), f"sheet “{title}”" if len(visible) > 1 else "")
        for title, part in visible
    ]


class _Parser(WorkSheetParser):
    def __init__(self, reader: Any, part: str) -> None:
        book, self._name = reader.wb, reader.archive.name
        source = reader.archive.open(part)
        super().__init__(source, reader.shared_strings, True, book.epoch, book._date_formats, book._timedelta_formats)

    def rows(self) -> Iterator[SheetRow]:
        """A long gap comes as a short one."""
        last = size = 0
        for number, cells in bounded(self.parse()):
            self.row_dimensions.clear()
            if texts := {cell["column"]: _text(cell["value"]) for cell in cells if cell["value"] is not None}:
                check_size(size := size + sum(map(len, texts.values())), MAX_UNPACKED_BYTES, self._name)
                yield from (SheetRow(empty, []) for empty in range(last + 1, number)[:100])
                yield row_of(last := number, (texts.get(column, "") for column in range(1, max(texts) + 1)))

    def parse_cell(self, element: Any) -> dict[str, Any]:
        cell: dict[str, Any] = super().parse_cell(element)
        if cell["value"] is None and element.get("t") != "str" and element.find(FORMULA_TAG) is not None:
            fault = "holds a formula that was never calculated. Open the file in a spreadsheet program and save it."
        elif cell["value"] is not None and cell["column"] > MAX_COLUMNS:
            fault = f"lies beyond the limit of {MAX_COLUMNS} columns. Move or delete it."
        else:
            return cell
        raise InputError(f"{self._name}: cell {element.get('r', '')} {fault}")


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    return str(value).replace("_x000D_", "")
