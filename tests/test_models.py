from itertools import permutations

import pytest
import torch
from texts import BAKING
from transformers import AutoModelForCausalLM, AutoTokenizer

from sentorder import ModelError
from sentorder.models import checkpoints
from sentorder.models.cover.evidence import LanguageModelReader
from sentorder.models.cover.graph import PARAGRAPH, SEQUENTIAL, SKIP, CoherenceGraph, tournament
from sentorder.models.joint.network import Joint
from sentorder.models.language_model import prefix_tree
from sentorder.models.language_model.prefix_tree import LanguageModel, PrefixTree

CPU = torch.device("cpu")


@pytest.fixture
def fp32(monkeypatch):
    monkeypatch.setattr(torch.cpu, "get_capabilities", dict)


def random_graph():
    torch.manual_seed(0)
    graph = CoherenceGraph("none", layer=2, node_size=32, size=8)
    torch.nn.init.normal_(graph.output.weight)
    return graph.eval()


def likelihoods(tree, prefixes):
    return [sum(item.log_likelihood for item in path) for path in tree.read(prefixes)]


def test_the_tournament_of_three_sentences():
    assert {(source, target, relation) for relation, target, source in tournament(3).nonzero().tolist()} == {
        *((0, 1, PARAGRAPH), (0, 2, PARAGRAPH), (0, 3, PARAGRAPH)),
        *((1, 2, SEQUENTIAL), (2, 3, SEQUENTIAL), (1, 3, SKIP)),
    }


def test_the_graph_computes_equations_3_and_4():
    graph, states = random_graph(), torch.randn(4, 2, 32)
    nodes = [states[-1, 1], *states[:, 0]]
    for layer in graph.layers:
        paragraph, sequential, skip = torch.einsum("rb,bio->rio", layer.comp, layer.weight)
        inputs, nodes = nodes, [node @ layer.root + layer.bias for node in nodes]
        for i in range(1, 5):
            nodes[i] = nodes[i] + inputs[0] @ paragraph + (inputs[i - 1] @ sequential if i > 1 else 0)
            nodes[i] = nodes[i] + (torch.stack(inputs[1 : i - 1]).mean(0) @ skip if i > 2 else 0)
        nodes = [node.relu() for node in nodes]
    assert graph([states[:2], states])[1].item() == pytest.approx(graph.output(sum(nodes)).item(), abs=1e-4)


@pytest.mark.parametrize(("base", "remembered"), [("lm", 2000), ("lm", 0), ("mistral", 2000)])
def test_the_prefix_tree_agrees_with_reading_each_order_plainly(tiny_bases, fp32, monkeypatch, base, remembered):
    monkeypatch.setattr(prefix_tree, "PASS_TOKENS", 50)
    monkeypatch.setattr(prefix_tree, "REMEMBERED_TOKENS", remembered)
    lm = LanguageModel(tiny_bases[base], 2, CPU)
    plain, tokenizer = (kind.from_pretrained(tiny_bases[base]) for kind in (AutoModelForCausalLM, AutoTokenizer))
    tree = PrefixTree(lm, BAKING)
    orders = list(permutations(range(5)))[::11]
    tree.read([order[:2] for order in orders])
    tree.read([orders[3][:4]])
    for order, path in zip(orders, tree.read(orders), strict=True):
        ids = torch.tensor([[tokenizer.bos_token_id, *tokenizer(" ".join(BAKING[i] for i in order)).input_ids]])
        output = plain(ids, labels=ids, output_hidden_states=True)
        assert sum(item.log_likelihood for item in path) == pytest.approx(
            -output.loss.item() * (ids.shape[1] - 1), abs=1e-3
        )
        last_state = torch.nn.functional.rms_norm(output.hidden_states[2][0, -1], [32])
        assert torch.allclose(path[-1].states[1], last_state, atol=1e-4)


