"""Every method and verifier, with the shipped models."""

import re
from pathlib import Path

import pytest
from texts import BAKING, JUMBLED_BAKING

from sentorder import InputError, Orderer
from sentorder.options import METHODS, VERIFIERS
from sentorder.runtime.paths import SHIPPED_MODELS

ITEMS = [BAKING[i] for i in (2, 0, 3, 1)]


@pytest.mark.parametrize("verifier", [None, *VERIFIERS])
@pytest.mark.parametrize("method", METHODS)
def test_each_system_orders_alike_in_any_paste_order_and_keeps_to_pins(orderer, method, verifier):
    options = {"method": method, "verify": bool(verifier), "verifier": verifier or "lm", "effort": "fast"}
    result = orderer.order(ITEMS, **options)
    assert sorted(result.order) == [0, 1, 2, 3]
    assert 0 < result.confidence < 1
    assert (result.coherence is None) == (verifier is None)
    assert orderer.order(ITEMS[::-1], **options).text == result.text
    followed = orderer.read(ITEMS).follow(result.order, **options)[-1]
    assert followed.terms == pytest.approx(result.trace.finalists[0].terms, abs=1e-3)
    pinned = orderer.order(ITEMS, **options, prefix=[2, 0], last=1)
    assert pinned.order == [2, 0, 3, 1]


@pytest.mark.parametrize("method", METHODS)
def test_each_proposer_knows_that_a_name_comes_before_its_pronoun(orderer, method):
    reading = orderer.read(["In the end he was glad that he had gone.", "Tom was invited to a party."])
    assert reading.order(method=method, verify=False).order == [1, 0]
    assert reading.preferences(method)[1, 0] == pytest.approx(1 - reading.preferences(method)[0, 1])
    assert reading.preferences(method)[1, 0] > 0.5


def test_weights_multiply_the_terms(orderer):
    reading = orderer.read(JUMBLED_BAKING)
    plain, weighted = (reading.follow(range(5), weights=w)[-1].terms for w in (None, {"graph": 2, "likelihood": 0}))
    assert weighted == pytest.approx(plain | {"graph": 2 * plain["graph"], "likelihood": 0})


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"prefix": [0, 0]}, "different indices from 0 to 3"),
        ({"prefix": "01"}, "different indices"),
        ({"prefix": [1], "first": 2}, "contradicts first=2"),
        ({"prefix": [1, 2], "last": 2}, "contradicts last=2"),
        ({"weights": {"luck": 1}}, "Unknown term 'luck'"),
        ({"weights": {"graph": float("nan")}}, "from 0 to 100"),
        ({"weights": [1]}, "must give terms their multipliers"),
    ],
)
def test_a_bad_prefix_or_weight_is_refused(orderer, options, cause):
    with pytest.raises(InputError, match=cause):
        orderer.order(ITEMS, **options)


@pytest.mark.parametrize("method", ["btsort", "berson"])
def test_the_pairwise_methods_refuse_long_passages(orderer, method):
    with pytest.raises(InputError, match=r"limit is 20 items.*joint"):
        orderer.order([f"Line {number}." for number in range(21)], method=method)


def test_a_methods_weights_load_only_when_it_is_used(tmp_path):
    for name in ("joint", "cover-lm", "pairwise", "berson", "cover-encoder"):
        (tmp_path / f"{name}.safetensors").write_text("unreadable")
    assert len(Orderer(tmp_path).order(ITEMS, method="slm", verify=False).order) == 4


def test_the_shipped_weights_are_under_100_mb():
    assert sum(path.stat().st_size for path in SHIPPED_MODELS.iterdir()) < 100e6


def test_the_docs_example_of_a_proposer(orderer, monkeypatch):
    monkeypatch.setattr("sentorder.Orderer", lambda: orderer, raising=False)
    page, names = (Path(__file__).parents[1] / "docs" / "papers.md").read_text("utf-8"), {}
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], names)
    assert names["result"].order == [1, 2, 0]
    assert len(names["result"].trace.finalists) == 6
    assert orderer.order(names["items"], proposer=names["short_first"], verify=False).order == [2, 0, 1]
