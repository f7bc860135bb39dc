"""How far orders of the same items agree, and the order nearest to them all. Equal items are interchangeable."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean

from sentorder.search.orders import kendall_tau, true_positions

Order = tuple[int, ...]


@dataclass(frozen=True)
class PairAgreement:
    annotators: tuple[str, str]
    tasks: int
    tau: float
    same: float  # the share of their tasks where they gave the very same order


@dataclass(frozen=True)
class Agreement:
    """Each figure is a mean over the tasks that two people or more put in order."""

    tasks: int
    tau: float
    w: float
    chance_w: float  # what random orders would get: 1/m for m people
    same: float  # the share where all gave the very same order
    pairs: list[PairAgreement]


@dataclass(frozen=True)
class KemenyOrder:
    order: Order
    is_tied: bool  # another order was found that is as near


def canonical_order(items: Sequence[str], order: Sequence[int]) -> Order:
    """With equal items in rising order, so that orders which read the same are the same."""
    return tuple(true_positions([items[index] for index in order], items))


def kendall_w(orders: Sequence[Order]) -> float:
    """The coefficient of concordance: 1 where all agree, 0 where their ranks cancel out."""
    people, size = len(orders), len(orders[0])
    spread = sum((total - people * (size - 1) / 2) ** 2 for total in _rank_sums(orders))
    return 12 * spread / (people**2 * (size**3 - size))


def agreement(tasks: Iterable[Mapping[str, Order]]) -> Agreement | None:
    """Each task maps annotators to their orders."""
    shared = [orders for orders in tasks if len(orders) > 1]
    if not shared:
        return None
    by_pair: dict[tuple[str, str], list[float]] = defaultdict(list)
    by_task = []
    for orders in shared:
        taus = {(a, b): kendall_tau(orders[a], orders[b]) for a, b in combinations(sorted(orders), 2)}
        by_task.append(fmean(taus.values()))
        for pair, tau in taus.items():
            by_pair[pair].append(tau)
    return Agreement(
        tasks=len(shared),
        tau=fmean(by_task),
        w=fmean(kendall_w(list(orders.values())) for orders in shared),
        chance_w=fmean(1 / len(orders) for orders in shared),
        same=by_task.count(1) / len(shared),
        pairs=[PairAgreement(pair, len(t), fmean(t), t.count(1) / len(t)) for pair, t in sorted(by_pair.items())],
    )


def consensus(orders: Sequence[Order]) -> KemenyOrder:
    """Looks for Kemeny's order, which goes against the fewest votes on pairs of items.

    The search is local, from each given order and from their mean ranks. A tie goes to the commonest given order,
    then the earliest.
    """
    votes = Counter(pair for order in orders for pair in combinations(order, 2))
    sums = _rank_sums(orders)
    given = [order for order, _ in Counter(orders).most_common()]
    starts = [*given, tuple(sorted(given[0], key=sums.__getitem__))]
    costs = {
        order: sum(votes[later, earlier] for earlier, later in combinations(order, 2))
        for order in [*given, *(_improved(start, votes) for start in starts)]
    }
    best = min(costs, key=costs.__getitem__)
    return KemenyOrder(best, list(costs.values()).count(costs[best]) > 1)


def _rank_sums(orders: Sequence[Order]) -> list[int]:
    return [sum(order.index(item) for order in orders) for item in range(len(orders[0]))]


def _improved(start: Order, votes: Counter[tuple[int, int]]) -> Order:
    """Moves one item at a time to its best place, until no move gains."""
    order, previous = list(start), None
    while order != previous:
        previous = list(order)
        for item in previous:
            place = order.index(item)
            order.remove(item)
            costs = [0]
            for other in order:
                costs.append(costs[-1] + votes[item, other] - votes[other, item])
            order.insert(place if costs[place] == min(costs) else costs.index(min(costs)), item)
    return tuple(order)
