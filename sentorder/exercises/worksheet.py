"""An exercise as one version shows it, and a worksheet of several exercises: a set."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from string import ascii_uppercase
from typing import Any, NamedTuple

from sentorder.errors import InputError, check_choice, shown
from sentorder.exercises.exercise import MAX_TITLE, MAX_VERSIONS, CueNote, Exercise, Shuffle, checked_text
from sentorder.exercises.languages import LANGUAGES, phrases
from sentorder.exercises.shuffling import shuffles

MAX_EXERCISES = 100
MAX_CHARACTERS = 150_000
MAX_INSTRUCTION = 1000
MAX_SEED = 999_999_999
LABELS = ("letters", "numbers")
PAPERS = ("a4", "letter")
SCORINGS = ("position", "neighbour", "exact")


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

    @cached_property
    def solved(self) -> list[Line]:
        lines = enumerate(zip(self.key, self.exercise.sentences, strict=True))
        return [Line(label, text, place, place in self.exercise.given) for place, (label, text) in lines]

    @cached_property
    def shown(self) -> list[Line]:
        return sorted(self.solved, key=lambda line: (len(line.label), line.label))

    @property
    def start(self) -> list[Line]:
        """As shown, but with each given sentence in its place, even one that was given after the shuffle was kept."""
        free = (line for line in self.shown if not line.given)
        return [line if line.given else next(free) for line in self.solved]

    @property
    def answer(self) -> str:
        """Such as "(A) C B D", with the given ones in brackets."""
        return self.answers[0]

    @property
    def answers(self) -> list[str]:
        """The answer, and then the accepted ones."""
        return [self.written(order) for order in self.exercise.orders]

    @property
    def twins(self) -> list[str]:
        """Such as "B and D", for each sentence that stands more than once."""
        labels: dict[str, list[str]] = {}
        for line in self.shown:
            if not line.given:
                labels.setdefault(self.exercise.wordings[line.place], []).append(line.label)
        return [" and ".join(group) for group in labels.values() if len(group) > 1]

    def written(self, order: Sequence[int]) -> str:
        return " ".join(f"({self.key[place]})" if place in self.exercise.given else self.key[place] for place in order)


class Standard(str):
    """A title or an instruction that nobody typed, and that so follows the language."""


@dataclass(frozen=True)
class Worksheet:
    """Up to 100 exercises, in up to 10 differently shuffled `versions`. The same `seed` gives the same shuffles.

    `labels` is "letters" or "numbers", `paper` is "a4" or "letter", and `answer_key` says whether the key is printed.
    `language` is "en", "es", "de" or "fr", and `scoring` is "position", "neighbour" or "exact".
    """

    exercises: Sequence[Exercise]
    title: str = ""
    instruction: str = ""
    versions: int = 1
    seed: int = 1
    labels: str = "letters"  # an exercise of more than 26 sentences has numbers
    answer_key: bool = True
    paper: str = "a4"
    language: str = "en"
    scoring: str = "position"

    def __post_init__(self) -> None:
        if not isinstance(self.exercises, list | tuple) or not all(isinstance(e, Exercise) for e in self.exercises):
            raise InputError("exercises must be a list of Exercise. To make one from a text, use read_passages.")
        check_number("number of exercises", len(self.exercises), 1, MAX_EXERCISES)
        check_number("number of versions", self.versions, 1, MAX_VERSIONS)
        check_number("shuffle number (seed)", self.seed, 0, MAX_SEED)
        texts = (text for one in self.exercises for text in (*one.sentences, *one.notes) if isinstance(text, str))
        if sum(map(len, texts)) > MAX_CHARACTERS:
            raise InputError(f"The passages have more than {MAX_CHARACTERS:,} characters. Make several worksheets.")
        for name, choices in {"labels": LABELS, "paper": PAPERS, "language": LANGUAGES, "scoring": SCORINGS}.items():
            check_choice(name, getattr(self, name), choices)
        if not isinstance(self.answer_key, bool):
            raise InputError(f"answer_key must be true or false, not {shown(self.answer_key)}.")
        object.__setattr__(self, "exercises", tuple(self.exercises))
        for name, limit in (("title", MAX_TITLE), ("instruction", MAX_INSTRUCTION)):
            typed = "" if isinstance(text := getattr(self, name), Standard) else checked_text(name, text, limit)
            object.__setattr__(self, name, typed or Standard(self.phrases[name]))

    @property
    def phrases(self) -> dict[str, Any]:
        return phrases(self.language)

    @cached_property
    def shuffles(self) -> list[list[Shuffle]]:
        """By exercise, then by version. An exercise may keep more than are in use."""
        return [shuffles(exercise, self.seed, self.versions) for exercise in self.exercises]

    @cached_property
    def puzzles(self) -> list[list[Puzzle]]:
        """By version, then by exercise."""
        by_exercise = list(zip(self.exercises, self.shuffles, strict=True))
        return [[self._puzzle(one, own[version]) for one, own in by_exercise] for version in range(self.versions)]

    @property
    def notes(self) -> list[str]:
        """Warnings about the shuffles."""
        notes = []
        for number, puzzles in enumerate(zip(*self.puzzles, strict=True), start=1):
            if len({puzzle.key for puzzle in puzzles}) < self.versions:
                count = f"{self.versions} different shuffles"
                notes.append(f"Exercise {number} is too short for {count}, so some versions share one.")
            if any(puzzle.exercise.is_right([line.place for line in puzzle.start]) for puzzle in puzzles):
                notes.append(f"Exercise {number} is now shown in a right order. Shuffle again before you print more.")
        return notes

    def kept(self) -> "Worksheet":
        """With its shuffles fixed, as in its file, so that no later edit changes them."""
        pairs = zip(self.exercises, self.shuffles, strict=True)
        return replace(self, exercises=[replace(exercise, shuffles=own) for exercise, own in pairs])

    def reshuffled(self, seed: int) -> "Worksheet":
        """Without the kept shuffles."""
        return replace(self, exercises=[replace(exercise, shuffles=()) for exercise in self.exercises], seed=seed)

    def heading(self, number: int) -> str:
        """Of the exercise with this number, from 1. A lone exercise has only its own title, if any."""
        title, heading = self.exercises[number - 1].title, self.phrases["exercise"].format(number=number)
        if len(self.exercises) == 1:
            return title
        return str(self.phrases["titled"].format(heading=heading, title=title) if title else heading)

    def note_texts(self, exercise: Exercise) -> list[str]:
        """What the pupils read at each join, or ""."""
        return [
            self.phrases["repeat" if note.repeats else "cue"].format(word=note.word)
            if isinstance(note, CueNote)
            else note or ""
            for note in exercise.notes
        ]

    def explained(self, exercise: Exercise) -> list[tuple[int, str]]:
        """The joins that have a note, each with its text."""
        return [(join, text) for join, text in enumerate(self.note_texts(exercise)) if text]

    def join_labels(self, number: int, join: int) -> str:
        """Such as "B → D" in the exercise with this number, from 1; "B → D / C → A" with two versions."""
        return " / ".join(" → ".join(puzzles[number - 1].key[join : join + 2]) for puzzles in self.puzzles)

    def _puzzle(self, exercise: Exercise, shuffle: Shuffle) -> Puzzle:
        size = len(exercise.sentences)
        has_letters = self.labels == "letters" and size <= len(ascii_uppercase)
        labels = ascii_uppercase if has_letters else [str(number + 1) for number in range(size)]
        return Puzzle(exercise, tuple(labels[shuffle.shown.index(place)] for place in range(size)))


def check_number(name: str, value: object, low: int, high: int) -> None:
    if type(value) is not int or not low <= value <= high:
        raise InputError(f"The {name} must be a whole number from {low} to {high:,}, not {shown(value)}.")
