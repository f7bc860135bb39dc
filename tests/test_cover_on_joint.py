"""The default verifier, and when "auto" chooses another."""

from dataclasses import replace
from shutil import copyfile

import pytest
import torch
from texts import BAKING, GARDEN, JUMBLED_BAKING

from sentorder import InputError, Orderer
from sentorder.models.checkpoints import save_model
from sentorder.models.cover.joint import with_paragraph
from sentorder.models.joint.network import Joint
from sentorder.models.model_set import ModelSet
from sentorder.options import Options
from sentorder.runtime.paths import SHIPPED_MODELS


def test_the_paragraphs_node_is_the_mean_of_the_items_so_far():
    nodes = with_paragraph(torch.tensor([[2.0], [4.0], [9.0]]))
    assert nodes.tolist() == [[[2], [2]], [[4], [3]], [[9], [5]]]


def test_nothing_needs_the_language_model_by_default(fresh_orderer, monkeypatch):
    monkeypatch.setattr(ModelSet, "language_model", property(lambda _: pytest.fail("It would be downloaded.")))
    result = fresh_orderer.order(JUMBLED_BAKING)
    assert (result.options.verifier, result.sentences) == ("joint", BAKING)
    assert fresh_orderer.score(BAKING) == pytest.approx(result.coherence)
    assert fresh_orderer.score(BAKING) > 0.5 > fresh_orderer.score(JUMBLED_BAKING)
    assert fresh_orderer.check([*BAKING[1:], BAKING[0]]).moves[0].order == [4, 0, 1, 2, 3]
    assert fresh_orderer.place([*BAKING[:2], *BAKING[3:]], BAKING[2])[0].position == 2
    assert fresh_orderer.find_home(GARDEN[1], [BAKING, GARDEN[::2]]).paragraph == 1


def test_cover_and_the_shuffled_marks_share_the_proposers_pass(fresh_orderer, monkeypatch):
    passes, item_states = [], Joint.item_states
    monkeypatch.setattr(Joint, "item_states", lambda *given: passes.append(given) or item_states(*given))
    fresh_orderer.order(JUMBLED_BAKING, effort="fast")
    fresh_orderer.score(BAKING)
    assert len(passes) == 1
    fresh_orderer.check(BAKING)
    assert [given[2] for given in passes[1:]] == [[True]] * (len(passes) - 1)  # only readings as a draft


@pytest.mark.parametrize(
    ("options", "verifier"),
    [
        ({"weights": {"graph": 2}}, "joint"),
        ({"weights": {"likelihood": 2}}, "lm"),
        ({"method": "slm"}, "lm"),
        ({"proposer": lambda items: None}, "lm"),
        ({"method": "slm", "verifier": "joint"}, "joint"),
    ],
)
def test_auto_follows_the_options(orderer, options, verifier):
    assert Options.of(**options).settled(orderer.models).verifier == verifier


@pytest.mark.parametrize(
    ("own", "verifier"),
    [(["joint"], "joint"), (["cover-lm"], "lm"), (["cover-lm", "cover-joint"], "joint"), (["slm"], "joint")],
)
def test_auto_takes_the_graph_that_a_folder_brings(tmp_path, own, verifier):
    for kind in own:
        copyfile(SHIPPED_MODELS / f"{kind}.safetensors", tmp_path / f"{kind}.safetensors")
    assert ModelSet(tmp_path).verifier == verifier


@pytest.mark.parametrize("other", ["joint", "calibration"])
def test_a_graph_is_not_used_on_a_joint_or_a_fit_that_it_was_not_made_for(orderer, tiny_bases, tmp_path, other):
    if other == "joint":
        save_model(Joint(tiny_bases["modernbert"], head_size=32, rank=4), tmp_path / "joint.safetensors")
    else:
        replace(orderer.models.calibration, on_joint=None).save(tmp_path / "calibration.json")
    assert ModelSet(tmp_path).verifier == "lm"
    with pytest.raises(InputError, match="no CoVer graph for their Joint"):
        Orderer(tmp_path).order(GARDEN, verifier="joint")


@pytest.mark.parametrize("options", [{}, {"effort": "fast"}, {"verify": False}, {"verifier": "lm"}, {"method": "slm"}])
def test_the_options_know_their_terms(orderer, options):
    result = orderer.order(GARDEN, **options)
    assert result.options.terms == list(result.trace.finalists[0].terms)


@pytest.mark.parametrize(("verifier", "is_changed"), [("lm", True), ("joint", False)])
def test_each_backbone_has_its_own_fit_of_the_joins(orderer, tmp_path, verifier, is_changed):
    replace(orderer.models.calibration, joins=[-9, 0, 0, 0, 0]).save(tmp_path / "calibration.json")
    usual, edited = (one.order(GARDEN, verifier=verifier).joins for one in (orderer, orderer.with_models(tmp_path)))
    assert (edited != pytest.approx(usual)) == is_changed
