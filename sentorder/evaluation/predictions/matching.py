"""Which document each row of predictions is about, and the order that it gives that document."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from sentorder.errors import InputError, shown
from sentorder.evaluation.predictions.rows import Row
from sentorder.search.orders import true_positions
from sentorder.text.corpus import Entry
from sentorder.text.numbering import without_labels


class Document(NamedTuple):
    number: int  # in the corpus, from 0
    entry: Entry  # as it is scored: in its true order, and without labels
    listed: list[str]  # its sentences as the file has them, which is what indices refer to
    gold: list[int]  # the true order of those


@dataclass
class Matches:
    """By a document's number."""

    orders: dict[int, list[str]] = field(default_factory=dict)
    problems: dict[int, str] = field(default_factory=dict)
    strays: list[str] = field(default_factory=list)  # what is wrong with the rows that are about no document


def match(documents: Sequence[Document], rows: Sequence[Row]) -> Matches:
    matches, finder = Matches(), _Finder(documents, rows)
    for number, row in enumerate(rows):
        where = f"{row.place}, id {shown(row.id)}" if row.id else row.place
        try:
            document = finder.find(row, number)
        except InputError as error:
            matches.strays.append(f"{where}: {row.problem or error}")
            continue
        try:
            if (first := finder.taken.setdefault(document.number, row)) is not row:
                raise InputError(f"it repeats the document of {first.place}.")
            matches.orders[document.number] = _order(document, row)
        except InputError as error:
            matches.orders.pop(document.number, None)
            matches.problems[document.number] = f"{where}: {error}"
    return matches


class _Finder:
    """By id. Where either side has none: by the sentences, or else by counting."""

    def __init__(self, documents: Sequence[Document], rows: Sequence[Row]) -> None:
        self.taken: dict[int, Row] = {}
        self._documents, self._rows = documents, rows
        self._has_ids = any(document.entry.key for document in documents)
        self._ids = {row.id for row in rows} - {""}
        self._by_id: dict[str, list[Document]] = defaultdict(list)
        self._by_text: dict[tuple[str, ...], list[Document]] = defaultdict(list)
        for document in documents:
            self._by_id[document.entry.id].append(document)
            for bag in {_bag(document.entry.sentences), _bag(document.listed)}:
                self._by_text[bag].append(document)

    def find(self, row: Row, number: int) -> Document:
        named = self._by_id.get(row.id, [])
        if len(named) == 1 and named[0].entry.key:
            return named[0]
        if row.id and self._has_ids and not named:
            raise InputError("the corpus has no document with this id.")
        if row.sentences:
            same = self._by_text.get(_bag(row.sentences)) or self._by_text.get(_bag(without_labels(row.sentences)))
            if not same:
                raise InputError("the corpus has no document with these sentences.")
            return next((document for document in same if document.number not in self.taken), same[0])
        if len(named) > 1:
            raise InputError(f"the corpus has {len(named)} documents with this id. Give each its own.")
        return named[0] if named else self._counted(row, number)

    def _counted(self, row: Row, number: int) -> Document:
        size = len(self._documents)
        if not self._ids:
            if len(self._rows) != size:
                raise InputError(
                    f"it has no id, and {len(self._rows):,} rows cannot be paired with {size:,} documents."
                )
            return self._documents[number]
        if not row.id:
            raise InputError("it has no id.")
        starts = [start for start, end in ((0, "0"), (1, str(size))) if end in self._ids]
        if len(starts) != 1 or not (row.id.isdecimal() and len(row.id) < 10 and 0 <= int(row.id) - starts[0] < size):
            raise InputError(f"the corpus has no ids, so the rows must number its {size:,} documents, from 0 or 1.")
        return self._documents[int(row.id) - starts[0]]


def _order(document: Document, row: Row) -> list[str]:
    """The document's sentences as the row orders them."""
    if row.problem:
        raise InputError(row.problem)
    given = None if row.sentences is None else _recognised(document, row.sentences)
    if row.order is None:
        return given or []
    listed = [sentence for _, sentence in sorted(zip(document.gold, document.entry.sentences, strict=True))]
    ordered = _indexed(listed, row.order)
    if given is None or given == listed or (row.is_unclear and given == ordered):
        return ordered
    if row.is_unclear:
        raise InputError(
            'its "order" and its "sentences" differ. Keep one, or call the sentences "items" if "order" refers to them.'
        )
    return _indexed(given, row.order)


def _indexed(sentences: list[str], order: list[int]) -> list[str]:
    """A whole order shows whether it counts from 0 or from 1."""
    start, size = min(order), len(sentences)
    if start not in (0, 1) or sorted(order) != list(range(start, start + size)):
        raise InputError(f"{shown(order)} is not an order of its {size} sentences, numbered from 0 or from 1.")
    return [sentences[index - start] for index in order]


def _recognised(document: Document, sentences: list[str]) -> list[str]:
    """The document's own text of each sentence. The strictest comparison that fits decides."""
    truth = document.entry.sentences
    labelled = [document.listed[index] for index in document.gold]
    keys: list[Callable[[str], str]] = [str, _unspaced, letters]
    for key in keys:
        for theirs, ours in ((sentences, labelled), (sentences, truth), (without_labels(sentences), truth)):
            if Counter(found := [*map(key, theirs)]) == Counter(wanted := [*map(key, ours)]):
                return [truth[position] for position in true_positions(found, wanted)]
    if len(sentences) != len(truth):
        raise InputError(f"it has {len(sentences)} sentences, and the document has {len(truth)}.")
    known = {*map(letters, truth), *map(letters, labelled)}
    if foreign := [sentence for sentence in without_labels(sentences) if letters(sentence) not in known]:
        raise InputError(f"the document has no sentence {foreign[0][:60]!r}.")
    raise InputError("it repeats a sentence, and lacks another.")


def _unspaced(text: str) -> str:
    return "".join(text.casefold().split())


def letters(text: str) -> str:
    """What no tokeniser changes: without case, spaces, punctuation or accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold())) or _unspaced(text)


def _bag(sentences: Sequence[str]) -> tuple[str, ...]:
    return tuple(sorted(map(letters, sentences)))
