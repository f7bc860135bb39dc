"""Plain text with blank lines between documents. A document is a paragraph, or has a sentence a line."""

from collections.abc import Iterator
from itertools import pairwise

from sentorder.text.corpus_forms.rows import MAX_ROW_CHARACTERS, BadRow, Document, Lines, document, whole
from sentorder.text.limits import MAX_CHARACTERS
from sentorder.text.sentences import ends_sentence, split_sentences
from sentorder.text.wraps import unwrap


def read(lines: Lines) -> Iterator[Document | BadRow]:
    for block in blocks(lines):
        if isinstance(block, BadRow):
            yield block
            continue
        start, texts = block
        texts = [" ".join(text.split()) for text in texts]
        checked = document(start, texts)  # the splitter cannot take a broken character
        yield checked if isinstance(checked, BadRow) else document(start, _sentences(texts, sum(map(len, texts))))


def blocks(lines: Lines, gap: int = 1) -> Iterator[tuple[int, list[str]] | BadRow]:
    """What lies between runs of `gap` blank lines or more: the number of its first line, and its lines."""
    start = size = blanks = 0
    texts: list[str] = []

    def finished() -> tuple[int, list[str]] | BadRow:
        if size >= MAX_ROW_CHARACTERS:
            return BadRow(start, "this document goes on and on. Put a blank line between documents.")
        return start, texts

    for line in whole(lines):
        if text := line.text.replace("\u200b", "").strip():
            start, size = start or line.number, size + len(line.text)
            if size < MAX_ROW_CHARACTERS:
                texts += ["", text] if texts and blanks else [text]
            blanks = 0
        elif (blanks := blanks + 1) == gap and start:
            yield finished()
            start, size, texts = 0, 0, []
    if start:
        yield finished()


def _sentences(lines: list[str], size: int) -> list[str]:
    is_lower_cased = "".join(lines).islower()  # as benchmarks are, whose lines are items with or without full stops
    if len(lines) > 1 and (is_lower_cased or size > MAX_CHARACTERS):
        return lines
    units = unwrap(lines) if _is_wrapped(lines) else lines
    split = [split_sentences(unit) for unit in units]
    is_one_a_line = units == lines and len(lines) > 1 and sum(len(unit) == 1 for unit in split) >= len(lines) / 2
    return lines if is_one_a_line else [sentence for unit in split for sentence in unit]


def _is_wrapped(lines: list[str]) -> bool:
    """Whether sentences run over line breaks. One line without a full stop may be a heading."""
    run_on = [following for line, following in pairwise(lines) if not ends_sentence(line)]
    return len(run_on) >= len(lines) / 2 or any(line[0].islower() for line in run_on)
