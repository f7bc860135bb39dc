from itertools import combinations, permutations
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sentorder.search.orders import kendall_tau
from sentorder.store import NewTask
from sentorder.store.agreement import canonical_order, consensus, kendall_w, nearest_tau, task_agreement
from sentorder.store.annotations import Answer, save
from sentorder.store.progress import progress

ORDERS = st.integers(2, 5).flatmap(lambda n: st.lists(st.permutations(range(n)).map(tuple), min_size=2, max_size=5))


def distance(order, orders):
    return sum(other.index(a) > other.index(b) for other in orders for a, b in combinations(order, 2))


def agreement(store, tasks):
    for number, answers in enumerate(tasks, start=1):
        store.add_tasks("Letters", [NewTask([f"Item {at}." for at in sorted(*[*answers.values()][:1])], str(number))])
        for name, order in answers.items():
            save(store, number, name, Answer(list(order)))
    agreed = progress(store, 1)["agreement"]
    return agreed and SimpleNamespace(**agreed)


def test_a_worked_example(store):
    # The rank sums of the first task are 4, 5, 10, 11, so S = 37 and W = 12 * 37 / (9 * 60).
    first = {"a": (0, 1, 2, 3), "b": (1, 0, 2, 3), "c": (0, 1, 3, 2)}
    agreed = agreement(store, [first, {"a": (0, 1), "b": (0, 1)}, {"c": (1, 0)}])
    assert (agreed.tasks, agreed.same) == (2, 0.5)
    assert agreed.w == pytest.approx((444 / 540 + 1) / 2)
    assert agreed.chance_w == pytest.approx((1 / 3 + 1 / 2) / 2)
    assert agreed.tau == pytest.approx((5 / 9 + 1) / 2)
    assert [tuple(pair.values()) for pair in agreed.pairs] == [
        (("a", "b"), 2, pytest.approx(5 / 6), 0.5),
        (("a", "c"), 1, pytest.approx(2 / 3), 0),
        (("b", "c"), 1, pytest.approx(1 / 3), 0),
    ]


def test_one_annotator_has_no_agreement(store):
    assert agreement(store, [{"a": (0, 1)}]) is None


def test_equal_items_are_interchangeable():
    assert canonical_order(["Stir.", "Add milk.", "Stir."], [2, 1, 0]) == (0, 1, 2)


@given(ORDERS)
def test_w_follows_from_the_mean_spearman_correlation(orders):
    m, n = len(orders), len(orders[0])
    squares = [sum((a.index(item) - b.index(item)) ** 2 for item in a) for a, b in combinations(orders, 2)]
    rho = 1 - 6 * sum(squares) / len(squares) / (n**3 - n)
    assert kendall_w(orders) == pytest.approx(((m - 1) * rho + 1) / m)


@given(ORDERS)
def test_no_order_is_much_nearer_than_the_consensus(orders):
    found = consensus(orders).order
    assert sorted(found) == sorted(orders[0])
    assert distance(found, orders) <= min(distance(order, orders) for order in orders)
    for order in permutations(found):
        if all(distance(pair, orders) < len(orders) / 2 for pair in combinations(order, 2)):  # a majority for each pair
            assert found == order


def test_the_consensus_may_be_an_order_that_no_one_gave():
    found = consensus([(1, 0, 2, 3), (0, 2, 1, 3), (0, 1, 3, 2)])
    assert (found.order, found.is_tied) == ((0, 1, 2, 3), False)


def test_two_who_differ_are_a_tie():
    found = consensus([(1, 0, 2), (0, 2, 1)])
    assert (found.order, found.is_tied) == ((1, 0, 2), True)


@given(ORDERS)
def test_the_nearest_tau_is_the_highest_of_the_plain_ones(orders):
    one, *others = orders
    assert nearest_tau([one], others) == max(kendall_tau(one, other) for other in others)


def test_people_agree_if_they_accept_some_one_order():
    x, y, z = (0, 1, 2), (0, 2, 1), (2, 1, 0)
    agreed = task_agreement({"a": (z, x), "b": (x,), "c": (y, x)})
    assert (agreed.tau, agreed.w, agreed.same) == (1, 1, 1)
    in_a_ring = task_agreement({"a": (x, y), "b": (y, z), "c": (z, x)})
    assert (in_a_ring.tau, in_a_ring.same) == (1, 0)
