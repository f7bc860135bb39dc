"""Tasks from running text: where one passage ends and the next begins."""

import re
from itertools import groupby

from sentorder.text import exam
from sentorder.text.labels import find_labels
from sentorder.text.limits import MAX_CHARACTERS, MAX_ITEMS
from sentorder.text.sentences import ends_sentence, split_sentences
from sentorder.text.tables import Row, Sheet
from sentorder.text.task_files.found import Found

_RULE = re.compile(r"[-=_*~# ]{3,}")
_BULLET = re.compile(r"[•◦▪*–-] ")
_TITLE_WORDS = 8
_SAMPLE = 200


def add_prose(found: Found, sheet: Sheet) -> None:
    """Each row of `sheet` is a line."""
    found.is_prose = True
    lines = [Row(row.number, []) if _RULE.fullmatch(_text(row)) else row for row in sheet.rows]
    blocks = _blocks(lines)
    if found.choices.passages == "auto" and _is_double_spaced(blocks):
        blocks = _blocks([line for at, line in enumerate(lines) if line.cells or not lines[at - 1].cells])
    title = ""
    for block in blocks:
        choice = found.choices.passages
        by_line = choice == "lines" or (choice == "auto" and _has_a_passage_a_line(block))
        for passage in [[line] for line in block] if by_line else [block]:
            while passage and _opens_with_title(passage):
                found.left_out.append(line := _text(passage.pop(0)))
                title = title if exam.is_instruction(line) else line
            if passage:
                found.add(sheet.place(passage[0]), "\n".join(map(_text, passage)), title=title)
                title = ""


def sentence_count(text: str) -> int:
    return len(split_sentences(" ".join(text[:MAX_CHARACTERS].split())))


def _text(line: Row) -> str:
    return " ".join(line.cells)


def _blocks(lines: list[Row]) -> list[list[Row]]:
    return [list(block) for filled, block in groupby(lines, lambda line: bool(line.cells)) if filled]


def _is_double_spaced(blocks: list[list[Row]]) -> bool:
    """Whether an empty line follows each sentence, so that it takes two to end a passage."""
    sample = blocks[:_SAMPLE]
    return sum(len(block) == 1 and sentence_count(_text(block[0])) == 1 for block in sample) > 0.8 * len(sample)


def _has_a_passage_a_line(block: list[Row]) -> bool:
    lines = [_text(line) for line in block[:_SAMPLE]]
    lines = [line for line in lines if not _is_title(line)]
    if len(lines) < 2 or sum(map(ends_sentence, lines)) < 0.8 * len(lines):  # a list, or wrapped lines
        return False
    counts = [sentence_count(line) for line in lines]
    is_list = find_labels("\n".join(lines[:MAX_ITEMS])) or any(map(_BULLET.match, lines))
    return sum(count > (2 if is_list else 1) for count in counts) > len(lines) / 2


def _is_title(line: str) -> bool:
    return bool(re.match("#+ ", line)) or (len(line.split()) <= _TITLE_WORDS and not ends_sentence(line))


def _opens_with_title(passage: list[Row]) -> bool:
    first, *rest = map(_text, passage)
    if not rest:
        return exam.is_instruction(first) or (_is_title(first) and sentence_count(first) < 2)
    if not _is_title(first) or _BULLET.match(first) or re.match(r"\W?\w{1,3}[.):] ", first):
        return False
    is_wrapped = rest[0][0].islower() or (len(first) > 0.75 * max(map(len, rest)) and not all(map(ends_sentence, rest)))
    return first.startswith("#") or (ends_sentence(rest[-1]) and not is_wrapped and sentence_count(first) < 2)
