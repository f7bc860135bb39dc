"""Choosing the reader for a file."""

import re
from pathlib import PurePath

from sentorder.documents.blocks import Source
from sentorder.documents.limits import check_bytes, counted_words
from sentorder.documents.plain import PlainText
from sentorder.errors import InputError
from sentorder.text.encodings import decode_file

_MARKDOWN_ENDINGS = {".md", ".markdown", ".mdown", ".mkd", ".qmd", ".rmd"}
_MARKDOWN_SIGNS = re.compile(r"^#{1,6} |^```|\*\*\w|\]\(\S|\[\^\w|(?<!\S)([*_])\w[^*_\n]{0,300}\1(?!\w)", re.MULTILINE)
_WEB_PAGE = re.compile(r"\s*<(?:!doctype|html|\?xml)", re.IGNORECASE)


def read_source(data: bytes, name: str) -> Source:
    check_bytes(len(data), name)
    ending = PurePath(name).suffix.lower()
    if data.startswith(b"PK\x03\x04"):
        from sentorder.documents.word import Word  # python-docx is slow to import

        return Word(data, name)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{name} is an old .doc file, or has a password. Save it as .docx, without a password.")
    text, guessed_encoding = decode_file(data, name)
    if not text.strip():
        raise InputError(f"{name} is empty. Give at least two sentences.")
    if ending == ".docx" or _WEB_PAGE.match(text):
        raise InputError(f"{name} is neither a Word document nor a text file. Save it as .docx, .txt or .md.")
    words = counted_words(text, name)
    if ending in _MARKDOWN_ENDINGS or (ending != ".txt" and _MARKDOWN_SIGNS.search(text)):
        from sentorder.documents.markdown import Markdown

        return Markdown(text, words, data, guessed_encoding)
    return PlainText(text, words, data, guessed_encoding)
