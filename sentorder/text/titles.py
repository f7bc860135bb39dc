"""Telling a passage's title from its first sentence."""

import re
from collections.abc import Sequence
from itertools import pairwise

from sentorder.text.labels import find_labels
from sentorder.text.numbering import GLYPHS, split_number
from sentorder.text.passage import Passage
from sentorder.text.rubric import is_instruction
from sentorder.text.sentences import ends_sentence, split_sentences

HEADING = re.compile("#+ ")

_TITLE_WORDS = 8
_QUESTION_WORDS = 14
_BULLET = re.compile(rf"[{GLYPHS}*–-] ")


def plain_title(line: str) -> str:
    """Without its number and its Markdown."""
    return split_number(line.lstrip(f"# *_{GLYPHS}").rstrip(" *_"))[1]


def title_of(passage: Passage) -> str:
    """Above a list, a question counts as its instruction, though it may be a title."""
    for piece in passage.left_out:
        is_question = piece.role == "instruction" and piece.text.endswith("?") and not is_instruction(piece.text)
        if is_question or (piece.role == "title" and not re.search("__|[:,]$", piece.text)):
            return piece.text
    return ""


def could_be_title(line: str, language: str) -> bool:
    """A heading, a few words without a stop, or a question that nobody speaks."""
    if HEADING.match(line):
        return True
    if len(line) > 150 or line.endswith((",", ";", ".")):
        return False
    words = len((title := plain_title(line)).split())
    is_short = (
        words <= _QUESTION_WORDS if title.endswith(("?", "!")) else words <= _TITLE_WORDS and not ends_sentence(title)
    )
    return is_short and len(split_sentences(" ".join(title.split()), language)) < 2


def opens_with_title(lines: Sequence[str], language: str) -> bool:
    """A question is a title above prose or a list. Above a sentence a line, it is the first of them."""
    if not could_be_title(first := lines[0], language) or not (rest := list(filter(None, lines[1:]))):
        return False
    if HEADING.match(first):
        return True
    labelling = find_labels("\n".join(lines[:60]))
    is_item = labelling and labelling.markers[0].start < len(first)
    has_stops = ends_sentence(rest[-1]) or len(split_sentences(rest[0], language)) > 2
    if is_item or (_BULLET.match(first) and _BULLET.match(rest[0])) or not has_stops:
        return False
    if not ends_sentence(first):
        is_full = len(first) > 0.75 * max(map(len, rest)) and not all(map(ends_sentence, rest))
        return not (rest[0][0].islower() or is_full)  # or else it is wrapped
    whole = [line for above, line in pairwise([first, *rest]) if ends_sentence(above) and ends_sentence(line)]
    items = sum(len(split_sentences(" ".join(line.split()), language)) == 1 for line in whole)
    is_set_apart = not lines[1] and all(lines[2 : len(rest) + 2]) and len(rest) > 1
    is_wrapped = lines[1] and len(whole) < len(rest) and len(first) + len(rest[0].split()[0]) >= 0.75 * len(rest[0])
    return bool(labelling or is_set_apart or split_number(first)[0] or (items < len(rest) / 2 and not is_wrapped))
