"""Ordering every passage of a file. A bad passage is reported, and costs no other."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import sentorder
from sentorder.errors import InputError
from sentorder.options import AHEAD_CHARACTERS, Options
from sentorder.runtime.batching import runs
from sentorder.text.corpus import Source, read_rows
from sentorder.text.corpus_forms import pastes
from sentorder.text.corpus_forms.rows import BadRow
from sentorder.text.limits import checked_items
from sentorder.text.paste import Passage, Split, as_split, check_split

if TYPE_CHECKING:
    from sentorder.decoding.reading import Reading
    from sentorder.orderer import Orderer
    from sentorder.result import Result

REST = "the rest"  # the id of what follows a fault that no reader can get past


@dataclass(frozen=True)
class Outcome:
    """Has either a result or an error."""

    id: str  # the row's own, or such as "line 12"
    result: "Result | None" = None
    error: str | None = None

    def to_dict(self) -> dict[str, Any]:
        """With the keys of `Result.to_dict`, but for the bulky trace."""
        found = self.result.to_dict() if self.result else {}
        found.pop("trace", None)
        return {"id": self.id, "error": self.error, **found}


def order_file(
    file: str | Path, orderer: "Orderer | None" = None, *, split: Split = "auto", **options: Any
) -> Iterator[Outcome]:
    """Each passage's outcome, as soon as it is known. Takes a corpus, or pastes with blank lines between them.

    The options are those of `Orderer.order`. Only bad options, or a file that gives nothing at all, raise InputError.
    """
    checked, load = Options(**options), cache(lambda: orderer or sentorder.Orderer())
    return outcomes(Path(file).expanduser(), str(file), split, load, lambda _: checked)


class _Task(NamedTuple):
    id: str
    passage: Passage
    options: Options


def outcomes(
    source: Source, name: str, split: Split, load: Callable[[], "Orderer"], options_for: Callable[[Passage], Options]
) -> Iterator[Outcome]:
    """A file's passages share Joint's passes. A pipe's do not, since its writer may be waiting for an answer."""
    check_split(split)
    entries = _entries(source, name, split, options_for)
    is_file = isinstance(source, Path) and source.is_file()
    for some in runs(entries, _characters, AHEAD_CHARACTERS) if is_file else ([entry] for entry in entries):
        if tasks := [entry for entry in some if isinstance(entry, _Task)]:
            readings = load().read_many([task.passage for task in tasks], **vars(tasks[0].options))
        for entry in some:
            yield entry if isinstance(entry, Outcome) else _ordered(entry, next(readings))


def _entries(
    source: Source, name: str, split: Split, options_for: Callable[[Passage], Options]
) -> Iterator[_Task | Outcome]:
    """What can be ordered, and the outcome of what cannot."""

    def checked(row_id: str, passage: Passage) -> _Task | Outcome:
        try:
            checked_items(passage.items)
            return _Task(row_id, passage, options_for(passage))
        except InputError as error:
            return Outcome(row_id, error=str(error))

    has_begun = False
    try:
        for row in read_rows(source, name, partial(pastes.read, split=split)):
            has_begun = True
            if isinstance(row, BadRow):
                yield Outcome(f"line {row.line}", error=str(row))
            elif isinstance(row, pastes.Paste):
                yield checked(row.id, row.passage)
            else:
                yield checked(row.id, Passage(as_split(row.sentences, split)))
    except InputError as error:
        if not has_begun:
            raise
        yield Outcome(REST, error=str(error))
    if not has_begun:
        raise InputError(f"{name} has no passages. Give some, with a blank line between each two.")


def _characters(entry: _Task | Outcome) -> int:
    return sum(map(len, entry.passage.items)) if isinstance(entry, _Task) else len(entry.error or "")


def _ordered(task: _Task, reading: "Reading") -> Outcome:
    try:
        return Outcome(task.id, reading.order(**vars(task.options)))
    except InputError as error:
        return Outcome(task.id, error=str(error))
