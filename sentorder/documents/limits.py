"""How large a document may be."""

import re

from sentorder.errors import InputError

MAX_WORDS = 20_000
MAX_DOCUMENT_CHARACTERS = 1_000_000
MAX_SIGNS = 60_000  # line breaks and punctuation, each of which may be markup
MAX_BYTES = 50_000_000  # pictures make a Word file large


def check_bytes(size: int, name: str) -> None:
    if size > MAX_BYTES:
        raise InputError(f"{name} is larger than the limit of {MAX_BYTES // 10**6} MB. Check it in parts.")


def counted_words(text: str, name: str) -> int:
    """The number of words, if it is within the limit."""
    if len(text) > MAX_DOCUMENT_CHARACTERS:
        raise InputError(
            f"{name} is longer than the limit of {MAX_WORDS:,} words or {MAX_DOCUMENT_CHARACTERS:,} characters. "
            "Check it in parts."
        )
    if len(re.findall(r"[^\w \r]|_", text)) > MAX_SIGNS:
        raise InputError(f"{name} has more than the limit of {MAX_SIGNS:,} line breaks and signs. Check it in parts.")
    words = sum(any(map(str.isalnum, word)) for word in text.split())
    if words > MAX_WORDS:
        raise InputError(f"{name} has {words:,} words, and the limit is {MAX_WORDS:,}. Check it in parts.")
    return words
