"""Running text: where one passage ends and the next begins. Each is split as a paste would be."""

import re
from collections.abc import Iterable, Iterator
from itertools import dropwhile, groupby

from sentorder.files.sheets import MAX_LINE_CHARACTERS, Sheet, SheetRow
from sentorder.text import exam
from sentorder.text.corpus.entries import Entry, Scan, is_benchmark, peek, refused
from sentorder.text.labels import find_labels
from sentorder.text.limits import MAX_CHARACTERS, MAX_ITEMS
from sentorder.text.sentences import ends_sentence, split_sentences

_BLANK = re.compile(r"[-=_*~# ]{3,}|[\u200b ]*")
_BULLET = re.compile(r"[•◦▪*–-] ")
_TITLE_WORDS = 8


def read_prose(sheet: Sheet, scan: Scan) -> Iterator[Entry]:
    """Each row of `sheet` is a line. A blank one parts passages; where it parts paragraphs or sentences, two do."""
    scan.is_prose, choices, title = True, scan.choices, ""
    head, lines = peek(
        (row._replace(cells=[]) if _BLANK.fullmatch(_text(row)) else row for row in sheet.rows), row_size
    )
    is_free = choices.split in ("auto", "sentences")  # otherwise every line or paragraph is an item
    is_guessed = is_free and choices.passages == "auto"
    gap = 2 if choices.split == "paragraphs" or (is_guessed and _is_double_spaced(head)) else 1
    for block in _blocks(lines, gap):
        head, block = peek((line for line in block if line.cells or line.problem or not is_free), row_size)
        is_plain = is_free and not is_benchmark("\n".join(map(_text, head)))
        by_line = choices.passages == "lines" or (is_guessed and is_plain and _has_a_passage_a_line(head))
        for passage in ([line] for line in block) if by_line else [_collected(block)]:
            if bad := next((line for line in passage if line.problem), None):
                yield refused(sheet.place(bad), bad.problem)
                continue
            while (is_plain or by_line) and passage and _opens_with_title(passage):
                scan.left_out.append(line := _text(passage.pop(0)))
                title = title if exam.is_instruction(line) else line
            if passage:
                yield scan.entry(sheet.place(passage[0]), "\n".join(map(_text, passage)).strip())._replace(title=title)
                title = ""


def sentence_count(text: str) -> int:
    return len(split_sentences(" ".join(text[:MAX_CHARACTERS].encode(errors="replace").decode().split())))


def row_size(row: SheetRow) -> int:
    return sum(map(len, row.cells))


def _text(line: SheetRow) -> str:
    return " ".join(line.cells)


def _blocks(lines: Iterable[SheetRow], gap: int) -> Iterator[Iterator[SheetRow]]:
    blanks = gaps = 0

    def gaps_so_far(line: SheetRow) -> int:
        nonlocal blanks, gaps
        blanks = 0 if line.cells or line.problem else blanks + 1
        gaps += blanks == gap
        return gaps

    return (dropwhile(lambda line: not (line.cells or line.problem), block) for _, block in groupby(lines, gaps_so_far))


def _collected(block: Iterable[SheetRow]) -> list[SheetRow]:
    lines, size = [], 0
    for line in block:
        lines.append(line)
        if (size := size + row_size(line) + 1) >= MAX_LINE_CHARACTERS:
            return [lines[0]._replace(problem="this passage goes on and on. Put a blank line between passages.")]
    return lines


def _is_double_spaced(head: list[SheetRow]) -> bool:
    blocks = list(filter(None, map(list, _blocks(head, 1))))
    return sum(len(block) == 1 and sentence_count(_text(block[0])) == 1 for block in blocks) > 0.8 * len(blocks)


def _has_a_passage_a_line(block: list[SheetRow]) -> bool:
    lines = [line for line in map(_text, block) if not _is_title(line)]
    if len(lines) < 2 or sum(map(ends_sentence, lines)) < 0.8 * len(lines):  # a list, or wrapped lines
        return False
    counts = [sentence_count(line) for line in lines]
    if sum(count > 1 for count in counts) <= len(lines) / 2:
        return False
    is_list = find_labels("\n".join(lines[:MAX_ITEMS])) or any(map(_BULLET.match, lines))
    return not is_list or sum(count > 2 for count in counts) > len(lines) / 2


def _is_title(line: str) -> bool:
    is_short = len(line.split()) <= _TITLE_WORDS
    return bool(re.match("#+ ", line)) or (is_short and not ends_sentence(line) and not line.endswith((",", ";")))


def _opens_with_title(passage: list[SheetRow]) -> bool:
    first, *rest = map(_text, passage)
    if not rest:
        return (exam.is_instruction(first) and sentence_count(first) < 3) or (
            _is_title(first) and sentence_count(first) < 2
        )
    if not _is_title(first) or _BULLET.match(first) or re.match(r"\W?\w{1,3}[.):] ", first):
        return False
    is_wrapped = rest[0][0].islower() or (len(first) > 0.75 * max(map(len, rest)) and not all(map(ends_sentence, rest)))
    return first.startswith("#") or (ends_sentence(rest[-1]) and not is_wrapped and sentence_count(first) < 2)
