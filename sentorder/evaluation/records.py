"""What is kept of each ordered document. Every analysis starts from these, so none needs a model."""

from dataclasses import dataclass, field
from operator import eq
from typing import Any

from sentorder.evaluation.metrics import Pair
from sentorder.evaluation.samples import CorpusPuzzle
from sentorder.search.orders import kendall_tau, true_positions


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
    also: list[list[int]] = field(default_factory=list)  # other right orders
    metadata: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, puzzle: CorpusPuzzle, order: list[int], **details: Any) -> "Record":
        truth = true_positions(puzzle.truth, puzzle.shuffled)
        also = [[truth[index] for index in other] for other in puzzle.also]
        return cls(puzzle.id, puzzle.shuffled, truth, order, also=also, metadata=puzzle.metadata, **details)

    @property
    def right_orders(self) -> list[list[int]]:
        return [self.truth, *self.also]

    def texts(self, order: list[int]) -> list[str]:
        return [self.items[i] for i in order]

    def nearest(self, order: list[int] | None = None) -> list[int]:
        """The right order with the highest τ to `order`, and among those with the most sentences in place."""
        predicted = self.texts(order or self.order)

        def closeness(right: list[int]) -> tuple[float, int]:
            truth = self.texts(right)
            return kendall_tau(predicted, truth), sum(map(eq, predicted, truth))

        return max(self.right_orders, key=closeness) if self.also else self.truth

    def pair(self, order: list[int] | None = None) -> Pair:
        """The texts of `order`, by default the predicted one, and of the nearest right order: what the metrics take."""
        return self.texts(order or self.order), self.texts(self.nearest(order))

    def is_right(self, order: list[int] | None = None) -> bool:
        predicted, truth = self.pair(order)
        return predicted == truth

    @property
    def cover_effect(self) -> str | None:
        """Whether CoVer "mended" a wrong order or "broke" a right one."""
        if self.unverified is None or self.is_right() == self.is_right(self.unverified):
            return None
        return "mended" if self.is_right() else "broke"