def test_a_limited_context_reads_the_same_at_once_and_step_by_step(tiny_bases, fp32, monkeypatch):
    lm, order = LanguageModel(tiny_bases["lm"], 2, CPU), (4, 2, 0, 1, 3)
    unlimited = likelihoods(PrefixTree(lm, BAKING), [order])
    monkeypatch.setattr(prefix_tree, "CONTEXT_TOKENS", 30)
    monkeypatch.setattr(prefix_tree, "REMEMBERED_TOKENS", 0)
    tree = PrefixTree(lm, BAKING)
    stepwise = [likelihoods(tree, [order[:end]]) for end in range(1, 6)][-1]
    assert stepwise == pytest.approx(likelihoods(PrefixTree(lm, BAKING), [order]), abs=1e-3)
    assert stepwise != pytest.approx(unlimited, abs=1e-3)


def test_training_and_search_see_the_same_states(tiny_bases, fp32):
    whole, cut = (LanguageModel(tiny_bases["lm"], 2, CPU, states_only=only) for only in (False, True))
    a, b = (PrefixTree(lm, BAKING).read([(1, 0, 2)])[0][-1].states for lm in (whole, cut))
    assert torch.allclose(a, b, atol=1e-5)


@pytest.mark.parametrize("features", [{"avx512_bf16": True}, torch.cpu.get_capabilities()], ids=["bf16", "this CPU"])
def test_faster_number_formats_stay_close_to_fp32(tiny_bases, monkeypatch, features):
    def evidence(capabilities):
        monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: capabilities)
        return LanguageModelReader(random_graph(), LanguageModel(tiny_bases["lm"], 2, CPU), BAKING)([(2,), (1, 0, 2)])

    (single, fast), (_, exact) = evidence(features), evidence({})
    assert single.likelihood == 0
    assert tuple(fast) == pytest.approx(tuple(exact), abs=0.5, rel=0.1)


@pytest.mark.parametrize(("base", "rank"), [("encoder", None), ("modernbert", 4)])
def test_a_weight_file_holds_only_trained_tensors_in_fp16(tiny_bases, tmp_path, base, rank):
    joint, path = Joint(tiny_bases[base], rank=rank).eval(), tmp_path / "joint.safetensors"
    checkpoints.save_model(joint, path)
    tensors, _ = checkpoints.read_tensors(path)
    assert {tensor.dtype for tensor in tensors.values()} == {torch.float16}
    assert not [name for name in tensors if "embeddings" in name or "base_layer" in name]
    loaded = checkpoints.load_model(Joint, path)
    torch.testing.assert_close(loaded.read([(BAKING, 0)]), joint.read([(BAKING, 0)]), atol=0.01, rtol=0)


def test_a_weight_file_has_the_permissions_of_any_new_file(tmp_path):
    tmp_path.chmod(0o777)
    (tmp_path / "plain").touch()
    checkpoints.save_model(random_graph(), tmp_path / "graph.safetensors")
    assert (tmp_path / "graph.safetensors").stat().st_mode == (tmp_path / "plain").stat().st_mode


def test_wrong_weight_files_are_refused(tmp_path):
    path = tmp_path / "joint.safetensors"
    for write, cause in (
        (lambda: path.write_text("nonsense"), "not a sentorder weight file"),
        (lambda: checkpoints.write_tensors(path, {}, {"format": 99}), "newer sentorder"),
        (lambda: checkpoints.save_model(random_graph(), path), "does not hold a joint"),
    ):
        write()
        with pytest.raises(ModelError, match=cause):
            checkpoints.load_model(Joint, path)


@pytest.mark.parametrize("loads_within", [False, True])
def test_a_callers_inference_mode_may_come_and_go(tiny_bases, loads_within):
    with torch.inference_mode(loads_within):
        lm = LanguageModel(tiny_bases["lm"], 2, CPU)
    found = []
    for is_within in (False, True, False):
        with torch.inference_mode(is_within):
            found += likelihoods(PrefixTree(lm, BAKING), [(1, 0)])
    assert found == found[:1] * 3
