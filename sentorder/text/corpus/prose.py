"""Running text: where one passage ends and the next begins. Each is split as a paste would be."""

import re
from collections.abc import Iterable, Iterator
from itertools import dropwhile, groupby

from sentorder.errors import InputError
from sentorder.files.sheets import MAX_LINE_CHARACTERS, Sheet, SheetRow
from sentorder.text.corpus.entries import EOS, MAX_UNUSABLE, Entry, Scan, is_benchmark, peek, refused
from sentorder.text.labels import find_labels
from sentorder.text.limits import MAX_CHARACTERS, MAX_ITEMS
from sentorder.text.numbering import split_number
from sentorder.text.rubric import is_rubric
from sentorder.text.sentences import ends_sentence, has_inner_stop, split_sentences
from sentorder.text.titles import HEADING, could_be_title

_MOST_LINES = 100_000
_BLANK = re.compile(r"[-=_*~# ]{3,}|[\u200b ]*")
_BULLET = re.compile(r"[•◦▪*–-] ")


def read_prose(sheet: Sheet, scan: Scan) -> Iterator[Entry]:
    """Each row of `sheet` is a line. A blank one parts passages; where it parts paragraphs or sentences, two do."""
    scan.is_prose, choices, title = True, scan.choices, ""
    titles = 0  # since the last passage
    is_free = choices.split in ("auto", "sentences")  # otherwise every line or paragraph is an item
    is_guessed = is_free and choices.passages == "auto"
    head, lines = peek((_line(row, scan, is_free) for row in sheet.rows), row_size)
    language = scan.learn_language(map(_text, head))
    gap = 2 if choices.split == "paragraphs" or (is_guessed and _is_double_spaced(head, language)) else 1
    for block in _blocks(lines, gap, is_free):
        head, block = peek((line for line in block if line.cells or line.problem or not is_free), row_size)
        texts = list(map(_text, head))
        is_plain = is_free and not is_benchmark("\n".join(texts))
        by_line = choices.passages == "lines" or (is_guessed and is_plain and _has_a_passage_a_line(texts, language))
        for passage in ([line] for line in block) if by_line else [_collected(block)]:
            if bad := next((line for line in passage if line.problem), None):
                yield refused(sheet.place(bad), bad.problem)
                continue
            while (is_free or by_line) and passage and _opens_with_no_text(passage, language):
                scan.left_out.append(line := _text(passage.pop(0)))
                if (titles := titles + 1) > MAX_UNUSABLE:
                    raise InputError(
                        f"The file has more than the limit of {MAX_UNUSABLE:,} titles on end, and no text."
                    )
                title = title if is_rubric(line) or line.endswith(":") else line
            if passage:
                entry = scan.entry(sheet.place(passage[0]), "\n".join(map(_text, passage)).strip())
                yield entry._replace(title=title) if title else entry
                title, titles = "", 0


def are_single_sentences(texts: list[str], language: str) -> bool:
    """Most of them."""
    plain = (text for text in texts if not ("\n" in text or EOS in text or re.match(r"""\[\s*[][{"']""", text)))
    return sum(_sentence_count(text, language) == 1 for text in plain) > len(texts) / 2


def _sentence_count(text: str, language: str) -> int:
    line = " ".join(text[:MAX_CHARACTERS].encode(errors="replace").decode().split())
    return len(split_sentences(split_number(line)[1], language))


def _line(row: SheetRow, scan: Scan, is_free: bool) -> SheetRow:
    if row.heading and is_free:
        return row._replace(cells=[f"# {row.heading}"])
    if row.heading:
        scan.left_out.append(row.heading)
    return row._replace(cells=[]) if row.cells and _BLANK.fullmatch(_text(row)) else row


def row_size(row: SheetRow) -> int:
    return sum(map(len, row.cells))


def _text(line: SheetRow) -> str:
    return " ".join(line.cells)


def _blocks(lines: Iterable[SheetRow], gap: int, at_headings: bool = False) -> Iterator[Iterator[SheetRow]]:
    blanks = gaps = 0

    def gaps_so_far(line: SheetRow) -> int:
        nonlocal blanks, gaps
        blanks = 0 if line.cells or line.problem else blanks + 1
        gaps += blanks == gap or (at_headings and bool(HEADING.match(line.cell(0))))
        return gaps

    return (dropwhile(lambda line: not (line.cells or line.problem), block) for _, block in groupby(lines, gaps_so_far))


def _collected(block: Iterable[SheetRow]) -> list[SheetRow]:
    lines, size = [], 0
    for line in block:
        lines.append(line)
        if len(lines) > _MOST_LINES:
            raise InputError(f"A passage has more than the limit of {_MOST_LINES:,} lines. Part them by blank lines.")
        if (size := size + row_size(line) + 1) >= MAX_LINE_CHARACTERS:
            return [lines[0]._replace(problem="this passage goes on and on. Put a blank line between passages.")]
    return lines


def _is_double_spaced(head: list[SheetRow], language: str) -> bool:
    blocks = [block for block in map(list, _blocks(head, 1)) if block and not block[-1].heading]
    return sum(len(one) == 1 and _sentence_count(_text(one[0]), language) == 1 for one in blocks) > 0.8 * len(blocks)


def _has_a_passage_a_line(block: list[str], language: str) -> bool:
    if len(block) < 2 or sum(map(has_inner_stop, block)) < 2:
        return False
    lines = [line for line in block if not could_be_title(line, language)]
    if len(lines) < 2 or sum(map(ends_sentence, lines)) < 0.8 * len(lines):  # a list, or wrapped lines
        return False
    counts = [_sentence_count(line, language) for line in lines]
    if sum(count > 1 for count in counts) <= len(lines) / 2:
        return False
    is_list = find_labels("\n".join(lines[:MAX_ITEMS])) or any(map(_BULLET.match, lines))
    return not is_list or sum(count > 2 for count in counts) > len(lines) / 2


def _opens_with_no_text(passage: list[SheetRow], language: str) -> bool:
    """With a heading, or a lone title or instruction. `parse` finds those that stand directly above a text."""
    first = _text(passage[0])
    return bool(HEADING.match(first)) or (len(passage) == 1 and (could_be_title(first, language) or is_rubric(first)))
