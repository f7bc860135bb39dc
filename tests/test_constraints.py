from itertools import pairwise, permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from test_search import EVERYTHING, random_scores, score_by_hand

from sentorder import InputError
from sentorder.options import Options
from sentorder.search import Beam, ChainProposer, LookAhead, NearestNeighbour, Search, chain


@st.composite
def wishes(draw):
    """Pins and groups that may well contradict each other, with the orders that meet them."""
    size = draw(st.integers(2, 6))
    pins = draw(st.lists(st.tuples(st.integers(0, size - 1), st.integers(0, size - 1)), max_size=2))
    items, cuts = draw(st.permutations(range(size))), sorted(draw(st.lists(st.integers(0, size), max_size=3)))
    together = [list(items[start:end]) for start, end in pairwise([0, *cuts])]
    joins = {join for group in together for join in pairwise(group)}
    orders = [o for o in permutations(range(size)) if all(o[p] == i for i, p in pins) and joins <= {*pairwise(o)}]
    return size, Options(pins=pins, together=together), orders


@given(wishes(), st.sampled_from([13, 0]), st.integers(0, 10**6))
def test_the_search_finds_exactly_the_orders_that_meet_the_wishes(wish, exact_limit, seed):
    size, options, orders = wish
    if not orders:
        with pytest.raises(InputError):
            options.check("x" * size)
        return
    pins, scores = options.constraints("x" * size), random_scores(size, seed)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(chain, "MAX_EXACT_ITEMS", exact_limit)
        proposer = ChainProposer(scores, pins)
    found = [candidate.prefix for candidate in Search(range(size), proposer, EVERYTHING, pins=pins).run().finalists]
    assert found == sorted(orders, key=lambda order: -score_by_hand(scores, order))
    assert scores.total(found[0]) == pytest.approx(score_by_hand(scores, found[0]))
    for offers in (None, LookAhead(scores.precedes, 1, pins), NearestNeighbour(scores.follows, pins)):
        narrow = Search(range(size), proposer, Beam(1), pins=pins, offers=offers).run()
        assert narrow.finalists[0].prefix in orders


def test_a_narrow_beam_packs_groups_between_the_pins_of_a_long_passage():
    together = [[*range(start, start + length)] for start, length in ((0, 7), (7, 7), (14, 9), (23, 11), (34, 12))]
    pins = Options(pins=[(49, 14), (48, 36)], together=together).constraints("x" * 50)
    order = Search(range(50), ChainProposer(random_scores(50, 1), pins), Beam(1), pins=pins).run().finalists[0].prefix
    assert (order[14], order[36]) == (49, 48)
    assert all({*pairwise(group)} <= {*pairwise(order)} for group in together)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"pins": [(0, 1), (2, 1)]}, "A pin contradicts a pin: .* cannot both be in place 2"),
        ({"pins": [(0, 1)], "first": 0}, "first item contradicts a pin: .* both place 1 and place 2"),
        ({"pins": [(0, 4)]}, "each from 0 to 3"),
        ({"pins": [0, 1]}, "pairs"),
        ({"pins": {"0": 1}}, "pairs"),
        ({"together": [0, 1]}, "groups of indices"),
        ({"together": [[0, 1], [1, 2]]}, "none of them twice"),
        ({"together": [[0, [1]]]}, "groups of indices"),
        ({"together": [[0, 1]], "last": 0}, "too close to an end"),
        ({"together": [[0, 1, 2]], "pins": [(3, 1)]}, "no room"),
    ],
)
def test_wishes_that_cannot_be_met_are_refused_with_the_reason(options, message):
    with pytest.raises(InputError, match=message):
        Options(**options).check("abcd")
