"""Joint's own forward pass, its prepared weights and its training examples."""

import os
import random
import shutil
from itertools import combinations

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from peft import LoraConfig, get_peft_model, set_peft_model_state_dict
from texts import BAKING, ESSAY, GARDEN
from transformers import AutoModel, AutoTokenizer

from sentorder import ModelError
from sentorder.learning.objectives.examples import STRAY, cuts, shown
from sentorder.learning.objectives.joint import joint_loss
from sentorder.models import backbones, checkpoints, prepared, versions
from sentorder.models.joint import modernbert
from sentorder.models.joint.network import Joint, JointLogits, shuffle
from sentorder.models.joint.windows import covering_groups
from sentorder.runtime.paths import SHIPPED_MODELS, cache_folder

CPU = torch.device("cpu")


@pytest.fixture
def file(tiny_bases, tmp_path, monkeypatch):
    """A tiny Joint whose adapter changes the encoder, and an empty cache."""
    monkeypatch.setenv("SENTORDER_CACHE", str(tmp_path / "cache"))
    torch.manual_seed(0)
    joint = Joint(tiny_bases["modernbert"], head_size=16, rank=4)
    for name, tensor in checkpoints.trained_tensors(joint).items():
        if "lora_B" in name:
            tensor.normal_(std=0.2)
    checkpoints.save_model(joint, path := tmp_path / "models" / "joint.safetensors")
    return path


def read(joint, *passages):
    return [reading.logits for reading in joint.read([(items, 0) for items in passages])]


@torch.no_grad()
def by_transformers(path, heads, passages):
    """With transformers' tokenizer and model, under an adapter that is not merged."""
    tensors, facts = checkpoints.read_tensors(path)
    folder, rank = backbones.locate(facts["settings"]["base"]), len(tensors["layers.0.mlp.Wi.lora_A.weight"])
    tokenizer = AutoTokenizer.from_pretrained(folder)
    config = LoraConfig(r=rank, lora_alpha=rank, target_modules=["Wqkv", "Wo", "Wi"])
    model = get_peft_model(AutoModel.from_pretrained(folder, dtype=torch.float32), config).eval()
    set_peft_model_state_dict(model, {f"base_model.model.{name}": t for name, t in tensors.items() if "lora" in name})
    for items in passages:
        ids = [[*own, tokenizer.sep_token_id] for own in tokenizer(items, add_special_tokens=False).input_ids]
        (states,) = model(torch.tensor([[tokenizer.cls_token_id, *(t for own in ids for t in own)]])).last_hidden_state
        yield heads(torch.stack([item.mean(0) for item in states[1:].split([len(own) for own in ids])]))


def test_the_shipped_logits_are_those_of_transformers_own_model(monkeypatch):
    path, passages = SHIPPED_MODELS / "joint.safetensors", [GARDEN, [*BAKING[::-1], *ESSAY]]  # past the local window
    tuned = read(Joint.for_inference(path, CPU), *passages)
    monkeypatch.setenv("SENTORDER_PRECISION", "fp32")
    joint = Joint.for_inference(path, CPU)
    for expected, exact, fast in zip(
        by_transformers(path, joint.heads, passages), read(joint, *passages), tuned, strict=True
    ):
        torch.testing.assert_close(exact, expected, atol=2e-3, rtol=0)
        assert (fast.precedes.sigmoid() - expected.precedes.sigmoid()).abs().mean() < 0.03


def test_training_and_inference_agree_with_transformers_on_rows_of_any_length(file, monkeypatch):
    monkeypatch.setenv("SENTORDER_PRECISION", "fp32")
    passages, training = [BAKING * 5, GARDEN[:2], BAKING], checkpoints.load_model(Joint, file)
    expected = list(by_transformers(file, training.heads, passages))
    torch.testing.assert_close(read(Joint.for_inference(file, CPU), *passages), expected, atol=1e-4, rtol=0)
    learning = [training.heads(states) for states in training.item_states([*map(training.encode, passages)])]
    assert learning[0].first.requires_grad
    torch.testing.assert_close(learning, expected, atol=1e-4, rtol=0)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="This machine has no GPU.")
