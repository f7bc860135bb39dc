"""The choices that `Orderer.order` takes, checked before any model loads."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Real
from typing import TYPE_CHECKING, Any, Self

from sentorder.errors import InputError, check_choice, check_range, shown
from sentorder.systems import AUTO, Own, is_own, method_row, methods, term_names, verifier_row, verifier_titles
from sentorder.systems.plugins import Reader, own_proposer, own_verifier

if TYPE_CHECKING:
    from sentorder.models.model_set import ModelSet
    from sentorder.search import Pins

EFFORTS = ("fast", "balanced", "best")
READINGS = {"fast": 1, "balanced": 1, "best": 4}  # how often Joint reads a passage, each time in another shuffle
MAX_BEAM_SIZE = 128
MAX_WEIGHT = 100
AHEAD_CHARACTERS = 3500  # of the passages that are read together: about one pass

_NOT_OFFERED = "Give your own to sentorder serve or evaluate as --proposer or --verifier, or to Python as a function."

Places = Sequence[Sequence[int]] | Mapping[int, int]  # (item, position) pairs, or {item: position}


@dataclass(frozen=True)
class Options:
    method: str = "joint"
    verify: bool = True
    verifier: str = AUTO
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
        for role, table in (("method", methods()), ("verifier", verifier_titles())):
            if not isinstance(name := getattr(self, role), Own):
                if isinstance(name, str) and is_own(name) and name not in table:
                    raise InputError(f"Unknown {role} {shown(name)}. {_NOT_OFFERED}")
                check_choice(role, name, table)
                object.__setattr__(self, role, next(key for key in table if key == name))  # with its row, if it has one
        check_choice("effort", self.effort, EFFORTS)
        if not isinstance(self.verify, bool):
            raise InputError(f"verify must be true or false, not {shown(self.verify)}.")
        check_range("beam_size", self.beam_size, 1, MAX_BEAM_SIZE)
        terms = dict.fromkeys([*term_names(), *(self.verifier.row.terms if isinstance(self.verifier, Own) else ())])
        _check_weights({} if self.weights is None else self.weights, terms)

    @classmethod
    def of(cls, proposer: Reader | None = None, **given: Any) -> Self:
        """Also takes a user's own functions, as `proposer` and `verifier`."""
        if proposer is not None:
            given["method"] = own_proposer(proposer, like=given.get("method", cls.method))
        if callable(given.get("verifier")):
            given["verifier"] = own_verifier(given["verifier"])
        return cls(**given)

    def settled(self, models: "ModelSet") -> Self:
        """With a verifier in place of "auto". Beside another proposer, Joint's states would cost a pass of Joint."""
        if self.verifier != AUTO or not self.verify:
            return self
        wants_lm = self.method != "joint" or "likelihood" in (self.weights or {})
        return replace(self, verifier="lm" if wants_lm else models.verifier)

    @property
    def terms(self) -> list[str]:
        """Those that a search can have, once the verifier is settled. No margin suits an own one's for rereading."""
        verifiers = verifier_row(self.verifier).terms if self.verify else ()
        methods = () if self.effort == "fast" or self.is_own else method_row(self.method).terms
        return ["proposer", *verifiers, *methods]

    @property
    def is_own(self) -> bool:
        """Whether a user's own proposer or verifier takes part."""
        return is_own(self.system)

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
        if len(items) > (limit := method_row(self.method).max_items):
            raise InputError(
                f"For the method {self.method} the limit is {limit} items, and this passage has {len(items)}. "
                f"Use the method {Options.method}."
            )
        self.constraints(items)

    def constraints(self, items: Sequence[str]) -> "Pins":
        from sentorder.search.pinning import resolve  # NumPy would slow `import sentorder` down

        return resolve(items, self.first, self.last, self.prefix, self.pins, self.together)


def _check_weights(weights: object, terms: Collection[str]) -> None:
    if not isinstance(weights, Mapping):
        raise InputError(f'weights must give terms their multipliers, as in {{"graph": 2}}, not {shown(weights)}.')
    for term, weight in weights.items():
        check_choice("term", term, terms)
        if isinstance(weight, bool) or not isinstance(weight, Real) or not (weight <= MAX_WEIGHT and not weight < 0):
            raise InputError(f"The weight of {term} must be a number from 0 to {MAX_WEIGHT}, not {shown(weight)}.")
