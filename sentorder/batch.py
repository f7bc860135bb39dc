"""Ordering every passage of a file, one at a time. A bad passage is reported, and costs no other."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import sentorder
from sentorder.errors import InputError
from sentorder.options import Options
from sentorder.text.corpus import Source, read_rows
from sentorder.text.corpus_forms import pastes
from sentorder.text.corpus_forms.rows import BadRow
from sentorder.text.limits import checked_items
from sentorder.text.paste import Passage, Split, as_split, check_split

if TYPE_CHECKING:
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
    Options(**options)
    load = cache(lambda: orderer or sentorder.Orderer())
    return outcomes(Path(file).expanduser(), str(file), split, lambda passage: load().order(passage, **options))


def outcomes(source: Source, name: str, split: Split, order: Callable[[Passage], "Result"]) -> Iterator[Outcome]:
    check_split(split)
    has_begun = False
    try:
        for row in read_rows(source, name, partial(pastes.read, split=split)):
            has_begun = True
            if isinstance(row, BadRow):
                yield Outcome(f"line {row.line}", error=str(row))
            elif isinstance(row, pastes.Paste):
                yield _outcome(row.id, row.passage, order)
            else:
                yield _outcome(row.id, Passage(as_split(row.sentences, split)), order)
    except InputError as error:
        if not has_begun:
            raise
        yield Outcome(REST, error=str(error))
    if not has_begun:
        raise InputError(f"{name} has no passages. Give some, with a blank line between each two.")


def _outcome(name: str, passage: Passage, order: Callable[[Passage], "Result"]) -> Outcome:
    try:
        checked_items(passage.items)  # before `order` loads the models
        return Outcome(name, order(passage))
    except InputError as error:
        return Outcome(name, error=str(error))
