"""Every method and verifier, with the shipped models."""

import pytest
from texts import BAKING, GARDEN, JUMBLED_BAKING

from sentorder import InputError, Orderer
from sentorder.inspection import trace_file
from sentorder.inspection.run import inspect
from sentorder.runtime.paths import SHIPPED_MODELS
from sentorder.search import Verdict
from sentorder.systems import METHODS, VERIFIERS, Backbone, Method
from sentorder.systems.base import Proposal, ProposerModel, VerifierModel

ITEMS = [BAKING[i] for i in (2, 0, 3, 1)]


@pytest.mark.parametrize("verifier", [None, *VERIFIERS])
@pytest.mark.parametrize("method", METHODS)
def test_each_system_orders_alike_in_any_paste_order_and_keeps_to_pins(orderer, method, verifier):
    options = {"method": method, "verify": bool(verifier), "verifier": verifier or "lm"}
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
    plain, weighted = (
        reading.follow(range(5), verifier="lm", weights=w)[-1].terms for w in (None, {"graph": 2, "likelihood": 0})
    )
    assert weighted == pytest.approx(plain | {"graph": 2 * plain["graph"], "likelihood": 0})


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"prefix": [0, 0]}, "different indices from 0 to 3"),
        ({"prefix": "01"}, "different indices"),
        ({"prefix": [1], "first": 2}, "prefix contradicts the fixed first item: “Omar .*” and “An hour"),
        ({"prefix": [1, 2], "last": 2}, "contradicts the fixed last item: “An hour .* both place 2 and place 4"),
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
    for name in ("joint", "cover-joint", "cover-lm", "pairwise", "berson", "cover-encoder"):
        (tmp_path / f"{name}.safetensors").write_text("unreadable")
    assert len(Orderer(tmp_path).order(ITEMS, method="slm", verify=False).order) == 4


def test_the_shipped_weights_are_under_130_mb():
    assert sum(path.stat().st_size for path in SHIPPED_MODELS.iterdir()) < 130e6


def by_length(items):
    return lambda prefix: {index: -len(item) * (len(items) - len(prefix)) for index, item in enumerate(items)}


class ShortFirst(ProposerModel):
    def propose(self, pins, is_verified):
        return Proposal(by_length(self.passes.items))


class LongLast(VerifierModel):
    def __init__(self, passes):
        self._items = passes.items

    def __call__(self, prefixes):
        return [Verdict({"length": float(len(self._items[prefix[-1]]))}, 0.5) for prefix in prefixes]


def test_a_new_proposer_and_a_new_verifier_need_only_a_row_each(orderer, monkeypatch):
    monkeypatch.setitem(METHODS, "short", Method("Short first", f"{__name__}:ShortFirst"))
    monkeypatch.setitem(VERIFIERS, "long", Backbone("Long last", f"{__name__}:LongLast", terms=("length",)))
    reading, expected = orderer.read(GARDEN[::-1]), [1, 2, 0]
    run = inspect(reading, expected, method="short", verifier="long", weights={"length": 2})
    assert (run.diagnosis.kind, run.trace.finalists[0].terms["length"]) == ("right", 2 * len(GARDEN[2]))
    assert run.preferences[1][0] > 0.9
    assert "rough guide" in run.notes[0]
    assert trace_file.loads(trace_file.dumps([run]).encode()) == [run]
    assert reading.order(verifier="long", weights={"length": 0}).sentences == GARDEN
    for options in ({"verify": False}, {}):
        assert reading.order(proposer=by_length, **options).trace.finalists[0].terms == pytest.approx(
            reading.order(method="short", **options).trace.finalists[0].terms
        )


def test_an_own_proposer_without_a_verifier_loads_no_model(tmp_path):
    (tmp_path / "joint.safetensors").write_text("unreadable")
    assert Orderer(tmp_path).order(GARDEN, proposer=by_length, verify=False).order == [1, 0, 2]
