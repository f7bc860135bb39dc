"""Counting votes. An answer is a vote for each order that it accepts, or for "no single right order"."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from typing import Generic, NamedTuple, TypeVar

from sentorder.store.agreement import Order, canonical_order

Verdict = TypeVar("Verdict", bound=Hashable)


class Count(NamedTuple, Generic[Verdict]):
    verdicts: list[Verdict]  # the one with most votes, and then the others that its supporters accept
    supporters: list[int]  # their places among the ballots
    rivals: list[int]  # those who back another verdict with as many votes, and not this one


def count_votes(ballots: Sequence[Sequence[Verdict]]) -> Count[Verdict]:
    """Among equals, the verdict that most put first leads, and then the earliest."""
    backers: dict[Verdict, list[int]] = defaultdict(list)
    for place, ballot in enumerate(ballots):
        for verdict in dict.fromkeys(ballot):
            backers[verdict].append(place)
    firsts = Counter(ballot[0] for ballot in ballots)
    leader = max(backers, key=lambda verdict: (len(backers[verdict]), firsts[verdict]))
    supporters = backers[leader]
    accepted = dict.fromkeys([leader, *(verdict for place in supporters for verdict in ballots[place])])
    level = {place for places in backers.values() if len(places) == len(supporters) for place in places}
    return Count(list(accepted), supporters, sorted(level.difference(supporters)))


def ballot(items: Sequence[str], order: Sequence[int] | None, also: Sequence[Sequence[int]]) -> list[Order]:
    """The empty order stands for "no single right order"."""
    return [canonical_order(items, one) for one in (order or (), *also)]
