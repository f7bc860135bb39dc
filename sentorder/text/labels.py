"""Finding the run of labels that makes a list, among initials, dates, references and a question's number."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from sentorder.text.language import language_of
from sentorder.text.markers import Marker, find_markers, readings
from sentorder.text.rubric import QUESTION_NUMBER, is_instruction, is_story
from sentorder.text.sentences import split_sentences

Ranked = list[tuple[int, Marker]]  # markers of one series, each with its place in it

_FIRST_RANKS = (1, 16)  # 1, A or I; and P
_LEAD_IN = re.compile(rf"(?:(?:{QUESTION_NUMBER}) *)?(?:\w+:|\(?S?1\b.*)?")


@dataclass(frozen=True)
class Labelling:
    markers: list[Marker]
    series: str
    ranks: list[int]  # without the fixed ends
    end: int  # where the last item stops at the latest
    first: int | None = None  # the items that an exam gives as fixed ends
    last: int | None = None


def find_labels(text: str, named: Collection[str] = ()) -> Labelling | None:
    """The best run of labels. `named` are the labels that a question's options are made of."""
    markers = list(find_markers(text))
    families: dict[tuple[str, bool], Ranked] = defaultdict(list)
    for marker in markers:
        for series, rank in readings(marker.label):
            families[series, bool(marker.style)].append((rank, marker))
    lists = [found for (series, _), family in families.items() if (found := _best(text, series, family, named))]
    lists = [found for found in lists if not _numbers_questions(text, found, lists)]
    lists.sort(key=lambda found: (not _is_named(found.markers, named), found.markers[0].start, -len(found.markers)))
    # Letters between two numbered ends are the list; otherwise the outermost list is.
    lettered = (_with_fixed_ends(text, found, markers) for found in lists if found.series not in ("number", "sentence"))
    return next(filter(None, lettered), lists[0] if lists else None)


def is_complete(ranks: Sequence[int]) -> bool:
    return sorted(ranks) == list(range(min(ranks), min(ranks) + len(ranks)))


def _is_named(markers: Sequence[Marker], named: Collection[str]) -> bool:
    return {marker.label for marker in markers} == set(named)


def _best(text: str, series: str, family: Ranked, named: Collection[str]) -> Labelling | None:
    at_lines = [(rank, marker) for rank, marker in family if marker.opens_line]
    candidates = [at_lines]
    for style in list(dict.fromkeys(marker.style for _, marker in family))[:4]:
        candidates.append([(rank, m) for rank, m in family if m.opens_line or (m.opens_sentence and m.style == style)])
        anywhere = _counting_run([(rank, marker) for rank, marker in family if marker.style == style], named)
        if len(at_lines) < 2 or (set(at_lines) <= set(anywhere) and not is_complete([rank for rank, _ in at_lines])):
            candidates.append(anywhere)
    lists = []
    for candidate in candidates:
        run, end = _without_outsiders(text, candidate, named)
        if len(run) > 1 and _is_list(run) and _is_introduced(text, [marker for _, marker in run], named):
            lists.append(Labelling([marker for _, marker in run], series, [rank for rank, _ in run], end))
    return max(lists, key=lambda found: (is_complete(found.ranks), len(found.ranks)), default=None)


def _counting_run(ranked: Ranked, named: Collection[str]) -> Ranked:
    """A, B, C and so on, wherever they stand: the items of a one-line list may be parts of a sentence."""
    run: Ranked = []
    for rank, marker in ranked:
        if rank == run[-1][0] + 1 if run else marker.opens_sentence or marker.label in named:
            run.append((rank, marker))
    is_plain = bool(run) and run[0][1].style == "."  # "A. Lincoln met B. Franklin" is prose
    return [] if is_plain and len(run) < 3 else run


def _without_outsiders(text: str, ranked: Ranked, named: Collection[str]) -> tuple[Ranked, int]:
    """The run without a question's number before it and the next question after it, and where that begins."""
    ranks = [rank for rank, _ in ranked]
    starts = [at for at, (rank, after) in enumerate(pairwise(ranks[:4])) if rank in _FIRST_RANKS and after == rank + 1]
    if not starts or (ranked[0][1].style == ":" and ranked[0][1].label in "ABC" and len(set(ranks)) < len(ranks)):
        return ranked, len(text)  # speakers take turns
    start = starts[0]
    end = next((at for at in range(start + 1, len(ranks)) if ranks[at] != ranks[at - 1] + 1), len(ranks))
    run = [marker for _, marker in ranked[start:end]]
    restarts = (ranks[start], ranks[start] + 1) in pairwise(ranks[end:])
    if not restarts and not all(_is_outsider(text, marker, run, sentences=1) for _, marker in ranked[end:]):
        end = len(ranks)
    elif len(run) > 2 and _is_outsider(text, run[-1], run) and (restarts or _only_asks(_own_line(text, run[-1]))):
        end -= 1
    is_shuffled = is_complete(ranks[:end]) and not _is_named(run, named)
    if is_shuffled and not all(m.style != run[0].style or _is_outsider(text, m, run) for _, m in ranked[:start]):
        start = 0
    return ranked[start:end], ranked[end][1].start if end < len(ranked) else len(text)


