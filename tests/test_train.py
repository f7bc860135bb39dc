import bz2
import json
import math
import os
import random
import socket
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
import torch
from accelerate import Accelerator
from hypothesis import given
from hypothesis import strategies as st
from texts import BAKING, GARDEN, JUMBLED_BAKING

from sentorder import InputError, ModelError, Orderer
from sentorder.cli import main
from sentorder.learning import loop
from sentorder.learning.objectives.base import Setup
from sentorder.learning.objectives.cover import CoverObjective, JointCoverObjective, contrast_loss, margin_loss
from sentorder.learning.objectives.near_misses import near_misses
from sentorder.learning.objectives.permutations import Contrast, gradual_permutation
from sentorder.learning.recipe import Recipe
from sentorder.learning.trainer import train
from sentorder.models.checkpoints import read_tensors
from sentorder.models.cover.graph import Graph
from sentorder.models.lora import rank_of
from sentorder.runtime.paths import SHIPPED_MODELS, digest
from sentorder.systems import METHODS, VERIFIERS

MODELS = ["joint", "cover-joint", "cover-lm", "pairwise", "berson", "cover-encoder", "slm"]
RECIPES = Path(__file__).parents[1] / "training" / "recipes"

WORKER = """
import json, os, signal, sys
from pathlib import Path
from sentorder.learning import loop
from sentorder.learning import recipe
from sentorder.learning import trainer

def report(stage, done, total, loss=None):
    if loss is not None:
        print(json.dumps([done, loss]), flush=True)
        if done == 3 and folder.endswith("killed"):
            os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))

loop.CHECKPOINT_SECONDS = 0
for folder in sys.argv[2:]:
    trainer.train(recipe.Recipe.load(Path(sys.argv[1])), Path(folder), resume=True, on_progress=report)
"""


@pytest.fixture
def write_recipe(tmp_path, tiny_bases):
    (tmp_path / "corpus.jsonl").write_text("\n".join(json.dumps({"sentences": text}) for text in (BAKING, GARDEN)))
    particulars = {
        "joint": f"batch_size = 300\nsettings = {{base = '{tiny_bases['modernbert']}', head_size = 32, rank = 4}}",
        "cover-joint": "batch_size = 4\nnear_misses = 3\nsettings = {size = 16}",
        "cover-lm": f"batch_size = 4\nsettings = {{base = '{tiny_bases['lm']}', layer = 2, size = 16, dropout = 0.1}}",
        "pairwise": f"batch_size = 300\nsettings = {{base = '{tiny_bases['encoder']}', head_size = 32}}",
        "berson": "batch_size = 4\nsettings = {size = 16}",
        "cover-encoder": f"batch_size = 4\nsettings = {{base = '{tiny_bases['encoder']}', size = 16}}",
        "slm": f"batch_size = 4\nsettings = {{base = '{tiny_bases['encoder']}'}}",
    }

    def write(model, epochs=2):
        base_rate = 1e-5 if model == "cover-encoder" else 3e-3  # any faster, and its sigmoid saturates
        rates = f"learning_rate = 3e-3\nbase_learning_rate = {base_rate}"
        path = tmp_path / f"{model}.toml"
        path.write_text(
            f"model = '{model}'\ntokens = 1200\nepochs = {epochs}\n{rates}\n{particulars[model]}\n"
            "[corpora]\n'corpus.jsonl' = 1"
        )
        return path

    return write


def quiet(*_):
    pass


@given(st.integers(2, 12), st.integers())
def test_each_stage_of_a_gradual_permutation_swaps_two_more_items(size, seed):
    stages = gradual_permutation(size, random.Random(seed))
    assert [sum(item != place for place, item in enumerate(stage)) for stage in stages] == list(range(0, size + 1, 2))
    assert all(stage[item] == place for stage in stages for place, item in enumerate(stage))


def test_the_margin_loss_worked_by_hand():
    three_quarters = math.log(3)  # its sigmoid
    loss = margin_loss(torch.tensor([three_quarters, 0, 0]), torch.tensor([0, 0, three_quarters]))
    assert loss.item() == pytest.approx((0 + 0.1 + 0.35) / 3)


