"""Whole retrainings of tiny models, in this process."""

import json
import math
from itertools import permutations

import pytest
import torch
from retraining_setup import activate_tiny_models, annotate, passages

from sentorder import InputError, Orderer
from sentorder.cli import main
from sentorder.learning.objectives.joint import joint_loss
from sentorder.learning.retraining import dataset, gate, job, pipeline, start, tuning
from sentorder.learning.retraining.dataset import Labelled
from sentorder.models import versions
from sentorder.models.checkpoints import load_model, read_tensors
from sentorder.models.joint.network import Joint
from sentorder.models.model_set import ModelSet
from sentorder.store import Store

LESSONS = [Labelled(passage) for passage in passages(50)]
SMALLEST = 0.001  # a budget for five passages


@pytest.fixture(autouse=True)
def tiny_home(tmp_path, monkeypatch, tiny_bases):
    monkeypatch.setenv("SENTORDER_HOME", str(tmp_path))
    activate_tiny_models(tiny_bases)
    monkeypatch.setattr(pipeline, "general_set", lambda: [Labelled(passage) for passage in passages(100)[-3:]])
    for objective in (tuning.ProposerTuning, tuning.VerifierTuning):  # they start from nothing
        rates = {"learning_rate": 1e-2, "base_learning_rate": 3e-3}
        monkeypatch.setattr(objective, "schedule", objective.schedule.model_copy(update=rates))


def test_retrain_learns_the_corrections_and_promotes_the_result(capsys):
    annotate(Store(), 50)
    with pytest.raises(SystemExit) as exit_info:
        main(["retrain", "--json"])
    version = json.loads(capsys.readouterr().out)
    assert not exit_info.value.code
    assert [version[key] for key in ("name", "parent", "passed", "active")] == ["v2", "v1", True, True]
    assert version["trained_on"] + version["held_out"]["passages"] == 50
    assert version["mistakes"] > 30
    assert all(losses[-1] < losses[0] for losses in version["losses"].values())
    assert set(version["losses"]) == {job.PROPOSER, job.VERIFIER}
    assert job.status()["state"] == "finished"

    unseen, old, new = passages(60)[-1], versions.folder("v1"), versions.active_folder()
    result = Orderer(new).order(sorted(unseen), beam_size=120)
    graph_terms = {candidate.prefix: candidate.terms["graph"] for candidate in result.trace.finalists}
    assert result.options.verifier == "joint"
    assert result.sentences == unseen != Orderer(old).order(unseen).sentences
    assert graph_terms[tuple(result.order)] > sorted(graph_terms.values())[100]
    moved = ModelSet(new).fitted("joint+joint").confidence[0] - ModelSet(old).fitted("joint+joint").confidence[0]
    assert moved == pytest.approx(version["confidence_shift"]) != 0
    assert dataset.learned_by(new) == {passage.digest for passage in LESSONS if not passage.is_held_out}

    with pytest.raises(SystemExit):
        main(["models"])
    assert "v2 (active)" in (listing := capsys.readouterr().out) and "held-out corrections, with 95%" in listing


def test_a_model_that_fails_the_gate_is_kept_but_not_used(monkeypatch):
    monkeypatch.setattr(tuning, "KEPT_SHARE", 0)
    (versions.root() / "unfinished").mkdir()
    (versions.root() / "unfinished" / "joint.checkpoint").write_text("what a crash left")
    name = start.retrain(LESSONS, SMALLEST)
    assert (name, versions.record(name)["passed"], versions.active()) == ("v2", False, "v1")
    old, new = (read_tensors(versions.folder(version) / "joint.safetensors")[0] for version in ("v1", "v2"))
    torch.testing.assert_close(new, old)


def test_only_the_upper_layers_are_tuned_and_all_are_kept(monkeypatch):
    monkeypatch.setattr(tuning, "TUNED_LAYERS", 1)
    old, new = (
        read_tensors(versions.folder(v) / "joint.safetensors")[0] for v in ("v1", start.retrain(LESSONS, SMALLEST))
    )
    assert old.keys() == new.keys()
    assert {name.split(".")[1] for name in old if "lora" in name and not old[name].equal(new[name])} == {"2"}


