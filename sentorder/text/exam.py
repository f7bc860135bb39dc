"""A labelled list or an exam question, read by its structure: the run of labelled items, and what stands around it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from sentorder.text import doubts
from sentorder.text.choices import (
    LABEL,
    SEQUENCE,
    Option,
    are_orders,
    as_choices,
    named_items,
    option_blocks,
    symbols_of,
)
from sentorder.text.labels import Labelling, find_labels
from sentorder.text.language import language_of
from sentorder.text.masks import blanked
from sentorder.text.passage import Item, Layout, Piece
from sentorder.text.rubric import QUESTION_NUMBER, is_instruction
from sentorder.text.sentences import ends_sentence, split_sentences
from sentorder.text.surroundings import ANSWER, last_item_lines, line_pieces, read_head, read_tail
from sentorder.text.wraps import joined

__all__ = ["is_instruction", "read_exam"]

_LONGEST_HEAD = 200  # lines
_OPENING_LABEL = "0"
_OPTIONS_HEADING = re.compile(r"(?:Ans|ANS)\.? *$")  # as answer sheets print it before the first option
_NUMBERED_LINE = re.compile(f"^(?:{QUESTION_NUMBER})", re.MULTILINE)
_LONE_OPTION = re.compile(rf"^{LABEL} *({SEQUENCE}) *\Z", re.MULTILINE)


def read_exam(text: str) -> Layout | None:
    """None if the text has no run of labelled items."""
    found = _find_run(text)
    if not found or text.count("\n", 0, found[0].markers[0].start) > _LONGEST_HEAD:
        return None
    labelling, options, end = found
    markers = labelling.markers
    start, stop = (options[0].start, options[-1].end) if options else (end, end)
    body = blanked(text, [(start, stop)])[: min(end, labelling.end)]
    stops = [marker.start for marker in markers[1:]] + [len(body)]
    blocks = [body[marker.end : at].strip() for marker, at in zip(markers, stops, strict=True)]
    lines = [[line.strip() for line in block.split("\n")] for block in blocks]
    language = language_of(" ".join(blocks))
    wraps = any(len(own) > 1 for own in lines[:-1])
    lines[-1], after = last_item_lines(lines[-1], language, has_options=bool(options), wraps=wraps)
    texts = [joined(own, text).removesuffix(" /") for own in lines]
    if not all(texts):
        return None

    head = read_head(body[: markers[0].start], language, has_options=bool(options))
    rest = text[len(body) :]
    next_question = _next_question(rest, labelling)
    is_exam = bool(options) or any(is_instruction(part.text) or _NUMBERED_LINE.match(part.text) for part in head)
    if not is_exam and _is_inside_a_text(head, labelling, next_question is not None):
        return None
    head = _with_opening(head, labelling, texts, bool(options))

    items = _items(labelling, texts, options)
    parts = [*head, *items]
    if options and start < len(body):  # they stand before the items or among them
        at = 0 if start < markers[0].start else sum(marker.start < start for marker in markers)
        parts[len(head) + at : len(head) + at] = line_pieces(text[start:stop], "options")
    parts += read_tail(after)
    parts += line_pieces(rest[:next_question], "options" if options else "remark")
    parts += line_pieces(rest[next_question:], "another question") if next_question is not None else []

    found_doubts = [
        *doubts.label_doubts(labelling, ["\n".join(own) for own in lines]),
        *(doubt for part in head if isinstance(part, Item) for doubt in doubts.opening_doubts(part.text)),
        *[doubts.OPTIONS_AMONG_ITEMS] * (markers[0].start < start < markers[-1].start),
        *[doubts.SEVERAL_QUESTIONS] * (next_question is not None),
    ]
    return with_options(Layout(parts, doubts=list(dict.fromkeys(found_doubts))), options)


def with_options(layout: Layout, options: Sequence[Option]) -> Layout:
    items = [part for part in layout.parts if isinstance(part, Item)]
    labels = [item.label or str(number) for number, item in enumerate(items, start=1)]
    pinned = {item.pin: index for index, item in enumerate(items)}
    choices = as_choices(options, labels, pinned.get("first"), pinned.get("last"))
    free = {index for index, item in enumerate(items) if not item.pin}
    parts = layout.parts
    if choices and items[0].label == _OPENING_LABEL and items[0].pin:  # it has no label; the option is the answer
        parts = [part._replace(label=None) if isinstance(part, Item) else part for part in parts]
    return Layout(parts, choices, [*layout.doubts, *doubts.option_doubts(options, labels, free)])


def _find_run(text: str) -> tuple[Labelling, list[Option], int] | None:
    """The labels, the options, and where the items end at the latest. What follows a printed answer is not read."""
    answers = [len(text[: match.start()].rstrip("*【[")) for match in islice(ANSWER.finditer(text), 3)]
    blocks = list(islice(option_blocks(text), 4))
    for block in blocks:
        start, stop = block[0].start, block[-1].end
        named = {symbol for option in block for symbol in option.symbols}
        end = next((at for at in answers if at < start and find_labels(text[:at], named)), start)
        heading = _OPTIONS_HEADING.search(text, max(0, end - 6), end)
        end = heading.start() if heading else end
        before = find_labels(text[:end], named)
        if before and "\n" in text[end:start].strip() and not are_orders(block):
            break  # they belong to an explanation
        limit = min(at for at in [*answers, *(other[0].start for other in blocks), len(text)] if at > start)
        around = find_labels(blanked(text, [(start, stop)])[:limit], named)
        if around and _goes_on(before, around, named, start):
            before, end = around, limit
        if before and (are_orders(block) or _names_most(block, before)):
            return before, block, end
    whole = find_labels(text)
    if whole and any(block[0].start == whole.markers[0].start > 0 and are_orders(block) for block in blocks):
        return None  # only the options have labels
    for end in answers:
        before = find_labels(text[:end])
        if before and not (whole and _goes_on(before, whole, set(), end)):
            return _without_lone_option(text[:end], before)
    return _without_lone_option(text, whole) if whole else None


def _without_lone_option(text: str, labelling: Labelling) -> tuple[Labelling, list[Option], int]:
    option = _LONE_OPTION.search(text.rstrip(), labelling.markers[-1].end)
    is_order = option and sorted(symbols_of(option[1])) == sorted(marker.label for marker in labelling.markers)
    return labelling, [], option.start() if option and is_order else len(text)


def _goes_on(before: Labelling | None, around: Labelling, named: set[str], position: int) -> bool:
    """Whether the run continues past the options or the answer at this position."""
    later = [marker.label for marker in around.markers if marker.start > position]
    earlier = [marker for marker in around.markers if marker.start < position]
    if not later or (before and before.markers != earlier) or len(set(around.ranks)) < len(around.ranks):
        return False
    return all(label in named or label[0] == "S" for label in later) if named else around.ranks == sorted(around.ranks)


def _names_most(block: Sequence[Option], labelling: Labelling) -> bool:
    labels = [marker.label for marker in labelling.markers]
    return sum(named_items(option, labels) is not None for option in block) > len(block) / 2


def _next_question(rest: str, labelling: Labelling) -> int | None:
    """Where a second list begins. One without options, under a printed answer, is that answer's explanation."""
    blocks = list(islice(option_blocks(rest), 8))
    starts, ends = [0, *(block[-1].end for block in blocks)], [*(block[0].start for block in blocks), len(rest)]
    for start, end in zip(starts, ends, strict=True):
        if other := find_labels(rest[start:end]):
            first = start + other.markers[0].start
            numbers = list(_NUMBERED_LINE.finditer(rest, start, first))
            is_explanation = ANSWER.search(rest, 0, first) and not numbers
            if end < len(rest) or (other.series == labelling.series and not is_explanation):
                return numbers[-1].start() if numbers else first
    return None


