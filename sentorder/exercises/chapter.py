"""From a chapter, the passages that make good exercises, best first: at once by their wording, then by the model."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import NamedTuple

from sentorder.errors import InputError
from sentorder.exercises.advice import Advice
from sentorder.exercises.passages import checked_source
from sentorder.exercises.readability import reading_grade
from sentorder.exercises.unsuitable import FEWEST_SENTENCES, is_apparatus, reason_against
from sentorder.files import archives
from sentorder.files.opening import opened
from sentorder.files.sheets import PARAGRAPH, Sheet
from sentorder.text.corpus import Choices, Entry, Scan, no_passages, read_entries
from sentorder.text.corpus.prose import read_prose
from sentorder.text.corpus.tables import read_table
from sentorder.text.limits import check_characters
from sentorder.text.numbering import without_labels
from sentorder.text.paste import Split
from sentorder.text.titles import HEADING, plain_title

MAX_PASSAGES = 2000

_IDEAL_SENTENCES = range(4, 7)
_LONG_SENTENCE = 25  # words
_LOOKS_BACK = re.compile(
    r"\W*(?:(?:[\w’']+,? ){0,2}(?i:this|these|those|such|then|also|another|however|therefore|thus)"
    r"|It|Its|They|Their|He|She|His|Her|That|But|And|So|Yet|Next|Later|Finally|Second|Third|Instead|Once|"
    r"Eventually|After(?:wards?)?|Consequently|Similarly|Likewise|As a result|For (?:example|instance)"
    r"|In (?:turn|contrast|addition))\b"
)
_POINTS_AWAY = re.compile(
    r"(?i)\b(?:fig(?:ure|\.)|table|chapter|section|page|equation) \d|\[link\]|\b(?:see|shown) (?:above|below)"
)


@dataclass(frozen=True)
class Proposal:
    """A passage of a chapter. Of all this, only `advice` is the model's."""

    number: int  # in the file, from 1
    place: str  # such as "page 3, line 12"
    heading: str  # the last one above it
    sentences: list[str]  # in their true order
    text: str  # as it could be pasted, with any labels
    reason: str  # why it is set aside. Empty if it is proposed
    grade: float | None  # see `reading_grade`
    advice: Advice | None = None  # for `dataclasses.replace` to add


class Chapter(NamedTuple):
    passages: list[Proposal]  # best first, and then those that are set aside
    notes: list[str]  # on how the file was read


def open_chapter(source: str | bytes, name: str = "The text") -> Chapter:
    """To make exercises of. `source` is a text, or the bytes of a file called `name`. It needs no model."""
    return read_chapter(checked_source(source, name), name)


def read_chapter(source: str | bytes, name: str = "The text", split: Split = "auto") -> Chapter:
    """As `open_chapter`, but it takes our own worksheets too, which someone may want solved."""
    if isinstance(source, str):
        check_characters(source)
        source = source.encode()
    if chapter := _word_chapter(source, name, split):
        return chapter
    scan = Scan(Choices(split=split))
    return _chapter(_under_headings(read_entries(source, name, scan, is_bounded=True), scan), name, scan)


def _word_chapter(source: bytes, name: str, split: Split) -> Chapter | None:
    """Beside good prose, a Word file's tables are grammar or vocabulary. Without any, they hold its passages."""
    if not source.startswith(archives.SIGNATURE):
        return None
    with opened(source, name, is_bounded=True) as sheets:
        if not isinstance(sheets, list) or len(sheets) < 2 or sheets[0].unit != PARAGRAPH:
            return None
    scan = Scan(Choices(split=split))
    found = list(islice(_under_headings(read_prose(sheets[0], scan), scan), MAX_PASSAGES + 1))
    if all(_proposal(0, *pair).reason for pair in found if pair[1].sentences):
        return None
    in_tables = ((None, entry) for table in sheets[1:] for entry in _table_entries(table, name, scan))
    return _chapter(chain(found, in_tables), name, scan)