def test_a_cooldown_cuts_the_schedule_short(write_recipe, tmp_path):
    recipe, steps = Recipe.load(write_recipe("joint")).model_copy(update={"warmup": 0.2}), []
    cut = recipe.model_copy(update={"cooldown": (6, 8)})
    assert [loop.rate_share(step, 10, recipe) for step in (0, 2, 6, 7)] == [0.5, 1, 0.5, 0.375]
    assert [loop.rate_share(step, 10, cut) for step in (0, 2, 6, 7)] == [0.5, 1, 0.5, 0.25]
    train(cut, tmp_path, resume=False, on_progress=lambda _, done, total, loss: steps.append((done, total)))
    assert steps[-1] == (8, 8)


def test_the_result_is_the_mean_of_the_weights_after_the_given_step(write_recipe, tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    recipe, checkpoints = Recipe.load(write_recipe("joint")).model_copy(update={"average_after": 2}), []

    def keep(stage, done, *_):
        if stage == "Training" and done > 2:
            checkpoints.append(read_tensors(tmp_path / "joint.checkpoint")[0])

    result = read_tensors(train(recipe, tmp_path, resume=False, on_progress=keep))[0]
    assert len(checkpoints) > 2
    for name, tensor in result.items():
        mean = torch.stack([checkpoint[f"model/{name}"] for checkpoint in checkpoints]).mean(0)
        torch.testing.assert_close(tensor, mean.half())


def test_models_trained_from_recipes_learn_their_corpus(write_recipe, tmp_path, capsys):
    for model in MODELS:
        with pytest.raises(SystemExit) as exit_info:
            main(["train", str(write_recipe(model, epochs=25)), "--output", str(tmp_path / "out")])
        output = capsys.readouterr()
        assert not exit_info.value.code
        assert output.out.strip() == str(tmp_path / "out" / f"{model}.safetensors")
        assert "loss" in output.err and "left" in output.err
    orderer = Orderer(models=tmp_path / "out")
    for method in METHODS:
        assert orderer.order(JUMBLED_BAKING, method=method, verify=False).sentences == BAKING, method
    for verifier in VERIFIERS:
        finalists = orderer.order(BAKING, verifier=verifier, beam_size=120).trace.finalists
        assert (0, 1, 2, 3, 4) in [c.prefix for c in sorted(finalists, key=lambda c: -c.terms["graph"])[:6]], verifier
    train(Recipe.load(write_recipe("pairwise")), tmp_path, resume=False, on_progress=quiet)
    (tmp_path / "pairwise.safetensors").replace(tmp_path / "out" / "pairwise.safetensors")
    with pytest.raises(ModelError, match="another pair classifier"):
        Orderer(models=tmp_path / "out").order(BAKING, method="berson", verify=False)


@pytest.mark.parametrize("path", sorted(RECIPES.glob("*/*.toml")), ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_the_papers_recipes_run_on_a_tiny_model(write_recipe, tiny_bases, tmp_path, path):
    fields, losses = tomllib.loads(path.read_text("utf-8")), []
    for name in fields["corpora"]:
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_bytes((tmp_path / "corpus.jsonl").read_bytes())
    base = tiny_bases["deberta" if "deberta" in fields["settings"]["base"] else "encoder"]
    small = {"tokens": 500, "epochs": 2, "settings": fields["settings"] | {"base": base}}
    recipe = Recipe.load(path, tmp_path).model_copy(update=small)
    weights = train(recipe, tmp_path / "out", resume=False, on_progress=lambda *report: losses.extend(report[3:]))
    assert len(losses) > 1 and all(0 < loss < 20 for loss in losses)
    assert read_tensors(weights)[1]["settings"].items() >= small["settings"].items()


def test_a_run_can_start_from_another_model(write_recipe, tiny_bases, tmp_path):
    small = Recipe.load(write_recipe("joint")).model_copy(update={"settings": {"base": tiny_bases["encoder"]}})
    joint = train(small, tmp_path, resume=False, on_progress=quiet)
    recipe = Recipe.load(write_recipe("pairwise")).model_copy(update={"start_from": "joint", "base_learning_rate": 0})
    before, after = (read_tensors(p)[0] for p in (joint, train(recipe, tmp_path, resume=False, on_progress=quiet)))
    assert (shared := before.keys() & after.keys()) and all(before[name].equal(after[name]) for name in shared)
    with pytest.raises(InputError, match="does not fit"):  # the shipped Joint
        train(recipe, tmp_path / "elsewhere", resume=False, on_progress=quiet)


def test_berson_starts_its_own_encoder_from_the_pair_classifier(write_recipe, tiny_bases, tmp_path):
    classifier = Recipe.load(write_recipe("pairwise")).model_copy(update={"settings": {"base": tiny_bases["encoder"]}})
    before = read_tensors(train(classifier, tmp_path, resume=False, on_progress=quiet))[0]
    own = {"start_from": "pairwise", "base_learning_rate": 0, "settings": {"base": tiny_bases["encoder"], "size": 16}}
    recipe = Recipe.load(write_recipe("berson")).model_copy(update=own)
    after = read_tensors(train(recipe, tmp_path, resume=False, on_progress=quiet))[0]
    assert all(after[f"pairwise.{name}"].equal(before[name]) for name in before if name.startswith("encoder."))


def test_near_misses_are_joints_best_wrong_orders_and_are_found_once(write_recipe, tmp_path, monkeypatch):
    train(Recipe.load(write_recipe("joint", epochs=25)), tmp_path, resume=False, on_progress=quiet)
    recipe = Recipe.load(write_recipe("cover-lm")).model_copy(update={"near_misses": 3})
    best, *others = (c.prefix for c in Orderer(tmp_path).order(BAKING, verify=False).trace.finalists)
    assert best == (0, 1, 2, 3, 4)
    assert near_misses(Setup(recipe, tmp_path, torch.device("cpu"), quiet), [BAKING]) == [others[:3]]
    for objective, own in ((CoverObjective, recipe), (JointCoverObjective, Recipe.load(write_recipe("cover-joint")))):
        batches = objective(Setup(own, tmp_path, torch.device("cpu"), quiet)).batches
        assert any({*others[:3]} < {*contrast.stages} for contrast, _ in batches[0] + batches[1])
    monkeypatch.delattr("sentorder.decoding.reading.Reading.order")
    assert near_misses(Setup(recipe, tmp_path, torch.device("cpu"), quiet), [BAKING]) == [others[:3]]


def test_a_graph_whose_sigmoid_is_flat_is_drawn_back():
    graph = Graph(6)
    torch.nn.init.constant_(graph.output.weight, 1000)
    contrast_loss(graph, [(Contrast([(0, 1), (1, 0)]), torch.ones(2, 2, 2, 6))]).backward()
    assert graph.output.weight.grad.sum() > 0


def test_berson_keeps_a_copy_of_the_shipped_classifier_that_it_was_trained_on(write_recipe, tmp_path):
    recipe = Recipe.load(write_recipe("berson")).model_copy(update={"tokens": 1})
    weights = train(recipe, tmp_path / "out", resume=False, on_progress=quiet)
    assert read_tensors(weights)[1]["settings"]["encoder"] == digest(tmp_path / "out" / "pairwise.safetensors")


def test_two_processes_share_the_batches_and_a_killed_run_resumes(write_recipe, tmp_path):
    """Each step is checkpointed, and the first run's processes are killed outright after step 3."""
    script = tmp_path / "worker.py"
    script.write_text(WORKER)

    def launch(*folders):
        with socket.create_server(("127.0.0.1", 0)) as free:
            ring = {"WORLD_SIZE": "2", "MASTER_ADDR": "127.0.0.1", "MASTER_PORT": str(free.getsockname()[1])}
        command = [sys.executable, script, write_recipe("cover-encoder", epochs=4), *(tmp_path / f for f in folders)]
        ranks = [os.environ | ring | {"RANK": rank, "LOCAL_RANK": rank, "OMP_NUM_THREADS": "1"} for rank in "01"]
        workers = [subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) for env in ranks]
        return [
            [json.loads(line) for line in worker.communicate()[0].splitlines() if line[0] == "["] for worker in workers
        ]

    first, second = launch("whole", "killed")
    whole, steps = first[:-3], []
    assert [step for step, _ in whole] == list(range(1, len(whole) + 1))
    assert [loss for _, loss in whole[1:]] != [loss for _, loss in second[1 : len(whole)]]
    assert not (tmp_path / "killed" / "cover-encoder.safetensors").exists()
    assert launch("killed")[0] == whole[3:]
    assert len({(tmp_path / run / "cover-encoder.safetensors").read_bytes() for run in ("whole", "killed")}) == 1

    recipe = Recipe.load(write_recipe("cover-encoder", epochs=4))
    train(recipe, tmp_path / "alone", resume=False, on_progress=lambda *report: steps.extend(report[3:]))
    assert len(whole) == len(steps) // 2


def test_training_takes_the_name_that_the_cpu_has_among_several_processes(write_recipe, tmp_path, monkeypatch):
    monkeypatch.setattr(Accelerator, "device", torch.device("cpu:0"))
    weights = train(Recipe.load(write_recipe("cover-lm")), tmp_path, resume=False, on_progress=quiet)
    assert read_tensors(weights)[1]["kind"] == "cover-lm"


@pytest.mark.parametrize(("model", "average_after"), [("joint", 1), ("cover-lm", None), ("pairwise", 4), ("slm", None)])
def test_a_resumed_run_ends_where_an_unbroken_one_does(write_recipe, tmp_path, monkeypatch, model, average_after):
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    recipe, steps = Recipe.load(write_recipe(model)).model_copy(update={"average_after": average_after}), []

    def interrupt(stage, done, *_):
        if (stage, done) == ("Training", 3):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(recipe, tmp_path / "broken", resume=False, on_progress=interrupt)
    with pytest.raises(InputError, match="--resume"):
        train(recipe, tmp_path / "broken", resume=False, on_progress=quiet)
    with pytest.raises(InputError, match="another recipe"):
        train(recipe.model_copy(update={"epochs": 3}), tmp_path / "broken", resume=True, on_progress=quiet)
    resumed = train(recipe, tmp_path / "broken", resume=True, on_progress=lambda *report: steps.append(report[:2]))
    assert steps[0] == ("Training", 4)
    assert resumed.read_bytes() == train(recipe, tmp_path / "whole", resume=False, on_progress=quiet).read_bytes()


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("tokens = 1200", "tokens = -1", "tokens: input should be greater"),
        ("tokens = 1200", "tokens = 1200\nspeed = 2", "speed: extra"),
        ("tokens = 1200", "tokens 1200", "not valid TOML.*line 2"),
        ("corpus.jsonl", "gone.jsonl", "gone.jsonl does not exist.*--data"),
        ("head_size", "hat_size", "hat_size"),
        ("head_size = 32", "head_size = 'big'", "head_size"),
    ],
)
def test_a_bad_recipe_is_refused_with_its_cause(write_recipe, old, new, cause):
    path = write_recipe("joint")
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(InputError, match=cause):
        Recipe.load(path)


