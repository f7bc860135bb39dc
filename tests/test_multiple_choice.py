"""An exam's options, and doubtful pastes, with the shipped models."""

import json

import pytest
from texts import BAKING

from sentorder import order_file, parse
from sentorder.decoding.multiple_choice import NONE_FITS

QUESTION = f"7.\nS1: {BAKING[0]}\nP: {BAKING[3]}\nQ: {BAKING[1]}\nR: {BAKING[2]}\nS6: {BAKING[4]}\n"


def test_the_answer_is_an_option_and_surer_for_it(orderer):
    free, result = (orderer.order(parse(QUESTION + options)) for options in ("", "(a) PQR (b) QRP (c) RPQ (d) PRQ"))
    assert (result.written_answer, result.answer, result.sentences) == ("(b) Q R P", "S1 Q R P S6", BAKING)
    assert (free.written_answer, free.choice) == (free.answer, None)
    assert free.confidence <= result.confidence <= min(result.joins) <= 1
    assert len(result.alternatives) == 3
    assert not any("among the options" in note for note in result.notes)
    assert json.loads(json.dumps(result.to_dict(), allow_nan=False))["choice"]["label"] == "(b)"


def test_it_says_so_if_the_best_order_is_not_offered(orderer):
    result = orderer.order(parse(QUESTION + "1) P-R-Q\n2) Q-P-R"))
    assert (result.written_answer, result.answer) == ("2) Q P R", "S1 Q P R S6")
    assert result.notes[-1] == "The best order that was found, S1 Q R P S6, is not among the options."


def test_pins_rule_options_out(orderer):
    passage = parse(QUESTION + "(a) PQR (b) QRP")
    assert orderer.order(passage, pins={1: 1}).choice.label == "(a)"
    result = orderer.order(passage, pins={3: 1})
    assert (result.choice, result.order[1], result.notes[-1]) == (None, 3, NONE_FITS)


@pytest.mark.parametrize("way", ["order", "order_many", "order_file"])
def test_a_doubtful_reading_has_no_confidence(orderer, tmp_path, way):
    text = f"P. {BAKING[1]}\nQ. {BAKING[0]}\nR. {BAKING[2]}\n(a) PQRS (b) QPSR (c) SRQP"
    (file := tmp_path / "exam.txt").write_text(text)
    result = {
        "order": lambda: orderer.order(parse(text)),
        "order_many": lambda: orderer.order_many([parse(text)])[0],
        "order_file": lambda: next(order_file(file, orderer)).result,
    }[way]()
    assert (result.confidence, result.joins, result.to_dict()["confidence"]) == (None, [], None)
    assert result.doubts and result.doubts[0] in result.notes
    assert "likely" not in result._repr_html_()
