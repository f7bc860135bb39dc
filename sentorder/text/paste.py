"""Pasted text to items. Labels, bullets, line wraps and an exam's other lines come off; nothing else changes."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import dropwhile, takewhile
from operator import not_
from typing import Literal, get_args

from sentorder.errors import InputError, shown
from sentorder.text.choices import are_orders, option_blocks
from sentorder.text.doubts import NUMBERS_REPEAT, unread_labels
from sentorder.text.exam import read_exam, with_options
from sentorder.text.language import ENGLISH, NOT_ENGLISH, language_notes, language_of
from sentorder.text.limits import check_characters, check_length, no_text
from sentorder.text.markers import CIRCLED
from sentorder.text.numbering import GLYPHS, split_number
from sentorder.text.paragraphs import ParagraphItem, paragraph_lines
from sentorder.text.passage import LEFT_OUT, Item, Layout, Passage, Piece
from sentorder.text.rubric import is_instruction, is_story
from sentorder.text.sentences import ends_sentence, split_sentences
from sentorder.text.surroundings import last_item_lines, line_pieces, read_head, read_tail
from sentorder.text.titles import opens_with_title
from sentorder.text.wraps import joined, unwrap

__all__ = ["LEFT_OUT", "Passage", "Split", "as_split", "check_split", "parse", "parse_part"]

Split = Literal["auto", "lines", "sentences", "paragraphs"]

_BLANK = r"(?:_{2,}+(?!\w*__)[.)]?|[\[(][ _]*[\])]|\.{4,})"
_BULLET = re.compile(rf"(?:(?:[{GLYPHS}·]|[-–—*+>](?= )|[-–](?=[A-Z])|o(?= +[A-Z])|{_BLANK}) *)+")
_INLINE_BULLET = re.compile(rf" +(?=[{GLYPHS}])")
_BLANK_AT_AN_END = re.compile(rf"^{_BLANK} *|(?<=[.!?”\"]) +{_BLANK}$")
_NUMBER = re.compile(r"^\(?\d{1,2}[.)] ")
_RULE = re.compile(r"[-=_*~ ]{3,}")
_OTHER_SPACE = re.compile(r"[^\S ]")
_OPENING = re.compile(r'["“]?(?:(?![IVXivx]+\b)[^\W\d_]{2}|[AIai] [a-z])')
_MARK = re.compile(rf"[_{GLYPHS}{CIRCLED}]|\.{{4}}|[(\[] *[)\]]")
_CLOSE = re.compile(r"[.):\]](?:(?<=\W\w.)|(?<=\W\w\w.)(?<![a-z]{2}.)|(?<=\W[iv]{2}.))")  # of "1.", "S1:" or "ii)"
_INVISIBLE = "\ufeff\u200b\u2060\u200e\u200f"
_FORM_FIELDS = re.compile(r"(?:[^\W\d_]{2,12} ?: ?_{2,}+ *)+|(?i:answers?) ?:")  # "Name: ____"


def parse(text: str, *, split: Split = "auto", keep: Collection[str] = ()) -> Passage:
    """Split a paste into the items to order.

    Args:
        text: Prose, a list or an exam question, of up to 50,000 characters.
        split: What an item is: "auto", "paragraphs" or, unless there are labels or bullets, "lines" or "sentences".
        keep: The texts of pieces in `left_out` to put back as items.
    """
    if not isinstance(text, str):
        raise InputError(f"The text must be a string, not {shown(text)}.")
    if isinstance(keep, str) or not isinstance(keep, Collection) or not all(isinstance(one, str) for one in keep):
        raise InputError(f"The pieces to keep must be a list of strings, not {shown(keep)}.")
    check_split(split)
    return parse_part(text, split, keep=keep)


def parse_part(text: str, split: Split, around: str | None = None, keep: Collection[str] = ()) -> Passage:
    """`parse`, for a passage of a file whose language is `around`."""
    check_length(len(text) - text.count("\r\n"))
    check_characters(text)
    if around and split != "paragraphs" and _is_bare(text):  # as most of a corpus is
        items = _plain_items(text.split("\n"), split, language := language_of(text, around))
        return Passage(items, notes=[NOT_ENGLISH] * (language != ENGLISH), doubts=_unread_instruction(items))
    lines = _lines(text)
    if not any(lines):
        raise no_text()
    layout = _paragraphs(lines) if split == "paragraphs" else _labelled(lines) or _unlabelled(lines, split, around)
    passage = layout.passage(set(keep))
    notes = passage.notes + language_notes(passage.items, around)
    return replace(passage, items=as_split(passage.items, split), notes=notes)


def check_split(split: object) -> None:
    if split not in get_args(Split):
        raise InputError(f"Unknown split {shown(split)}. Choose from: {', '.join(get_args(Split))}.")


def as_split(items: Sequence[str], split: object) -> list[str]:
    """Items that were split elsewhere, as `parse` would give them."""
    return [ParagraphItem(item) if split == "paragraphs" else item for item in items]


def _is_bare(text: str) -> bool:
    """Whether every line is whole sentences, with no sign of a title, a list or a blank."""
    lines = text.split("\n")
    is_whole = lines[0].endswith(".") and all(_OPENING.match(line) and line[-1] in '.!?"”' for line in lines)
    is_marked = _MARK.search(text) or len(_CLOSE.findall(text)) > 1 or split_number(lines[0])[0]
    return is_whole and not is_marked and all(map(str.isprintable, lines))


def _lines(text: str) -> list[str]:
    lines = [_OTHER_SPACE.sub(" ", line).strip(" " + _INVISIBLE) for line in text.splitlines()]
    text = "\n".join("" if _RULE.fullmatch(line) else line for line in lines)
    return re.sub(r"(?<=\w)\n{1,2}\u00ad\n{0,2}(?=\w)", "\u00ad\n", text).split("\n")  # a PDF's hyphen, set apart


def _paragraphs(lines: Sequence[str]) -> Layout:
    text = "\n".join(lines)
    found = [joined(block, text) for block in paragraph_lines(lines)]
    layout = _labelled(lines)
    if layout and not _is_inner_list(layout, len(found)):
        return layout
    heading = [Piece(found[0], "instruction")] if len(found) > 2 and _leads_in(found[0]) else []
    found = found[len(heading) :]
    if (
        len(found) > 2
        and all(map(_BULLET.match, found[1:]))
        and not _BULLET.match(found[0])
        and is_instruction(found[0])
    ):
        heading.append(Piece(found.pop(0), "instruction"))
    if all(map(_BULLET.match, found)):
        found = list(filter(None, map(_without_bullet, found)))
    return Layout([*heading, *map(Item, found)], doubts=_unread_instruction(found))


def _is_inner_list(layout: Layout, paragraphs: int) -> bool:
    """Whether the labels are those of a list inside the text: they would swallow paragraphs, or leave prose out."""
    remarks = [part.text for part in layout.parts if isinstance(part, Piece) and part.role == "remark"]
    return not layout.choices and (any(map(ends_sentence, remarks)) or len(layout.parts) < paragraphs)


def _labelled(lines: Sequence[str]) -> Layout | None:
    layout = read_exam("\n".join(map(_without_bullet, lines)))
    if not layout:
        return None
    parts = [
        part._replace(text=_without_blanks(part.text)) if isinstance(part, Item) else part for part in layout.parts
    ]
    return layout._replace(parts=parts) if all(part.text for part in parts) else None


def _unlabelled(lines: Sequence[str], split: Split, around: str | None) -> Layout:
    text = "\n".join(lines)
    options = next((block for block in option_blocks(text) if are_orders(block)), [])
    body, asked = list(lines), []
    if options and (before := text[: options[0].start].strip()):
        body = before.split("\n")
        asked = [body.pop()] if len(body) > 2 and (is_instruction(body[-1]) or body[-1].endswith(":")) else []
    else:
        options = []
    heading = list(takewhile(lambda line: not line or _FORM_FIELDS.fullmatch(line) or _leads_in(line), body))
    footing = list(takewhile(lambda line: not line or _FORM_FIELDS.fullmatch(line), reversed(body)))[::-1]
    if len(heading) + len(footing) >= len(body):
        heading, footing = [], []
    body = body[len(heading) : len(body) - len(footing)]
    language = language_of(text, around)
    above, body = _title_and_number(body, language) if split != "lines" else ([], body)
    numbers = [number[0] for line in body if (number := _NUMBER.match(line))]
    if len(numbers) > 1:  # numbers that repeat, as in Markdown, are only bullets
        body = [_NUMBER.sub("• ", line) for line in body]
    found = _bulleted(body, language) or list(
        map(Item, _plain_items(list(map(_without_bullet, body)), split, language))
    )
    found = [Item(_without_blanks(part.text)) if isinstance(part, Item) else part for part in found]
    parts = [
        *(Piece(line, "instruction" if _leads_in(line) else "title") for line in heading if line),
        *above,
        *(part for part in found if part.text),
        *(Piece(line, "answer") for line in footing if line),
        *(Piece(line, "question") for line in asked),
        *line_pieces(text[options[0].start :] if options else "", "options"),
    ]
    doubts = [NUMBERS_REPEAT] * (1 < len(set(numbers)) < len(numbers))
    doubts += unread_labels(lines)
    doubts += _unread_instruction([part.text for part in found if isinstance(part, Item)])
    return with_options(Layout(parts, doubts=doubts), options)


def _title_and_number(lines: Sequence[str], language: str) -> tuple[list[Piece], list[str]]:
    """And the lines without them. A passage's number would give its first sentence away."""
    pieces, lines = [], list(dropwhile(not_, lines))
    while lines and opens_with_title(lines, language):
        pieces.append(Piece(lines[0], "title"))
        lines = list(dropwhile(not_, lines[1:]))
    number, rest = split_number(lines[0]) if lines else ("", "")
    is_passage = number and (any(lines[1:]) or len(split_sentences(rest, language)) > 1)
    if is_passage and not any(split_number(line)[0] for line in lines[1:]):
        return [*pieces, Piece(number, "number")], [rest, *lines[1:]]
    return pieces, lines