def test_a_rollback_during_the_run_is_respected(monkeypatch):
    monkeypatch.setattr(gate, "judge", lambda *_: (versions.roll_back() == "shipped", "It is better."))
    assert versions.record(start.retrain(LESSONS, SMALLEST))["passed"]
    assert versions.active() == "shipped"


def test_the_wrong_suggestion_is_a_hard_negative_for_both_models(monkeypatch):
    joint, truth = load_model(Joint, versions.active_folder() / "joint.safetensors"), LESSONS[0].sentences
    monkeypatch.setattr(torch, "randperm", lambda _: torch.tensor([2, 0, 4, 1, 3]))
    logits = joint.heads(*joint.item_states([joint.encode([truth[index] for index in (2, 0, 4, 1, 3)])]))
    right, wrong = (
        joint_loss(logits, torch.tensor(order).argsort()).item() for order in ([1, 3, 0, 4, 2], [1, 3, 4, 2, 0])
    )

    def loss(suggestion, *also):
        return 5 * tuning.ProposerTuning(joint, [])([Labelled(truth, suggestion, list(also))]).item()

    assert loss([0, 1, 2, 3, 4]) == pytest.approx(right)
    assert loss([0, 1, 3, 4, 2]) == pytest.approx(right + tuning.MISTAKE_WEIGHT * math.log1p(math.exp(right - wrong)))
    models = ModelSet(versions.active_folder())
    assert tuning.read_orders(models, Labelled(truth, [0, 1, 3, 4, 2]))[0].stages[1] == (0, 1, 3, 4, 2)

    assert loss([0, 1, 3, 4, 2], [0, 1, 3, 4, 2]) == pytest.approx((right + wrong) / 2)  # unless it is right too
    for order in permutations(range(3)):
        assert order not in tuning.read_orders(models, Labelled(truth[:3], [*order], [[*order]]))[0].stages[1:]
    contrast, _ = tuning.read_orders(models, Labelled(truth, [1, 0, 2, 4, 3], [[1, 0, 2, 3, 4]]))
    assert [(0, 1) in contrast.ranked_pairs(length) for length in range(1, 6)] == [False, False, False, True, True]


def test_passages_of_any_size_can_be_learned():
    long = [Labelled([f"{text} {number}" for number in range(10) for text in one.sentences]) for one in LESSONS[:25]]
    pairs = [Labelled(one.sentences[:2][::step] * times) for one in LESSONS for step, times in ((1, 1), (-1, 2))]
    odd = dataset.to_learn(long, set())[:2] + dataset.to_learn(pairs, set())[:6] + dataset.to_hold_out(pairs) * 3
    assert versions.record(start.retrain(odd * 2, 0.1))["trained_on"] > 5


@pytest.mark.parametrize(
    ("act", "error", "state"),
    [(job.cancel, job.Cancelled, "cancelled"), (lambda: start.retrain(LESSONS), InputError, "failed")],
    ids=["cancel", "a second retraining"],
)
def test_a_run_that_stops_leaves_nothing_behind(act, error, state):
    def on_progress(stage, done, *_):
        if (stage, done) == (job.READING, 1):  # the proposer is already on disk
            act()

    with pytest.raises(error, match="already running" if error is InputError else None):
        start.retrain(LESSONS, SMALLEST, on_progress=on_progress)
    assert (job.status()["state"], versions.active()) == (state, "v1")
    assert [path.name for path in versions.root().iterdir() if path.is_dir()] == ["v1"]


@pytest.mark.parametrize(
    ("arguments", "cause"), [([], "and has 3. Save or annotate 47 more"), (["--cancel"], "nothing")]
)
def test_the_command_refuses_in_one_line(capsys, arguments, cause):
    annotate(Store(), 3)
    with pytest.raises(SystemExit) as exit_info:
        main(["retrain", *arguments])
    (line,) = capsys.readouterr().err.splitlines()
    assert (exit_info.value.code, cause in line) == (2, True)
