"""--pin and --together, which name items as a person would: by label, or by number from 1."""

import re
from dataclasses import replace
from typing import Annotated

from typer import Option

from sentorder.errors import InputError
from sentorder.options import Options
from sentorder.text.naming import item_names, named_items
from sentorder.text.paste import Passage

Pin = Annotated[
    list[str] | None,
    Option(metavar="ITEM=PLACE", help="Fix an item, by label or number, at a place: 3=1, Q=2 or P=last. Repeatable."),
]
Together = Annotated[
    list[str] | None, Option(metavar="ITEMS", help="Keep items side by side, in this order: 2,4 or Q,R. Repeatable.")
]


class NamedPins:
    def __init__(self, pins: list[str] | None, groups: list[str] | None) -> None:
        self._pins = [_item_and_place(pin) for pin in pins or []]
        self._groups = groups or []

    def added_to(self, options: Options, passage: Passage) -> Options:
        """Also checks that the options can order this passage."""
        options.check(passage.items)
        size = len(passage.items)
        names = item_names(size, passage.labels)
        pins = []
        for name, place in self._pins:
            items, position = named_items(name, names, "--pin"), size - 1 if place is None else place - 1
            if len(items) != 1 or position >= size:
                raise InputError(f"--pin {name}={place or 'last'} must name one item, and a place from 1 to {size}.")
            pins.append((items[0], position))
        groups = [named_items(group, names, "--together") for group in self._groups]
        if any(len(group) < 2 for group in groups):
            raise InputError("--together needs two items or more, as in --together 2,4.")
        options = replace(options, first=passage.first, last=passage.last, pins=pins or None, together=groups or None)
        options.check(passage.items)
        return options


def _item_and_place(pin: str) -> tuple[str, int | None]:
    """The last place is None."""
    match = re.fullmatch(r"(.+?) *[=:] *(first|last|[1-9]\d{0,3})", pin.strip(), re.IGNORECASE)
    if not match:
        raise InputError(f"--pin {pin[:40]!r} is not ITEM=PLACE. Places count from 1, as in 3=1, Q=2 or P=last.")
    name, place = match[1], match[2].lower()
    return name, int(place) if place.isdigit() else {"first": 1, "last": None}[place]
