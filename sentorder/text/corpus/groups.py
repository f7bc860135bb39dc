"""Forms with a sentence a row, such as SIND's. A passage's rows may lie anywhere, so all are kept until the end."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from sentorder.text.corpus.entries import Entry, Scan, refused
from sentorder.text.corpus.extras import ORDER_FIELDS
from sentorder.text.corpus.names import plain_name, position_of


class Part(NamedTuple):
    place: str
    key: str | int  # a number if the passage has no id
    sentence: str
    position: str = ""
    gold: str = ""
    problem: str = ""
    others: dict[str, Any] | None = None  # the fields that have no other use


def read_groups(parts: Iterable[Part], scan: Scan) -> Iterator[Entry]:
    groups: dict[str | int, list[Part]] = defaultdict(list)
    for part in parts:
        groups[part.key].append(part)
    is_numbered = any(part.position for group in groups.values() for part in group)
    for key, group in groups.items():
        if is_ranked := len({position_of(part.gold) for part in group} - {None}) > 1:  # gold for each sentence
            group = [part._replace(position=part.gold, gold="") for part in group]
        if fault := next(
            _faults(group, is_numbered or is_ranked), None
        ):  # a passage that lacks a sentence is not passed off as whole
            yield fault
            continue
        placed = sorted(group, key=lambda part: position_of(part.position) or 0)
        sentences, others = [part.sentence for part in placed], _merged([part.others or {} for part in placed])
        gold = next((part.gold for part in group if part.gold), None)
        yield scan.entry(group[0].place, sentences, key if isinstance(key, str) else "", gold, others=others)


def _merged(rows: list[dict[str, Any]]) -> dict[str, Any]:
    """A field that differs between a passage's rows becomes a list, with a value for each sentence."""
    merged = {}
    for name in dict.fromkeys(name for row in rows for name in row):
        first, *rest = given = [row[name] for row in rows if name in row]
        if all(value == first for value in rest):
            merged[name] = first
        elif plain_name(name) in ORDER_FIELDS:  # each sentence's place in one order, or else several orders
            ranks = [position_of(str(value)) or 0 for value in given]
            is_ranked = len(set(ranks)) == len(rows) and max(ranks) <= len(rows)
            merged[name] = sorted(range(len(rows)), key=ranks.__getitem__) if is_ranked else given
        else:
            merged[name] = [row.get(name) for row in rows]
    return merged


def _faults(group: list[Part], is_numbered: bool) -> Iterator[Entry]:
    positions, seen = [position_of(part.position) for part in group], set()
    for part, position in zip(group, positions, strict=True):
        if part.problem:
            yield refused(part.place, part.problem)
        elif is_numbered and position is None:
            yield refused(part.place, "this sentence has no number as its position. Give it one.")
        elif is_numbered and position in seen:
            yield refused(part.place, f"this is a second sentence {position:g} of its passage. Renumber or remove one.")
        seen.add(position)
