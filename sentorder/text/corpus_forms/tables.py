"""A document a row: ROCStories' CSV, TSV with a sentence a cell, and sentences joined by <eos>."""

import csv
import re
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count, dropwhile
from typing import NamedTuple

from sentorder.text.corpus_forms.layout import EOS, TITLE_ROWS, Layout
from sentorder.text.corpus_forms.rows import BadRow, Document, Line, Lines, document, too_long, whole

_NAME_COLUMNS = "or add a header row that calls the sentences' columns sentence1, sentence2 and so on."
_PLAIN = Layout()
_SENTENCE_COLUMN = re.compile(r"sentence(\d{1,3})")
_QUOTED = re.compile(r'"(?:[^"]|"")*+"')
_CELL = re.compile(rf"{_QUOTED.pattern}(?![^\t\n])|[^\t\n]+")


Row = tuple[int, list[str]] | BadRow  # the line on which it starts, and its cells


class Header(NamedTuple):
    text: str
    delimiter: str
    width: int
    sentences: list[int]  # columns, in the order of their numbers
    id: int | None


def reader_for(head: list[str]) -> Callable[[Lines], Iterator[Document | BadRow]] | None:
    if header := next(filter(None, map(_header, head[:TITLE_ROWS])), None):
        return partial(read_named_columns, header=header)
    has_eos = any(EOS in line for line in head)
    if has_eos or sum("\t" in _without_list_number(line) for line in head) >= len(head) / 2:
        is_quoted = _is_quoted(head)
        rows = _filled_rows((Line(0, text) for text in head), is_quoted)
        layout = Layout.of([row[1] for row in rows if not isinstance(row, BadRow)])
        return partial(read_cells, separator=EOS if has_eos else "\t", is_quoted=is_quoted, layout=layout)
    return None


def has_columns(head: list[str]) -> bool:
    """In prose, a space follows a comma."""
    return sum(bool(re.search(r'[,;|](?:[^\W\d]|"\w)', line)) for line in head) > 0.8 * len(head)


def read_named_columns(lines: Lines, header: Header) -> Iterator[Document | BadRow]:
    for row in _rows(dropwhile(lambda line: line.text != header.text, whole(lines)), header.delimiter):
        if isinstance(row, BadRow):
            yield row
            continue
        number, cells = row
        if not any(cells) or sum(bool(_SENTENCE_COLUMN.fullmatch(_plain(cell))) for cell in cells) > 1:
            continue  # the header comes again where files were joined
        if len(cells) <= max(header.sentences) or any(cells[header.width :]):
            yield BadRow(
                number,
                f"this row has {len(cells)} cells and the header {header.width}. "
                f"Complete it, and put quotes around any cell that holds {header.delimiter!r}.",
            )
        else:
            name = cells[header.id] if header.id is not None and header.id < len(cells) else None
            yield document(number, _without_empty_end([cells[column] for column in header.sentences]), name)


def read_cells(lines: Lines, separator: str, is_quoted: bool, layout: Layout = _PLAIN) -> Iterator[Document | BadRow]:
    place = count(-layout.titles)
    for row in _filled_rows(whole(lines), is_quoted):
        if isinstance(row, BadRow):
            yield row
            continue
        (number, cells), index = row, next(place)
        if index == 0 and layout.has_captions:
            raise BadRow(number, f"each row seems to have a title or a note. Remove that column, {_NAME_COLUMNS}")
        if index == 0 and layout.has_headings:
            yield BadRow(number, f"this row seems to hold headings. Remove it, {_NAME_COLUMNS}")
        elif index >= 0:
            name, cells = layout.split(cells)
            sentences = [part.strip() for part in " ".join(cells).split(EOS)] if separator == EOS else cells
            if sentences := _without_empty_end(sentences):
                yield document(number, sentences, name)


def _filled_rows(lines: Iterator[Line], is_quoted: bool) -> Iterator[Row]:
    for row in _rows(lines, "\t") if is_quoted else map(_unquoted_row, lines):
        if isinstance(row, BadRow):
            yield row
        elif cells := _without_empty_end(row[1]):
            yield row[0], cells


def _header(line: str) -> Header | None:
    for delimiter in ",\t;|":
        names = list(map(_plain, line[:10_000].split(delimiter)))
        numbered = sorted((int(m[1]), i) for i, name in enumerate(names) if (m := _SENTENCE_COLUMN.fullmatch(name)))
        if len(numbered) > 1:
            named = next((column for column, name in enumerate(names) if name in ("storyid", "id")), None)
            width = len(_without_empty_end(names))
            return Header(line, delimiter, width, [column for _, column in numbered], named)
    return None


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name[:40].lower())


def _rows(lines: Iterator[Line], delimiter: str) -> Iterator[Row]:
    """A quoted cell may hold line breaks. If it is never closed, the lines that it swallowed are read again."""
    taken: list[Line] = []
    again = deque[Line]()

    def texts() -> Iterator[str]:
        while line := again.popleft() if again else next(lines, None):
            taken.append(line)
            if line.is_cut:
                raise csv.Error
            yield line.text.rstrip(" \n") + "\n"

    while True:
        try:
            for cells in csv.reader(texts(), delimiter=delimiter, skipinitialspace=True, strict=True):
                yield taken[0].number, [cell.replace("\n", " ").strip() for cell in cells]
                taken.clear()
            return
        except csv.Error:
            unclosed = 'a quoted cell does not end where it should. Close it, and write a quote inside it as "".'
            yield too_long(taken[0]) if taken[0].is_cut else BadRow(taken[0].number, unclosed)
            again.extendleft(reversed(taken[1:]))
            taken.clear()


def _is_quoted(head: list[str]) -> bool:
    """Whether a program put quotes around cells, as Python's csv and spreadsheets do. If not, they mark speech."""
    cells = [cell.strip() for cell in _CELL.findall("".join(head)) if cell.strip()]
    if not all(_QUOTED.fullmatch(cell) for cell in cells if '"' in cell):
        return False
    bare = [cell for cell in cells if '"' not in cell]
    quotes_commas = any("," in cell for cell in cells) and not any("," in cell for cell in bare)
    quotes_line_breaks = any("\n" in cell and "\t" not in cell for cell in cells)
    return not bare or quotes_commas or quotes_line_breaks or any('""' in cell for cell in cells)


def _unquoted_row(line: Line) -> Row:
    """In a file that seemed unquoted. Speech never has a doubled quote, so a cell with one is quoted."""
    if line.is_cut:
        return too_long(line)
    cells = [cell.strip() for cell in line.text.split("\t")]
    return line.number, [c[1:-1].replace('""', '"') if '""' in c and _QUOTED.fullmatch(c) else c for c in cells]


def _without_list_number(line: str) -> str:
    """A word processor puts a tab after a bullet or a list's label."""
    return re.sub(r"^(?:[(\[]?(?:S?\d{1,2}|[A-Za-z]|[ivx]{2,4}|[IVX]{2,4})[.):\]]|[^\w\s])\t", "", line.strip())


def _without_empty_end(cells: list[str]) -> list[str]:
    return list(dropwhile(lambda cell: not cell, reversed(cells)))[::-1]
