"""Pasted text to items. Labels, bullets, line wraps and an exam's other lines come off; nothing else changes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile
from reprlib import repr as short
from typing import Literal, get_args

from sentorder.errors import InputError
from sentorder.text import exam
from sentorder.text.labels import Labelling, find_labels
from sentorder.text.language import language_notes
from sentorder.text.limits import check_characters, check_length, no_text
from sentorder.text.paragraphs import Paragraph, paragraph_lines
from sentorder.text.sentences import ends_sentence, split_sentences
from sentorder.text.wraps import join_lines, unwrap

Split = Literal["auto", "lines", "sentences", "paragraphs"]

LEFT_OUT = "Left out: "

_GLYPHS = "•◦▪▫■□●○‣⁃∙➢➤►▶✓✔☐❑\uf0b7\uf0a7\uf0d8"
_BLANK = r"(?:_{2,}+(?!\w*__)[.)]?|[\[(][ _]*[\])]|\.{4,})"
_BULLET = re.compile(rf"(?:(?:[{_GLYPHS}·]|[-–—*+>](?= )|[-–](?=[A-Z])|o(?= +[A-Z])|{_BLANK}) *)+")
_INLINE_BULLET = re.compile(rf" +(?=[{_GLYPHS}])")
_BLANK_AT_AN_END = re.compile(rf"^{_BLANK} *|(?<=[.!?”\"]) +{_BLANK}$")
_NUMBER = re.compile(r"^\(?\d{1,2}[.)] ")
_RULE = re.compile(r"[-=_*~ ]{3,}")
_INVISIBLE = "\ufeff\u200b\u2060\u200e\u200f"


@dataclass(frozen=True)
class Passage:
    items: list[str]
    labels: list[str] | None = None
    first: int | None = None  # the item that the paste fixes as first
    last: int | None = None
    notes: list[str] = field(default_factory=list)


def parse(text: str, *, split: Split = "auto") -> Passage:
    """Split a paste into items. Labels and bullets overrule the splits "lines" and "sentences"."""
    if not isinstance(text, str):
        raise InputError(f"The text must be a string, not {type(text).__name__}.")
    check_split(split)
    check_length(len(text) - text.count("\r\n"))
    check_characters(text)
    lines = [re.sub(r"\s", " ", line).strip(" " + _INVISIBLE) for line in text.splitlines()]
    lines = ["" if _RULE.fullmatch(line) else line for line in lines]
    if not any(lines):
        raise no_text()
    passage = _paragraphs(lines) if split == "paragraphs" else _labelled(lines) or _unlabelled(lines, split)
    return replace(passage, notes=passage.notes + language_notes(passage.items))


def check_split(split: object) -> None:
    if split not in get_args(Split):
        raise InputError(f"Unknown split {short(split)}. Choose from: {', '.join(get_args(Split))}.")


def as_split(items: Sequence[str], split: object) -> list[str]:
    """Items that were split elsewhere, as `parse` would give them."""
    return [Paragraph(item) if split == "paragraphs" else item for item in items]


def _paragraphs(lines: Sequence[str]) -> Passage:
    text = "\n".join(lines)
    found = [_joined(block, text) for block in paragraph_lines(lines)]
    passage = _labelled(lines)
    if not passage or _is_inner_list(passage, len(found)):
        heading = list(takewhile(_is_only_instruction, found[:-2]))
        items = found[len(heading) :]
        if all(map(_BULLET.match, items)):
            items = list(filter(None, map(_without_bullet, items)))
        passage = Passage(items, notes=_notes(heading))
    return replace(passage, items=as_split(passage.items, "paragraphs"))


def _is_inner_list(labelled: Passage, paragraphs: int) -> bool:
    """Whether the labels are those of a list inside the text: they would swallow paragraphs, or leave prose out."""
    left_out = [note.removeprefix(LEFT_OUT) for note in labelled.notes]
    has_prose = any(ends_sentence(line) and not exam.is_instruction(line) for line in left_out)
    return has_prose or len(labelled.items) + len(left_out) < paragraphs


def _labelled(lines: Sequence[str]) -> Passage | None:
    lines = [_without_bullet(line) for line in lines]
    body, answers, sequences = _cut_answers(lines)
    labelling = find_labels("\n".join(body))
    labels = [marker.label for marker in labelling.markers] if labelling else []
    if answers and not (labels and all(exam.names_items(sequence, labels) for sequence in sequences)):
        body, answers, labelling = list(lines), [], find_labels("\n".join(lines))  # they were items after all
    return _cut_at_labels("\n".join(body), labelling, answers) if labelling else None


def _cut_answers(lines: Sequence[str]) -> tuple[list[str], list[str], list[str]]:
    """The lines before the answers begin, the lines from there on, and the sequences that the first options spell."""
    for index, line in enumerate(lines):
        rest, sequences = exam.split_options(line)
        if any(lines[:index]) and exam.is_answer_heading(line):
            rest, sequences = "", []
        elif not sequences:
            continue
        return [*lines[:index], rest], [line[len(rest) :].strip(), *lines[index + 1 :]], sequences
    return list(lines), [], []


def _cut_at_labels(text: str, labelling: Labelling, answers: list[str]) -> Passage | None:
    markers = labelling.markers
    heading = text[: markers[0].start].splitlines()
    ends = [marker.start for marker in markers[1:]] + [len(text)]
    blocks = [text[marker.end : end].strip().split("\n") for marker, end in zip(markers, ends, strict=True)]
    *blocks, final = blocks
    own = _own_lines(final)
    items = [_BLANK_AT_AN_END.sub("", _joined(block, text)) for block in (*blocks, own)]
    if not all(items) or _is_part_of_the_text(heading):
        return None
    left_out = [*heading, *final[len(own) :], *answers]
    return Passage(items, [marker.label for marker in markers], labelling.first, labelling.last, _notes(left_out))


def _own_lines(block: Sequence[str]) -> list[str]:
    """The last item's lines, without a closing instruction or what stands apart after it."""
    own = [block[0]]
    for line in block[1:]:
        if exam.is_instruction(line) or (not line and ends_sentence(own[-1])):
            break
        own.append(line)
    return own