def _bulleted(lines: Sequence[str], language: str) -> list[Item | Piece]:
    lines = [part for line in lines for part in (_INLINE_BULLET.split(line) if _BULLET.match(line) else [line])]
    starts = [index for index, line in enumerate(lines) if _BULLET.match(line)]
    if len(starts) < 2:
        return []
    head = read_head("\n".join([*lines[: starts[0]], ""]), language)
    head = [Item(part.text) if is_story(part.text, language) else part for part in head]
    if sum(len(split_sentences(part.text, language)) for part in head if isinstance(part, Item)) > 2:
        return []  # the list is part of a text
    text = "\n".join(lines)
    blocks = [lines[start:end] for start, end in zip(starts, [*starts[1:], len(lines)], strict=True)]
    wraps = any(len(list(filter(None, block))) > 1 for block in blocks[:-1])
    own, after = last_item_lines(blocks[-1], language, has_options=False, wraps=wraps)
    items = [Item(_without_bullet(joined(block, text))) for block in [*blocks[:-1], own]]
    return [*head, *items, *(Item(part.text) if is_story(part.text, language) else part for part in read_tail(after))]


def _leads_in(line: str) -> bool:
    """Whether a colon makes a list of the lines below, as in "Put these in order:"."""
    return line.endswith(":") and is_instruction(line) and len(split_sentences(line)) <= 2


def _unread_instruction(items: Sequence[str]) -> list[str]:
    """With no list to show it, an instruction cannot be told from a story's line, and stays."""
    is_likely = (
        len(items) > 2 and re.match(r"(?:\S+ ){1,4}(?:sentences|paragraphs)\b", items[0]) and is_instruction(items[0])
    )
    return ["The first sentence may be an instruction. If it is, remove it."] if is_likely else []


def _plain_items(lines: Sequence[str], split: Split, language: str) -> list[str]:
    filled = [line for line in lines if line]
    if split == "lines":
        return filled
    units = unwrap(lines, language)
    sentences = [split_sentences(unit, language) for unit in units]
    counts = [len(unit) for unit in sentences]
    is_one_a_line = units == filled and counts.count(1) > len(units) / 2 and max(counts) <= 3
    return units if split == "auto" and is_one_a_line else [sentence for unit in sentences for sentence in unit]


def _without_bullet(line: str) -> str:
    bullet = _BULLET.match(line)
    return line[bullet.end() :] if bullet else line


def _without_blanks(item: str) -> str:
    return _BLANK_AT_AN_END.sub("", item)