@pytest.mark.parametrize("name", [*MODELS, "joint-further"])
def test_each_shipped_model_has_a_recipe_that_reads_training_files_alone(name):
    recipe = tomllib.loads((RECIPES / f"{name}.toml").read_text("utf-8"))
    tensors, facts = read_tensors(SHIPPED_MODELS / f"{recipe['model']}.safetensors")
    assert recipe["settings"].items() <= (facts["settings"] | {"rank": rank_of(tensors)}).items()
    assert all(file.endswith(("/train.jsonl.gz", ".*.jsonl.bz2")) for file in recipe["corpora"])


def test_joint_goes_on_from_its_weights_and_reads_shards_of_paragraphs(write_recipe, tmp_path):
    for shard in "01":
        (tmp_path / f"own.{shard}.jsonl.bz2").write_bytes(bz2.compress(json.dumps([BAKING, GARDEN] * 9).encode()))
    path = write_recipe("joint")
    path.write_text(path.read_text().replace("corpus.jsonl", "own.*.jsonl.bz2"))
    recipe = Recipe.load(path)
    first = read_tensors(train(recipe, tmp_path, resume=False, on_progress=quiet))[0]
    assert all(tensor.any() for name, tensor in first.items() if "lora_B" in name)
    (tmp_path / "joint.checkpoint").unlink()
    further = recipe.model_copy(update={"start_from": "joint", "base_learning_rate": 0})
    second = read_tensors(train(further, tmp_path, resume=False, on_progress=quiet))[0]
    assert all(first[name].equal(second[name]) == ("lora" in name) for name in first if name.endswith("weight"))
    (tmp_path / "own.1.jsonl.bz2").write_bytes(bz2.compress(json.dumps([BAKING, 7]).encode()))
    with pytest.raises(InputError, match=r"own\.1.*line 1"):
        train(recipe, tmp_path / "other", resume=False, on_progress=quiet)
