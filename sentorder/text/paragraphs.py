"""Paragraphs as the items to order."""

from collections.abc import Sequence
from itertools import groupby, pairwise

from sentorder.text.sentences import ends_sentence, split_sentences
from sentorder.text.wraps import unwrap

_WIDEST_PAGE = 130  # characters


class ParagraphItem(str):
    """An item that is known to be a paragraph, however short, so that a result's text keeps it apart."""


def are_paragraphs(items: Sequence[str]) -> bool:
    """Plain strings count as paragraphs if most have three sentences or more."""
    if any(isinstance(item, ParagraphItem) for item in items):
        return True
    return sum(len(split_sentences(" ".join(item.split()))) > 2 for item in items) > len(items) / 2


def paragraph_lines(lines: Sequence[str]) -> list[list[str]]:
    """The lines of each paragraph. Blank lines part them, and so do the line breaks of a word processor."""
    blocks = [list(block) for is_filled, block in groupby(lines, bool) if is_filled]
    if len(blocks) == 1 and unwrap(blocks[0]) != blocks[0]:
        return _ending_in_short_lines(blocks[0])
    paragraphs: list[list[str]] = []
    for block in blocks:
        paragraphs += [[line] for line in block] if len(blocks) == 1 or _has_one_a_line(block) else [block]
    return paragraphs


def _has_one_a_line(lines: Sequence[str]) -> bool:
    is_wide = any(len(line) > _WIDEST_PAGE and len(split_sentences(line)) > 1 for line in lines)
    return is_wide and unwrap(lines) == list(lines)


def _ending_in_short_lines(lines: Sequence[str]) -> list[list[str]]:
    """Text from a PDF has no blank lines. A paragraph ends where its last line had room for the next word."""
    width = max(map(len, lines))
    paragraphs = [[lines[0]]]
    for line, following in pairwise(lines):
        if ends_sentence(line) and len(line) + len(following.split()[0]) < 0.85 * width:
            paragraphs.append([])
        paragraphs[-1].append(following)
    return paragraphs
