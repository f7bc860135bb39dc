"""Opening any file as what it holds: text, or the sheets of a Word, Excel or PDF file."""

import bz2
import gzip
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

from sentorder.errors import InputError
from sentorder.files import archives, pdf
from sentorder.files.decoding import DecodedText
from sentorder.files.sheets import Sheet

File = Path | bytes | io.BufferedReader

MAX_UNPACKED_TEXT_BYTES = 100_000_000

_UNREAD_KINDS = {
    b"PAR1\x15": "a Parquet file. Save it as JSON Lines or CSV.",
    pdf.SIGNATURE: "a PDF, which cannot be used here. Open the file that it was made from, or paste its text.",
    b"{\\rtf": "an RTF file. Save it as .docx or .txt, or paste its text.",
    b"\xd0\xcf\x11\xe0": "an old Excel or Word file, or has a password. Save it as plain .xlsx or .docx.",
}


def open_binary(path: Path) -> io.BufferedReader:
    try:
        return path.open("rb")
    except OSError as error:
        raise InputError(
            f"Cannot read {path}: {(error.strerror or 'unknown cause').lower()}. Check the path."
        ) from None


def refuse_unread_kinds(start: bytes, name: str) -> None:
    for signature, kind in _UNREAD_KINDS.items():
        if start.startswith(signature):
            raise InputError(f"{name} is {kind}")


@contextmanager
def opened(
    file: File, name: str, encoding: str | None = None, *, is_bounded: bool = True
) -> Iterator[DecodedText | list[Sheet]]:
    """Unless `is_bounded`, gzip and bz2 may unpack to any size: the caller will not keep all that it reads."""
    with open_binary(file) if isinstance(file, Path) else _buffered(file) as stream:
        if re.match(rb"\x1f\x8b|BZh\d(?:1AY&SY|\x17rE8P)", stream.peek(10)):
            unpacked = bz2.BZ2File(stream) if stream.peek(1).startswith(b"B") else gzip.GzipFile(fileobj=stream)
            stream = io.BufferedReader(_Unpacked(unpacked, name, is_bounded))
        if stream.peek(4).startswith(archives.SIGNATURE):
            archive = archives.Archive(data := stream.read(archives.MAX_BYTES + 1), name)
            with archives.naming_damage(name):
                if len(archive.parts) == 1:
                    stream = io.BufferedReader(_Unpacked(archive.zip.open(archive.parts[0]), name, is_bounded))
                sheets = None if len(archive.parts) == 1 else _sheets(data, archive)
            if sheets is not None:
                yield sheets
                return
        if stream.peek(8).startswith(pdf.SIGNATURE):
            yield [pdf.read_pdf(stream.read(pdf.MAX_BYTES + 1), name)]
            return
        refuse_unread_kinds(stream.peek(8), name)
        yield DecodedText(stream, name, encoding)


def _sheets(data: bytes, archive: archives.Archive) -> list[Sheet]:
    """The libraries are slow to import."""
    if any(part.startswith("word/") for part in archive.parts):
        from sentorder.files.word import WordFile

        return WordFile(archive).sheets()
    if "xl/workbook.xml" in archive.parts:
        from sentorder.files.workbooks import read_workbook

        return read_workbook(data, archive)
    raise InputError(f"{archive.name} is a zip file, but not .xlsx or .docx. Save it as one of those, or as CSV.")


def _buffered(file: bytes | io.BufferedReader) -> io.BufferedReader:
    return io.BufferedReader(io.BytesIO(file)) if isinstance(file, bytes) else file


class _Unpacked(io.RawIOBase):
    def __init__(self, stream: Any, name: str, is_bounded: bool) -> None:
        self._stream, self._name, self._is_bounded, self._size = stream, name, is_bounded, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            count = self._stream.readinto1(buffer)
        except (EOFError, OSError, zlib.error, BadZipFile):
            raise InputError(f"{self._name} is a damaged or cut-off compressed file. Copy it again.") from None
        self._size += count
        if self._is_bounded:
            archives.check_size(self._size, MAX_UNPACKED_TEXT_BYTES, self._name)
        return count
