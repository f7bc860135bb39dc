"""Which corrections a retraining learns from, and which it is judged on."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from sentorder.errors import InputError, shown
from sentorder.models import versions
from sentorder.runtime.json_files import read_json
from sentorder.runtime.paths import ASSETS, fingerprint
from sentorder.store import Correction
from sentorder.store.tasks import in_order
from sentorder.text.corpus import read_corpus

HELD_OUT_ONE_IN = 5
MIN_PASSAGES = 50
MIN_EACH_SIDE = 5
MAX_BUDGET = 100
LEARNED = "learned.json"  # in a version's folder: the digests of all that it and its forebears were trained on


@dataclass(frozen=True)
class Labelled:
    sentences: list[str]  # in the order that people gave
    suggestion: list[int] | None = None  # the model's order, as indices into `sentences`
    also: list[list[int]] = field(default_factory=list)  # other right orders, likewise

    @classmethod
    def of(cls, correction: Correction) -> "Labelled":
        suggestion = correction.suggestion and [correction.order.index(item) for item in correction.suggestion]
        return cls(correction.sentences, suggestion, correction.entry.also)

    @cached_property
    def key(self) -> str:
        """The same for a passage in any order, letter case or spacing."""
        return fingerprint(sorted(" ".join(sentence.casefold().split()) for sentence in self.sentences))

    @property
    def digest(self) -> str:
        """Changes when the passage is given another order."""
        return fingerprint(self.sentences)

    @property
    def is_held_out(self) -> bool:
        """The text alone decides, so no version ever trains on a passage that a later one is judged on."""
        return int(self.key, 16) % HELD_OUT_ONE_IN == 0

    @property
    def mistake(self) -> list[int] | None:
        """The suggestion, if it was wrong."""
        return self.suggestion if self.suggestion and not self.begins_rightly(self.suggestion) else None

    @property
    def right_orders(self) -> list[list[int]]:
        return [list(range(len(self.sentences))), *self.also]

    def begins_rightly(self, prefix: Sequence[int]) -> bool:
        """Whether it reads as some right order begins."""
        read = in_order(self.sentences, prefix)
        return any(read == in_order(self.sentences, order[: len(prefix)]) for order in self.right_orders)

    def opening(self, size: int) -> "Labelled":
        suggestion = self.suggestion and [index for index in self.suggestion if index < size]
        also = [[index for index in order if index < size] for order in self.also]
        return Labelled(self.sentences[:size], suggestion, also)


def general_set() -> list[Labelled]:
    return [Labelled(document.sentences) for document in read_corpus(ASSETS / "examples" / "general.jsonl")]


def learned_by(folder: Path) -> set[str]:
    return set(read_json(folder / LEARNED)["digests"]) if (folder / LEARNED).exists() else set()


def shortage(labelled: Sequence[Labelled]) -> str | None:
    """Why these are too few, if they are."""
    held_out = len(to_hold_out(labelled))
    if (missing := MIN_PASSAGES - len(labelled)) > 0:
        cause = f"{MIN_PASSAGES} corrected or accepted passages, and has {len(labelled)}"
    elif (missing := MIN_EACH_SIDE - min(held_out, len(labelled) - held_out)) > 0:
        cause = f"{MIN_EACH_SIDE} passages to hold out and as many to learn from, and {held_out} are held out"
        missing *= HELD_OUT_ONE_IN
    else:
        return None
    return f"Retraining needs {cause}. Save or annotate {missing} more."


def count(labelled: Sequence[Labelled]) -> dict[str, Any]:
    learned = learned_by(versions.root() / versions.active())
    return {
        "passages": len(labelled),
        "held_out": len(to_hold_out(labelled)),
        "unlearned": sum(passage.digest not in learned for passage in to_learn(labelled, learned)),
        "problem": shortage(labelled),
    }


def check(labelled: Sequence[Labelled], budget: object) -> None:
    if isinstance(budget, bool) or not (isinstance(budget, int | float) and 0 < budget <= MAX_BUDGET):
        raise InputError(f"The budget must be a number above 0 and at most {MAX_BUDGET}, not {shown(budget)}.")
    if too_few := shortage(labelled):
        raise InputError(too_few)


def to_learn(labelled: Iterable[Labelled], learned: Collection[str]) -> list[Labelled]:
    """Those that the active model has not learned come first, so that each retraining of a large store adds some."""
    return sorted((one for one in labelled if not one.is_held_out), key=lambda one: (one.digest in learned, one.key))


def to_hold_out(labelled: Iterable[Labelled]) -> list[Labelled]:
    return sorted((passage for passage in labelled if passage.is_held_out), key=lambda passage: passage.key)


def within_budget(labelled: Iterable[Labelled], budget: float, cost: Callable[[Labelled], int]) -> list[Labelled]:
    """The first passages, until the budget is spent."""
    chosen: list[Labelled] = []
    for passage in labelled:
        if budget <= 0 and len(chosen) >= MIN_EACH_SIDE:
            break
        budget -= cost(passage)
        chosen.append(passage)
    return chosen
