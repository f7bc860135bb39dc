"""What a paste was read as."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, count
from typing import Literal, NamedTuple

from sentorder.text.rubric import asks_for_a_stray

Role = Literal["number", "title", "instruction", "question", "options", "answer", "remark", "another question"]

LEFT_OUT = "Left out: "


@dataclass(frozen=True)
class Piece:
    """Text that was left out."""

    text: str
    role: Role


@dataclass(frozen=True)
class Choice:
    """An option that an exam offers."""

    label: str  # as written, such as "(b)"; empty if it has none
    text: str  # as written, such as "Q-P-S-R"
    order: list[int]  # of all items, fixed ones too


@dataclass(frozen=True)
class Passage:
    items: list[str]
    labels: list[str] | None = None
    first: int | None = None  # the item that the paste fixes as first
    last: int | None = None
    notes: list[str] = field(default_factory=list)
    left_out: list[Piece] = field(default_factory=list)
    choices: list[Choice] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)  # why the paste may have been misread
    has_stray: bool = False  # whether the question says that one item does not belong


class Item(NamedTuple):
    text: str
    label: str | None = None
    pin: Literal["first", "last"] | None = None


class Layout(NamedTuple):
    """The items of a paste and the pieces around them, in the order in which they stand."""

    parts: Sequence[Item | Piece]
    choices: Sequence[Choice] = ()
    doubts: Sequence[str] = ()

    def passage(self, keep: Collection[str] = ()) -> Passage:
        taken = {part.label for part in self.parts if isinstance(part, Item) and part.label}
        spare = _spare_labels(taken)
        items, left_out, choices = [], [], list(self.choices)
        for part in self.parts:
            if isinstance(part, Item):
                items.append(part)
            elif part.text in keep:
                items.append(Item(part.text, next(spare)))
                choices = []  # none of them has a place for it
            else:
                left_out.append(part)
        pinned = {item.pin: index for index, item in enumerate(items)}
        return Passage(
            [item.text for item in items],
            [item.label or "" for item in items] if taken else None,
            pinned.get("first"),
            pinned.get("last"),
            [LEFT_OUT + piece.text for piece in left_out],
            left_out,
            choices,
            list(self.doubts),
            len(items) > 2
            and not choices
            and any(asks_for_a_stray(one.text) for one in left_out if one.role != "another question"),
        )


def _spare_labels(taken: Collection[str]) -> Iterator[str]:
    used = {label.upper() for label in taken}
    return (label for label in chain("XYZ", (f"X{number}" for number in count(4))) if label not in used)
