import pytest

import sentorder

ITEMS = """
1. She planted the seeds in a pot on her balcony.
2. Octopuses have three hearts.
3. Two weeks later, the first shoots appeared.
4. Mira bought a packet of bean seeds.
"""
QUESTION = "Identify the odd one out." + ITEMS


@pytest.mark.parametrize(
    ("line", "has_stray"),
    [
        ("Odd one out", True),
        ("Which sentence doesn't belong in the paragraph?", True),
        ("Find the irrelevant sentence.", True),
        ("Put the sentences in order. There is one extra sentence.", True),
        ("Cross out the sentence that does not fit.", True),
        ("The Odd One Out", False),
        ("Put the sentences in order.", False),
    ],
)
def test_a_question_says_whether_it_has_a_stray(line, has_stray):
    assert [sentorder.parse(text).has_stray for text in (line + ITEMS, f"{ITEMS}\n{line}")] == [has_stray] * 2


def test_the_answer_names_the_stray_and_orders_the_rest(orderer):
    steps = []
    result = orderer.order(sentorder.parse(QUESTION), on_step=steps.append)
    assert (result.stray.item, result.order, len(result.items), len(result.joins)) == (1, [3, 0, 2], 4, 2)
    assert result.written_answer == "2 is the odd one out. The rest: 4 1 3"
    assert result.confidence <= result.to_dict()["stray"]["probability"]
    assert steps[-1].kept[0].prefix == (3, 0, 2)
    assert "The odd one out: Octopuses have three hearts." in result.notes


def test_a_pinned_item_is_not_the_stray(orderer):
    passage = sentorder.parse(QUESTION)
    result = orderer.order(passage, last=1, together=[[3, 0]], verify=False)
    assert (result.stray.item, result.order) == (2, [3, 0, 1])
    with pytest.raises(sentorder.InputError, match="Release one"):
        orderer.order(passage, together=[[0, 1], [2, 3]])
