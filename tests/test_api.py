import pytest
from texts import BAKING, EXAM, GARDEN, JUMBLED_BAKING


def test_order_items(server):
    status, result = server.call("api/order", {"items": JUMBLED_BAKING, "beam_size": None})
    assert (status, result["sentences"], len(result["trace"]["steps"])) == (200, BAKING, 5)
    assert server.call("api/score", {"items": BAKING})[1]["coherence"] == pytest.approx(result["coherence"])


def test_order_text_with_options(server):
    assert server.call("api/order", {"text": EXAM})[1]["answer"] == "Q R P"
    result = server.call("api/order", {"text": EXAM, "first": 0, "verify": False})[1]
    assert (result["order"][0], result["coherence"]) == (0, None)


def test_order_paragraphs(server):
    for given in ({"text": "\n\n".join(GARDEN[::-1])}, {"items": GARDEN[::-1]}):
        assert server.call("api/order", given | {"split": "paragraphs"})[1]["text"] == "\n\n".join(GARDEN)


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ({}, 422, '"text"'),
        ({"text": "One. Two.", "items": GARDEN}, 422, "either"),
        ({"text": ""}, 422, "empty"),
        ({"text": "Only this."}, 422, "only one"),
        ({"text": ["One."]}, 422, "text must be text, not a list"),
        ({"text": "One. \ud800 Two."}, 422, "broken character"),
        ({"text": "a" * 50_001}, 422, "50,000"),
        ({"text": "One. Two.", "split": ["words"]}, 422, "Unknown split"),
        ({"items": {"a": 1}}, 422, "items must be a list, not an object"),
        ({"items": GARDEN, "method": ["joint"]}, 422, "Choose from"),
        ({"items": GARDEN, "first": 1.0}, 422, "whole number"),
        ({"items": GARDEN, "models": "elsewhere"}, 422, "Unknown option 'models'"),
        ({"items": GARDEN, "\ud800": 1}, 422, "Unknown option"),
        ({"text": "a" * 1_000_001}, 413, "50,000"),
        ([], 400, "JSON object"),
        (b"\xff{", 400, "JSON object"),
    ],
)
def test_bad_input_answers_4xx_with_its_cause(server, body, status, cause):
    answer = server.call("api/order", body)
    assert answer[0] == status
    assert cause in answer[1]["detail"]


def test_a_form_post_is_refused(server):
    assert server.call("api/order", {"items": GARDEN}, content_type="text/plain")[0] == 415


def test_health_says_why_the_models_did_not_load(start_server, tmp_path):
    (tmp_path / "joint.safetensors").write_text("cut off")
    with start_server("--models", tmp_path) as broken:
        for status, answer in (broken.settled_health(), broken.call("api/order", {"items": GARDEN})):
            assert status == 503
            assert "not a sentorder weight file" in answer["detail"]
