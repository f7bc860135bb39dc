"""Running heads, feet and page numbers."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from sentorder.files.pdf.lines import LABEL, Line, body_size

_PAGE_NUMBER = re.compile(r"(?i)\W*(?:(?:page|p\.|seite|página) )?(?:\d{1,4}|[ivx]{1,6})(?: ?(?:/|of|von|de) ?\d+)?\W*")
_MARGIN = 0.05  # of a page's height. Browsers print their heads and feet there


def without_furniture(pages: Sequence[list[Line]], heights: Sequence[float]) -> list[list[Line]]:
    """It stands apart at a page's edge, and comes again at that height, or counts along with the pages."""
    body = body_size([line for lines in pages for line in lines])
    edges = [line for lines in pages for line in _at_the_edges(lines) if line.size < 1.15 * body]
    seen = Counter(sign for line in edges for sign in _signs(line))

    def is_furniture(line: Line) -> bool:
        repeats = max(seen[sign] for sign in _signs(line))
        if line.size > 0.95 * body and (line.has_stop or LABEL.match(line.text)):
            return repeats > max(3, len(pages) / 2)
        is_outside = not _MARGIN < line.baseline / heights[line.page - 1] < 1 - _MARGIN
        return repeats > 1 or is_outside or bool(_PAGE_NUMBER.fullmatch(line.text))

    found = {(line.page, line.number) for line in edges if is_furniture(line)}
    levels = Counter(round(line.baseline) for line in edges if (line.page, line.number) in found)
    found |= {  # a head that names the section may be on one page only
        (line.page, line.number)
        for line in edges
        if levels[round(line.baseline)] >= len(pages) / 2 and not line.has_stop
    }
    return [[line for line in lines if (line.page, line.number) not in found] for lines in pages]


def _at_the_edges(lines: Sequence[Line]) -> Iterator[Line]:
    """At the top and at the foot, the one or two rows that a gap parts from the rest."""
    taken = set[int]()
    for way in (1, -1):
        ordered = sorted(lines, key=lambda line: way * line.baseline)
        for at, line in enumerate(ordered[:6]):
            if abs(line.baseline - ordered[0].baseline) > 1.6 * line.size:
                break
            if at + 1 == len(ordered) or abs(ordered[at + 1].baseline - line.baseline) > 1.6 * line.size:
                yield from (one for one in ordered[: at + 1] if one.number not in taken)
                taken |= {one.number for one in ordered[: at + 1]}
                break


def _signs(line: Line) -> set[tuple[int, str | int]]:
    """What it would share with its like on other pages: its words, or how far its number is from the page's."""
    level = round(line.baseline / 2)
    numbers = [] if line.has_stop else re.findall(r"^\d{1,4}(?![\d.)])|(?<![\d.])\d{1,4}$", line.text)
    return {(level, re.sub(r"\d+", "", line.text)), *((level, int(number) - line.page) for number in numbers)}
