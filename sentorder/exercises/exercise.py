"""One passage, with all that its teacher has decided about it. Places count from 0, in the true order."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from sentorder.errors import InputError, is_index_list, is_list, shown
from sentorder.text.limits import check_characters, checked_items
from sentorder.text.numbering import without_labels

MAX_TITLE = 200
MAX_NOTE = 300
MAX_ACCEPTED = 10
MAX_VERSIONS = 10

_SPACES = re.compile(r"[ \x00-\x1f\x7f-\x9f\u2028\u2029\ufffe\uffff]+")  # with what XML cannot hold
_ALIKE = str.maketrans("‘’“”", "''\"\"", "\u00ad\u200b\u2060\ufeff")


@dataclass(frozen=True)
class Shuffle:
    shown: tuple[int, ...]  # the true places, as printed from top to bottom
    stamp: str  # a digest of the sentences as they were first shown, by which hand-in codes know their set


@dataclass(frozen=True)
class CueNote:
    """A word of the later sentence that the model relied on. It is put into the pupils' language on export."""

    word: str
    repeats: bool  # whether it takes up a word of the earlier sentence


Note = str | CueNote | None


@dataclass(frozen=True)
class Exercise:
    sentences: Sequence[str]  # in their true order
    title: str = ""
    given: Sequence[int] = ()  # the places whose sentences the pupils are told
    accepted: Sequence[Sequence[int]] = ()  # further right orders, as true places
    notes: Sequence[Note] = ()  # why each sentence but the first follows. "" is no note, and None is not yet decided
    shuffles: Sequence[Shuffle] = ()  # those kept, by version. The worksheet draws any others
    # What stood before each sentence, such as "1. ". Pupils never see it, but shuffles have always depended on it.
    prefixes: Sequence[str] = field(default=(), compare=False)

    def __post_init__(self) -> None:
        sentences = checked_items([_one_line(sentence) for sentence in without_labels(checked_items(self.sentences))])
        size, prefixes = len(sentences), self.prefixes or list(map(prefix_of, self.sentences, sentences))
        if not is_list(prefixes) or not all(
            isinstance(prefix, str) and len(prefix) <= MAX_TITLE for prefix in prefixes
        ):
            raise InputError(f"prefixes must be a list of short texts, not {shown(prefixes)}.")
        check_characters("".join(prefixes))
        if not is_index_list(self.given, size):
            raise InputError(f"given must list different places, 0 to {size - 1}, not {shown(self.given)}.")
        accepted = [_order("An accepted order", order, size) for order in _entries("accepted", self.accepted)]
        checked = {
            "sentences": tuple(sentences),
            "title": checked_text("title", self.title, MAX_TITLE),
            "given": tuple(sorted(map(int, self.given))),
            "accepted": tuple(dict.fromkeys(accepted)),
            "prefixes": tuple(prefixes[:size]) if any(prefixes) else (),
            "notes": _notes(self.notes, sentences),
            "shuffles": tuple(_shuffle(one, size) for one in _entries("shuffles", self.shuffles, MAX_VERSIONS)),
        }
        for name, value in checked.items():
            object.__setattr__(self, name, value)
        if len({self.wordings[place] for place in self.free}) < 2:
            fix = "Give fewer sentences, or add some." if self.given else "Add a different sentence."
            raise InputError(f"Pupils need at least two different sentences to put in order. {fix}")

    @property
    def free(self) -> list[int]:
        """The places that the pupils fill."""
        return [place for place in range(len(self.sentences)) if place not in self.given]

    @cached_property
    def wordings(self) -> tuple[str, ...]:
        """The sentences, where those that pupils cannot tell apart are spelt as the first of them."""
        first: dict[str, str] = {}
        return tuple(first.setdefault(_look(sentence), sentence) for sentence in self.sentences)

    @cached_property
    def orders(self) -> list[Sequence[int]]:
        """The right ones, the true one first. An accepted order rests while it would move a given sentence."""
        by_reading: dict[tuple[str, ...], Sequence[int]] = {}
        for order in (tuple(range(len(self.sentences))), *self.accepted):
            if all(order[place] == place for place in self.given):
                by_reading.setdefault(self.reading(order), order)
        return list(by_reading.values())

    def reading(self, order: Sequence[int]) -> tuple[str, ...]:
        return tuple(self.wordings[place] for place in order)

    def is_right(self, order: Sequence[int]) -> bool:
        return self.reading(order) in map(self.reading, self.orders)

    def giving(self, *places: int) -> "Exercise":
        return replace(self, given=sorted({*self.given, *places}))

    def accepting(self, order: Sequence[int]) -> "Exercise":
        """With one more right order, such as the advice's `rival`."""
        order = _order("An accepted order", order, len(self.sentences))
        if any(order[place] != place for place in self.given):
            raise InputError("That order moves a given sentence. Leave it in its place, or do not give it.")
        return self if self.is_right(order) else replace(self, accepted=[*self.accepted, order])

    def noting(self, join: int, note: Note) -> "Exercise":
        """With a note on why the sentence at `join` + 1 follows that at `join`. "" removes it."""
        if not is_index_list([join], len(self.notes)):
            raise InputError(f"join must be from 0 to {len(self.notes) - 1}, not {shown(join)}.")
        return replace(self, notes=[*self.notes[:join], note, *self.notes[join + 1 :]])


