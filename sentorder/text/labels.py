"""Finding the labels of a list: "1.", "(P)", "b)", "S1:", "iv." and the like."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from sentorder.text.exam import introduces_list
from sentorder.text.sentences import ends_sentence

_ROMAN = [tens + unit for tens in ("", "x") for unit in ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")]
_MARKER = re.compile(
    r"""
    (?:(?<!\S)|(?<=[.!?])(?=\())
    \*{0,2}
    (?P<word>(?i:step|sentence)\ )?
    (?P<open>[(\[])?
    (?P<label>[Ss]\d{1,2}|\d{1,3}|[A-Za-z]|[ivx]{2,5}|[IVX]{2,5})
    (?P<close>
        (?(open)[)\]][.:]?|(?:\.?\)|\ ?:(?!\d)|\.(?!\d|\w\.|[a-z])|\ ?[-–—](?=\s)|(?=\ +["“]?[A-Z])))
    )
    \*{0,2}
    """,
    re.VERBOSE,
)
_FIXED_OPENING = re.compile(r"\(?S?1 ?[.:)]")


@dataclass(frozen=True)
class Marker:
    label: str
    start: int
    end: int
    style: str  # the marks around the label
    opens_line: bool
    opens_sentence: bool


@dataclass(frozen=True)
class Labelling:
    markers: list[Marker]
    first: int | None = None  # the items that an exam gives as fixed ends
    last: int | None = None


def find_labels(text: str) -> Labelling | None:
    markers = list(_markers(text))
    families: dict[tuple[str, str], list[tuple[int, Marker]]] = defaultdict(list)
    for marker in markers:
        for kind, rank in _readings(marker.label):
            families[kind, "" if marker.style == "" else "marked"].append((rank, marker))
    lists = [(kind, found) for (kind, _), family in families.items() if (found := _best_list(text, family))]
    if not lists:
        return None
    # Letters between two numbered ends are the list; otherwise the outermost list is.
    for kind, found in lists:
        if kind.startswith("letter") and (labelling := _with_fixed_ends(text, found, markers)):
            return labelling
    return Labelling(max((found for _, found in lists), key=lambda found: (-found[0].start, len(found))))


def _markers(text: str) -> Iterator[Marker]:
    for match in _MARKER.finditer(text):
        before = text[max(0, match.start() - 60) : match.start()].rstrip(" ")
        opens_line = not before or before.endswith("\n")
        style = (match["word"] or "") + (match["open"] or "") + match["close"].strip()
        if style or opens_line:
            opens_sentence = opens_line or ends_sentence(before) or before.endswith(":")
            yield Marker(match["label"], match.start(), match.end(), style, opens_line, opens_sentence)


def _readings(label: str) -> Iterator[tuple[str, int]]:
    """The series that a label may belong to, with its place in each: "i" is a letter and a numeral."""
    case = "upper" if label.isupper() else "lower"
    if label.isdigit():
        yield "number", int(label)
    elif label[1:].isdigit():
        yield "sentence", int(label[1:])
    elif len(label) == 1:
        yield f"letter-{case}", ord(label.lower()) - ord("a") + 1
    if label.lower() in _ROMAN:
        yield f"roman-{case}", _ROMAN.index(label.lower())


def _best_list(text: str, family: Sequence[tuple[int, Marker]]) -> list[Marker] | None:
    """The markers of one series that are labels, and not initials, dates or references."""
    style = next((marker.style for _, marker in family if marker.opens_sentence), None)
    at_lines = [(rank, marker) for rank, marker in family if marker.opens_line]
    at_sentences = [(rank, m) for rank, m in family if m.opens_line or (m.opens_sentence and m.style == style)]
    anywhere = _counting_run([(rank, marker) for rank, marker in family if marker.style == style])
    choices = [at_sentences] if _counts_up(at_sentences) else []
    choices += [at_lines, at_sentences] + ([anywhere] if set(at_lines) <= set(anywhere) else [])
    if len(at_lines) < 2 and len(anywhere) > len(at_sentences):
        choices.insert(0, anywhere)
    for choice in choices:
        ranks = sorted(rank for rank, _ in choice)
        if len(ranks) > 1 and ranks == list(range(ranks[0], ranks[0] + len(ranks))):
            head = choice[0][1]
            lead = text[: head.start].rpartition("\n")[2]
            is_introduced = head.opens_line or introduces_list(lead) or _FIXED_OPENING.match(lead)
            if is_introduced and (style or (ranks[0] == 1 and len(ranks) > 2)):
                return [marker for _, marker in choice]
    return [marker for _, marker in at_lines] if _is_list_with_gaps(at_lines) else None


def _counts_up(ranked: Sequence[tuple[int, Marker]]) -> bool:
    return all(later == earlier + 1 for (earlier, _), (later, _) in pairwise(ranked))


def _counting_run(ranked: Sequence[tuple[int, Marker]]) -> list[tuple[int, Marker]]:
    """A, B, C and so on, wherever they stand: the items of a one-line list may be parts of a sentence."""
    run: list[tuple[int, Marker]] = []
    for rank, marker in ranked:
        if rank == run[-1][0] + 1 if run else marker.opens_sentence:
            run.append((rank, marker))
    is_plain = bool(run) and run[0][1].style == "."  # "A. Lincoln met B. Franklin" is prose
    return [] if is_plain and len(run) < 3 else run


def _is_list_with_gaps(ranked: Sequence[tuple[int, Marker]]) -> bool:
    ranks = [rank for rank, _ in ranked]
    if len(ranks) < 2 or len(set(ranks)) < len(ranks) or not ranked[0][1].style:
        return False
    could_be_initials = all(
        marker.style == "." and len(marker.label) == 1 and marker.label.isupper() for _, marker in ranked
    )
    return not could_be_initials or (len(ranks) > 2 and max(ranks) - min(ranks) <= len(ranks))


def _with_fixed_ends(text: str, letters: list[Marker], markers: Sequence[Marker]) -> Labelling | None:
    """Exams number the sentences that stay put: "S1 P Q R S S6", or "1 P Q R S 6"."""
    numbered = [m for m in markers if m.label.lstrip("Ss").isdigit() and m.style and m.opens_sentence]
    numbered = [m for m in numbered if m.opens_line or not all(letter.opens_line for letter in letters)]
    numbered = [m for m in numbered if not introduces_list(text[m.end :].partition("\n")[0])]
    number = {marker: int(marker.label.lstrip("Ss")) for marker in numbered}
    first = next((marker for marker in numbered if number[marker] == 1), None)
    size = len(letters) + len(numbered)
    last = next((m for m in numbered if number[m] > 1 and (number[m] == size or not m.label.isdigit())), None)
    if not numbered or len(numbered) > bool(first) + bool(last):
        return None
    found = sorted([*letters, *numbered], key=lambda marker: marker.start)
    return Labelling(found, found.index(first) if first else None, found.index(last) if last else None)
