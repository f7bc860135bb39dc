"""An answer key as a teacher types it, or as the worksheet prints it in any of its languages."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, pairwise
from string import ascii_uppercase

from sentorder.errors import InputError
from sentorder.exercises.exercise import MAX_VERSIONS, Exercise
from sentorder.exercises.labels import VERSION, WORD, symbols, tidy, unnumbered, version_number
from sentorder.exercises.languages import in_any_language
from sentorder.exercises.worksheet import MAX_EXERCISES, Puzzle

MAX_CHARACTERS = 500_000  # a printed key has the passages too

_OR = re.compile(rf"(?i)\||\s{in_any_language('or').replace('|o|', '|(?-i:o)|')}\s")
_SWAP = re.compile(rf"(?i)\(([^()]{{,300}}) {in_any_language('swap')}\)")
_TOP = re.compile(rf"(?i){in_any_language('answer_key')} ?(?::|$)")
_SHUFFLE = re.compile(rf"(?i){in_any_language('shuffle_number')} \d+$")
_EXERCISE = re.compile(
    rf"(?i)(?:{in_any_language('exercise')}|ex\.?|q) ?(\d{{1,3}})\b ?[.):]?|(\d{{1,3}})[.):] (?=\(?[a-z])"
)
_NEXT_EXERCISE = re.compile(rf"(?i)[;,] *(?={_EXERCISE.pattern.removeprefix('(?i)')})")
_LEAD = re.compile(rf"(?im)^(?:answer|{in_any_language('right_order')}) ?:")


def read_key(text: str) -> dict[int, list[Puzzle]]:
    """By version. A line is a version, with semicolons between its exercises, unless headings say otherwise."""
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"The answer key has more than {MAX_CHARACTERS:,} characters. Grade in parts.")
    versions: dict[int, dict[int, Puzzle]] = {}
    for version, exercise, parts in _entries(tidy(text)):
        version = version or 1 + sum(exercise in puzzles for puzzles in versions.values())
        if exercise in (puzzles := versions.setdefault(version, {})):
            raise InputError(f"The answer key has two lines for version {version}. Give each its own number.")
        if len(versions) > MAX_VERSIONS or len(puzzles) + len(parts) > MAX_EXERCISES:
            raise InputError(
                f"An answer key has at most {MAX_VERSIONS} lines, each of {MAX_EXERCISES} exercises at most."
            )
        puzzles.update(enumerate(map(_puzzle, parts), start=exercise))
    if not versions or not all(versions.values()):
        raise InputError("The answer key is empty. Type the right order, such as BDAC.")
    for version, puzzles in versions.items():
        if missing := [number for number in range(1, len(puzzles) + 1) if number not in puzzles]:
            raise InputError(f"The answer key has no order for exercise {missing[0]} of version {version}. Add it.")
    found = {version: [puzzles[n] for n in sorted(puzzles)] for version, puzzles in sorted(versions.items())}
    if len({tuple((len(one.key), one.exercise.given) for one in puzzles) for puzzles in found.values()}) > 1:
        raise InputError(
            "Each line of the answer key is a version, so the lines must be alike in length. "
            "Put the exercises of one version on one line, as in BDAC; CAB."
        )
    return found


def _entries(text: str) -> Iterator[tuple[int | None, int, list[str]]]:
    """Each line of orders: its version if it has one, the number of its first exercise, and a part an exercise."""
    heading_version, exercise, is_printed = None, 0, False
    beside_heading: list[tuple[int | None, int, list[str]]] = []  # the exercise's order, unless it is its title
    lines = _NEXT_EXERCISE.sub("\n", _LEAD.sub("", unnumbered(text))).splitlines()
    for line in (part.strip() for whole in lines for part in _numbered_keys(whole.strip())):
        if top := _TOP.match(line):
            line, is_printed = line[top.end() :].strip() if len(text.strip().splitlines()) == 1 else "", True
        if is_printed and _starts_like_a_heading(line):
            continue
        version, line = _without_version(line)
        if heading := _EXERCISE.match(line):
            yield from beside_heading
            exercise, line = int(heading[1] or heading[2]), line[heading.end() :].strip()
            heading_version = version or heading_version
            version, line = _without_version(line)
            beside_heading = []
            if not version:
                if _is_key(line) or (line and not _has_words(line) and not is_printed):
                    beside_heading = [(heading_version, exercise, _parts(line))]
                continue
        if not line.strip(" -–—=."):
            heading_version = version or heading_version
        elif not _SHUFFLE.match(line) and (version or not (is_printed or exercise) or _is_order(line, is_printed)):
            yield version or heading_version, exercise or 1, _parts(line)
            heading_version, beside_heading = heading_version if exercise else None, []
    yield from beside_heading


def _numbered_keys(line: str) -> list[str]:
    """Divides "1. BDAC 2. CAB". Any other line, such as a printed passage with numbers in it, stays whole."""
    headings = list(islice(_EXERCISE.finditer(line), MAX_EXERCISES + 1))
    ends = [heading.start() for heading in headings[1:]] + [len(line)]
    if len(headings) < 2 or not all(_is_key(line[one.end() : end]) for one, end in zip(headings, ends, strict=True)):
        return [line]
    return [line[start:end] for start, end in pairwise([0, *ends])]


def _starts_like_a_heading(line: str) -> bool:
    """A passage may, as in "Version 3 came out in May.", but no colon follows."""
    found = VERSION.match(line) or _EXERCISE.match(line)
    return bool(found and ":" not in line[: found.end() + 2] and _has_words(line[found.end() :]))


def _without_version(line: str) -> tuple[int | None, str]:
    if not (label := VERSION.match(line)):
        return None, line
    rest = re.sub(r"^\W*\([^()]{3,}\)", "", line[label.end() :])
    if not _EXERCISE.match(rest := rest.lstrip(" ,:-–—")):
        rest = rest.rpartition(":")[2]
    return version_number(label[0]), rest


def _parts(line: str) -> list[str]:
    return [part for part in line.split(";") if part.strip()]


def _is_order(line: str, is_printed: bool) -> bool:
    """Rather than a title, a passage or a note. A mistyped order is one too, and is then refused."""
    if re.match(r"\w{1,2} → \w{1,2}(?::| /)", line):
        return False
    return not _has_words(line) or (not is_printed and _is_key(line))


def _has_words(line: str) -> bool:
    return bool(re.search(r"[^\W\dA-Z_]|[A-Z]{2}\W*[.!?]", _OR.sub(" ", _SWAP.sub("", line))))


def _is_key(line: str) -> bool:
    with suppress(InputError):
        return bool([_puzzle(part) for part in _parts(line)[: MAX_EXERCISES + 1]])
    return False


def _puzzle(text: str) -> Puzzle:
    """Such as "(A) C B D or (A) B C D (B and D may swap)"."""
    first, *others = _OR.split(_SWAP.sub("", text))
    key = _labels(first)
    given = [key.index(label) for label in re.findall(r"\((\w+)\)", first.upper()) if label in key]
    sentences = [f"Sentence {place + 1}" for place in range(len(key))]
    for twins in _SWAP.findall(text):
        places = [key.index(label.upper()) for label in twins.split() if label != "y" and label.upper() in key]
        for place in places:
            sentences[place] = sentences[min(places)]
    exercise = Exercise(sentences, given=given if len(given) < len(key) else ())
    for other in others:
        if sorted(labels := _labels(other)) != sorted(key):
            raise InputError(f"The orders “{first.strip()[:40]}” and “{other.strip()[:40]}” need the same labels.")
        exercise = exercise.accepting([key.index(label) for label in labels])
    return Puzzle(exercise, tuple(key))


def _labels(text: str) -> list[str]:
    key = symbols(text, len(WORD.findall(text)))
    numbers = {str(number + 1) for number in range(len(key))}
    letters = ascii_uppercase[max(0, ascii_uppercase.find(min(key, default="A"))) :][: len(key)]  # PQRS will do
    if len(key) < 2 or len(set(key)) < len(key) or set(key) not in (numbers, set(letters)):
        raise InputError(
            f"The answer key “{text.strip()[:40]}” must have each letter or number once, as in BDAC or 2-4-1-3."
        )
    return key