@pytest.mark.parametrize("reach", [None, 64])
def test_a_gpus_packed_attention_agrees_with_the_plain_one(reach):
    inputs = torch.randn(3, 345, 4, 64, device="cuda", dtype=torch.bfloat16)
    with torch.autocast("cuda", torch.bfloat16):
        packed, plain = (
            attention([40, 300, 5], reach, inputs.device)(*inputs)
            for attention in (modernbert._packed_attention, modernbert._attention_by_rows)
        )
    torch.testing.assert_close(packed, plain, atol=0.03, rtol=0.03)


def test_a_draft_is_read_differently(file):
    joint = checkpoints.load_model(Joint, file)
    plain, draft = joint.item_states([joint.encode(GARDEN)] * 2, [False, True])
    assert plain.shape == draft.shape and not torch.allclose(plain, draft, atol=1e-3)


@given(st.integers(2, 50), st.integers(0, 3))
def test_readings_come_in_reversed_pairs(size, pair):
    assert sorted(shuffle(size, 2 * pair)) == shuffle(size, 0) == list(range(size))
    assert shuffle(size, 2 * pair + 1) == shuffle(size, 2 * pair)[::-1]


def test_a_shuffled_reading_is_numbered_as_the_passage_is(file):
    joint = Joint.for_inference(file, CPU)
    reverse, backwards = joint.read([(BAKING, 1), (BAKING[::-1], 0)])
    torch.testing.assert_close(reverse.logits.follows, backwards.logits.follows.flip(0, 1), atol=0.01, rtol=0)
    torch.testing.assert_close(reverse.states, backwards.states.flip(0), atol=0.01, rtol=0)


@given(st.lists(st.integers(1, 121), min_size=2, max_size=20))
def test_every_pair_shares_a_pass_that_fits(lengths):
    groups = covering_groups(lengths, 511)
    assert all(sum(lengths[i] for i in group) <= 511 for group in groups)
    assert {pair for group in groups for pair in combinations(group, 2)} == set(combinations(range(len(lengths)), 2))
    assert (len(groups) == 1) == (sum(lengths) <= 511)


def test_a_passage_takes_one_pass_unless_it_is_longer_than_the_window(file):
    joint, passes = Joint.for_inference(file, CPU), []
    joint.read([(ESSAY * 16, 0)], passes.append)
    assert passes == [1]
    items = [f"{paragraph} {paragraph}" for paragraph in ESSAY * 16]
    ((logits, states),) = joint.read([(items, 0)], passes.append)
    torch.testing.assert_close(states, joint.read_in_order(items, is_draft=False), atol=0.05, rtol=0)
    assert len(passes) > 3
    precedes = np.exp(logits.log_probabilities().precedes)
    assert precedes + precedes.T == pytest.approx(1 + np.eye(48), abs=1e-5)


def test_weights_are_prepared_once_and_again_if_they_change_or_the_copy_is_damaged(file, monkeypatch):
    made, make = [], prepared._made
    monkeypatch.setattr(prepared, "_made", lambda work: made.append(1) or make(work))
    first, second = (read(Joint.for_inference(file, CPU), GARDEN) for _ in range(2))
    (copy,) = cache_folder().glob("*.safetensors")
    copy.write_bytes(copy.read_bytes()[:-100])
    torch.testing.assert_close([second, read(Joint.for_inference(file, CPU), GARDEN)], [first, first], atol=0, rtol=0)
    assert len(made) == 2
    tensors, facts = checkpoints.read_tensors(file)
    checkpoints.write_tensors(file, {name: 2 * t if "lora" in name else t for name, t in tensors.items()}, facts)
    assert not read(Joint.for_inference(file, CPU), GARDEN)[0].first.equal(first[0].first)


