"""Plain text in which each passage is what a user might paste: a paragraph, a list or an exam question."""

from collections.abc import Iterator
from typing import NamedTuple

from sentorder.errors import InputError
from sentorder.text.corpus_forms.prose import blocks
from sentorder.text.corpus_forms.rows import BadRow, Lines
from sentorder.text.paste import Passage, Split, parse


class Paste(NamedTuple):
    id: str
    passage: Passage


def read(lines: Lines, split: Split) -> Iterator[Paste | BadRow]:
    """A blank line parts passages. Where it parts paragraphs, two do."""
    for block in blocks(lines, gap=2 if split == "paragraphs" else 1):
        if isinstance(block, BadRow):
            yield block
            continue
        start, texts = block
        text = "\n".join(texts)
        is_benchmark = split == "auto" and len(texts) > 1 and text.islower()  # as `prose` reads them
        try:
            yield Paste(f"line {start}", parse(text, split="lines" if is_benchmark else split))
        except InputError as error:
            yield BadRow(start, str(error))
