"""What a proposer and a verifier must supply, and what they are given."""

import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from types import MappingProxyType
from typing import Any, NamedTuple, TypeVar

import numpy as np

from sentorder.models.model_set import ModelSet
from sentorder.models.tokens import Tokenizer
from sentorder.search import Pins, Prefix, Proposer, Verdict, Verifier
from sentorder.search.chain import Scores
from sentorder.systems import load, verifier_row

SAMPLED_ORDERS = 200

T = TypeVar("T")
Meanings = Mapping[str, tuple[float, str]]  # by term: a weight, and in words what it multiplies


class VerifierModel(ABC):
    """Scores the prefixes of one passage."""

    tokenizer: Tokenizer | None = None
    meanings: Meanings = MappingProxyType({})

    @abstractmethod
    def __call__(self, prefixes: Sequence[Prefix], /) -> Sequence[Verdict]: ...

    def prepare(self, prefixes: Sequence[Prefix]) -> None:  # noqa: B027
        """These will be asked about, so they may share a pass now."""

    def node_shares(self, prefix: Prefix) -> list[float]:
        """What the paragraph's node, and then each item's, adds to a graph's logit. Empty without a graph."""
        return []


class Passes:
    """One passage's items, in canonical order, and what the models have read of them."""

    def __init__(self, models: ModelSet, items: list[str]) -> None:
        self.models, self.items = models, items
        self.on_progress: Callable[[float], object] | None = None  # hears how far a long pass has come
        self._read: dict[Hashable, Any] = {}

    def once(self, key: Hashable, read: Callable[[], T]) -> T:
        if (key := (key, self.models.device)) not in self._read:  # the models may have moved to the CPU
            self._read[key] = read()
        return self._read[key]

    def verifier(self, name: str) -> VerifierModel:
        row = verifier_row(name)
        return self.once(row, lambda: load(row.code)(self))


class Proposal(NamedTuple):
    proposer: Proposer
    offers: Callable[[Prefix], Collection[int]] | None = None  # which of its items are tried; by default all
    is_in_reach: bool = True  # whether the search can hope for the exact order
    meaning: str = "the proposer’s log-probability of the prefix"  # what its steps add up to
    fitted: Proposer | None = (
        None  # the model's own scores, which `meaning` then describes, if `proposer` reweighs them
    )
    reread: Callable[[Prefix], float] | None = None  # a closer look at a complete order, in log-odds


class Ranking(NamedTuple):
    """How a prefix's total is made. The search gives `verifier`'s terms the weight `verifier_weight`."""

    proposer_weight: float
    verifier: Verifier
    verifier_weight: float = 1.0
    meanings: Meanings | None = None  # if they are not the verifier's own


class ProposerModel(ABC):
    """Says which item may come next. `readings` is how often the effort allows it to read the passage."""

    def __init__(self, passes: Passes, readings: int = 1) -> None:
        self.passes, self.readings = passes, readings

    @abstractmethod
    def propose(self, pins: Pins, is_verified: bool) -> Proposal: ...

    @property
    def tokenizer(self) -> Tokenizer | None:
        return None

    def read_with(self, others: Sequence[Passes]) -> None:  # noqa: B027
        """These passages are next, so they may share a pass with this one."""

    def follows(self) -> Scores | None:
        """(n, n) log-probabilities that j stands directly after i, if the model has them."""
        return None

    def preferences(self) -> Scores:
        """(n, n) probabilities that i stands before j. Unless the model has its own, they come from sampled orders."""
        proposer, rng = self.propose(Pins(), is_verified=False).proposer, random.Random(0)
        places = np.argsort([_sampled(proposer, len(self.passes.items), rng) for _ in range(SAMPLED_ORDERS)])
        return (places[:, :, None] < places[:, None]).mean(0)


def _sampled(proposer: Proposer, size: int, rng: random.Random) -> Prefix:
    order: Prefix = ()
    while left := [item for item in range(size) if item not in order]:
        scores = {item: score for item, score in proposer(order).items() if item in left} or dict.fromkeys(left, 0.0)
        odds = np.exp(np.subtract([*scores.values()], max(scores.values())))
        order += (*rng.choices([*scores], odds.tolist()),)
    return order
