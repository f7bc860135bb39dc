"""Printed lines to paragraphs, which may go on in the next column, on the next page or below a figure."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from sentorder.files.pdf.lines import BULLET, LABEL, LEADER, Line, body_size
from sentorder.files.sheets import CAPTION, SheetRow

_RAISED = re.compile("[⁰¹²³⁴-⁹†]")
_NEAR = 4  # lines above and below, which show where a column ends
_MOST_ASIDES = 60  # paragraphs inside another, such as a table's cells
_LONGEST_HEADING = 150


@dataclass
class _Paragraph:
    lines: list[Line]
    gap: int  # the empty lines above it, if it were typed
    room: float  # after its last line
    is_justified: bool
    is_indented: bool = False
    is_heading: bool = False
    is_prose: bool = True  # or else a table's row, or code

    @property
    def label(self) -> str:
        return found[0] if (found := LABEL.match(self.lines[0].text)) else ""

    def leaves_no_room_for(self, line: Line) -> bool:
        return self.room < (0.4 * line.size if self.is_justified else line.first_word + 0.5 * line.size)


def rows_of(lines: Sequence[Line]) -> Iterator[SheetRow]:
    """A row for each line. Those of tables and code have more than one cell."""
    body, leadings = body_size(lines), _leadings(lines)
    faces = Counter(line.face for line in lines)
    paragraphs = [paragraph for block in _blocks(lines, leadings) for paragraph in _paragraphs(lines, block, leadings)]
    for paragraph in paragraphs:
        first, length = paragraph.lines[0], sum(len(line.text) for line in paragraph.lines)
        face = first.face if all(line.face == first.face for line in paragraph.lines) else ""
        face = face if faces[face] < 0.7 * len(lines) else ""  # or else the whole text has it
        stands_out = first.size > 1.12 * body or (face == "bold" and not paragraph.label)
        is_short = length < _LONGEST_HEADING and not paragraph.lines[-1].text.endswith((".", ",", ";"))
        paragraph.is_heading = stands_out and is_short and not CAPTION.match(first.text)
        paragraph.is_prose &= paragraph.is_heading or face != "code"
    opening = ""  # the first label of the list that is under way
    for paragraph in _rejoined(paragraphs):
        first, gap, label = paragraph.lines[0], paragraph.gap, paragraph.label
        if gap == 1 and opening and label and (label != opening or BULLET.match(label)):
            gap = 0
        opening = opening if label and opening and not gap else label
        yield from [SheetRow(first.number, [], page=first.page)] * (2 if paragraph.is_heading else gap)
        if paragraph.is_heading:
            yield SheetRow(first.number, [], heading=" ".join(line.text for line in paragraph.lines), page=first.page)
        else:
            for line in paragraph.lines:
                cells = [line.text] if paragraph.is_prose else [*line.cells, ""]
                yield SheetRow(line.number, cells, page=line.page, runs_on=line is not paragraph.lines[-1])


def _step(line: Line, following: Line) -> float | None:
    """How far `following` is below `line`, if it is in the same column."""
    overlaps = following.left < line.right + 2 * line.size and line.left < following.right + 4 * line.size
    step = following.baseline - line.baseline
    return step if following.page == line.page and step > 0 and overlaps else None


def _leadings(lines: Sequence[Line]) -> dict[float, float]:
    """For each size, the step from line to line where a sentence goes on."""
    steps = defaultdict[float, list[float]](list)
    for line, following in pairwise(lines):
        goes_on = not line.has_stop and following.text[:1].islower() and following.has_size(line.size)
        if goes_on and (step := _step(line, following)) and step < 2.6 * line.size:
            steps[line.size].append(step)
    usual = {size: sorted(found)[len(found) // 2] for size, found in steps.items()}
    return {line.size: usual.get(line.size, 1.3 * line.size) for line in lines}


def _blocks(lines: Sequence[Line], leadings: dict[float, float]) -> Iterator[range]:
    """Runs of lines in one size, with no gap between them."""
    start = 0
    for at, (line, following) in enumerate(pairwise(lines), start=1):
        step, leading = _step(line, following), leadings[line.size]
        is_mid_sentence = not line.has_stop and following.text[:1].islower()  # a formula may push lines apart
        slack = 1.6 if is_mid_sentence else 1.35 if _RAISED.search(following.text, 1) else 1.15
        if not (step and step < slack * leading and following.has_size(line.size)):
            yield range(start, at)
            start = at
    yield range(start, len(lines))


def _paragraphs(lines: Sequence[Line], block: range, leadings: dict[float, float]) -> Iterator[_Paragraph]:
    own = lines[block.start : block.stop]
    rights = Counter(round(line.right) for line in own)
    is_justified = max(rights[right] + rights[right + 1] for right in rights) >= max(3, 0.6 * len(own))
    wraps = sum(line.has_stop for line in own[:-1]) <= len(own[:-1]) / 2  # or else each sentence has its line
    wraps |= len(own) < 4 and bool(re.search(r"[a-z]{3}[.!?] [A-Z]", own[0].text))
    step = _step(lines[block.start - 1], own[0]) if block.start else None
    gap = 2 if step and step > 2.3 * leadings[own[0].size] else 1
    paragraph = None
    for at in block:
        line, near = lines[at], lines[max(at - _NEAR, 0) : at + _NEAR + 1]
        column = lines[max(at - _NEAR, block.start) : min(at + _NEAR + 1, block.stop)] if len(own) > 2 else near
        column = [other for other in column if other.page == line.page and abs(other.left - line.left) < 4 * line.size]
        room = max(other.right for other in column) - line.right
        is_row = len(line.cells) > 1 and sum(len(other.cells) > 1 for other in lines[max(at - 1, 0) : at + 2]) > 1
        is_row = (is_row and not (is_justified and room < 1)) or bool(LEADER.search(line.text))
        if paragraph and paragraph.is_prose and not is_row and _goes_on(paragraph, line, wraps):
            paragraph.lines.append(line)
            paragraph.room = room
            continue
        is_indented = line.left - min(other.left for other in column) > 0.6 * line.size
        if paragraph:
            yield paragraph
            gap = int(len(paragraph.lines) > 1 and wraps and (is_indented or is_justified) and not paragraph.label)
        paragraph = _Paragraph([line], gap, room, is_justified, is_indented, is_prose=not is_row)
    if paragraph:
        yield paragraph


def _goes_on(paragraph: _Paragraph, line: Line, wraps: bool) -> bool:
    last, is_full = paragraph.lines[-1], paragraph.leaves_no_room_for(line)
    if BULLET.match(line.text) and (line.text[0] not in "–-" or last.has_stop or not is_full):
        return False
    if LABEL.match(line.text):
        is_hanging = line.left > paragraph.lines[0].left + 1
        return is_full and not last.has_stop and (is_hanging or not paragraph.label)
    if line.face == "code" != last.face and not is_full:
        return False
    if not last.has_stop:
        if line.text[:1].islower() and last.face == line.face:
            return True
        narrowest = min(other.width for other in [*paragraph.lines[-2:-1], line])  # beside a picture, lines are short
        is_long = wraps and last.width > max(10 * last.size, 0.75 * narrowest)
        return is_full or (last.face != "bold" and (is_long or paragraph.room < line.first_word + 3 * line.size))
    is_indented = line.left - last.left > 0.6 * line.size and not (paragraph.label and len(paragraph.lines) == 1)
    return is_full and wraps and not is_indented


def _rejoined(paragraphs: Sequence[_Paragraph]) -> list[_Paragraph]:
    """What stood inside a paragraph, such as a caption or a footnote, comes after it."""
    done: list[_Paragraph] = []
    for paragraph in paragraphs:
        if start := _start_of(paragraph, done[-_MOST_ASIDES:]):
            start.lines += paragraph.lines
            start.room, start.is_justified = paragraph.room, paragraph.is_justified
        else:
            done.append(paragraph)
    return done


def _start_of(rest: _Paragraph, earlier: Sequence[_Paragraph]) -> _Paragraph | None:
    """The paragraph that `rest` continues. Only a sentence that plainly goes on is followed past other text."""
    first = rest.lines[0]
    if rest.is_heading or not rest.is_prose or rest.label or _is_aside(rest) or not rest.gap:
        return None
    starts_low, is_next = first.text[:1].islower(), True
    for start in reversed(earlier):
        last = start.lines[-1]
        if last.page < first.page - 2 or (start.is_heading and not starts_low):
            break
        if start.is_heading or not (start.is_prose and last.has_size(first.size)) or _is_aside(start):
            continue
        is_parted = start is not earlier[-1] or not _step(last, first)
        is_wide = last.width > 10 * last.size
        is_full = is_wide and start.leaves_no_room_for(first)
        if not last.has_stop:
            is_cut = is_full or (is_wide and is_parted and len(start.lines) > 1)
            if (is_cut and (starts_low or (is_parted and is_next))) or (starts_low and is_next and is_parted):
                return start
        elif is_next and is_parted and is_full and len(start.lines) > 1 and not rest.is_indented:
            return None if start.label or last.text.endswith(":") else start
        if not starts_low:
            break
        is_next = False
    return None


def _is_aside(paragraph: _Paragraph) -> bool:
    return bool(CAPTION.match(text := paragraph.lines[0].text) or _RAISED.match(text))
