"""From the options that constrain an order to the search's `Pins`. What cannot be met is refused, with the reason."""

from collections.abc import Iterator, Sequence
from reprlib import repr as short
from typing import Any

from sentorder.errors import InputError, check_range, is_index_list, is_list
from sentorder.search.constraints import Pins


def resolve(size: int, first: Any, last: Any, prefix: Any, places: Any, together: Any) -> Pins:
    """Takes the options as a caller gave them."""
    item_at: dict[int, int] = {}
    sources: dict[int, str] = {}

    def pin(item: int, position: int, source: str) -> None:
        for place, other in item_at.items():
            if (place == position) != (other == item):
                raise InputError(f"{sources[place]} contradicts {source}. Change or leave out one of them.")
        item_at[position], sources[position] = item, source

    for item, position, source in _wanted_places(size, first, last, prefix, places):
        pin(int(item), int(position), source)
    runs = []
    for group in _groups(together, size):
        start = next((place - group.index(item) for place, item in item_at.items() if item in group), None)
        if start is None:
            runs.append(group)
        elif start < 0 or start + len(group) > size:
            raise InputError(f"The items {short(group)} cannot stay together: a pin puts them too close to an end.")
        else:
            for position, item in enumerate(group, start):
                pin(item, position, f"keeping {short(group)} together")
    pins = Pins(item_at, runs)
    if not pins.can_be_met(size):
        raise InputError("The pins leave no room for the items that must stay together. Move or remove a pin.")
    return pins


def _wanted_places(size: int, first: Any, last: Any, prefix: Any, places: Any) -> Iterator[tuple[int, int, str]]:
    """Each as (item, position, the option that asks for it)."""
    check_range("first", first, 0, size - 1)
    check_range("last", last, 0, size - 1)
    if first is not None and first == last:
        raise InputError(f"first and last are both {first}, but one item cannot stand at both ends.")
    prefix = () if prefix is None else prefix
    if not is_index_list(prefix, size):
        raise InputError(f"prefix must list different indices from 0 to {size - 1}, not {short(prefix)}.")
    yield from ((item, position, f"prefix {short(prefix)}") for position, item in enumerate(prefix))
    for name, item, position in (("first", first, 0), ("last", last, size - 1)):
        if item is not None:
            yield item, position, f"{name}={item}"
    pairs = () if places is None else places
    if not is_list(pairs) or not all(_is_place(pair, size) for pair in pairs):
        raise InputError(f"pins must list (item, position) pairs, each from 0 to {size - 1}, not {short(pairs)}.")
    yield from ((item, position, f"the pin of item {item} at position {position}") for item, position in pairs)


def _is_place(pair: Sequence[int], size: int) -> bool:
    return is_list(pair) and len(pair) == 2 and all(is_index_list([number], size) for number in pair)


def _groups(together: Sequence[Sequence[int]] | None, size: int) -> list[list[int]]:
    groups = () if together is None else together
    if not (is_list(groups) and all(map(is_list, groups)) and is_index_list([i for g in groups for i in g], size)):
        raise InputError(
            f"together must list groups of indices from 0 to {size - 1}, none of them twice, "
            f"as in [[0, 1]], not {short(together)}."
        )
    return [list(map(int, group)) for group in groups if len(group) > 1]
