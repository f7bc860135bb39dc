"""What the readers share: numbered lines in, documents out, and the error that names a line."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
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
    def __init__(self, line: int, message: str) -> None:
        super().__init__(message)
        self.line = line


def whole(lines: Lines) -> Iterator[Line]:
    """The lines of a form in which none can be very long."""
    for line in lines:
        if line.is_cut:
            raise BadRow(line.number, f"over {MAX_ROW_CHARACTERS:,} characters. Give each document its own line.")
        yield line


def filled(lines: Lines) -> Iterator[Line]:
    return (line for line in whole(lines) if line.text.strip())


def document(line: int, sentences: list[str], name: object = None) -> Document:
    """A checked document. Without a name of its own, it is called after its line."""
    for number, sentence in enumerate(sentences, start=1):
        if not sentence.strip():
            raise BadRow(line, f"sentence {number} is empty. Fill it in or remove it.")
    name = f"line {line}" if name in (None, "") else str(name)
    try:
        check_characters("".join([name, *sentences]))
    except InputError as error:
        raise BadRow(line, str(error)) from None
    return Document(name, sentences)
