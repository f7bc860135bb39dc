"""Text as numbered lines, and lines as rows of cells with any separator. Both stream."""

import csv
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple, TypeVar

from sentorder.errors import InputError

T = TypeVar("T")

SEPARATORS = "\t,;|"
NO_SEPARATOR = "\0"
PARAGRAPH = "paragraph"  # the unit of a Word file's text
PRINTED_LINE = "line"  # and of a PDF's
CAPTION = re.compile(
    r"(?i:fig(?:ure|ura|\.)|tab(?:le|la|leau|elle)|abb(?:ildung|\.)|map|chart|diagram|photo|exhibit|plate) ?"
    r"\d+(?:[.–-]\d+)*[a-z]?(?:[.:]?$|[.:]? ?[–—|(]|[.:] | +[A-Z])"
)
MAX_ROWS = 1_048_576  # as in Excel
MAX_LINE_CHARACTERS = 2_000_000
MAX_BLANK_CHARACTERS = 20_000_000  # Excel may write all its rows, as bare separators
TOO_LONG = f"over {MAX_LINE_CHARACTERS:,} characters. Give each passage its own line."

_SKIPPED_PARTS = 10
_PADDING = SEPARATORS + " \r\n\f"
_UNCLOSED = 'a quoted cell does not end where it should. Close it, and write a quote inside it as "".'
_SEPARATOR_HINT = re.compile(r'"?sep=(.)"?[\t,;]*', re.IGNORECASE)
_QUOTED = re.compile(r'"(?:[^"]|"")*+"')
_TABBED_CELL = re.compile(rf"{_QUOTED.pattern}(?![^\t\n])|[^\t\n]+")


class TextLine(NamedTuple):
    number: int
    text: str
    is_cut: bool = False  # whether more of this line follows


class SheetRow(NamedTuple):
    number: int
    cells: list[str]  # trimmed, without the empty ones at the end
    width: int = 0  # with them
    problem: str = ""  # why it has no cells
    heading: str = ""  # what Word marks as one is in no cell
    page: int = 0  # of a PDF
    runs_on: bool = False  # whether its paragraph goes on in the next row

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


class Sheet(NamedTuple):
    rows: Iterable[SheetRow]
    name: str = ""
    unit: str = "row"

    def place(self, row: SheetRow) -> str:
        within = f"page {row.page}" if row.page else self.name
        return f"{within}, {self.unit} {row.number}".removeprefix(", ")


def row_of(number: int, values: Iterable[str]) -> SheetRow:
    cells = [value.strip() for value in values]
    width = len(cells)
    while cells and not cells[-1]:
        cells.pop()
    return SheetRow(number, cells, width)


def bounded(rows: Iterable[T]) -> Iterator[T]:
    for number, row in enumerate(rows, start=1):
        if number > MAX_ROWS:
            raise InputError(f"The file has more than {MAX_ROWS:,} rows or lines. Split it.")
        yield row


def text_lines(blocks: Iterable[str]) -> Iterator[TextLine]:
    """A very long line, such as the whole of SIND's file, comes in parts that share its number."""
    number, rest, blank = 1, "", 0
    for block in blocks:
        if "\r" in (text := rest + block):  # the last may be half of a line break
            text = re.sub(r"\r(?!\r?\Z)", "\n", text.replace("\r\r\n", "\n").replace("\r\n", "\n"))
        *lines, rest = text.split("\n")
        is_blank = len(block) > 1000 and not block.strip(_PADDING)
        if (blank := blank + is_blank * len(block)) > MAX_BLANK_CHARACTERS:
            raise InputError(
                f"The file's empty lines and cells pass the limit of {MAX_BLANK_CHARACTERS:,} characters. Remove them."
            )
        for at, line in enumerate(lines[:3] if is_blank else lines, start=number):  # two say as much as more
            yield TextLine(at, line)
        number += len(lines)
        if len(rest) >= MAX_LINE_CHARACTERS:
            yield TextLine(number, rest, is_cut=True)
            rest = ""
    if rest:
        yield TextLine(number, rest.rstrip("\r"))


