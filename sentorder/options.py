"""The choices that `Orderer.order` takes, checked before any model loads."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from numbers import Integral
from reprlib import repr as short

from sentorder.errors import InputError

METHODS = ("joint",)
VERIFIERS = ("lm",)
EFFORTS = ("fast", "balanced", "best")
MAX_BEAM_SIZE = 128


@dataclass(frozen=True)
class Options:
    method: str = "joint"
    verify: bool = True
    verifier: str = "lm"
    effort: str = "balanced"
    beam_size: int | None = None
    first: int | None = None
    last: int | None = None

    def __post_init__(self) -> None:
        _check_choice("method", self.method, METHODS)
        _check_choice("verifier", self.verifier, VERIFIERS)
        _check_choice("effort", self.effort, EFFORTS)
        if not isinstance(self.verify, bool):
            raise InputError(f"verify must be true or false, not {short(self.verify)}.")
        _check_range("beam_size", self.beam_size, 1, MAX_BEAM_SIZE)

    def check_pins(self, items: Sequence[str]) -> None:
        _check_range("first", self.first, 0, len(items) - 1)
        _check_range("last", self.last, 0, len(items) - 1)
        if self.first is not None and self.first == self.last:
            raise InputError(f"first and last are both {self.first}, but one item cannot stand at both ends.")


def _check_choice(name: str, value: object, choices: Collection[str]) -> None:
    if value not in choices:
        raise InputError(f"Unknown {name} {short(value)}. Choose from: {', '.join(choices)}.")


def _check_range(name: str, value: object, low: int, high: int) -> None:
    is_whole = isinstance(value, Integral) and not isinstance(value, bool)
    if value is not None and not (is_whole and value in range(low, high + 1)):
        raise InputError(f"{name} must be a whole number from {low} to {high}, not {short(value)}.")
