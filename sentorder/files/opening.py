"""Opening any file as what it holds: text, or the sheets of a Word or Excel file."""

import bz2
import gzip
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sentorder.errors import InputError
from sentorder.files import archives, office
from sentorder.files.decoding import DecodedText
from sentorder.files.sheets import Sheet

File = Path | bytes | io.BufferedReader

_UNREAD_KINDS = {
    b"%PDF-": "a PDF. Save it as a .txt file, or paste its text.",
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
            stream = io.BufferedReader(_Unpacked(stream, name, is_bounded))
        if stream.peek(4).startswith(archives.SIGNATURE):
            data = stream.read(archives.MAX_UNPACKED_BYTES + 1)
            parts = archives.checked_parts(data, name)
            if len(parts) != 1:
                yield office.read_sheets(data, parts, name)
                return
            stream = _buffered(*parts.values())
        refuse_unread_kinds(stream.peek(8), name)
        yield DecodedText(stream, name, encoding)


def _buffered(file: bytes | io.BufferedReader) -> io.BufferedReader:
    return io.BufferedReader(io.BytesIO(file)) if isinstance(file, bytes) else file


class _Unpacked(io.RawIOBase):
    def __init__(self, packed: io.BufferedReader, name: str, is_bounded: bool) -> None:
        self._stream = bz2.BZ2File(packed) if packed.peek(1).startswith(b"B") else gzip.GzipFile(fileobj=packed)
        self._name, self._is_bounded, self._size = name, is_bounded, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            count = self._stream.readinto1(buffer)
        except (EOFError, OSError, zlib.error):
            raise InputError(f"{self._name} is a damaged or cut-off compressed file. Copy it again.") from None
        self._size += count
        if self._is_bounded:
            archives.check_size(self._size, self._name)
        return count
