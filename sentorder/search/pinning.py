"""From the options that constrain an order to the search's `Pins`. What cannot be met is refused, with the reason."""

from collections.abc import Iterator, Sequence
from typing import Any

from sentorder.errors import InputError, check_range, is_index_list, is_list, shown
from sentorder.search.constraints import Pins

QUOTED = 40  # characters of an item, in a message


def resolve(items: Sequence[str], first: Any, last: Any, prefix: Any, places: Any, together: Any) -> Pins:
    """Takes the options as a caller gave them."""
    size = len(items)
    item_at: dict[int, int] = {}
    sources: dict[int, str] = {}

    def quoted(item: int) -> str:
        return f"“{items[item][:QUOTED].rstrip()}{'…' * (len(items[item]) > QUOTED)}”"

    def pin(item: int, position: int, source: str) -> None:
        for place, other in item_at.items():
            if (place == position) != (other == item):
                clash = (
                    f"{quoted(item)} cannot be in both place {place + 1} and place {position + 1}"
                    if other == item
                    else f"{quoted(other)} and {quoted(item)} cannot both be in place {place + 1}"
                )
                raise InputError(f"{sources[place].capitalize()} contradicts {source}: {clash}. Change or drop one.")
        item_at[position], sources[position] = item, source

    for item, position, source in _wanted_places(size, first, last, prefix, places):
        pin(int(item), int(position), source)
    runs = []
    for group in _groups(together, size):
        start = next((place - group.index(item) for place, item in item_at.items() if item in group), None)
        if start is None:
            runs.append(group)
        elif start < 0 or start + len(group) > size:
            raise InputError(f"The group of {quoted(group[0])} cannot stay together: it is pinned too close to an end.")
        else:
            for position, item in enumerate(group, start):
                pin(item, position, "a group that stays together")
    pins = Pins(item_at, runs)
    if not pins.can_be_met(size):
        raise InputError("The pins leave no room for the items that must stay together. Move or remove a pin.")
    return pins


def _wanted_places(size: int, first: Any, last: Any, prefix: Any, places: Any) -> Iterator[tuple[int, int, str]]:
    """Each as (item, position, the option that asks for it)."""
    check_range("first", first, 0, size - 1)
    check_range("last", last, 0, size - 1)
    prefix = () if prefix is None else prefix
    if not is_index_list(prefix, size):
        raise InputError(f"prefix must list different indices from 0 to {size - 1}, not {shown(prefix)}.")
    yield from ((item, position, "the forced prefix") for position, item in enumerate(prefix))
    for name, item, position in (("first", first, 0), ("last", last, size - 1)):
        if item is not None:
            yield item, position, f"the fixed {name} item"
    pairs = () if places is None else places
    if not is_list(pairs) or not all(_is_place(pair, size) for pair in pairs):
        raise InputError(f"pins must list (item, position) pairs, each from 0 to {size - 1}, not {shown(pairs)}.")
    yield from ((item, position, "a pin") for item, position in pairs)


def _is_place(pair: Sequence[int], size: int) -> bool:
    return is_list(pair) and len(pair) == 2 and all(is_index_list([number], size) for number in pair)


def _groups(together: Sequence[Sequence[int]] | None, size: int) -> list[list[int]]:
    groups = () if together is None else together
    if not (is_list(groups) and all(map(is_list, groups)) and is_index_list([i for g in groups for i in g], size)):
        raise InputError(
            f"together must list groups of indices from 0 to {size - 1}, none of them twice, "
            f"as in [[0, 1]], not {shown(together)}."
        )
    return [list(map(int, group)) for group in groups if len(group) > 1]
