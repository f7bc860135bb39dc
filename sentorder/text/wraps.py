"""Undoing the line breaks of a PDF or an email."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from sentorder.text.language import language_of
from sentorder.text.sentences import ends_sentence, split_sentences

_NARROWEST_PAGE = 28  # characters
_DANGLING_WORD = re.compile(r"(?:\b(?:the|an?|of|and|or|to|with|by|from|for|at|its|their)|[a-z][-‐\u00ad])$")
_BROKEN_WORD = re.compile(r"([\w-]*\w)([-‐\u00ad])$")
_COMPOUND_START = re.compile(
    r"well|self|non|half|all|long|short|high|low|full|old|best|one|two|three|five|six|ill|world|hard"
    r"|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|\d+|[A-Z]+"
)
_SUFFIX = re.compile(r"(?:e[rd]s?|e[rs]t|en|ing|ly|ish|ness|less|ways?|ow\w*|teen|th|sense|light\w*)$")
_COMPOUND_END = re.compile(r"(?:based|known|related|like|free|scale|term|old|level|specific|friendly|shaped|looking)$")


def unwrap(lines: Sequence[str], language: str | None = None) -> list[str]:
    """Join the lines that a page's width broke. Empty lines are dropped."""
    filled = [line for line in lines if line]
    if all(map(ends_sentence, filled[:-1])):
        return filled
    text, width = "\n".join(lines), max(map(len, lines))
    language = language or language_of(text)
    breaks_inside = any(_runs_on(line, following, width, language) for line, following in pairwise(filled))
    if not (breaks_inside and _is_prose(filled, language)):
        return filled
    units: list[str] = []
    previous, gap = "", False
    for line in lines:
        if line:
            ran_out_of_room = not gap and len(previous) + len(line.split()[0]) >= 0.75 * width
            was_cut_short = ran_out_of_room and not ends_sentence(previous)
            if units and (was_cut_short or _runs_on(previous, line, width, language)):
                units[-1] = _join_lines(units[-1], line, text)
            else:
                units.append(line)
            previous = line
        gap = not line
    return units


def joined(lines: Sequence[str], text: str) -> str:
    item = ""
    for line in filter(None, lines):
        item = _join_lines(item, line, text)
    return item


def _join_lines(line: str, following: str, text: str) -> str:
    """One line from two. `text`, the whole paste, may show how a word broken at a hyphen is spelt."""
    broken = _BROKEN_WORD.search(line[-60:])
    rest = re.match(r"[\w-]+", following)
    if not broken or not rest:
        return (line + ("" if re.search(r"\w[—–]$", line[-2:]) else " ") + following).strip()
    start, hyphen = broken.groups()
    if rest[0] in ("and", "or"):  # "pre- and post-war"
        return f"{line} {following}"
    return (line if hyphen != "\u00ad" and _is_compound(start, rest[0], text) else line[:-1]) + following


def _is_compound(start: str, end: str, text: str) -> bool:
    if start + end in _words(text):
        return False
    if f"{start}-{end}" in _words(text) or "-" in start + end or not end[0].islower() or _COMPOUND_END.match(end):
        return True
    return bool(_COMPOUND_START.fullmatch(start if start.isupper() else start.lower())) and not _SUFFIX.match(end)


@lru_cache(maxsize=1)
def _words(text: str) -> set[str]:
    return {*re.findall(r"\w+", text), *re.findall(r"\b(?=(\w+-\w+))", text)}


def _is_prose(lines: Sequence[str], language: str) -> bool:
    """A list of steps has no full stops, or is all in lower case with perhaps one at its end."""
    if any(len(split_sentences(line, language)) > 1 for line in lines):
        return True
    return any(map(ends_sentence, lines)) and not all(line[0].islower() for line in lines) and not _is_casual(lines)


def _is_casual(lines: Sequence[str]) -> bool:
    """Whether the writer is careless of capitals, so that a line in lower case shows nothing."""
    in_lower_case = [line for line, following in pairwise(lines) if following[0].islower()]
    if any(_DANGLING_WORD.search(line[-8:]) or line.endswith(",") for line in in_lower_case):
        return False
    ends_in_a_word = any(re.search(r"[a-z]{3}(?<!etc)\.$", line[-4:]) for line in in_lower_case)
    return bool(in_lower_case) and (ends_in_a_word or max(map(len, lines)) < _NARROWEST_PAGE)


def _runs_on(line: str, following: str, width: int, language: str) -> bool:
    """Whether this break is surely inside a sentence."""
    if not line or ends_sentence(line):
        return False
    if following[0].islower() or _DANGLING_WORD.search(line[-8:]):
        return True
    return len(line) >= 0.75 * width and len(split_sentences(line, language)) > 1
