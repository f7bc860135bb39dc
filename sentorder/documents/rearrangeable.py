"""What paragraphs and sections share: items that can be checked, and put in another order."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from reprlib import repr as short
from typing import TYPE_CHECKING, Any

from sentorder.documents.history import History
from sentorder.errors import InputError
from sentorder.text.limits import MAX_CHARACTERS, MAX_ITEMS, MIN_ITEMS

if TYPE_CHECKING:
    from sentorder.decoding.draft import DraftCheck
    from sentorder.orderer import Orderer


class Rearrangeable(ABC):
    """Positions count from 0, in the present order."""

    holds_paragraphs = False

    def __init__(self, members: Sequence[Any], history: History) -> None:
        self.members, self._history = list(members), history  # the Sentences or Paragraphs that it now has
        self._known = list(members)  # all that it ever had, which `order` counts
        self._checks: dict[object, DraftCheck] = {}

    @property
    @abstractmethod
    def items(self) -> list[str]: ...

    @property
    @abstractmethod
    def name(self) -> str: ...

    @property
    @abstractmethod
    def keeps_last(self) -> bool: ...

    @property
    def keeps_first(self) -> bool:
        """Whether no proposal may change that end."""
        return False

    @property
    def order(self) -> list[Any]:
        """Which of the original items stands at each position. Those that came later have the next numbers."""
        return [self._entry(member) for member in self.members]

    @property
    def can_be_checked(self) -> bool:
        return MIN_ITEMS <= len(self.members) <= MAX_ITEMS and sum(map(len, self.items)) <= MAX_CHARACTERS

    def check(self, orderer: "Orderer", kept: Sequence[int] = ()) -> "DraftCheck":
        """The `orderer` reads each state of the passage only once. The items at the positions `kept` stay there."""
        items, stay = self.items, sorted({*[0] * self.keeps_first, *[len(self.members) - 1] * self.keeps_last, *kept})
        if (key := (orderer, *items, *stay)) not in self._checks:
            pins = [(item, item) for item in stay]
            self._checks[key] = orderer.check(items, pins=pins, are_paragraphs=self.holds_paragraphs)
        return self._checks[key]

    def move(self, item: int, to: int) -> None:
        """Move the item at the position `item`, so that it stands at `to`."""
        check_position("item", item, len(self.members) - 1)
        check_position("to", to, len(self.members) - 1)
        members = self.members.copy()
        members.insert(to, members.pop(item))
        self.hold(members)

    def arrange(self, order: Sequence[int | str]) -> None:
        """Set `order`. An earlier copy of it undoes the moves and insertions made here since."""
        members = [self._member(entry) for entry in order] if isinstance(order, list | tuple | range) else []
        numbers = sorted(entry for entry in self.order if isinstance(entry, int))
        if not members or sorted(entry for entry in order if not isinstance(entry, str)) != numbers:
            raise InputError(f"The order must name each of {short(numbers)} once, not {short(order)}.")
        self.hold(members)

    def hold(self, members: Sequence[Any]) -> None:
        self._known += [member for member in members if member not in self._known]
        self._history.set(self, "members", list(members))

    def _entry(self, member: Any) -> int | str:
        return self._known.index(member)

    def _member(self, entry: Any) -> Any:
        check_position("Each entry of the order", entry, len(self._known) - 1)
        return self._known[entry]

    def __repr__(self) -> str:
        return f"<{self.name}: {short(self.items)}>"


def check_position(name: str, value: Any, highest: int, lowest: int = 0) -> None:
    if isinstance(value, bool | float) or value not in range(lowest, highest + 1):
        raise InputError(f"{name} must be a whole number from {lowest} to {highest}, not {short(value)}.")