def test_a_cache_that_cannot_be_written_only_costs_time(file, monkeypatch, capsys):
    expected = read(Joint.for_inference(file, CPU), GARDEN)
    monkeypatch.setenv("SENTORDER_CACHE", str(file))
    torch.testing.assert_close(read(Joint.for_inference(file, CPU), GARDEN), expected)
    assert "SENTORDER_CACHE" in capsys.readouterr().err


def test_the_cache_drops_what_was_used_longest_ago_and_what_a_deleted_version_made(file, monkeypatch):
    cache_folder().mkdir(parents=True)
    for age, name in enumerate(["new", "old"]):
        (path := cache_folder() / f"{name}-0.safetensors").write_bytes(bytes(100))
        os.utime(path, (1000 - age, 1000 - age))
    monkeypatch.setattr(prepared, "KEPT_BYTES", 150)
    Joint.for_inference(file, CPU)
    assert len(list(cache_folder().glob("*.safetensors"))) == 2
    versions.discard(file.parent)
    assert [path.stem for path in cache_folder().glob("*.safetensors")] == ["new-0"]


def test_an_adapter_that_does_not_fit_and_a_damaged_base_are_named(file, tiny_bases, tmp_path):
    tensors, facts = checkpoints.read_tensors(file)
    for wrong in (
        {"layers.1.mlp.Wi.lora_A.weight": torch.zeros(4, 7)},
        {"layers.9.mlp.Wi.lora_A.weight": torch.zeros(4, 32)},
    ):
        checkpoints.write_tensors(other := tmp_path / "other.safetensors", tensors | wrong, facts)
        with pytest.raises(ModelError, match="does not fit"):
            Joint.for_inference(other, CPU)
    (shutil.copytree(tiny_bases["modernbert"], tmp_path / "base") / "model.safetensors").write_text("cut off")
    checkpoints.write_tensors(file, tensors, facts | {"settings": facts["settings"] | {"base": str(tmp_path / "base")}})
    with pytest.raises(ModelError, match="cannot be loaded"):
        Joint.for_inference(file, CPU)


@given(st.integers(2, 6), st.integers(0, 1000))
def test_the_loss_is_that_of_the_true_order_and_leaves_a_stray_out(size, seed):
    torch.manual_seed(seed)
    precedes, follows = torch.randn(2, size + 1, size + 1)
    whole = JointLogits(precedes - precedes.T, follows, *torch.randn(2, size + 1))
    without = JointLogits(whole.precedes[1:, 1:], whole.follows[1:, 1:], whole.first[1:], whole.last[1:])
    order = torch.randperm(size)
    expected = -without.log_probabilities().weighted(4 / (size - 1), 1, 1, 1).total(tuple(order.tolist()))
    places = torch.cat([torch.tensor([STRAY]), order.argsort()])
    assert joint_loss(without, order.argsort()).item() == pytest.approx(expected, rel=1e-4)
    stacked = JointLogits(*(torch.stack([part, part]) for part in whole))
    assert joint_loss(stacked, torch.stack([places, places])).item() == pytest.approx(2 * expected, rel=1e-4)


@given(st.lists(st.integers(1, 9), min_size=1, max_size=40), st.integers(0, 1000))
def test_an_examples_labels_give_the_document_back(sizes, seed):
    paragraphs, rng = [[f"{p}.{s}" for s in range(size)] for p, size in enumerate(sizes)], random.Random(seed)
    for cut in cuts(paragraphs, rng):
        example = shown(cut, cut, 0, rng)
        placed = sorted(
            (place, item) for place, item in zip(example.places, example.items, strict=True) if place != STRAY
        )
        assert placed == list(enumerate(cut.items))
        assert f" {' '.join(cut.items)} " in f" {' '.join(s for own in paragraphs for s in own)} "
        assert all(opens in (-1, item.endswith(".0")) for item, opens in zip(example.items, example.opens, strict=True))
        assert len({*example.items}) == len(example.items) <= 51
