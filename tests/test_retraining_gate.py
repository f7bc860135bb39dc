import math
import random
from collections import Counter
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from retraining_setup import passages
from texts import GARDEN

from sentorder import InputError
from sentorder.learning.retraining import dataset, gate
from sentorder.learning.retraining.dataset import Labelled
from sentorder.learning.retraining.gate import Attempt
from sentorder.store import Correction
from sentorder.text.limits import checked_items

LESSONS = [Labelled(passage) for passage in passages(100)]
RIGHT, NEAR, REVERSED = (Attempt(order, 0.5) for order in ([0, 1, 2, 3], [1, 0, 2, 3], [3, 2, 1, 0]))


@given(st.permutations(range(3)), st.permutations(range(3)))
def test_a_labelled_passage_keeps_the_suggestion_as_its_mistake(order, suggestion):
    passage = Labelled.of(Correction("key", 1, GARDEN, order, suggestion, "annotators"))
    assert [passage.sentences[index] for index in passage.suggestion] == [GARDEN[index] for index in suggestion]
    assert (passage.mistake is None) == (order == suggestion)


def test_a_mistake_is_a_difference_in_text():
    assert Labelled(["Knock.", "Knock.", "Who is there?"], [1, 0, 2]).mistake is None
    assert Labelled(GARDEN, [0, 2, 1]).opening(2).mistake is None
    assert Labelled(GARDEN, [2, 1, 0]).opening(2).mistake == [1, 0]


def test_a_passage_stays_on_its_side_however_it_is_written():
    rng = random.Random(0)
    rewritten = [Labelled([f" {text.upper()}" for text in rng.sample(one.sentences, 5)]) for one in LESSONS]
    held_out = {passage.key for passage in dataset.to_hold_out(LESSONS)}
    assert 10 < len(held_out) < 30
    assert held_out == {passage.key for passage in dataset.to_hold_out(rewritten)}
    assert held_out.isdisjoint(passage.key for passage in dataset.to_learn(rewritten, set()))


def test_the_held_out_rule_never_changes():
    """A release that changed it would judge models on passages that they had learned."""
    assert (Labelled(GARDEN).key, dataset.HELD_OUT_ONE_IN) == ("50da04b38e27411e", 5)


def test_a_large_store_is_learned_a_part_at_a_time():
    first = dataset.within_budget(dataset.to_learn(LESSONS, set()), 300, cost=lambda _: 10)
    second = dataset.within_budget(dataset.to_learn(LESSONS, {one.digest for one in first}), 300, cost=lambda _: 10)
    assert (len(first), len({one.key for one in first + second})) == (30, 60)


def test_too_few_corrections_are_told_how_many_more():
    assert "has 38. Save or annotate 12 more" in dataset.shortage(LESSONS[:38])
    assert "0 are held out. Save or annotate 25 more" in dataset.shortage(dataset.to_learn(LESSONS, set()))
    assert dataset.shortage(LESSONS[:50]) is None


@pytest.mark.parametrize("budget", [0, -1, 101, math.nan, True, "2", None])
def test_a_bad_budget_is_refused(budget):
    with pytest.raises(InputError, match="budget"):
        dataset.check(LESSONS, budget)


def test_the_general_set_can_be_ordered():
    general = dataset.general_set()
    assert Counter(len(checked_items(one.sentences)) >= 4 for one in general) == {True: 36}
    assert len({one.key for one in general}) == 36


def test_a_comparison_worked_by_hand():
    comparison = gate.compare([(NEAR, RIGHT), (RIGHT, RIGHT)])
    assert [comparison["tau"][part]["value"] for part in ("before", "after", "change")] == pytest.approx(
        [5 / 6, 1, 1 / 6]
    )
    assert [comparison["pmr"]["change"][bound] for bound in ("low", "value", "high")] == [0, 0.5, 1]


@pytest.mark.parametrize(
    ("held_out", "general", "passes", "reason"),
    [
        ([(NEAR, RIGHT)] * 10, [(RIGHT, RIGHT)], True, "clearly better"),
        ([(NEAR, RIGHT)] * 5, [(RIGHT, RIGHT)], True, "could be chance"),  # the interval is above 0, but p = 0.06
        ([(NEAR, RIGHT)] * 2 + [(RIGHT, NEAR)], [(RIGHT, NEAR)] + [(RIGHT, RIGHT)] * 9, True, "could be chance"),
        ([(NEAR, RIGHT), (RIGHT, NEAR)], [(NEAR, RIGHT)], False, "no better."),
        ([(RIGHT, NEAR)] * 10, [(NEAR, RIGHT)], False, "no better."),
        ([(REVERSED, RIGHT), (REVERSED, REVERSED)] * 5, [(RIGHT, RIGHT)], False, "than chance"),
        ([(NEAR, RIGHT)] * 10, [(RIGHT, NEAR)] + [(RIGHT, RIGHT)] * 3, False, "fell by 0.083"),
    ],
)
def test_only_a_better_model_passes(held_out, general, passes, reason):
    verdict = gate.judge(gate.compare(held_out), gate.compare(general))
    assert verdict[0] == passes
    assert reason in verdict[1]


def test_the_confidence_moves_towards_the_share_right_as_evidence_grows():
    assert gate.confidence_shift([RIGHT, NEAR] * 20) == 0
    few, many = (gate.confidence_shift([RIGHT, NEAR, NEAR, NEAR] * times) for times in (1, 500))
    assert -0.25 < few < 0
    assert many == pytest.approx(math.log(1 / 3), abs=0.02)


def test_a_right_order_is_no_mistake_and_no_error():
    passage = Labelled.of(Correction("key", 1, GARDEN, [2, 0, 1], [2, 1, 0], "annotators", also=[[2, 1, 0]]))
    assert (passage.suggestion, passage.also, passage.mistake) == ([0, 2, 1], [[0, 2, 1]], None)
    assert Labelled(GARDEN, [1, 2, 0], [[1, 0, 2]]).mistake == [1, 2, 0]
    assert Labelled(GARDEN, [1, 2, 0], [[1, 0, 2]]).opening(2).mistake is None
    result = SimpleNamespace(sentences=[GARDEN[index] for index in (1, 0, 2)], probability=0.5)
    assert [Attempt.of(result, GARDEN, also).exact for also in ([], [[2, 1, 0], [1, 0, 2]])] == [False, True]
