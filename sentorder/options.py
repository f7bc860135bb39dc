"""The choices that `Orderer.order` takes, checked before any model loads."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from reprlib import repr as short
from typing import TYPE_CHECKING, Any

from sentorder.errors import InputError

if TYPE_CHECKING:
    from sentorder.search import Pins

METHODS = ("joint", "btsort", "berson", "slm")
PAIRWISE_METHODS = ("btsort", "berson")
VERIFIERS = ("lm", "encoder")
EFFORTS = ("fast", "balanced", "best")
READINGS = {"fast": 1, "balanced": 1, "best": 4}  # how often Joint reads a passage, each time in another shuffle
TITLES = {"btsort": "B-TSort", "berson": "BERSON", "slm": "SLM", "lm": "Language model"}  # where not just capitalised
TERMS = ("proposer", "likelihood", "graph")
MAX_BEAM_SIZE = 128
MAX_PAIRWISE_ITEMS = 20
MAX_WEIGHT = 100
AHEAD_CHARACTERS = 3500  # of the passages that are read together: about one pass

Places = Sequence[Sequence[int]] | Mapping[int, int]  # (item, position) pairs, or {item: position}


@dataclass(frozen=True)
class Options:
    method: str = "joint"
    verify: bool = True
    verifier: str = "lm"
    effort: str = "balanced"
    beam_size: int | None = None
    first: int | None = None
    last: int | None = None
    prefix: Sequence[int] | None = None  # the items that must come first, in this order
    weights: Mapping[str, float] | None = None  # multiply the terms of the score
    pins: Places | None = None  # kept as pairs
    together: Sequence[Sequence[int]] | None = None  # groups of items that stay side by side, in the order listed

    def __post_init__(self) -> None:
        if isinstance(self.pins, Mapping):
            object.__setattr__(self, "pins", list(self.pins.items()))
        _check_choice("method", self.method, METHODS)
        _check_choice("verifier", self.verifier, VERIFIERS)
        _check_choice("effort", self.effort, EFFORTS)
        if not isinstance(self.verify, bool):
            raise InputError(f"verify must be true or false, not {short(self.verify)}.")
        check_range("beam_size", self.beam_size, 1, MAX_BEAM_SIZE)
        _check_weights({} if self.weights is None else self.weights)

    @property
    def system(self) -> str:
        """Such as "btsort+encoder", or "btsort" without a verifier."""
        return f"{self.method}+{self.verifier}" if self.verify else self.method

    @property
    def readings(self) -> int:
        return READINGS[self.effort]

    def weight(self, term: str) -> float:
        return float((self.weights or {}).get(term, 1))

    def check(self, items: Sequence[str]) -> None:
        """Whether these options can order these items."""
        if self.method in PAIRWISE_METHODS and len(items) > MAX_PAIRWISE_ITEMS:
            raise InputError(
                f"The method {self.method} reads every pair, so its limit is {MAX_PAIRWISE_ITEMS} items, "
                f"and this passage has {len(items)}. Use the method joint."
            )
        self.constraints(items)

    def constraints(self, items: Sequence[str]) -> "Pins":
        from sentorder.search.pinning import resolve  # NumPy would slow `import sentorder` down

        return resolve(self, len(items))


def is_list(value: Any) -> bool:
    return isinstance(value, list | tuple | range) or getattr(value, "ndim", 0) > 0


def is_index_list(value: Any, size: int) -> bool:
    """Whether `value` lists different indices below `size`."""
    return is_list(value) and all(_is_whole(i) and 0 <= i < size for i in value) and len({*value}) == len(value)


def _is_whole(value: object) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool)


def _check_choice(name: str, value: object, choices: Collection[str]) -> None:
    if value not in choices:
        raise InputError(f"Unknown {name} {short(value)}. Choose from: {', '.join(choices)}.")


def check_range(name: str, value: object, low: int, high: int) -> None:
    if value is not None and not (_is_whole(value) and value in range(low, high + 1)):
        raise InputError(f"{name} must be a whole number from {low} to {high}, not {short(value)}.")


def _check_weights(weights: object) -> None:
    if not isinstance(weights, Mapping):
        raise InputError(f'weights must give terms their multipliers, as in {{"graph": 2}}, not {short(weights)}.')
    for term, weight in weights.items():
        _check_choice("term", term, TERMS)
        if isinstance(weight, bool) or not isinstance(weight, Real) or not (weight <= MAX_WEIGHT and not weight < 0):
            raise InputError(f"The weight of {term} must be a number from 0 to {MAX_WEIGHT}, not {short(weight)}.")
