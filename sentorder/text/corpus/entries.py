"""What every form yields, an entry for each passage, and what the forms share in making one."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain, repeat
from typing import Any, Literal, NamedTuple, TypeVar

from sentorder.errors import InputError
from sentorder.text.corpus.extras import read_extras
from sentorder.text.corpus.listed import as_list, item_texts, ranked_ids
from sentorder.text.language import NOT_ENGLISH, language_of
from sentorder.text.limits import MAX_CHARACTERS, check_characters
from sentorder.text.paste import Passage, Split, parse_part
from sentorder.text.sentences import split_sentences
from sentorder.text.titles import title_of

EOS = "<eos>"
HEAD_CHARACTERS = 20_000  # how much of a file decides its form
MAX_UNUSABLE = 10_000  # titles, or entries without sentences, on end

Passages = Literal["auto", "lines", "blocks"]
T = TypeVar("T")

_BAR = re.compile(r"(?<=[.!?”\"]) ?\|+")


class Entry(NamedTuple):
    """A passage of a file, or the `problem` that kept one from being read."""

    id: str  # the file's own, or else the place
    sentences: list[str]
    place: str = ""  # such as "line 12"
    problem: str = ""
    gold: list[int] | None = None  # the right order, as indices into the sentences
    title: str = ""  # the line above it, which is among the scan's `left_out`
    paragraphs: list[list[str]] | None = None  # the sentences again, where the file groups them
    text: str = ""  # what the sentences were split from, if they were
    paste: Passage | None = None  # and how, with its labels
    also: list[list[int]] = []  # other right orders, as indices into the sentences  # noqa: RUF012
    metadata: dict[str, Any] = {}  # the row's other fields that are filled. A table's are text  # noqa: RUF012
    suggestion: list[int] | None = None  # an order to start from

    @property
    def key(self) -> str | None:
        return None if self.id == self.place else self.id

    @property
    def ordered(self) -> list[str]:
        return [self.sentences[index] for index in self.gold] if self.gold else self.sentences


def refused(place: str, problem: str) -> Entry:
    return Entry(place, [], place, problem)


@dataclass(frozen=True)
class Choices:
    """What a person can settle where a file is ambiguous."""

    gold: bool = False  # every passage stands in its right order
    columns: tuple[str, ...] = ()  # the columns that hold the sentences
    passages: Passages = "auto"  # in text: a passage a line, or passages between empty lines
    encoding: str | None = None
    split: Split = "auto"


@dataclass
class Scan:
    """One reading of a file: what was chosen for it, and what has been noticed so far."""

    choices: Choices = field(default_factory=Choices)
    is_prose: bool = False
    notes: list[str] = field(default_factory=list)  # how the file was read
    left_out: list[str] = field(default_factory=list)  # titles and the like
    columns: dict[str, bool] = field(default_factory=dict)  # a table's columns, and whether each gave sentences
    language: str | None = None  # of the file's first passages

    def note(self, note: str) -> None:
        if note not in self.notes:
            self.notes.append(note)

    def entry(
        self,
        place: str,
        content: Any,
        key: str = "",
        gold: object = None,
        row: object = None,
        others: Mapping[str, Any] | None = None,
    ) -> Entry:
        """`content` is a text to split, a list of sentences, or a list of paragraphs that are such lists.

        `row` is all that the file says of the passage, and `others` are its fields that have no other use.
        """
        text, paste, paragraphs, labels = "", None, None, None
        try:
            if isinstance(content, str) and isinstance(content := _divided(content), str):
                text, paste = content, self._parsed(content)
                content, labels = paste.items, paste.labels
            if isinstance(content, list) and set(map(type, content)) == {list}:
                paragraphs, content = content, list(chain.from_iterable(content))
            if isinstance(content, list) and set(map(type, content)) == {dict}:
                (labels, content), gold, paragraphs = item_texts(content), gold or ranked_ids(row), None
            _check(content, key)
            extras = read_extras(others or {}, content, labels, gold) if content and (gold or others) else {}
        except InputError as error:
            return refused(place, str(error))
        order = extras.pop("gold", None) or (list(range(len(content))) if self.choices.gold else None)
        title = title_of(paste) if paste else ""
        return Entry(key or place, content, place, "", order, title, paragraphs, text, paste, **extras)

    def learn_language(self, texts: Iterable[str]) -> str:
        self.language = language_of(" ".join(texts))
        return self.language

    def _parsed(self, text: str) -> Passage:
        if len(text) > MAX_CHARACTERS:  # too long to order, but not to train on
            check_characters(text)
            language, lines = language_of(text, self.language), text.splitlines()
            return Passage([found for line in lines for found in split_sentences(" ".join(line.split()), language)])
        split = "lines" if self.choices.split == "auto" and is_benchmark(text) else self.choices.split
        paste = parse_part(text, split, self.language)
        self.left_out += [piece.text for piece in paste.left_out if piece.role != "number"]
        if NOT_ENGLISH in paste.notes:
            self.note("Some passages do not look like English, so the model's suggestions may be poor.")
        return paste


def is_benchmark(text: str) -> bool:
    """Benchmarks are lower-cased, and their lines are items with or without full stops."""
    return "\n" in text and text.islower()


def peek(items: Iterable[T], size: Callable[[T], int]) -> tuple[list[T], Iterator[T]]:
    """The first items, enough to tell a form by, and then all the items."""
    items, head, characters, filled = iter(items), [], 0, 0
    try:
        for item in items:
            head.append(item)
            characters, filled = characters + (length := size(item)), filled + bool(length)
            if (characters >= HEAD_CHARACTERS and filled > 1) or len(head) >= HEAD_CHARACTERS:
                break
    except InputError as error:
        return head, _failing(head, error)
    return head, chain(head, items)


def _failing(items: list[T], error: InputError) -> Iterator[T]:
    """What stands before a fault is still good."""
    yield from items
    raise error


def at_eos(text: str) -> list[str]:
    return [part.strip() for part in text.strip().removesuffix(EOS).split(EOS)]


def _divided(text: str) -> Any:
    """The sentences, if the text itself marks them."""
    if (listed := as_list(text)) is not None:
        return listed
    if EOS in text:
        return at_eos(text)
    if "|" in text and _BAR.search(text) and "\n" not in text:
        return [part.strip() for part in _BAR.split(text) if part.strip()]
    return text if text.strip() else []


def _check(sentences: object, key: str) -> None:
    if not isinstance(sentences, list) or not all(map(isinstance, sentences, repeat(str))):
        raise InputError('the sentences must be a text, or a list of strings such as ["First.", "Second."].')
    if not all(filled := list(map(str.strip, sentences))):
        raise InputError(f"sentence {filled.index('') + 1} is empty. Fill it in or remove it.")
    check_characters("".join([key, *sentences]))
