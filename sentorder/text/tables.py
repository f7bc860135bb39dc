"""Rows of cells, and reading them from text with any separator."""

import csv
import io
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from sentorder.errors import InputError

SEPARATORS = "\t,;|"
NO_SEPARATOR = "\0"
MAX_ROWS = 1_048_576  # as in Excel

_SEPARATOR_HINT = re.compile(r'"?sep=(.)"?[\t,;]*(?=[\r\n])', re.IGNORECASE)
_SAMPLE_CHARACTERS = 100_000


class Row(NamedTuple):
    number: int
    cells: list[str]  # trimmed, without the empty ones at the end


@dataclass(frozen=True)
class Sheet:
    rows: list[Row]
    name: str = ""
    unit: str = "row"

    def place(self, row: Row) -> str:
        return f"{self.name}, {self.unit} {row.number}".removeprefix(", ")


def check_rows(count: int) -> None:
    if count > MAX_ROWS:
        raise InputError(f"The file has more than {MAX_ROWS:,} rows or lines. Split it.")


def row_of(number: int, values: Iterable[str]) -> Row:
    check_rows(number)
    cells = [value.strip() for value in values]
    while cells and not cells[-1]:
        cells.pop()
    return Row(number, cells)


def best_separator(text: str, merit: Callable[[list[Row]], tuple[float, ...]]) -> str:
    """The separator whose rows have most merit. Counting would not do, since sentences are full of commas."""
    if hint := _SEPARATOR_HINT.match(text):
        return hint[1]

    def rows(separator: str) -> list[Row]:
        return _rows(text[:_SAMPLE_CHARACTERS], separator, strict=False)

    return max(NO_SEPARATOR + SEPARATORS, key=lambda separator: merit(rows(separator)))


def read_delimited(text: str, separator: str, name: str) -> Sheet:
    if hint := _SEPARATOR_HINT.match(text):
        text = text[hint.end() :]
    try:
        return Sheet(_rows(text, separator), unit="line")
    except csv.Error:
        padding = " " if separator == "\t" else " \t"
        unpadded = re.sub(rf'"[{padding}]+(?=[{re.escape(separator)}\r\n]|\Z)', '"', text)
    try:
        return Sheet(_rows(unpadded, separator), unit="line")
    except csv.Error as error:
        if separator not in ",;":  # such files are often written without quoting
            return Sheet(_rows(text, separator, quoted=False), unit="line")
        raise InputError(
            f'{name}, line {error}: a quotation mark is not closed, or not doubled ("") inside a quoted cell. '
            "Mend it, or save the file from a spreadsheet program."
        ) from None


def _rows(text: str, separator: str, *, strict: bool = True, quoted: bool = True) -> list[Row]:
    """Raises csv.Error with the number of the line where the faulty row begins."""
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    reader = csv.reader(
        io.StringIO(text, newline=""),
        delimiter=separator,
        skipinitialspace=separator != " ",
        strict=strict,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
    )
    rows, number = [], 1
    try:
        for cells in reader:
            rows.append(row_of(number, cells))
            number = reader.line_num + 1
    except csv.Error:
        raise csv.Error(number) from None
    return rows
