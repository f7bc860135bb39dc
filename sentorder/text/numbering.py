"""Labels on text that has been split already: the run on a list of items, and the one number of a passage."""

import re
from collections import defaultdict
from collections.abc import Sequence

from sentorder.text.markers import MARKER, readings

GLYPHS = "•◦▪▫■□●○‣⁃∙➢➤►▶✓✔☐❑\uf0b7\uf0a7\uf0d8"

_WORDS = re.compile(r"[A-Za-z]{2,},? [a-z]{2}")
_BULLET = re.compile(rf"\s*(?:[{GLYPHS}·]|[-–*+] )\s*(?=\S)")
_NUMBER = re.compile(
    r"((?:Q\.? ?|(?:Question|Exercise|Passage|Story|Text|Step) )\d{1,3}[.):]|[(\[]?(?:\d{1,3}|[A-Za-z]|[ivx]{2,4})[)\]]"
    r"|(?:\d{1,3}|[a-z]|[IVX]{2,4})\.)\s+(?=\S)"
)
_COUNTED = re.compile(  # where "3." means third
    r"(?:(?i:jan|feb|sep|okt|nov|de[sz])(?:uar|ruar|t?ember|t|ober)?|J[aä]nner|März|Apr(?:il)?|[Mm]a[ij]|[Jj]u[ln]i"
    r"|[Aa]ugust|Jahrhundert|Weltkrieg|Advent|Klasse|Platz|FC)\b(?! (?:was|had|is|has|and|[a-z]+ed)\b)"
)


def _split_label(text: str) -> tuple[str, str]:
    """What may be a label, without its marks, and the rest. Only its neighbours can show that it is one."""
    match = MARKER.match(text.lstrip())
    if not match or not (rest := match.string[match.end() :].lstrip()):
        return "", text
    return ("", text) if match["close"] == "." and _COUNTED.match(rest) else (match["label"], rest)


def split_number(line: str) -> tuple[str, str]:
    """A passage's or a title's own number, as written, and the rest. "A. Lincoln" and "B: Hello" have none."""
    match = _NUMBER.match(line)
    if not match or (rest := line[match.end() :])[0].islower() or (match[1][-1] == "." and _COUNTED.match(rest)):
        return "", line
    return match[1], rest


def split_labels(items: Sequence[str]) -> list[tuple[str, str]]:
    """Each item's label and text. Labels come off where most items have one and they form a run, in any order."""
    if sum(map(bool, map(_WORDS.match, items))) > len(items) / 2:  # as nearly always
        return [("", item) for item in items]
    if sum(map(bool, bullets := [*map(_BULLET.match, items)])) >= max(2, len(items) - 1):
        items = [item[bullet.end() :] if bullet else item for item, bullet in zip(items, bullets, strict=True)]
    split = list(map(_split_label, items))
    series: dict[str, dict[int, int]] = defaultdict(dict)
    for index, (label, _) in enumerate(split):
        for name, rank in readings(label) if label else ():
            series[name][index] = rank
    run = next((run for run in sorted(series.values(), key=len, reverse=True) if _is_run(run, items)), {})
    ends = series["sentence"] if run else {}  # an exam's "S1" and "S6", around its letters
    return [split[index] if index in run or index in ends else ("", item) for index, item in enumerate(items)]


def without_labels(items: Sequence[str]) -> list[str]:
    return [text for _, text in split_labels(items)]


def _is_run(run: dict[int, int], items: Sequence[str]) -> bool:
    """`run` has the rank of each item in a series."""
    ranks = sorted(set(run.values()))
    if len(ranks) < max(2, len(run)) or len(run) < (len(items) if len(run) == 2 else len(items) / 2 + 0.5):
        return False
    is_complete = ranks[-1] - ranks[0] == len(ranks) - 1
    if all(re.match(r"\s*(?:\d+\s|[A-Za-z][.:\s])", items[index]) for index in run):  # or counts, initials, speakers
        is_cased = len(run) > 2 or all(items[index].lstrip()[0].islower() for index in run)
        return is_complete and is_cased and ranks[0] in (1, 16)  # 1, A or P
    return is_complete or (len(run) > 2 and ranks[-1] - ranks[0] < 2 * len(ranks))
