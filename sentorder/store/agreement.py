"""How far orders of the same items agree, and the order nearest to them all. Equal items are interchangeable."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from math import comb
from statistics import fmean

from sentorder.search.orders import true_positions

Order = tuple[int, ...]


@dataclass(frozen=True)
class Agreement:
    """On one task."""

    tau: float  # the mean of the pairs'
    w: float
    chance_w: float  # what random orders would get: 1/m for m people
    same: float  # 1 if all accept some one order, or else 0
    pairs: dict[tuple[str, str], float]


@dataclass(frozen=True)
class KemenyOrder:
    order: Order
    is_tied: bool  # another order was found that is as near


def canonical_order(items: Sequence[str], order: Sequence[int]) -> Order:
    """With equal items in rising order, so that orders which read the same are the same."""
    if len(set(items)) == len(items):
        return tuple(order)
    return tuple(true_positions([items[index] for index in order], items))


def kendall_w(orders: Sequence[Order]) -> float:
    """The coefficient of concordance: 1 where all agree, 0 where their ranks cancel out."""
    people, size = len(orders), len(orders[0])
    spread = sum((total - people * (size - 1) / 2) ** 2 for total in _rank_sums(orders))
    return 12 * spread / (people**2 * (size**3 - size))


def nearest_tau(orders: Sequence[Order], others: Sequence[Order]) -> float:
    """Kendall's τ between the nearest two, one from each side."""
    pairs = product(map(_inversions, orders), map(_inversions, others))
    return 1 - 2 * min((one ^ other).bit_count() for one, other in pairs) / comb(len(orders[0]), 2)


def aligned(answers: Sequence[Sequence[Order]]) -> list[Order]:
    """One order from each answer: its nearest to the one that most answers accept."""
    if all(len(orders) == 1 for orders in answers):
        return [orders[0] for orders in answers]
    ((commonest, _),) = Counter(order for orders in answers for order in orders).most_common(1)
    return [max(orders, key=lambda order: nearest_tau([order], [commonest])) for orders in answers]


def task_agreement(answers: Mapping[str, Sequence[Order]]) -> Agreement:
    """From the orders that each of two annotators or more accepts."""
    names = sorted(answers)
    pairs = {(a, b): nearest_tau(answers[a], answers[b]) for a, b in combinations(names, 2)}
    orders = aligned([answers[name] for name in names])
    return Agreement(fmean(pairs.values()), kendall_w(orders), 1 / len(orders), float(len(set(orders)) == 1), pairs)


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


def _inversions(order: Order) -> int:
    """A bit for each pair of items, set where the higher comes first."""
    bits = before = 0
    for item in order:
        bits |= before >> item << item * len(order)
        before |= 1 << item
    return bits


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
