"""Ordering every passage of a file. A bad passage is reported, and costs no other."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import sentorder
from sentorder.errors import InputError
from sentorder.files.opening import File
from sentorder.options import AHEAD_CHARACTERS, Options
from sentorder.runtime.batching import runs
from sentorder.text.corpus import Choices, Entry, Scan, no_passages, read_entries
from sentorder.text.limits import checked_items
from sentorder.text.paste import LEFT_OUT, Passage, Split, as_split, check_split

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
    """Each passage's outcome, as it is known. Only bad options, or a file that gives nothing, raise InputError.

    Args:
        file: Passages in any form that docs/reference.md lists.
        orderer: By default, a new one with the active models.
        split: As for `parse`.
        **options: Those of `Orderer.order`, for every passage.
    """
    checked, load = Options(**options), cache(lambda: orderer or sentorder.Orderer())
    return outcomes(Path(file).expanduser(), str(file), split, load, lambda _: checked)


class _Task(NamedTuple):
    id: str
    passage: Passage
    options: Options


def outcomes(
    source: File, name: str, split: Split, load: Callable[[], "Orderer"], options_for: Callable[[Passage], Options]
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
    source: File, name: str, split: Split, options_for: Callable[[Passage], Options]
) -> Iterator[_Task | Outcome]:
    """What can be ordered, and the outcome of what cannot."""

    def checked(entry: Entry) -> _Task | Outcome:
        passage = entry.paste or Passage(as_split(entry.sentences, split))
        titles = [note for line in scan.left_out if (note := LEFT_OUT + line) not in passage.notes]
        scan.left_out.clear()
        try:
            checked_items(passage.items)
            return _Task(entry.id, replace(passage, notes=titles + passage.notes), options_for(passage))
        except InputError as error:
            return Outcome(entry.id, error=str(error))

    scan, has_begun = Scan(Choices(split=split)), False
    try:
        for entry in read_entries(source, name, scan):
            has_begun = True
            yield Outcome(entry.id, error=entry.problem) if entry.problem else checked(entry)
    except InputError as error:
        if not has_begun:
            raise
        yield Outcome(REST, error=str(error))
    if not has_begun:
        raise no_passages(name)


def _characters(entry: _Task | Outcome) -> int:
    return sum(map(len, entry.passage.items)) if isinstance(entry, _Task) else len(entry.error or "")


def _ordered(task: _Task, reading: "Reading") -> Outcome:
    try:
        return Outcome(task.id, reading.solve(**vars(task.options)))
    except InputError as error:
        return Outcome(task.id, error=str(error))
