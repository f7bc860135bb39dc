"""Items that must stand in a given place."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Pins:
    item_at: Mapping[int, int] = field(default_factory=dict)  # position -> item

    @classmethod
    def ends(cls, size: int, first: int | None = None, last: int | None = None) -> "Pins":
        return cls({position: item for position, item in ((0, first), (size - 1, last)) if item is not None})

    def allow(self, position: int, item: int) -> bool:
        if position in self.item_at:
            return self.item_at[position] == item
        return item not in self.item_at.values()

    def renumbered(self, numbers: Sequence[int]) -> "Pins":
        return Pins({position: numbers[item] for position, item in self.item_at.items()})
