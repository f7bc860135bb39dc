"""An exercise, one shuffle of it, and a worksheet of several. Places count from 0, in the true order."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from string import ascii_uppercase
from typing import NamedTuple

from sentorder.errors import InputError, is_index_list, shown
from sentorder.exercises.shuffling import shuffles
from sentorder.text.limits import check_characters, checked_items
from sentorder.text.numbering import without_labels

MAX_EXERCISES = 100
MAX_VERSIONS = 10
MAX_CHARACTERS = 150_000
MAX_TITLE = 200
MAX_INSTRUCTION = 1000
MAX_SEED = 999_999_999
TITLE = "Sentence order"
INSTRUCTION = "Put the sentences in the right order."
LABELS = ("letters", "numbers")
PAPERS = ("a4", "letter")

_SPACES = re.compile(r"[ \x00-\x1f\x7f-\x9f\u2028\u2029\ufffe\uffff]+")  # with what XML cannot hold
_ALIKE = str.maketrans("‘’“”", "''\"\"", "\u00ad\u200b\u2060\ufeff")


@dataclass(frozen=True)
class Exercise:
    sentences: Sequence[str]  # in their true order
    title: str = ""
    given: Sequence[int] = ()  # the places whose sentences the pupils are told

    def __post_init__(self) -> None:
        sentences = checked_items([_one_line(sentence) for sentence in without_labels(checked_items(self.sentences))])
        if not is_index_list(self.given, len(sentences)):
            raise InputError(f"given must list different places, 0 to {len(sentences) - 1}, not {shown(self.given)}.")
        object.__setattr__(self, "sentences", tuple(sentences))
        object.__setattr__(self, "given", tuple(sorted(map(int, self.given))))
        object.__setattr__(self, "title", _checked_text("title", self.title, MAX_TITLE))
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

    def giving(self, *places: int) -> "Exercise":
        return replace(self, given=sorted({*self.given, *places}))


class Line(NamedTuple):
    label: str
    text: str
    place: int
    given: bool


@dataclass(frozen=True)
class Puzzle:
    """An exercise as one version shows it."""

    exercise: Exercise
    key: tuple[str, ...]  # the labels in their true order

    @property
    def solved(self) -> list[Line]:
        lines = enumerate(zip(self.key, self.exercise.sentences, strict=True))
        return [Line(label, text, place, place in self.exercise.given) for place, (label, text) in lines]

    @cached_property
    def shown(self) -> list[Line]:
        return sorted(self.solved, key=lambda line: (len(line.label), line.label))

    @property
    def answer(self) -> str:
        """Such as "(A) C B D", with the given ones in brackets."""
        return " ".join(f"({line.label})" if line.given else line.label for line in self.solved)

    @property
    def twins(self) -> list[str]:
        """Such as "B and D", for each sentence that stands more than once."""
        labels: dict[str, list[str]] = {}
        for line in self.shown:
            if not line.given:
                labels.setdefault(self.exercise.wordings[line.place], []).append(line.label)
        return [" and ".join(group) for group in labels.values() if len(group) > 1]


@dataclass(frozen=True)
class Worksheet:
    """Up to 100 exercises, in up to 10 differently shuffled `versions`. The same `seed` gives the same shuffles.

    `labels` is "letters" or "numbers", `paper` is "a4" or "letter", and `answer_key` says whether the key is printed.
    """

    exercises: Sequence[Exercise]
    title: str = TITLE
    instruction: str = INSTRUCTION
    versions: int = 1
    seed: int = 1
    labels: str = "letters"  # an exercise of more than 26 sentences has numbers
    answer_key: bool = True
    paper: str = "a4"

    def __post_init__(self) -> None:
        if not isinstance(self.exercises, list | tuple) or not all(isinstance(e, Exercise) for e in self.exercises):
            raise InputError("exercises must be a list of Exercise. To make one from a text, use read_passages.")
        _check_number("number of exercises", len(self.exercises), 1, MAX_EXERCISES)
        _check_number("number of versions", self.versions, 1, MAX_VERSIONS)
        _check_number("shuffle number (seed)", self.seed, 0, MAX_SEED)
        if sum(len(sentence) for exercise in self.exercises for sentence in exercise.sentences) > MAX_CHARACTERS:
            raise InputError(f"The passages have more than {MAX_CHARACTERS:,} characters. Make several worksheets.")
        for name, choices in (("labels", LABELS), ("paper", PAPERS)):
            if (value := getattr(self, name)) not in choices:
                raise InputError(f"Unknown {name} {shown(value)}. Choose from: {', '.join(choices)}.")
        if not isinstance(self.answer_key, bool):
            raise InputError(f"answer_key must be true or false, not {shown(self.answer_key)}.")
        object.__setattr__(self, "exercises", tuple(self.exercises))
        object.__setattr__(self, "title", _checked_text("title", self.title, MAX_TITLE) or TITLE)
        instruction = _checked_text("instruction", self.instruction, MAX_INSTRUCTION)
        object.__setattr__(self, "instruction", instruction or INSTRUCTION)

    @cached_property
    def puzzles(self) -> list[list[Puzzle]]:
        """By version, then by exercise."""
        return [list(version) for version in zip(*map(self._versions_of, self.exercises), strict=True)]

    @property
    def notes(self) -> list[str]:
        counts = [len({puzzle.key for puzzle in versions}) for versions in zip(*self.puzzles, strict=True)]
        return [
            f"Exercise {number} is too short for {self.versions} different shuffles, so some versions share one."
            for number, count in enumerate(counts, start=1)
            if count < self.versions
        ]

    def heading(self, number: int) -> str:
        """Of the exercise with this number, from 1. A lone exercise has only its own title, if any."""
        title = self.exercises[number - 1].title
        if len(self.exercises) == 1:
            return title
        return f"Exercise {number}: {title}" if title else f"Exercise {number}"

    def _versions_of(self, exercise: Exercise) -> list[Puzzle]:
        size = len(exercise.sentences)
        has_letters = self.labels == "letters" and size <= len(ascii_uppercase)
        labels = ascii_uppercase if has_letters else [str(number + 1) for number in range(size)]
        return [
            Puzzle(exercise, tuple(labels[shown.index(place)] for place in range(size)))
            for shown in shuffles(exercise.sentences, exercise.free, self.seed, self.versions)
        ]


def _one_line(text: str) -> str:
    return _SPACES.sub(" ", text).strip()


def _look(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).translate(_ALIKE).split())


def _checked_text(name: str, text: object, limit: int) -> str:
    if not isinstance(text, str) or len(text) > limit:
        raise InputError(f"The {name} must be a text of at most {limit:,} characters, not {shown(text)}.")
    check_characters(text)
    return _one_line(text)


def _check_number(name: str, value: object, low: int, high: int) -> None:
    if type(value) is not int or not low <= value <= high:
        raise InputError(f"The {name} must be a whole number from {low} to {high:,}, not {shown(value)}.")
