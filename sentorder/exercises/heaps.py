"""Finding hand-in codes, and whose they are, in whatever was pasted: lists, chats, mails and a form's table."""

import re
from bisect import bisect
from collections.abc import Callable, Iterator
from functools import cache
from itertools import accumulate
from typing import NamedTuple

from sentorder.errors import InputError
from sentorder.exercises.codes import GROUP, SECOND, plain, sound_lengths

MAX_CODES = 5000

_SPARE_GROUPS = 60  # for the longer codes of another set
_DASH = "[-‐‑–—−]"
_MORE = rf"(?:{_DASH}[0-9a-z]+|(?: ?{_DASH} ?|{_DASH}\n| )[0-9a-z]{{4}}(?![^\W_]))"
_GARBLED = re.compile(rf"(?i)\b(?=[-a-z]{{,40}}\d)[0-9a-z]{{3,5}}(?:{_DASH}[0-9a-z]{{3,5}})+\b")
_ASIDES = re.compile(
    r"(?i)\[[^\[\]]{,40}\d[^\[\]]{,40}\]|\b\d+(?:[-/.:]\d+)+(?: ?[ap]\.?m\b\.?)?(?: gmt\S{,6})?|[^\s,;|]+@[^\s,;|:]+"
)
_CODE_WORD = re.compile(r"(?i)(?:\b(?:my|mi|mein|mon) )?\b(?:code|c[oó]digo)\b(?: (?:is|es|ist|est)\b)?")
_PADDING = " \t\r,;:|=\"'“”*•–—->()`"


class Found(NamedTuple):
    line: int
    name: str
    typed: str


def take_codes(text: str, length: int, has_order: Callable[[str], bool]) -> tuple[list[Found], str]:
    """The codes, and the text without their lines. Those of the set at hand have `length` characters, if any.

    `has_order` tells a line that is an answer on paper.
    """
    lines = text.split("\n")
    starts = [0, *accumulate(len(line) + 1 for line in lines)]
    spans = [(0, 0), *_spans(text, length, cache(has_order)), (len(text), len(text))]
    found: list[Found] = []
    follows = False  # whether the names follow the codes on this line
    for (_, previous), (start, end), (following, _) in zip(spans, spans[1:], spans[2:], strict=False):
        first, last = bisect(starts, start), bisect(starts, end - 1)
        before, after = name_in(text[previous:start].rpartition("\n")[2]), text[end:following].partition("\n")[0]
        follows = follows if found and found[-1].line == first else not before
        found.append(Found(first, name_in(after) if follows else before, " ".join(text[start:end].split())))
        lines[first - 1 : last] = [""] * (last - first + 1)

    def name_line(code: Found, step: int) -> int | None:
        """The nearest that is not empty, of the two above or below, if it can be a name."""
        near = (at for at in (code.line - 1 + step, code.line - 1 + 2 * step) if 0 <= at < len(lines))
        at = next((at for at in near if lines[at].strip() or at + 1 in taken), None)
        if at is None or (name := name_in(lines[at])).lower() in ("", "name"):
            return None
        return at if len(name.split()) < 6 and not has_order(lines[at]) else None

    taken, nameless = {code.line for code in found}, [code for code in found if not code.name]
    step = max((-1, 1), key=lambda step: sum(name_line(code, step) is not None for code in nameless))
    for index, code in enumerate(found):
        if not code.name and (at := name_line(code, step)) is not None:
            found[index], lines[at] = code._replace(name=name_in(lines[at])), ""
    rest = "\n".join(lines)
    return found, rest.replace('"', "") if found else rest  # a quoted cell may have lost its other half


def garbled_code(line: str) -> tuple[str, str] | None:
    """The name, and what looks like a code with a typing error in its first group."""
    for found in _GARBLED.finditer(line):
        if re.search("[K-Zk-z]", found[0]):
            return name_in(line[: found.start()]) or name_in(line[found.end() :]), found[0]
    return None


def name_in(text: str) -> str:
    """Without times, addresses, classes and "my code is". A chat puts its sender before the name that was typed."""
    parts = [part for part in _ASIDES.sub("", text[-300:]).split(":") if part.strip(_PADDING)]
    part = ([part for part in parts if not _CODE_WORD.search(part)] or parts or [""])[-1]
    cells = [cell.strip(_PADDING) for cell in re.split("[\t,;|]", _CODE_WORD.sub("", part))]
    names = [re.sub(r"^\d+[.)] ", "", cell) for cell in cells if re.search(r"[^\W\d_]{2}", cell)]
    return " ".join(" ".join(names or [cell for cell in cells if cell.isalnum()][-1:]).split())


def _code_pattern(groups: int) -> re.Pattern[str]:
    """Its groups may be run together. A first digit that was typed as a letter needs the dashes."""
    return re.compile(
        rf"(?<![^\W_])(?:[0-9][{SECOND}][0-9a-z]{{2}}(?:[0-9a-z]{{3,{GROUP * groups}}}|{_MORE}){_MORE}{{,{groups}}}"
        rf"|[oil][{SECOND}][0-9a-z]{{2}}(?=[-a-z]{{,40}}\d)(?:{_DASH}[0-9a-z]{{4}}){{1,{groups}}})(?![\w@]|\.\w)",
        re.IGNORECASE,
    )


def _spans(text: str, length: int, has_order: Callable[[str], bool]) -> Iterator[tuple[int, int]]:
    """A name of four letters looks like one more group, so a code ends where its check says."""
    position, pattern = 0, _code_pattern(length // GROUP + _SPARE_GROUPS)
    for _ in range(MAX_CODES + 1):
        if not (found := pattern.search(text, position)):
            return
        start, position = found.span()
        ends = [start + sign.end() for sign in re.finditer(r"[^\W_]", found[0])]
        sizes = sound_lengths(plain(found[0]))
        if sound := [size for size in sizes if size == len(ends) or ends[size] > ends[size - 1] + 1]:
            position = ends[(length if length in sound else sound[-1]) - 1]
            yield start, position
        elif length and not has_order(_line_at(text, start)):  # where it may be a pupil's number
            yield start, position
    raise InputError(f"There are more than {MAX_CODES:,} codes. Grade them in parts.")


def _line_at(text: str, position: int) -> str:
    return text[text.rfind("\n", 0, position) + 1 :].partition("\n")[0]
