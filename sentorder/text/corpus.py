"""Corpus files: documents in their authors' order."""

import gzip
import io
import json
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from sentorder.errors import InputError
from sentorder.text.files import not_text, open_binary, sniff_encoding
from sentorder.text.limits import check_characters

_NOT_UTF8 = re.compile("[\udc80-\udcff]")
_ROW = '{"sentences": ["First.", "Second."]}'


@dataclass(frozen=True)
class Document:
    id: str
    sentences: list[str]


def read_corpus(path: Path) -> Iterator[Document]:
    """Stream a JSON Lines file, gzipped or not."""
    for number, line in enumerate(_lines(path), start=1):
        if line := line.strip().strip("\ufeff\x1a"):
            yield _document(line, path, number)


def _lines(path: Path) -> Iterator[str]:
    with open_binary(path) as file:
        try:
            stream = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file
            encoding = sniff_encoding(stream.peek(1024), str(path))
            with io.TextIOWrapper(stream, encoding, "surrogateescape" if encoding == "utf-8" else "strict") as lines:
                for line in lines:
                    # A line that is not UTF-8 is Windows-1252. Deciding by the line spares a large file a first pass.
                    yield line.encode(errors="surrogateescape").decode("cp1252") if _NOT_UTF8.search(line) else line
        except UnicodeError:
            raise not_text(str(path)) from None
        except (EOFError, zlib.error, gzip.BadGzipFile):
            raise InputError(f"{path} is a damaged or cut-off gzip file. Copy it again.") from None


def _document(line: str, path: Path, number: int) -> Document:
    if "\0" in line:
        raise not_text(str(path))
    try:
        row = json.loads(line)
    except (ValueError, RecursionError):
        raise InputError(f"{path}, line {number}: not JSON. Each line should read like {_ROW}.") from None
    sentences = row.get("sentences") if isinstance(row, dict) else None
    if not isinstance(sentences, list) or not all(isinstance(s, str) and s.strip() for s in sentences):
        raise InputError(f'{path}, line {number}: "sentences" must be a list of non-empty strings, as in {_ROW}.')
    try:
        check_characters("".join(sentences))
    except InputError as error:
        raise InputError(f"{path}, line {number}: {error}") from None
    return Document(str(row.get("id", f"line {number}")), sentences)
