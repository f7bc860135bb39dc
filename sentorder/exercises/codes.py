"""Hand-in codes, such as 1K7M-09QX-A2BD: the version, a tag of the set, the orders, and two check characters.

The test page writes them, in `formats/templates/hand_in_code.js`. Pupils hand them in later, so they must not change.
"""

from collections.abc import Iterator, Sequence
from hashlib import sha256
from math import ceil, factorial, prod

from sentorder.errors import InputError
from sentorder.exercises.worksheet import Worksheet

DIGITS = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"  # Crockford's, without the I, L and O that look like numbers
SECOND = "KMNPQRSTVWXYZ"  # after the version's digit, so that no date and hardly an order starts like a code
GROUP = 4
MISTYPED = "This code has a typing error, or is cut off. Compare it with the pupil's."

_MODULUS = 1021  # a prime below 32², so the check notices any one wrong character and any two neighbours swapped
_LOOKS = str.maketrans("OIL", "011")


def digest(sheet: Worksheet, version: int) -> str:
    """Of how the version was shuffled. Rewording or giving a sentence leaves it as it is."""
    return sha256(" ".join(own[version - 1].stamp for own in sheet.shuffles).encode()).hexdigest()


def head(sheet: Worksheet, version: int) -> str:
    """The first group of each code for this version."""
    tag = int(digest(sheet, version), 16)
    return f"{version % 10}{SECOND[tag // 1024 % len(SECOND)]}{DIGITS[tag // 32 % 32]}{DIGITS[tag % 32]}"


def plain(typed: str) -> str:
    return "".join(filter(str.isalnum, typed)).upper().translate(_LOOKS)


def sound_lengths(code: str) -> Iterator[int]:
    """Those at which a plain code could end, by its check characters."""
    rest = 1  # so that a leading zero counts
    for length, digit in enumerate(map(DIGITS.find, code), start=1):
        if digit < 0:
            return
        if (rest := (rest * 32 + digit) % _MODULUS) == 0 and length % GROUP == 0 and length > GROUP:
            yield length


class CodeReader:
    def __init__(self, sheet: Worksheet) -> None:
        self._sheet = sheet
        self._versions = {head(sheet, version): version for version in range(1, sheet.versions + 1)}
        self._choices = [factorial(len(exercise.sentences)) + 1 for exercise in sheet.exercises]  # with "no answer"
        characters = GROUP + ceil((prod(self._choices) - 1).bit_length() / 5) + 2
        self.length = ceil(characters / GROUP) * GROUP

    def read(self, code: str) -> tuple[int, list[str]]:
        """The version, and for each exercise the labels in the pupil's order, or "" if it was left alone."""
        if len(code) not in sound_lengths(code):
            raise InputError(MISTYPED)
        if not (version := self._versions.get(code[:GROUP])):
            if (version := DIGITS.index(code[0]) or 10) > self._sheet.versions:
                raise InputError(f"This code is from another set, or from a version {version} that this one lacks.")
            raise InputError("This code is from another set, or from this one with other exercises or shuffles.")
        number, answers = 0, []
        for digit in code[GROUP:-2]:
            number = number * 32 + DIGITS.index(digit)
        for choices, puzzle in zip(self._choices, self._sheet.puzzles[version - 1], strict=True):
            number, choice = divmod(number, choices)
            answers.append(" ".join(_unranked(choice - 1, [line.label for line in puzzle.shown])) if choice else "")
        if number or len(code) != self.length:
            raise InputError(MISTYPED)
        return version, answers


def _unranked(rank: int, labels: Sequence[str]) -> Iterator[str]:
    left = list(labels)
    while left:
        index, rank = divmod(rank, factorial(len(left) - 1))
        yield left.pop(index)