def whole(lines: Iterable[TextLine]) -> Iterator[TextLine]:
    """The lines of a form in which none can be very long. Of one that is, only the first part comes."""
    for number, parts in groupby(lines, key=lambda line: line.number):
        for at, part in enumerate(parts):
            if at == 0:
                yield part
            elif at > _SKIPPED_PARTS:
                raise InputError(f"The file's line {number} is far past the limit: it has {TOO_LONG}")


def best_separator(head: Sequence[TextLine], merit: Callable[[list[SheetRow]], tuple[float, ...]]) -> str:
    """The separator whose rows have most merit. Counting would not do, since sentences are full of commas."""
    if head and (hint := _SEPARATOR_HINT.fullmatch(head[0].text)):
        return hint[1]
    return max(NO_SEPARATOR + SEPARATORS, key=lambda separator: merit(list(delimited(head, separator, head))))


def delimited(lines: Iterable[TextLine], separator: str, head: Sequence[TextLine]) -> Iterator[SheetRow]:
    """`head`, the first of the lines, shows whether cells are quoted."""
    lines = (line for line in whole(lines) if line.number > 1 or not _SEPARATOR_HINT.fullmatch(line.text))
    if separator == "\t" and not _is_quoted("\n".join(line.text for line in head)):
        return (_unquoted_row(line, separator) for line in lines)
    return _quoted_rows(lines, separator)


def _unquoted_row(line: TextLine, separator: str) -> SheetRow:
    """Speech never has a doubled quote, so a cell with one is quoted after all."""
    if line.is_cut:
        return SheetRow(line.number, [], problem=TOO_LONG)
    cells = map(str.strip, line.text.split(separator))
    return row_of(line.number, (c[1:-1].replace('""', '"') if '""' in c and _QUOTED.fullmatch(c) else c for c in cells))


def _quoted_rows(lines: Iterator[TextLine], separator: str) -> Iterator[SheetRow]:
    """A quoted cell may hold line breaks. If it is never closed, the lines that it swallowed are read again."""
    taken: list[TextLine] = []
    again = deque[TextLine]()
    padding = re.compile(rf'"(?:(?!{re.escape(separator)})[ \t])+(?={re.escape(separator)}|$)')

    def texts() -> Iterator[str]:
        while line := again.popleft() if again else next(lines, None):
            taken.append(line)
            if line.is_cut:
                raise csv.Error
            yield line.text + "\n"

    while True:
        try:
            for cells in csv.reader(texts(), delimiter=separator, skipinitialspace=separator != " ", strict=True):
                yield row_of(taken[0].number, cells)
                taken.clear()
            return
        except csv.Error:
            first, last = taken[0], taken[-1]
            if padding.search(last.text) and not last.is_cut:
                taken[-1] = last._replace(text=padding.sub('"', last.text))
            else:
                del taken[0]
                is_always_quoted = separator in ",;" and not first.is_cut
                yield SheetRow(first.number, [], 0, _UNCLOSED) if is_always_quoted else _unquoted_row(first, separator)
            again.extendleft(reversed(taken))
            taken.clear()


def _is_quoted(text: str) -> bool:
    """Whether a program put quotes around cells, as Python's csv and spreadsheets do. If not, they mark speech."""
    cells = [cell.strip() for cell in _TABBED_CELL.findall(text) if cell.strip()]
    if not all(_QUOTED.fullmatch(cell) for cell in cells if '"' in cell):
        return False
    bare = [cell for cell in cells if '"' not in cell]
    quotes_commas = any("," in cell for cell in cells) and not any("," in cell for cell in bare)
    quotes_line_breaks = any("\n" in cell and "\t" not in cell for cell in cells)
    return not bare or quotes_commas or quotes_line_breaks or any('""' in cell for cell in cells)