def _is_outsider(text: str, marker: Marker, run: Sequence[Marker], sentences: int = 3) -> bool:
    """Whether this numbers a question: it has no text while the items have, or it speaks of ordering them."""
    own = _own_line(text, marker)
    return any(map(is_instruction, split_sentences(own)[:sentences])) if own else bool(_own_line(text, run[0]))


def _only_asks(line: str) -> bool:
    return line.endswith("?") and len(split_sentences(line)) == 1


def _own_line(text: str, marker: Marker) -> str:
    """The text after a marker on its line, up to the next label."""
    line = text[marker.end : marker.end + 400].partition("\n")[0]
    following = next((inner.start for inner in find_markers(line) if inner.opens_sentence and inner.style), None)
    return line[:following].strip()


def _is_list(run: Ranked) -> bool:
    ranks = [rank for rank, _ in run]
    head = run[0][1]
    if not head.style:
        return ranks[0] in _FIRST_RANKS and is_complete(ranks) and len(ranks) > 2
    if is_complete(ranks):
        return True
    distinct = len(set(ranks))
    is_rising = ranks == sorted(ranks) and ranks[0] in _FIRST_RANKS and distinct > 2
    could_be_initials = all(m.style == "." and len(m.label) == 1 and m.label.isupper() for _, m in run)
    is_dense = distinct > 2 and max(ranks) - min(ranks) <= len(ranks)
    if distinct < len(ranks) or not all(marker.opens_line for _, marker in run):
        return is_rising and is_dense and distinct >= len(ranks) - 1
    return is_dense or not could_be_initials


def _is_introduced(text: str, markers: Sequence[Marker], named: Collection[str]) -> bool:
    """A run that starts inside a line is prose, unless a number or an instruction leads to it or options name it."""
    before = text[: markers[0].start]
    lead = before.rpartition("\n")[2].strip()
    if _LEAD_IN.fullmatch(lead) or (named and set(named) <= {marker.label for marker in markers}):
        return True
    if len(markers) > 2 and len(lead.split()) < 4 and all(marker.opens_line for marker in markers[1:]):
        return True
    opening = split_sentences(" ".join(before[-600:].split()))[:3]
    return (len(markers) > 2 or markers[1].opens_sentence) and any(map(is_instruction, opening))


def _numbers_questions(text: str, outer: Labelling, lists: Sequence[Labelling]) -> bool:
    """Whether these are the numbers of several questions, the first of which holds a list."""
    one, two = outer.markers[:2]
    inner = [found for found in lists if one.start < found.markers[0].start < found.markers[-1].start < two.start]
    own = text[one.end : inner[0].markers[0].start].strip() if inner else None
    return own is not None and (not own or is_instruction(own) or own.startswith("S1"))


def _with_fixed_ends(text: str, letters: Labelling, markers: Sequence[Marker]) -> Labelling | None:
    """Exams number the sentences that stay put: "S1 P Q R S S6", or "1 P Q R S 6"."""
    head = letters.markers[0]
    in_lines = all(letter.opens_line for letter in letters.markers)
    numbered = [m for m in markers if m.label.lstrip("Ss").isdecimal() and m.start < letters.end]
    numbered = [m for m in numbered if m.opens_sentence and (m.style or not head.style)]
    ends = [m for m in numbered if not m.label.isdecimal()]
    if not ends:
        ends = [m for m in numbered if m.label == "1" and m.start < head.start][-1:]
        later = [m for m in numbered if ends and m.start > ends[0].start and (m.opens_line or not in_lines)]
        if (
            later
            and later[0].label == str(len(letters.markers) + 2)
            and not _is_outsider(text, later[0], [head], sentences=1)
        ):
            ends.append(later[0])
        elif later or not ends or not is_story(text[ends[0].end : head.start], language_of(text[head.end :])):
            return None
    first = [marker for marker in ends if marker.label.lstrip("Ss") == "1"]
    last = [marker for marker in ends if marker not in first[:2]]
    if len(first) > 1 and first[1].start > letters.markers[-1].start:  # the next question's
        return _with_fixed_ends(text, replace(letters, end=first[1].start), markers)
    if len(first) > 1 or len(last) > 1:
        return None
    found = sorted([*letters.markers, *ends], key=lambda marker: marker.start)
    first_index, last_index = (found.index(end[0]) if end else None for end in (first, last))
    return replace(letters, markers=found, first=first_index, last=last_index)
