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


OCTOPUS = "Octopuses have three hearts."
PARKING = [
    "Free parking in the town centre is not free at all.",
    "The council spends a fortune on maintaining the car parks every year.",
    "That money comes from every taxpayer, including those who do not own a car.",
    "A small parking charge would put the cost on the drivers instead.",
]


@pytest.mark.parametrize("at", [0, 2, 4])
def test_a_stray_is_named_and_not_moved(orderer, at):
    check = orderer.check([*PARKING[:at], OCTOPUS, *PARKING[at:]])
    assert (check.strays, check.moves, check.breaks) == ([at], [], [])
    assert check.stray_probabilities[at] == max(check.stray_probabilities) > 0.5


def test_pinned_sentences_and_whole_paragraphs_are_never_strays(orderer):
    assert 0 not in orderer.check([OCTOPUS, *PARKING], pins={0: 0}).strays
    check = orderer.check([OCTOPUS, *PARKING], are_paragraphs=True)
    assert (check.strays, check.breaks, check.stray_probabilities) == ([], [], [0] * 5)


def test_the_likeliest_break_is_where_two_paragraphs_ran_together(orderer):
    odds = orderer.check([*PARKING, *GARDEN]).break_probabilities
    assert odds[4] == max(odds) > 0.5
    assert odds[:2] == [0, 0]
    assert odds[-1] == 0
    assert orderer.check([*PARKING, *GARDEN], together=[[3, 4]]).break_probabilities[4] == 0


def test_a_stray_goes_home_if_it_has_one(orderer):
    paragraphs = [PARKING, [], [*GARDEN[:1], *GARDEN[2:]], ["Too long."] * 50]
    home = orderer.find_home(GARDEN[1], paragraphs)
    assert (home.paragraph, home.position) == (2, 1)
    assert orderer.find_home(OCTOPUS, paragraphs) is None
    assert orderer.find_home(OCTOPUS, []) is None
    for bad, cause in [(PARKING, "lists of sentences"), ([[" "]], "paragraph 1"), ([["a" * 500_001]], "limit")]:
        with pytest.raises(InputError, match=cause):
            orderer.find_home(OCTOPUS, bad)


def test_a_cue_is_a_word_that_points_back(orderer):
    bees = ["Bees collect nectar and pollen from flowers.", "These provide the colony with sugar and protein.", OCTOPUS]
    cue, none = orderer.explain(bees)
    assert (cue.item, cue.word, bees[1][cue.start : cue.end], cue.repeats, none) == (1, "These", "These", False, None)
    assert orderer.explain(bees, [1, 0]) == [None, cue]
    with pytest.raises(InputError, match="from 0 to 1"):
        orderer.explain(bees, [2])


def test_the_model_decides_whether_a_pointing_word_is_a_cue(orderer, monkeypatch):
    items = ["Ann met Bob.", "Then she told him."]  # the candidates are the last sentence's words, but for "told"
    for strengths, word in [([9, 8.9, 5, 8], "she"), ([9, 8.5, 8.5, 9], None), ([1, -5, 1, 1], None)]:
        monkeypatch.setattr("sentorder.decoding.cues._strengths", lambda *_, given=strengths: given)
        assert getattr(orderer.explain(items)[0], "word", None) == word
