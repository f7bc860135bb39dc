"""What the readers share: numbered lines in, documents out, and the error that names a line."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from sentorder.errors import InputError
from sentorder.text.limits import check_characters

MAX_ROW_CHARACTERS = 2_000_000


@dataclass(frozen=True)
class Document:
    id: str
    sentences: list[str]


class Line(NamedTuple):
    number: int
    text: str  # with its line break
    is_cut: bool = False  # whether more of this line follows


Lines = Iterable[Line]


class BadRow(Exception):
    """A reader yields it if it can go on with the next row, and raises it if not."""

    def __init__(self, line: int, message: str) -> None:
        super().__init__(message)
        self.line = line


def whole(lines: Lines) -> Iterator[Line]:
    """The lines of a form in which none can be very long. Of one that is, only the first part comes."""
    return (next(parts) for _, parts in groupby(lines, key=lambda line: line.number))


def too_long(line: Line) -> BadRow:
    return BadRow(line.number, f"over {MAX_ROW_CHARACTERS:,} characters. Give each document its own line.")


def document(line: int, sentences: list[str], name: object = None) -> Document | BadRow:
    """A checked document. Without a name of its own, it is called after its line."""
    for number, sentence in enumerate(sentences, start=1):
        if not sentence.strip():
            return BadRow(line, f"sentence {number} is empty. Fill it in or remove it.")
    name = f"line {line}" if name in (None, "") else str(name)
    try:
        check_characters("".join([name, *sentences]))
    except InputError as error:
        return BadRow(line, str(error))
    return Document(name, sentences)
