"""Items that must stand in a given place, or directly after another."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import pairwise


@dataclass(frozen=True)
class Pins:
    item_at: Mapping[int, int] = field(default_factory=dict)  # position -> item
    runs: Sequence[Sequence[int]] = ()  # unpinned items that stay side by side, in this order

    @cached_property
    def successors(self) -> dict[int, int]:
        return {item: after for run in self.runs for item, after in pairwise(run)}

    def allow(self, position: int, item: int) -> bool:
        """By the pinned places alone."""
        if position in self.item_at:
            return self.item_at[position] == item
        return item not in self.item_at.values()

    def allow_next(self, prefix: Sequence[int], item: int, size: int) -> bool:
        """Whether `item` may follow an allowed prefix, such that the order of `size` items can still be completed."""
        if prefix and prefix[-1] in self.successors:
            return item == self.successors[prefix[-1]]
        if item in self.successors.values() or not self.allow(len(prefix), item):
            return False
        end = len(prefix) + next((len(run) for run in self.runs if run[0] == item), 1)
        if end > size or any(position in self.item_at for position in range(len(prefix) + 1, end)):
            return False
        return self._have_room([run for run in self.runs if run[0] not in (*prefix, item)], end, size)

    def allow_order(self, order: Sequence[int]) -> bool:
        return all(self.allow_next(order[:position], item, len(order)) for position, item in enumerate(order))

    def can_be_met(self, size: int) -> bool:
        return self._have_room(self.runs, 0, size)

    def renumbered(self, numbers: Sequence[int]) -> "Pins":
        item_at = {position: numbers[item] for position, item in self.item_at.items()}
        return Pins(item_at, [[numbers[item] for item in run] for run in self.runs])

    def _have_room(self, runs: Sequence[Sequence[int]], start: int, size: int) -> bool:
        walls = [start - 1, *sorted(position for position in self.item_at if position >= start), size]
        return _fit(tuple(sorted(map(len, runs))), tuple(sorted(b - a - 1 for a, b in pairwise(walls))))


@lru_cache(maxsize=4096)
def _fit(lengths: tuple[int, ...], gaps: tuple[int, ...]) -> bool:
    """Whether runs of these lengths can be packed into these gaps. Both are sorted."""
    return not lengths or any(
        _fit(lengths[:-1], tuple(sorted((*gaps[:i], gap - lengths[-1], *gaps[i + 1 :]))))
        for gap, i in {gap: i for i, gap in enumerate(gaps) if gap >= lengths[-1]}.items()
    )
