"""Files of passages to annotate: text, CSV, TSV, xlsx, docx and JSON Lines. `read_tasks` is the way in."""

import re
from pathlib import PurePath

from sentorder.errors import InputError
from sentorder.text.encodings import decode_file
from sentorder.text.office import PARAGRAPH, read_office
from sentorder.text.packed import gunzip
from sentorder.text.tables import NO_SEPARATOR, Sheet, best_separator, check_rows, read_delimited, row_of
from sentorder.text.task_files.columns import known_names, named_header, table_merit
from sentorder.text.task_files.found import Choices, Entry, Found
from sentorder.text.task_files.prose import add_prose
from sentorder.text.task_files.records import add_records, looks_like_json
from sentorder.text.task_files.rows import add_table

__all__ = ["Choices", "Entry", "Found", "read_tasks"]

_FENCE = re.compile(r"^```\w*\r?$", re.MULTILINE)  # around a table copied from a chat or from Markdown
_TWO_CELLS_OF_WORDS = re.compile(r"\w \w[^\t]*\t[^\t]*\w \w")


def read_tasks(data: bytes, name: str, choices: Choices | None = None) -> Found:
    """Raises InputError for a file that cannot be read. Passages that cannot be tasks are listed in `problems`."""
    found = Found(choices or Choices())
    if data.startswith(b"\x1f\x8b"):
        data = gunzip(data, name)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{name} is an old Excel or Word file, or has a password. Save it as plain .xlsx or .docx.")
    if data.startswith(b"PK\x03\x04"):
        _add_sheets(found, read_office(data, name))
    else:
        _add_text(found, data, name)
    if not found.entries and not found.problems:
        raise InputError(f"{name} has no passages. Give a passage a row, or leave an empty line between passages.")
    if found.left_out:
        examples = ", ".join(f"“{line[:60]}”" for line in found.left_out[:3])
        more = f" and {len(found.left_out) - 3:,} more" if len(found.left_out) > 3 else ""
        found.note(f"Left out as titles or remarks: {examples}{more}.")
    return found


def _add_text(found: Found, data: bytes, name: str) -> None:
    text, guess = decode_file(data, name, found.choices.encoding)
    text = _FENCE.sub("", text)
    if guess:
        found.note(f"The file is not UTF-8, and was read as {guess}. If its letters look wrong, choose the encoding.")
    suffix = PurePath(name.lower().removesuffix(".gz")).suffix
    if suffix in (".jsonl", ".ndjson", ".json") or looks_like_json(text):
        add_records(found, text, name)
        return
    check_rows(text.count("\n") or text.count("\r"))
    separator = best_separator(text, table_merit)
    lines = re.split(r"\r*\n|[\r\f]", text)
    if suffix in (".csv", ".tsv", ".tab") or _is_table(lines[:100], separator):
        _add_sheets(found, [read_delimited(text, separator, name)])
    else:
        add_prose(found, Sheet([row_of(number, [line]) for number, line in enumerate(lines, start=1)], unit="line"))


def _is_table(lines: list[str], separator: str) -> bool:
    """Excel saves tables as .txt too."""
    if separator == NO_SEPARATOR:
        return False
    header = named_header([row_of(0, line.split(separator)) for line in lines])
    cut = sum(bool(_TWO_CELLS_OF_WORDS.search(line[:1000])) for line in lines)
    return bool(header and known_names(header) > 1) or cut > sum(map(bool, lines)) / 2


def _add_sheets(found: Found, sheets: list[Sheet]) -> None:
    """Where some sheets have a header that we know, the others are taken for notes."""
    sheets = [sheet for sheet in sheets if any(row.cells for row in sheet.rows)]
    headed = [sheet for sheet in sheets if sheet.unit != PARAGRAPH and named_header(sheet.rows)]
    for sheet in sheets:
        if headed and sheet not in headed:
            found.note(f"Left out, having no header: {sheet.name or 'the text outside the tables'}.")
        elif sheet.unit == PARAGRAPH:
            add_prose(found, sheet)
        else:
            add_table(found, sheet)