def _is_inside_a_text(head: Sequence[Item | Piece], labelling: Labelling, restarts: bool) -> bool:
    """Whether this is a list within an article or a recipe, whose other sentences count as much."""
    is_numbered = labelling.series == "number"
    is_plain = is_numbered or labelling.markers[0].style in (".", ":", "")
    sentences = sum(len(split_sentences(part.text)) for part in head if ends_sentence(part.text))
    has_prose = sentences > (2 if any(isinstance(part, Item) for part in head) else 4)
    return (restarts and is_numbered) or (has_prose and is_plain)


def _with_opening(
    head: list[Item | Piece], labelling: Labelling, texts: Sequence[str], has_options: bool
) -> list[Item | Piece]:
    if labelling.first is not None:
        return [Piece(part.text, "remark") if isinstance(part, Item) else part for part in head]
    stem = head[-1] if head else None
    are_fragments = has_options and all(text[0].islower() or not ends_sentence(text) for text in texts)
    if are_fragments and isinstance(stem, Piece) and stem.role == "title" and stem.text[-1] != ":":
        head = [
            *(Piece(p.text, "remark") if isinstance(p, Item) else p for p in head[:-1]),
            Item(stem.text, pin="first"),
        ]
    label = _OPENING_LABEL * (1 + any(marker.label == _OPENING_LABEL for marker in labelling.markers))
    return [part._replace(label=label) if isinstance(part, Item) else part for part in head]


def _items(labelling: Labelling, texts: Sequence[str], options: Sequence[Option]) -> list[Item]:
    labels = [marker.label for marker in labelling.markers]
    if options and are_orders(options) and (named := named_items(options[0], labels)):
        omitted = set(range(len(labels))) - set(named)
        if labelling.first is None and labelling.last is None and omitted <= {0, len(labels) - 1}:
            first, last = (end if end in omitted else None for end in (0, len(labels) - 1))
            labelling = replace(labelling, first=first, last=last)
    seen: Counter[str] = Counter()
    items = []
    for index, (label, text) in enumerate(zip(labels, texts, strict=True)):
        seen[label] += 1
        unique = label if seen[label] == 1 else label + ("b" if label.isdecimal() else "2")
        items.append(
            Item(text, unique, "first" if index == labelling.first else "last" if index == labelling.last else None)
        )
    return items