def prefix_of(typed: str, sentence: str) -> str:
    typed, sentence = _one_line(typed), _one_line(sentence)
    return typed.removesuffix(sentence)[:MAX_TITLE] if typed.endswith(sentence) else ""


def checked_text(name: str, text: object, limit: int) -> str:
    if not isinstance(text, str) or len(text) > limit:
        raise InputError(f"The {name} must be a text of at most {limit:,} characters, not {shown(text)}.")
    check_characters(text)
    return _one_line(text)


def _entries(name: str, value: Any, limit: int = MAX_ACCEPTED) -> Sequence[Any]:
    if not is_list(value) or len(value) > limit:
        raise InputError(f"{name} must be a list of at most {limit} orders, not {shown(value)}.")
    return list(value)


def _order(what: str, order: Any, size: int, fix: str = "") -> tuple[int, ...]:
    if not is_index_list(order, size) or len(order) < size:
        raise InputError(f"{what} must list each place from 0 to {size - 1} once, not {shown(order)}.{fix}")
    return tuple(map(int, order))


def _shuffle(given: Any, size: int) -> Shuffle:
    parts = vars(given) if isinstance(given, Shuffle) else given
    if not isinstance(parts, dict) or parts.keys() != {"shown", "stamp"}:
        raise InputError(f'A shuffle must have "shown" and "stamp", not {shown(given)}.')
    fix = ' If sentences were added or removed, empty "shuffles" and print the sheet again.'
    return Shuffle(_order("A shuffle", parts["shown"], size, fix), checked_text("stamp", parts["stamp"], 64))


def _notes(notes: Any, sentences: Sequence[str]) -> tuple[Note, ...]:
    joins = len(sentences) - 1
    if not is_list(notes) or len(notes) not in (0, joins):
        raise InputError(f"notes must be empty, or have an entry for each of the {joins} joins, not {shown(notes)}.")
    return tuple(map(_note, notes or [None] * joins, sentences[1:]))


def _note(note: Any, later: str) -> Note:
    """A cue lapses when its word leaves the sentence."""
    parts = vars(note) if isinstance(note, CueNote) else note
    if isinstance(parts, dict) and parts.keys() == {"word", "repeats"} and isinstance(parts["repeats"], bool):
        word = checked_text("note's word", parts["word"], MAX_NOTE)
        return CueNote(word, parts["repeats"]) if word and word in later else None
    return None if note is None else checked_text("note", note, MAX_NOTE)


def _one_line(text: str) -> str:
    return _SPACES.sub(" ", text).strip()


def _look(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).translate(_ALIKE).split())
