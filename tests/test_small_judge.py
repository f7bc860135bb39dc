"""The default effort's judge, as it ships."""

from dataclasses import replace

import pytest
from texts import BAKING, ESSAY, GARDEN, JUMBLED_BAKING

from sentorder import ModelError, Orderer
from sentorder.evaluation.examine import missing_judge
from sentorder.inspection.example import EXAMPLE
from sentorder.models import judge
from sentorder.models.adapter import JudgeAdapter
from sentorder.models.checkpoints import save_model
from sentorder.models.model_set import JUDGE_ADAPTER, SMALL_JUDGE_FILE, ModelSet
from sentorder.options import Options
from sentorder.search import JUDGE


@pytest.fixture(autouse=True)
def only_the_small_judge(monkeypatch):
    monkeypatch.setenv(judge.JUDGE_VARIABLE, "small")


@pytest.fixture(scope="module")
def judged():
    return Orderer()


def is_judged(result):
    return JUDGE in result.trace.finalists[0].terms


def test_by_default_it_has_the_last_word_on_a_short_passage(judged):
    reading = judged.read(JUMBLED_BAKING)
    result, plain = reading.order(), reading.order(weights={JUDGE: 0})
    assert (result.sentences, result.notes) == (BAKING, [])
    assert result.trace.steps[:-1] == plain.trace.steps[:-1]
    assert max(result.trace.finalists, key=lambda finalist: finalist.terms[JUDGE]).prefix == tuple(result.order)
    assert reading.follow(result.order)[-1].total == pytest.approx(result.trace.finalists[0].total, abs=1e-3)
    assert result.confidence > 0.5


def test_the_inspectors_example_fails_because_of_the_graph_as_the_docs_say(judged):
    reading = judged.read(EXAMPLE["items"])
    assert reading.order().order == [0, 1, 2, 5, 3, 4]
    assert reading.order(weights={"graph": 0}).order == EXAMPLE["truth"]


def test_a_given_beam_keeps_all_its_finalists(judged):
    finalists = judged.order(BAKING[:4], beam_size=12).trace.finalists
    assert [JUDGE in finalist.terms for finalist in finalists] == [True] * 12


def test_at_best_it_stands_in_for_the_large_one(judged):
    result = judged.order(GARDEN, effort="best")
    assert is_judged(result)
    assert result.notes == ["The effort Best ran without its judge, the large model. SENTORDER_JUDGE is small."]


@pytest.mark.parametrize(
    ("items", "options"),
    [
        (GARDEN, {"effort": "fast"}),
        (GARDEN, {"verify": False}),
        (GARDEN, {"method": "btsort"}),
        (GARDEN, {"weights": {JUDGE: 0}}),
        (GARDEN, {"weights": {"likelihood": 0}}),
        ([*ESSAY, " ".join(BAKING)], {"beam_size": 1}),
        ([f"Step {number}." for number in range(10)], {"beam_size": 1}),
    ],
)
def test_other_options_and_longer_passages_do_without_and_need_no_note(judged, items, options):
    result = judged.order(items, **options)
    assert (is_judged(result), result.notes) == (False, [])


def test_offline_there_is_an_answer_and_a_note_unless_it_is_turned_off(monkeypatch):
    def offline(name):
        raise ModelError("It could not be downloaded.")

    monkeypatch.setattr(judge, "locate", offline)
    orderer = Orderer()
    result = orderer.order(GARDEN[::-1])
    assert (result.sentences, is_judged(result)) == (GARDEN, False)
    assert result.notes == [
        "This ran without the small judge, so it is right less often. It could not be downloaded. "
        "Then start sentorder again."
    ]
    assert "without the small judge. It could not be downloaded" in missing_judge(orderer, Options())
    monkeypatch.setenv(judge.JUDGE_VARIABLE, "off")
    assert orderer.order(GARDEN).notes == []


def test_another_base_can_serve_and_an_adapter_must_fit_it(tiny_bases, tmp_path):
    replace(ModelSet().small_judge_calibration, base=tiny_bases["lm"]).save(tmp_path / SMALL_JUDGE_FILE)
    assert ModelSet(tmp_path).small_judge.model.config.hidden_size == 32
    save_model(JudgeAdapter("other", 2, {"model.layers.2.self_attn.q_proj": [32, 32]}), tmp_path / JUDGE_ADAPTER)
    with pytest.raises(ModelError, match=r"trained on other\. Name that as the base in small-judge\.json"):
        ModelSet(tmp_path).small_judge  # noqa: B018


def test_an_orderer_with_other_models_shares_the_language_models_and_what_the_judge_has_read(judged, tmp_path):
    replace(judged._models.small_judge_calibration, confidence=[-9.0, 0, 0, 0, 0]).save(tmp_path / SMALL_JUDGE_FILE)
    other = judged.with_models(tmp_path)
    assert other.order(GARDEN).confidence < 0.001 < judged.order(GARDEN).confidence
    sharing = other._models
    assert sharing.cover.language_model is judged._models.cover.language_model
    assert sharing.passes(GARDEN).small_judge is judged._models.passes(GARDEN).small_judge
    assert sharing.passes(BAKING).small_judge is not judged._models.passes(GARDEN).small_judge
