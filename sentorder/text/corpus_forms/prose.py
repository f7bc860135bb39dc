"""Plain text with blank lines between documents. A document is a paragraph, or has a sentence a line."""

from collections.abc import Iterator
from itertools import groupby, pairwise

from sentorder.text.corpus_forms.rows import MAX_ROW_CHARACTERS, BadRow, Document, Lines, document, whole
from sentorder.text.limits import MAX_CHARACTERS
from sentorder.text.sentences import ends_sentence, split_sentences
from sentorder.text.wraps import unwrap


def read(lines: Lines) -> Iterator[Document]:
    cleaned = ((line.number, " ".join(line.text.replace("\u200b", "").split())) for line in whole(lines))
    for is_filled, block in groupby(cleaned, key=lambda line: bool(line[1])):
        if is_filled:
            start, text = next(block)
            texts, size = [text], len(text)
            for _, text in block:
                texts.append(text)
                if (size := size + len(text)) > MAX_ROW_CHARACTERS:
                    raise BadRow(start, "this document goes on and on. Put a blank line between documents.")
            yield document(start, _sentences(texts, size))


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
