import json
from itertools import pairwise

import pytest

from sentorder import InputError, Result
from sentorder.search import Candidate, Step, Trace

GARDEN = [
    "Mira bought a packet of bean seeds.",
    "She planted the seeds in a pot on her balcony.",
    "Two weeks later, the first shoots appeared.",
    "The shoots grew into tall, leafy plants.",
    "At last she picked her own beans for dinner.",
]
SPOILED = [GARDEN[i] for i in (0, 4, 1, 2, 3)]


def test_a_good_paragraph_is_left_alone(orderer):
    check = orderer.check(GARDEN)
    assert (check.moves, check.weak_joins) == ([], [])
    assert min(check.joins) > 0.5
    assert check.coherence == pytest.approx(orderer.score(GARDEN), abs=1e-3)


def test_the_first_proposal_puts_a_misplaced_sentence_back(orderer):
    check = orderer.check(SPOILED)
    best = check.moves[0]
    assert (best.item, best.to, [SPOILED[i] for i in best.order]) == (1, 4, GARDEN)
    assert check.weak_joins == [0, 1]
    assert json.loads(json.dumps(check.to_dict()))["moves"][0]["order"] == best.order


def test_proposals_keep_to_pins_and_groups(orderer):
    assert all(move.order[1] == 1 for move in orderer.check(SPOILED, pins={1: 1}).moves)
    assert all((1, 2) in pairwise(move.order) for move in orderer.check(SPOILED, together=[[1, 2]]).moves)
    assert orderer.check(SPOILED, together=[range(5)]).moves == []
    with pytest.raises(InputError, match="own order breaks"):
        orderer.check(SPOILED, pins={1: 4})


def test_a_new_sentence_finds_its_place(orderer):
    placements = orderer.place([*GARDEN[:2], *GARDEN[3:]], GARDEN[2])
    assert placements[0].position == 2
    assert sorted(placement.position for placement in placements) == [0, 1, 2, 3, 4]
    assert sum(placement.probability for placement in placements) == pytest.approx(1)
    with pytest.raises(InputError, match="list of strings"):
        orderer.place(GARDEN[0], GARDEN[1])


def test_an_order_keeps_to_pins_and_groups_and_is_sure_of_a_fixed_join(orderer):
    result = orderer.order(GARDEN, pins={0: 2}, together=[[4, 1]])
    assert result.order[2] == 0
    assert result.joins[result.order.index(4)] == 1
    assert result.order[result.order.index(4) + 1] == 1
    assert all(result.confidence <= join <= 1 for join in result.joins)


def test_a_group_holds_the_chosen_one_of_two_equal_items(orderer):
    items = ["Nobody answered.", "Ben knocked.", "Nobody answered.", "He went home."]
    for group in ([1, 0], [1, 2]):
        assert tuple(group) in pairwise(orderer.order(items, verify=False, together=[group]).order)


def finished(*finalists):
    step = Step([Candidate(order, {"proposer": total}, kept=True) for order, total in finalists])
    return Result(list("abcd"), Trace([step]), 0.4, joins=[0.9, 0.45, 0.5])


def test_a_close_runner_up_is_a_rival_with_the_pin_that_rules_it_out():
    result = finished(((0, 1, 2, 3), -1.0), ((0, 2, 1, 3), -1.4))
    assert result.to_dict()["rival"] == {"order": [0, 2, 1, 3], "start": 1, "end": 3, "pin": [1, 1]}
    assert result.doubtful_joins == [1]
    assert finished(((0, 1, 2, 3), -1.0), ((0, 2, 1, 3), -4.0)).rival is None
