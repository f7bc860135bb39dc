"""A document a row: ROCStories' CSV, TSV with a sentence a cell, and sentences joined by <eos>."""

import csv
import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import dropwhile
from typing import NamedTuple

from sentorder.text.corpus_forms.rows import BadRow, Document, Lines, document, whole

EOS = "<eos>"
TITLE_ROWS = 10  # how many may stand above a header

_SENTENCE_COLUMN = re.compile(r"sentence(\d{1,3})")
_QUOTED = re.compile(r'"(?:[^"]|"")*+"')
_CELL = re.compile(rf"{_QUOTED.pattern}(?![^\t\n])|[^\t\n]+")


class Header(NamedTuple):
    text: str
    delimiter: str
    width: int
    sentences: list[int]  # columns, in the order of their numbers
    id: int | None


def reader_for(head: list[str]) -> Callable[[Lines], Iterator[Document]] | None:
    if header := next(filter(None, map(_header, head[:TITLE_ROWS])), None):
        return partial(read_named_columns, header=header)
    has_eos = any(EOS in line for line in head)
    if has_eos or sum("\t" in _without_list_number(line) for line in head) >= len(head) / 2:
        return partial(read_cells, separator=EOS if has_eos else "\t", is_quoted=_is_quoted(head))
    return None


def has_columns(head: list[str]) -> bool:
    """In prose, a space follows a comma."""
    return sum(bool(re.search(r'[,;|](?:[^\W\d]|"\w)', line)) for line in head) > 0.8 * len(head)


def read_named_columns(lines: Lines, header: Header) -> Iterator[Document]:
    for number, cells in _rows(dropwhile(lambda line: line.text != header.text, whole(lines)), header.delimiter):
        if not any(cells) or sum(bool(_SENTENCE_COLUMN.fullmatch(_plain(cell))) for cell in cells) > 1:
            continue  # the header comes again where files were joined
        if len(cells) <= max(header.sentences) or any(cells[header.width :]):
            raise BadRow(
                number,
                f"this row has {len(cells)} cells and the header {header.width}. "
                f"Complete it, and put quotes around any cell that holds {header.delimiter!r}.",
            )
        name = cells[header.id] if header.id is not None and header.id < len(cells) else None
        yield document(number, _without_empty_end([cells[column] for column in header.sentences]), name)


def read_cells(lines: Lines, separator: str, is_quoted: bool) -> Iterator[Document]:
    rows = _rows(whole(lines), "\t") if is_quoted else ((line.number, _split(line.text)) for line in whole(lines))
    for number, cells in rows:
        sentences = [part.strip() for part in " ".join(cells).split(EOS)] if separator == EOS else cells
        if sentences := _without_empty_end(sentences):
            yield document(number, sentences)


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


def _rows(lines: Lines, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Each row with the line on which it starts, for a quoted cell may hold line breaks."""
    numbers: list[int] = []

    def texts() -> Iterator[str]:
        for line in lines:
            numbers.append(line.number)
            yield line.text.rstrip(" \n") + "\n"

    try:
        for cells in csv.reader(texts(), delimiter=delimiter, skipinitialspace=True, strict=True):
            yield numbers[0], [cell.replace("\n", " ").strip() for cell in cells]
            numbers.clear()
    except csv.Error:
        raise BadRow(
            numbers[0], 'a quoted cell does not end where it should. Close it, and write a quote inside it as "".'
        ) from None


def _is_quoted(head: list[str]) -> bool:
    """Whether a program put quotes around cells, as Python's csv and spreadsheets do. If not, they mark speech."""
    cells = [cell.strip() for cell in _CELL.findall("".join(head)) if cell.strip()]
    if not all(_QUOTED.fullmatch(cell) for cell in cells if '"' in cell):
        return False
    bare = [cell for cell in cells if '"' not in cell]
    quotes_commas = any("," in cell for cell in cells) and not any("," in cell for cell in bare)
    return not bare or quotes_commas or any('""' in cell for cell in cells)


def _split(line: str) -> list[str]:
    """The cells of a file that seemed unquoted. Speech never has a doubled quote, so a cell with one is quoted."""
    cells = [cell.strip() for cell in line.split("\t")]
    return [cell[1:-1].replace('""', '"') if '""' in cell and _QUOTED.fullmatch(cell) else cell for cell in cells]


def _without_list_number(line: str) -> str:
    """A word processor puts a tab after a bullet or a list's number."""
    return re.sub(r"^(?:\d{1,2}[.)]|[•*-])\t", "", line.strip())


def _without_empty_end(cells: list[str]) -> list[str]:
    return list(dropwhile(lambda cell: not cell, reversed(cells)))[::-1]