def _is_part_of_the_text(heading: Sequence[str]) -> bool:
    """Whether what stands above a list is a paragraph of its own, and not a title or an instruction."""
    text = " ".join(heading)
    return len(split_sentences(text)) > 2 and not any(map(exam.is_instruction, [text, *heading]))


def _unlabelled(lines: Sequence[str], split: Split) -> Passage:
    heading = list(takewhile(lambda line: not line or _is_only_instruction(line), lines))
    footing = list(takewhile(lambda line: not line or re.match(r"(?i)answers? ?: *_*$", line), reversed(lines)))
    body = list(lines[len(heading) : len(lines) - len(footing)])
    if not any(body):
        heading, body, footing = [], list(lines), []
    if sum(bool(_NUMBER.match(line)) for line in body) > 1:  # numbers that repeat, as in Markdown, are only bullets
        body = [_NUMBER.sub("• ", line) for line in body]
    body = [part for line in body for part in (_INLINE_BULLET.split(line) if _BULLET.match(line) else [line])]
    starts = [index for index, line in enumerate(body) if _BULLET.match(line)]
    if len(starts) > 1 and not _is_part_of_the_text(body[: starts[0]]):
        title = list(takewhile(lambda line: not ends_sentence(line), body[: starts[0]]))
        blocks = [body[start:end] for start, end in zip([len(title), *starts], [*starts, len(body)], strict=True)]
        text = "\n".join(body)
        items = [_without_bullet(_joined(block, text)) for block in blocks]
        heading += title
    else:
        items = _plain_items([_without_bullet(line) for line in body], split)
    items = [_BLANK_AT_AN_END.sub("", item) for item in items]
    return Passage([item for item in items if item], notes=_notes([*heading, *reversed(footing)]))


def _is_only_instruction(line: str) -> bool:
    """A line of three sentences or more is the passage itself, however it begins."""
    return exam.is_instruction(line) and len(split_sentences(line)) <= 2


def _plain_items(lines: Sequence[str], split: Split) -> list[str]:
    filled = [line for line in lines if line]
    if split == "lines":
        return filled
    units = unwrap(lines)
    sentences = [split_sentences(unit) for unit in units]
    counts = [len(unit) for unit in sentences]
    is_one_a_line = units == filled and counts.count(1) > len(units) / 2 and max(counts) <= 3
    return units if split == "auto" and is_one_a_line else [sentence for unit in sentences for sentence in unit]


def _without_bullet(line: str) -> str:
    bullet = _BULLET.match(line)
    return line[bullet.end() :] if bullet else line


def _joined(lines: Sequence[str], text: str) -> str:
    item = ""
    for line in filter(None, lines):
        item = join_lines(item, line, text)
    return item


def _notes(left_out: Sequence[str]) -> list[str]:
    return [LEFT_OUT + line.strip() for line in left_out if line.strip()]
