"""Bytes, as people's editors save them, to text."""

import codecs
import re
from io import BufferedReader
from pathlib import Path
from typing import BinaryIO

from sentorder.errors import InputError
from sentorder.text.limits import MAX_CHARACTERS

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_SIGNATURES = {
    b"%PDF-": "a PDF",
    b"PK\x03\x04": "a Word, Excel or zip file",
    b"\xd0\xcf\x11\xe0": "a Word or Excel file",
    b"{\\rtf": "an RTF file",
}
_CONTROL_CHARACTER = re.compile("[\x00-\x08\x0e-\x19\x1b]")
TERMINAL_CODE = re.compile(r"\x1b\[[\d;]*m|\x1a\Z")  # colours, and the end-of-file mark of old editors
_MAX_BYTES = 4 * (MAX_CHARACTERS + 1)


def sniff_encoding(start: bytes, name: str) -> str:
    """The encoding of a file that begins with `start`. "utf-8" stands for UTF-8 or Windows-1252."""
    for signature, kind in _SIGNATURES.items():
        if start.startswith(signature):
            raise InputError(f"{name} is {kind}, not plain text. Save it as a .txt file, or paste its text.")
    for mark, encoding in _MARKS:
        if start.startswith(mark):
            return encoding
    even, odd = start[0::2].count(0), start[1::2].count(0)
    if max(even, odd) > len(start) / 20 + 2 * min(even, odd) + 1:  # UTF-16 without its mark
        return "utf-16-be" if even > odd else "utf-16-le"
    return "utf-8"


def decode(data: bytes, name: str) -> str:
    """UTF-8, UTF-16 or Windows-1252 text. `name` is what errors call the file."""
    encoding = sniff_encoding(data, name)
    for attempt in (encoding, "cp1252") if encoding == "utf-8" else (encoding,):
        try:
            text = TERMINAL_CODE.sub("", data.decode(attempt))
        except UnicodeDecodeError:
            continue
        if not _CONTROL_CHARACTER.search(text):
            return text
    raise not_text(name)


def not_text(name: str) -> InputError:
    return InputError(
        f"{name} is a binary file, has control characters or is in an unknown encoding. Save it as UTF-8 text."
    )


def open_binary(path: Path) -> BufferedReader:
    try:
        return path.open("rb")
    except OSError as error:
        raise InputError(
            f"Cannot read {path}: {(error.strerror or 'unknown cause').lower()}. Check the path."
        ) from None


def read_passage(stream: BinaryIO, name: str) -> str:
    """The text of one passage. A stream that is too long is refused without being read to its end."""
    data = stream.read(_MAX_BYTES + 1)
    if len(data) > _MAX_BYTES:
        if sniff_encoding(data, name) == "utf-8" and b"\0" in data:
            raise not_text(name)
        raise InputError(f"{name} is longer than the limit of {MAX_CHARACTERS:,} characters. Order it in parts.")
    return decode(data, name)
