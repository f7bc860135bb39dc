"""Choosing the reader for a file."""

import re
from pathlib import PurePath

from sentorder.documents.limits import MAX_DOCUMENT_CHARACTERS, check_bytes, counted_words
from sentorder.documents.pieces import Source
from sentorder.documents.plain import PlainText
from sentorder.errors import InputError
from sentorder.files import archives
from sentorder.files.decoding import decoded
from sentorder.files.opening import refuse_unread_kinds

_MARKDOWN_ENDINGS = {".md", ".markdown", ".mdown", ".mkd", ".qmd", ".rmd"}
_MARKDOWN_SIGNS = re.compile(r"^#{1,6} |^```|\*\*\w|\]\(\S|\[\^\w|(?<!\S)([*_])\w[^*_\n]{0,300}\1(?!\w)", re.MULTILINE)
_WEB_PAGE = re.compile(r"\s*<(?:!doctype|html|\?xml)", re.IGNORECASE)


def read_source(data: bytes, name: str) -> Source:
    check_bytes(len(data), name)
    ending = PurePath(name).suffix.lower()
    if data.startswith(archives.SIGNATURE):
        from sentorder.documents.word import Word  # python-docx is slow to import

        return Word(data, name)
    refuse_unread_kinds(data, name)
    content = decoded(data, name)
    text = content.read(MAX_DOCUMENT_CHARACTERS)
    if not text.strip():
        raise InputError(f"{name} is empty. Give at least two sentences.")
    if ending == ".docx" or _WEB_PAGE.match(text):
        raise InputError(f"{name} is neither a Word document nor a text file. Save it as .docx, .txt or .md.")
    words = counted_words(text, name)
    if ending in _MARKDOWN_ENDINGS or (ending != ".txt" and _MARKDOWN_SIGNS.search(text)):
        from sentorder.documents.markdown import Markdown

        return Markdown(text, words, data, content.encoding)
    return PlainText(text, words, data, content.encoding)
