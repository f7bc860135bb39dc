"""A page's words to lines. Places are in points, from the top left."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

BULLET = re.compile(r"[•◦▪■●○‣∙·□➢✓*–-] ")
LABEL = re.compile(rf"{BULLET.pattern}|(?:\(?(?:[SQ]?\d{{1,3}}|[A-Za-z]|[ivx]{{2,4}})[.):]|\[\d{{1,3}}\]|_{{2,}}) ")

_MOST_DROP_CAPS = 20  # on a page
_STOP = re.compile(r"[.!?…:。！？।؟][\"'”’»)\]」]*(?:[⁰¹²³⁴-⁹†*,]+|\[[\d, –-]+\])?$")
LEADER = re.compile(r"(?: ?\.){5}\s?(?:\d{1,4}|[ivx]{1,5})$")  # of a table of contents
_HALF_RAISED = re.compile(r"[123]+(?=[⁰⁴-⁹])|(?<=[⁴-⁹])[123]+")  # some fonts name only these as plain digits
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_LETTERS = dict.fromkeys([*range(32), *range(0x7F, 0xA0), 0xFFFE, 0xFFFF], "\ufffd") | {2: "-"}
_LETTERS |= {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_LETTERS |= dict(zip(range(0x1B, 0x20), ("ff", "fi", "fl", "ffi", "ffl"), strict=True))  # in TeX's bitmap fonts
_LETTERS |= dict(zip((0x10, 0x11, 0x15, 0x16), "“”–—", strict=True))
_LETTERS |= dict.fromkeys((0xF0A7, 0xF0B7, 0xF0D8), "•")  # Word's bullets


class Word(NamedTuple):
    text: str
    left: float
    right: float
    baseline: float
    size: float
    face: str  # "bold", "code" or empty
    follows_space: bool


class Line(NamedTuple):
    page: int
    number: int
    cells: list[str]  # several, if it may be a table's row
    left: float
    right: float
    baseline: float
    size: float
    face: str  # if all its words have one
    first_word: float  # its width

    @property
    def text(self) -> str:
        return " ".join(self.cells)

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def has_stop(self) -> bool:
        return bool(_STOP.search(self.cells[-1][-30:]))

    def has_size(self, size: float) -> bool:
        return abs(self.size - size) <= 0.04 * size


def lines_of(words: Sequence[Word], page: int) -> list[Line]:
    """In the order in which they are drawn, which is how programs lay out columns."""
    groups: list[list[Word]] = []
    for word in _with_drop_caps_joined(words):
        if groups and _is_beside(groups[-1][-1], word):
            groups[-1].append(word)
        else:
            groups.append([word])
    return [_line(group, page, number) for number, group in enumerate(groups, start=1)]


def body_size(lines: Sequence[Line]) -> float:
    sizes = Counter[float]()
    for line in lines:
        sizes[line.size] += len(line.text)
    return max(sizes, key=sizes.__getitem__, default=0)


def _with_drop_caps_joined(words: Sequence[Word]) -> list[Word]:
    """Such a letter may be drawn long before the rest of its word."""
    joined = dict(enumerate(words))
    usual = median(word.size for word in words) if words else 0
    caps = [at for at, word in enumerate(words) if word.size > 1.8 * usual and re.fullmatch(r"\W?[^\W\d]", word.text)]
    for at in caps[:_MOST_DROP_CAPS]:
        cap = words[at]
        beside = [
            (word.baseline, word.left, other)
            for other, word in enumerate(words)
            if word.size < cap.size / 1.8
            and -word.size < word.left - cap.right < 4 * word.size
            and -0.5 * word.size < cap.baseline - word.baseline < 0.8 * cap.size
        ]
        if beside:
            rest = words[other := min(beside)[2]]
            space = " " * (cap.text[-1] in "AI" and rest.follows_space)
            joined[other] = rest._replace(text=cap.text + space + rest.text)
            del joined[at]
    return list(joined.values())


def _is_beside(word: Word, following: Word) -> bool:
    return abs(following.baseline - word.baseline) < 0.65 * max(word.size, following.size)


def _line(words: list[Word], page: int, number: int) -> Line:
    sizes = Counter[float]()
    for word in words:
        sizes[word.size] += len(word.text)
    size = max(sizes, key=sizes.__getitem__)
    baseline = next(word.baseline for word in words if word.size == size)
    gaps = [max(word.left - before.right, before.left - word.right) for before, word in pairwise(words)]
    wide = _widest_space([gap for gap in gaps if gap > 0.15 * size], size, words)
    text = ""
    for word, gap in zip(words, [0, *gaps], strict=True):
        is_raised = word.text.isdigit() and word.size < 0.9 * size and word.baseline < baseline - 0.2 * size
        is_wide = gap > (2 * wide if _STOP.search(text[-5:]) else wide)
        text += "\t" if is_wide else " " if word.follows_space or gap > 0.15 * size else ""
        text += word.text.translate(_RAISED if is_raised else _LETTERS)
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").strip()
    text = _HALF_RAISED.sub(lambda number: number[0].translate(_RAISED), unicodedata.normalize("NFC", text))
    cells = text.split("\t")
    is_named = len(cells) == 2 and (
        len(cells[0]) < 3 or max(len(cell.split()) for cell in cells) > 5 or _STOP.search(text)
    )
    if is_named or LABEL.match(" ".join(cells)):  # a sentence with a tab beside it is no table
        cells = [" ".join(cells)]
    faces = {word.face for word in words if any(map(str.isalpha, word.text))}
    left, right = min(word.left for word in words), max(word.right for word in words)
    first_word = words[0].right - words[0].left
    return Line(page, number, cells, left, right, baseline, size, faces.pop() if len(faces) == 1 else "", first_word)


def _widest_space(spaces: Sequence[float], size: float, words: Sequence[Word]) -> float:
    """Any wider gap parts two cells. A justified line's spaces may be wide too, but they are all alike."""
    if not spaces or (max(spaces) - min(spaces) < 0.2 * size and any(word.text.islower() for word in words[1:])):
        return math.inf
    return min(3 * size, max(0.9 * size, 2 * min(spaces) * (len(spaces) > 2)))
