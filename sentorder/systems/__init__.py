"""The table of systems. A new proposer or verifier is one file in this folder, and one row here.

A row names its code as "module:name", so that options can be checked before torch is imported.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pkgutil import resolve_name
from typing import Any, Self

from sentorder.text.limits import MAX_ITEMS

Code = str | Callable[..., Any]

OWN_TERM = "verifier"  # the one term of a user's own verifier
AUTO = "auto"  # stands for the verifier that suits the method and the models


@dataclass(frozen=True)
class Method:
    title: str
    code: Code  # makes a `ProposerModel` of a passage's `Passes`
    kinds: tuple[str, ...] = ()  # of the weight files that it reads
    max_items: int = MAX_ITEMS
    is_calibrated: bool = False  # whether its doubt can decide how much the verifier reads
    rankings: Mapping[str, Code] = field(default_factory=dict)  # by verifier, where a paper does not just add terms
    like: str = "joint"  # if nothing was fitted for it, a verifier is weighed as beside this method
    terms: tuple[str, ...] = ()  # of its own, besides "proposer"


@dataclass(frozen=True)
class Backbone:
    title: str
    code: Code  # makes a `VerifierModel` of a passage's `Passes`
    kinds: tuple[str, ...] = ()
    terms: tuple[str, ...] = ()  # that it adds to the proposer's


class Own(str):
    """The name of a user's own system, "module:name". It carries its row, so two of one name are never confused."""

    row: Any

    def __new__(cls, name: str, row: Method | Backbone) -> Self:
        own = super().__new__(cls, name)
        own.row = row
        return own

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce__(self) -> tuple[type[str], tuple[str]]:
        return str, (str(self),)  # a pickle keeps the name alone


METHODS = {
    "joint": Method(
        "Joint", "sentorder.systems.joint:JointProposer", ("joint",), is_calibrated=True, terms=("reread",)
    ),
    "btsort": Method(
        "B-TSort",
        "sentorder.systems.btsort:TopologicalSort",
        ("pairwise",),
        max_items=20,  # it reads every pair
        rankings={"encoder": "sentorder.systems.btsort:algorithm_1"},
    ),
    "berson": Method(
        "BERSON",
        "sentorder.systems.berson:PointerDecoder",
        ("pairwise", "berson"),
        max_items=20,
        rankings={"encoder": "sentorder.systems.berson:equation_2"},
    ),
    "slm": Method("SLM", "sentorder.systems.slm:SuccessorSearch", ("slm",)),
}
VERIFIERS = {
    "joint": Backbone("Joint", "sentorder.systems.cover:on_joint", ("joint", "cover-joint"), ("graph",)),
    "lm": Backbone("Language model", "sentorder.systems.cover:on_lm", ("cover-lm",), ("likelihood", "graph")),
    "encoder": Backbone("Encoder", "sentorder.systems.cover:on_encoder", ("cover-encoder",), ("graph",)),
}

OFFERED: list[Own] = []  # by `sentorder serve`. Of users' own systems, a request can choose only these


def methods() -> dict[str, Method]:
    return METHODS | {own: own.row for own in OFFERED if isinstance(own.row, Method)}


def verifiers() -> dict[str, Backbone]:
    return VERIFIERS | {own: own.row for own in OFFERED if isinstance(own.row, Backbone)}


def verifier_titles() -> dict[str, str]:
    return {AUTO: "Automatic"} | titles(verifiers())


def method_row(name: str) -> Method:
    return name.row if isinstance(name, Own) else METHODS[name]


def verifier_row(name: str) -> Backbone:
    return name.row if isinstance(name, Own) else VERIFIERS[name]


def is_own(name: str) -> bool:
    """Also of a name in a stored file."""
    return ":" in name


def titles(table: Mapping[str, Method | Backbone]) -> dict[str, str]:
    return {name: row.title for name, row in table.items()}


def term_names() -> list[str]:
    rows: list[Method | Backbone] = [*verifiers().values(), *methods().values()]
    return list(dict.fromkeys(["proposer", *(term for row in rows for term in row.terms)]))


def load(code: Code) -> Callable[..., Any]:
    return resolve_name(code) if isinstance(code, str) else code
