"""Telling a file's form from its content."""

import re
from collections.abc import Iterable, Iterator

from sentorder.errors import InputError
from sentorder.files.opening import File, opened
from sentorder.files.sheets import (
    PARAGRAPH,
    PRINTED_LINE,
    TOO_LONG,
    Sheet,
    SheetRow,
    TextLine,
    bounded,
    delimited,
    row_of,
    text_lines,
    whole,
)
from sentorder.text.corpus.columns import named_header, separator_of
from sentorder.text.corpus.entries import HEAD_CHARACTERS, MAX_UNUSABLE, Entry, Scan, peek
from sentorder.text.corpus.names import plain_name
from sentorder.text.corpus.printed import unwrapped
from sentorder.text.corpus.prose import read_prose, row_size
from sentorder.text.corpus.records import is_json, read_records
from sentorder.text.corpus.tables import read_table

MAX_MARKDOWN_CHARACTERS = 2_000_000

_FENCE = re.compile(r"```\w*")  # around a table copied from a chat or from Markdown
_LIST_LINE = re.compile(r"(?!.*<eos>)\s*(?:\S+\t)?[^\t]*\s*")
_MARKDOWN_NAME = re.compile(r"(?i)\.(?:md|markdown|mdown|mkd|qmd|rmd)(?:\.(?:gz|bz2|zip))?$")
_MARKUP = re.compile(
    r"\S\*|\*\S|\b_[^\W_]|[`|<{]|~~|\][(\[]|\[\^|\$\$|&\w+;|\A(?:---|\+\+\+)"
)  # that a paste would keep


def read_entries(file: File, name: str, scan: Scan, *, is_bounded: bool = False) -> Iterator[Entry]:
    """Streams. A bad row is an entry with a `problem`; what no form can get past raises InputError.

    `name` is what errors call the file. `is_bounded` limits its unpacked size, for a caller that keeps every entry.
    """
    unusable = 0
    for entry in _read_file(file, name, scan, is_bounded):
        if (unusable := 0 if entry.sentences else unusable + 1) > MAX_UNUSABLE:
            raise InputError(
                f"{name} has more than the limit of {MAX_UNUSABLE:,} empty or bad rows on end. Remove them."
            )
        yield entry


def _read_file(file: File, name: str, scan: Scan, is_bounded: bool) -> Iterator[Entry]:
    with opened(file, name, scan.choices.encoding, is_bounded=is_bounded) as content:
        if isinstance(content, list):
            yield from _read_sheets(content, name, scan)
            return
        if _MARKDOWN_NAME.search(name):
            yield from _read_markdown(content.read(MAX_MARKDOWN_CHARACTERS), name, scan)
        else:
            lines = _unfenced(content)
            yield from _read_lines(bounded(lines) if is_bounded else lines, name, scan)
        if not (scan.choices.encoding or content.encoding.startswith("utf")):
            scan.note(
                f"The file is not UTF-8, and was read as {content.encoding}. "
                "If its letters look wrong, choose the encoding."
            )


def is_paste(text: str, name: str) -> bool:
    """Whether a text is plain, or a list with a tab after each label."""
    if _MARKDOWN_NAME.search(name) and _MARKUP.search(text):
        return False
    head = [line for line in text_lines([text[:HEAD_CHARACTERS]]) if line.text.strip()]
    if not head or is_json(head):
        return not head
    is_list = all(_LIST_LINE.fullmatch(line.text) for line in head) and not named_header(delimited(head, "\t", head))
    return separator_of(head, name) in (None, "\t" if is_list else None)


def _unfenced(blocks: Iterable[str]) -> Iterator[TextLine]:
    return (line for line in text_lines(blocks) if not _FENCE.fullmatch(line.text))


def _read_markdown(text: str, name: str, scan: Scan) -> Iterator[Entry]:
    """A file that is little but a table or a fenced block has its passages there."""
    from sentorder.files.markdown import read_markdown  # the library is slow to import

    if len(text) > MAX_MARKDOWN_CHARACTERS:
        raise InputError(f"{name} is longer than the limit of {MAX_MARKDOWN_CHARACTERS:,} characters. Split it.")
    sheet = read_markdown(text)
    prose = sum(map(row_size, sheet.rows))
    head = [line for line in _unfenced([text[:HEAD_CHARACTERS]]) if line.text.strip()]
    is_data = prose < len(text) / 4 and head and (is_json(head) or separator_of(head, name))
    is_fenced = not prose and text.lstrip().startswith("```")
    return _read_lines(_unfenced([text]), name, scan) if is_data or is_fenced else read_prose(sheet, scan)


def _read_lines(lines: Iterable[TextLine], name: str, scan: Scan) -> Iterator[Entry]:
    head, lines = peek(lines, lambda line: len(line.text.strip()))
    filled = [line for line in head if line.text.strip()]
    if filled and re.match(r"(?i)\s*<(?:\?xml|!doctype|html)", filled[0].text):
        raise InputError(f"{name} is HTML or XML. Save it as plain text, with a blank line between passages.")
    if filled and is_json(filled):
        return read_records(lines, filled, name, scan)
    if separator := filled and separator_of(filled, name):
        return read_table(Sheet(delimited(lines, separator, filled), unit="line"), name, scan)
    rows = (
        SheetRow(number, [], problem=TOO_LONG) if is_cut else row_of(number, [part])
        for number, text, is_cut in whole(lines)
        for part in text.split("\f")  # a new page ends a passage
    )
    return read_prose(Sheet(rows, unit="line"), scan)


def _read_sheets(sheets: list[Sheet], name: str, scan: Scan) -> Iterator[Entry]:
    """Where some sheets have a header that we know, the others are taken for notes."""
    if sheets and sheets[0].unit == PRINTED_LINE:
        yield from read_prose(unwrapped(sheets[0], scan), scan)
        return
    sheets = [sheet for sheet in sheets if any(row.cells for row in sheet.rows)]
    sheets = _without_answers(sheets, scan)
    headed = [sheet for sheet in sheets if sheet.unit != PARAGRAPH and named_header(sheet.rows)]
    for sheet in sheets:
        if headed and sheet not in headed:
            scan.note(f"Left out, having no header: {sheet.name or 'the text outside the tables'}.")
        else:
            yield from read_prose(sheet, scan) if sheet.unit == PARAGRAPH else read_table(sheet, name, scan)


def _without_answers(sheets: list[Sheet], scan: Scan) -> list[Sheet]:
    """Our exported workbook has each passage once for every answer, and again in its settled order."""

    def has_rows_under(sheet: Sheet, name: str) -> bool:
        if not (header := named_header(sheet.rows)) or not {"taskid", name} <= set(map(plain_name, header.cells)):
            return False
        return any(row.cells and row.number > header.number for row in sheet.rows)

    if not any(has_rows_under(sheet, "settledby") for sheet in sheets):
        return sheets
    answers = [sheet for sheet in sheets if has_rows_under(sheet, "annotator")]
    for sheet in answers:
        scan.note(f"Only the settled orders are read, and not the answers in {sheet.name}.")
    return [sheet for sheet in sheets if sheet not in answers]
