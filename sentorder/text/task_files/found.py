"""What reading a file of tasks yields."""

import json
import re
from ast import literal_eval
from dataclasses import dataclass, field
from typing import Literal

from sentorder.errors import InputError
from sentorder.text.limits import MAX_CHARACTERS, MAX_ITEMS, MIN_ITEMS, checked_items
from sentorder.text.paste import LEFT_OUT, parse

MAX_TASKS = 200_000
MAX_KEY_LENGTH = 200

Passages = Literal["auto", "lines", "blocks"]

_YES = ("yes", "y", "true", "x", "1", "1.0", "gold", "✓")
_NO = ("", "no", "n", "false", "0", "0.0", "-", "none", "null", "na", "n/a", "nan", "[]")
_DIVIDER = re.compile(r"(?<=[.!?”\"]) ?\|+|<eos>")
_SPREADSHEET_ERROR = re.compile(r"#(?:NAME\?|REF!|VALUE!|N/A|DIV/0!|NUM!|NULL!|ERROR!)")


@dataclass(frozen=True)
class Choices:
    """What a person can settle where a file is ambiguous."""

    gold: bool = False  # every passage stands in its right order
    columns: tuple[str, ...] = ()  # the columns that hold the sentences
    passages: Passages = "auto"  # in text: a passage a line, or passages between empty lines
    encoding: str | None = None
    limit: int = MAX_TASKS  # a file with more passages is refused


@dataclass(frozen=True, slots=True)
class Entry:
    items: list[str]
    key: str | None = None  # the file's own id
    gold: list[int] | None = None  # the right order, as indices into the items
    title: str = field(default="", compare=False)  # the line above it, which is among `left_out`


@dataclass
class Found:
    choices: Choices = field(default_factory=Choices)
    entries: list[Entry] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # one for each passage that cannot be a task
    notes: list[str] = field(default_factory=list)  # how the file was read
    left_out: list[str] = field(default_factory=list)  # titles and the like
    columns: dict[str, bool] = field(default_factory=dict)  # a table's columns, and whether each gave sentences
    is_prose: bool = False

    def add(self, place: str, content: object, key: str = "", gold: object = None, title: str = "") -> None:
        """`content` is a list of items, or a text to split."""
        self._check_room()
        key = re.sub(r"^(\d+)\.0$", r"\1", " ".join(key.split()))  # pandas writes whole numbers so
        try:
            items = _checked(self._split(content) if isinstance(content, str) else content)
            if len(key) > MAX_KEY_LENGTH or not key.isprintable():
                raise InputError(f"The id must be plain text of at most {MAX_KEY_LENGTH} characters. Shorten it.")
            order = _gold_order(gold, len(items)) or (list(range(len(items))) if self.choices.gold else None)
            self.entries.append(Entry(items, key or None, order, title))
        except InputError as error:
            self.refuse(place, str(error))

    def refuse(self, place: str, cause: str) -> None:
        self._check_room()
        self.problems.append(f"{place}: {cause}")

    def note(self, note: str) -> None:
        if note not in self.notes:
            self.notes.append(note)

    def _check_room(self) -> None:
        if len(self.entries) + len(self.problems) >= self.choices.limit:
            raise InputError(f"The file has more than the limit of {self.choices.limit:,} passages. Split it.")

    def _split(self, text: str) -> object:
        if re.match(r"\[\s*[\"']", text) and text.endswith("]") and len(text) < 2 * MAX_CHARACTERS:
            for read in (json.loads, literal_eval):  # a list in a cell, as pandas writes it
                try:
                    return read(text)
                except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                    continue
        if not text.strip():
            return []
        if _DIVIDER.search(text) and "\n" not in text:
            return [item.strip() for item in _DIVIDER.split(text) if item.strip()]
        passage = parse(text)
        for note in passage.notes:
            if note.startswith(LEFT_OUT):
                self.left_out.append(note.removeprefix(LEFT_OUT))
            else:
                self.note("Some passages do not look like English, so the model's suggestions may be poor.")
        return passage.items


def _checked(items: object) -> list[str]:
    if not isinstance(items, list):
        raise InputError('The sentences must be a text, or a list such as ["First.", "Second."].')
    if not MIN_ITEMS <= len(items) <= MAX_ITEMS:
        count = f"{len(items):,} sentence{'' if len(items) == 1 else 's'}"
        raise InputError(f"It has {count}, and a passage needs {MIN_ITEMS} to {MAX_ITEMS}.")
    for item in checked_items(items):
        if _SPREADSHEET_ERROR.fullmatch(item):
            raise InputError(f"A cell holds the spreadsheet error {item}. Type its sentence again.")
    return items


def _gold_order(gold: object, size: int) -> list[int] | None:
    """From a yes, or from the items' numbers or letters in their right order."""
    text = str(gold).strip().lower()
    if text in _NO:
        return None
    if text in _YES:
        return list(range(size))
    symbols = re.findall(r"-?\d+" if isinstance(gold, list) else r"\d+|[a-z]", text)
    symbols = list(symbols[0]) if len(symbols) == 1 else symbols
    for names in (map(str, range(size)), map(str, range(1, size + 1)), "abcdefghijklmnopqrstuvwxyz"[:size]):
        index = {name: place for place, name in enumerate(names)}
        if len(symbols) == size and set(symbols) == set(index):
            return [index[symbol] for symbol in symbols]
    raise InputError(f"The gold value {text[:40]!r} is not yes, no, or an order of all {size} sentences, as in 2 1 3.")
