"""What is kept of each ordered document. Every analysis starts from these, so none needs a model."""

from dataclasses import dataclass, field
from typing import Any

from sentorder.evaluation.metrics import Pair
from sentorder.evaluation.samples import CorpusPuzzle
from sentorder.search.orders import true_positions


@dataclass(frozen=True)
class Record:
    """Every order is a list of indices into `items`."""

    id: str
    items: list[str]  # shuffled, as the orderer got them
    truth: list[int]
    order: list[int]
    unverified: list[int] | None = None  # the proposer's order without CoVer; None if `order` is that already
    preferences: list[list[float]] | None = None  # the proposer's P(i before j)
    confidence: float | None = None
    verdict: str | None = None  # whom a wrong order is blamed on; see sentorder.inspection.verdict
    beams: dict[str, list[int]] = field(default_factory=dict)  # the order at other beam sizes
    unverified_beams: dict[str, list[int]] = field(default_factory=dict)

    @classmethod
    def of(cls, puzzle: CorpusPuzzle, order: list[int], **details: Any) -> "Record":
        return cls(puzzle.id, puzzle.shuffled, true_positions(puzzle.truth, puzzle.shuffled), order, **details)

    def pair(self, order: list[int] | None = None) -> Pair:
        """The texts of `order`, by default the predicted one, and of the true order: what the metrics take."""
        return [self.items[i] for i in order or self.order], [self.items[i] for i in self.truth]

    def is_right(self, order: list[int] | None = None) -> bool:
        predicted, truth = self.pair(order)
        return predicted == truth

    @property
    def cover_effect(self) -> str | None:
        """Whether CoVer "mended" a wrong order or "broke" a right one."""
        if self.unverified is None or self.is_right() == self.is_right(self.unverified):
            return None
        return "mended" if self.is_right() else "broke"
