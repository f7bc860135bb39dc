"""Corpus files: documents in their authors' order. The form is told from the content, never from the name."""

import gzip
import io
import re
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path

from sentorder.errors import InputError
from sentorder.text.corpus_forms import json_forms, prose, tables
from sentorder.text.corpus_forms.rows import MAX_ROW_CHARACTERS, BadRow, Document, Line, Lines
from sentorder.text.files import decode, not_text, open_binary, sniff_encoding

__all__ = ["Document", "read_corpus"]

HEAD_CHARACTERS = 20_000  # how much of a file decides its form

_NOT_UTF8 = re.compile("[\udc80-\udcff]")


def read_corpus(path: Path, name: str | None = None) -> Iterator[Document]:
    """Stream a corpus in any of the forms of docs/evaluating.md, gzipped or not. Errors call the file `name`."""
    name = name or str(path)
    lines = _lines(path, name)
    head = _head(lines)
    try:
        if filled := [line.text for line in head if line.text.strip()]:
            yield from _choose_reader(filled, name)(chain(head, lines))
    except BadRow as error:
        raise InputError(f"{name}, line {error.line}: {error}") from None


def _choose_reader(head: list[str], name: str) -> Callable[[Lines], Iterator[Document]]:
    if reader := json_forms.reader_for(head) or tables.reader_for(head):
        return reader
    decode("".join(head).encode(), name)  # anything at all would pass for prose, so binary files stop here
    if re.match(r"(?i)\s*<(?:\?xml|!doctype|html)", head[0]):
        raise InputError(f"{name} is HTML or XML. Save it as plain text, with a blank line between documents.")
    if tables.has_columns(head):
        raise InputError(
            f"{name} looks like a table, but has no columns named sentence1, sentence2 and so on. "
            "Give it such a header row."
        )
    return prose.read


def _head(lines: Iterator[Line]) -> list[Line]:
    head: list[Line] = []
    size = 0
    for line in lines:
        if head or line.text.strip():
            head.append(line)
            if (size := size + len(line.text)) >= HEAD_CHARACTERS:
                break
    return head


def _lines(path: Path, name: str) -> Iterator[Line]:
    """A very long line, such as the whole of SIND's file, comes in parts that share its number."""
    with open_binary(path) as file:
        try:
            stream = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file
            encoding = sniff_encoding(stream.peek(1024), name)
            with io.TextIOWrapper(stream, encoding, "surrogateescape" if encoding == "utf-8" else "strict") as reader:
                number = 1
                for text in iter(partial(reader.readline, MAX_ROW_CHARACTERS), ""):
                    is_cut = len(text) == MAX_ROW_CHARACTERS and not text.endswith("\n")
                    if "\0" in text:
                        raise not_text(name)
                    if _NOT_UTF8.search(text):  # so Windows-1252. Deciding by the line spares a first pass
                        text = text.encode(errors="surrogateescape").decode("cp1252")
                    yield Line(number, text.lstrip("\ufeff").rstrip("\x1a"), is_cut)
                    number += not is_cut
        except UnicodeError:
            raise not_text(name) from None
        except (EOFError, zlib.error, gzip.BadGzipFile):
            raise InputError(f"{name} is a damaged or cut-off gzip file. Copy it again.") from None