def _table_entries(table: Sheet, name: str, scan: Scan) -> Iterator[Entry]:
    try:
        yield from read_table(table, name, Scan(scan.choices)) if any(row.cells for row in table.rows) else ()
    except InputError:
        scan.note(f"Left out: {table.name}.")


def _chapter(entries: Iterable[tuple[str | None, Entry]], name: str, scan: Scan) -> Chapter:
    found = list(islice(entries, MAX_PASSAGES + 1))
    if len(found) > MAX_PASSAGES:
        raise InputError(f"{name} has more than the limit of {MAX_PASSAGES:,} passages. Give a chapter at a time.")
    problems = [f"{entry.place}: {entry.problem}" for _, entry in found if entry.problem]
    passages = [_proposal(number, *pair) for number, pair in enumerate(found, start=1) if pair[1].sentences]
    if not passages:
        raise InputError(f"{name}, {problems[0]}") if problems else no_passages(name)
    return Chapter(best_first(passages), scan.notes + [f"Left out, {problem}" for problem in problems])


def ranking(passages: Sequence[tuple[Sequence[str], Advice | None]]) -> list[int]:
    """The indices of any passages, each with its advice if it has some, as `best_first` would put them."""
    proposals = (
        Proposal(index, "", "", list(sentences), "", reason_against(sentences), None, advice)
        for index, (sentences, advice) in enumerate(passages)
    )
    return [one.number for one in best_first(proposals)]


def best_first(passages: Iterable[Proposal]) -> list[Proposal]:
    """By the model's confidence in the true order, where they have `advice`, and then by their wording.

    Those that are set aside come last, in the file's order.
    """

    def rank(one: Proposal) -> tuple[float, ...]:
        return (1, one.number) if one.reason else (0, _doubt(one), -_promise(one.sentences), one.number)

    return sorted(passages, key=rank)


def _doubt(passage: Proposal) -> float:
    """Without advice, it stands behind those that the model finds clear, and before the others."""
    advice = passage.advice
    if not (advice and advice.difficulty):
        return 1.5
    is_short = len(passage.sentences) == FEWEST_SENTENCES  # one guess in six is right
    return ("easy", "medium", "hard").index(advice.difficulty) + 2 * bool(advice.rival) + is_short


def _promise(sentences: Sequence[str]) -> float:
    """Higher where sentences point back to others, and the passage stands alone and has a handy size. A judgement."""
    opens_badly, *ties = (bool(_LOOKS_BACK.match(sentence)) for sentence in sentences)
    text, size = " ".join(sentences), len(sentences)
    misfit = 3 * max(_IDEAL_SENTENCES[0] - size, 0) + max(size - _IDEAL_SENTENCES[-1], 0)
    wordiness = max(len(text.split()) / size / _LONG_SENTENCE - 1, 0)
    return sum(ties) / len(ties) - 0.2 * misfit - wordiness - 0.4 * opens_badly - 0.4 * bool(_POINTS_AWAY.search(text))


def _under_headings(entries: Iterable[Entry], scan: Scan) -> Iterator[tuple[str, Entry]]:
    """Where a file marks its headings, a stray short line, such as a glossary's term, is none."""
    heading, are_marked = "", False
    for entry in entries:
        marked = [line for line in scan.left_out if HEADING.match(line)]
        are_marked |= bool(marked)
        lines = marked[-1:] if are_marked else [*scan.left_out, entry.title] * bool(entry.title)
        titles = list(map(plain_title, lines)) or [heading]
        heading = next(filter(is_apparatus, titles), titles[-1])
        scan.left_out.clear()
        yield heading, entry


def _proposal(number: int, heading: str | None, entry: Entry) -> Proposal:
    """`heading` is None for a table beside the prose."""
    sentences = without_labels(entry.ordered)
    if heading is None:
        reason = "It stands in a table."
    else:
        reason = f"It stands under “{heading}”." if is_apparatus(heading) else reason_against(sentences, entry.text)
    text = entry.text or "\n".join(entry.sentences)
    return Proposal(number, entry.place, heading or "", sentences, text, reason, reading_grade(sentences))
