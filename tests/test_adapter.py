from itertools import permutations

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from texts import BAKING

from sentorder import ModelError
from sentorder.models import model_set
from sentorder.models.adapter import Adapter
from sentorder.models.attention import MASKED
from sentorder.models.backbones import load_language_model
from sentorder.models.checkpoints import save_model
from sentorder.models.devices import PRECISION_VARIABLE
from sentorder.models.graph import CoherenceGraph
from sentorder.models.judge import JudgeReading
from sentorder.models.language_model import LanguageModel, PrefixTree
from sentorder.models.model_set import ADAPTER, COVER, JOINT, ModelSet
from sentorder.train.adapter import NearMisses
from sentorder.train.judge import judge_scores
from sentorder.train.order_tree import OrderTree

CPU = torch.device("cpu")
ORDERS = list(permutations(range(5)))[::23]


@pytest.fixture
def model(tiny_bases):
    return load_language_model(tiny_bases["lm"], torch.float32, attention=MASKED)[0]


@pytest.fixture
def adapter(model, tiny_bases, monkeypatch):
    monkeypatch.setenv(PRECISION_VARIABLE, "fp32")
    torch.manual_seed(0)
    adapter = Adapter.for_model(model, tiny_bases["lm"], layer=2, rank=4)
    for up in adapter.ups:
        torch.nn.init.normal_(up, std=0.1)
    return adapter


def likelihoods(language_model):
    return [sum(item.log_likelihood for item in path) for path in PrefixTree(language_model, BAKING).read(ORDERS)]


@given(st.lists(st.permutations(range(4)).map(tuple), min_size=1, max_size=4))
def test_each_path_of_a_tree_is_its_order_and_sees_nothing_else(orders):
    first, later = [[10], [11, 12], [13], [14, 15, 16]], [[20, 21], [22], [23, 24, 25], [26]]
    tree = OrderTree.of(1, first, later, orders)
    for order, path in zip(orders, tree.paths, strict=True):
        places = [0, *path.nonzero().flatten().tolist()]
        assert tree.ids[places].tolist() == [1, *first[order[0]], *(t for item in order[1:] for t in later[item])]
        assert tree.positions[places].tolist() == list(range(len(places)))
        assert tree.parents[places[1:]].tolist() == places[:-1]
        assert all(tree.sees[at].nonzero().flatten().tolist() == places[: n + 1] for n, at in enumerate(places))


def test_training_and_search_find_the_same_likelihoods(model, adapter):
    plain, merged = (LanguageModel(adapter.base, 2, CPU, adapter=own) for own in (None, adapter))
    tree = OrderTree.of(plain.tokenizer.bos_token_id, plain.encode(BAKING, ""), plain.encode(BAKING), ORDERS)
    adapter.attach_to(model)
    assert tree.log_likelihoods(model).tolist() == pytest.approx(likelihoods(merged), abs=1e-3)
    assert likelihoods(merged) != pytest.approx(likelihoods(plain), abs=0.01)


def test_loading_leaves_the_base_as_it_was_for_the_next_model(adapter):
    before = likelihoods(plain := LanguageModel(adapter.base, 2, CPU))
    LanguageModel(adapter.base, 2, CPU, adapter=adapter)
    assert likelihoods(plain) == before == likelihoods(LanguageModel(adapter.base, 2, CPU))


def test_training_and_search_find_the_same_judges_scores(model, adapter):
    merged = LanguageModel(adapter.base, 2, CPU, adapter=adapter)
    adapter.attach_to(model)
    orders = list(permutations(range(5)))[::11]  # more than are read at once
    trained = judge_scores(model, merged.tokenizer, BAKING, orders).detach()
    assert (trained - torch.tensor(JudgeReading(merged, merged, BAKING)(orders))).std() < 1e-3 < trained.std()


def test_near_misses_that_trail_far_behind_are_dropped_but_never_the_true_order():
    misses = NearMisses([(0, 1, 2), (1, 0, 2), (2, 1, 0)], [-9.0, -1.0, -3.0])
    assert [len(misses.within(margin).orders) for margin in (1, 2)] == [2, 3]
    assert misses._replace(scores=[5.0, -1.0, -3.0]).within(2).orders == [(0, 1, 2)]


def test_the_graph_reads_the_same_states_with_an_adapter(adapter):
    plain, merged = (LanguageModel(adapter.base, 2, CPU, adapter=own) for own in (None, adapter))
    assert torch.equal(*(PrefixTree(own, BAKING).read(ORDERS)[1][-1].states for own in (plain, merged)))


@pytest.mark.parametrize(("own_file", "gets_it"), [(JOINT, True), (COVER, False)])
def test_a_shipped_adapter_goes_with_the_shipped_graph_alone(tmp_path, monkeypatch, own_file, gets_it):
    shipped = tmp_path / "shipped"
    shipped.mkdir()
    (shipped / ADAPTER).touch()
    (tmp_path / own_file).touch()
    monkeypatch.setattr(model_set, "SHIPPED_MODELS", shipped)
    assert ModelSet(tmp_path).adapter_path == (shipped / ADAPTER if gets_it else None)


def test_sets_share_a_language_model_only_if_they_have_one_adapter(adapter, tmp_path):
    save_model(CoherenceGraph(adapter.base, 2, node_size=32, size=8), tmp_path / COVER)
    without = ModelSet(tmp_path)
    save_model(adapter, tmp_path / ADAPTER)
    first, second = (ModelSet(tmp_path, share=without).cover.language_model for _ in range(2))
    assert first is second
    assert likelihoods(first) != pytest.approx(likelihoods(without.cover.language_model), abs=0.01)


def test_an_adapter_for_another_language_model_is_refused(adapter, tmp_path):
    save_model(adapter, tmp_path / ADAPTER)
    with pytest.raises(ModelError, match=r"does not fit the graph.*SmolLM2-135M and layer 20"):
        ModelSet(tmp_path).cover  # noqa: B018
