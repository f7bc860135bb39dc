"""Corpus files: documents in their authors' order. The form is told from the content, never from the name."""

import gzip
import io
import re
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TypeVar

from sentorder.errors import InputError
from sentorder.text.corpus_forms import json_forms, prose, tables
from sentorder.text.corpus_forms.rows import MAX_ROW_CHARACTERS, BadRow, Document, Line, Lines
from sentorder.text.files import TERMINAL_CODE, not_text, open_binary, sniff_encoding

__all__ = ["Document", "Source", "read_corpus", "read_rows"]

HEAD_CHARACTERS = 20_000  # how much of a file decides its form

Source = Path | io.BufferedReader
Prose = TypeVar("Prose")

_NOT_UTF8 = re.compile("[\udc80-\udcff]")
_BINARY = re.compile("[\x00-\x08\x0e-\x19\udc80-\udcff]")


def read_corpus(path: Path, name: str | None = None) -> Iterator[Document]:
    """Stream a corpus in any of the forms of docs/reference.md, gzipped or not. Errors call the file `name`."""
    name = name or str(path)
    for row in read_rows(path, name, prose.read):
        if isinstance(row, BadRow):
            raise _named(row, name)
        yield row


def read_rows(
    source: Source, name: str, read_prose: Callable[[Lines], Iterator[Prose]]
) -> Iterator[Document | BadRow | Prose]:
    """As `read_corpus`, but it goes on past a bad row. Plain text goes to `read_prose`."""
    lines = _lines(source, name)
    head = _head(lines)
    try:
        if filled := [line.text for line in head if line.text.strip()]:
            reader = _reader_of_rows(filled, name)
            yield from reader(chain(head, lines)) if reader else read_prose(chain(head, lines))
    except BadRow as error:
        raise _named(error, name) from None


def _named(row: BadRow, name: str) -> InputError:
    return InputError(f"{name}, line {row.line}: {row}")


def _reader_of_rows(head: list[str], name: str) -> Callable[[Lines], Iterator[Document | BadRow]] | None:
    """None for prose."""
    if sum(bool(_BINARY.search(line)) for line in head) > len(head) / 2:
        raise not_text(name)
    if reader := json_forms.reader_for(head) or tables.reader_for(head):
        return reader
    if re.match(r"(?i)\s*<(?:\?xml|!doctype|html)", head[0]):
        raise InputError(f"{name} is HTML or XML. Save it as plain text, with a blank line between documents.")
    if tables.has_columns(head):
        raise InputError(
            f"{name} looks like a table, but has no columns named sentence1, sentence2 and so on. "
            "Give it such a header row."
        )
    return None


def _head(lines: Iterator[Line]) -> list[Line]:
    head: list[Line] = []
    size = 0
    for line in lines:
        if head or line.text.strip():
            head.append(line)
            if (size := size + len(line.text)) >= HEAD_CHARACTERS:
                break
    return head


def _lines(source: Source, name: str) -> Iterator[Line]:
    """A very long line, such as the whole of SIND's file, comes in parts that share its number."""
    with open_binary(source) if isinstance(source, Path) else source as file:
        try:
            stream = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file
            encoding = sniff_encoding(stream.peek(1024), name)
            with io.TextIOWrapper(stream, encoding, "surrogateescape" if encoding == "utf-8" else "strict") as reader:
                number = 1
                for text in iter(partial(reader.readline, MAX_ROW_CHARACTERS), ""):
                    is_cut = len(text) == MAX_ROW_CHARACTERS and not text.endswith("\n")
                    if _NOT_UTF8.search(text):  # so Windows-1252. Deciding by the line spares a first pass
                        text = text.encode(errors="surrogateescape").decode("cp1252", "surrogateescape")
                    yield Line(number, TERMINAL_CODE.sub("", text.lstrip("\ufeff")), is_cut)
                    number += not is_cut
        except UnicodeError:
            raise not_text(name) from None
        except (EOFError, zlib.error, gzip.BadGzipFile):
            raise InputError(f"{name} is a damaged or cut-off gzip file. Copy it again.") from None
