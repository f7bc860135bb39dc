"""A PDF's lines, as the paragraphs that its author typed."""

import re
from collections.abc import Iterator

from sentorder.files.sheets import Sheet, SheetRow
from sentorder.text.corpus.entries import Scan
from sentorder.text.wraps import joined

_UNSPACED = re.compile(r"(?<=[\u3000-\u9fff\uff00-\uff65]) (?=[\u3000-\u9fff\uff00-\uff65])")  # Chinese, Japanese
_BROKEN_WORD = re.compile(r"\b(\w+)[-‐]\n(\w+)")
_PAGES_NAMED = 10


def unwrapped(sheet: Sheet, scan: Scan) -> Sheet:
    rows = list(sheet.rows)
    if pictures := [str(row.page) for row in rows if row.problem]:
        pages = ", ".join(pictures[:_PAGES_NAMED]) + "…" * (len(pictures) > _PAGES_NAMED)
        scan.note(f"Text in pictures and scans is not read. Pages that have little else: {pages}.")
    if any(len(row.cells) > 1 for row in rows):
        scan.note("Tables and code were left out.")
    return sheet._replace(rows=_paragraphs([row for row in rows if not row.problem]))


def _paragraphs(rows: list[SheetRow]) -> Iterator[SheetRow]:
    spellings = _spellings("\n".join(row.cell(0) for row in rows))
    lines: list[SheetRow] = []
    for row in rows:
        lines.append(row)
        if not row.runs_on:
            text = _UNSPACED.sub("", joined([line.cells[0] for line in lines if len(line.cells) == 1], spellings))
            yield lines[0]._replace(cells=[text] if text else [])
            lines = []


def _spellings(text: str) -> str:
    """The text, and the compounds that were parted at their own hyphen. Many programs part no other word."""
    broken = _BROKEN_WORD.findall(text)
    words = set(re.findall(r"\w{3,}", _BROKEN_WORD.sub(" ", text).lower()))
    parts_words = len(broken) < 5 or sum((start + end).lower() in words for start, end in broken) > len(broken) / 7
    compounds = (f"{start}-{end}" for start, end in broken if not parts_words or {start.lower(), end} <= words)
    return " ".join([text, *compounds])
