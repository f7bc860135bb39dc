import random

import numpy as np
import pytest
import torch
from texts import BAKING
from transformers import AutoTokenizer, MistralModel, T5EncoderModel

from sentorder import Orderer
from sentorder.learning.objectives.permutations import Contrast
from sentorder.learning.objectives.slm import successor_loss
from sentorder.models.checkpoints import load_model, save_model
from sentorder.models.cover.encoder import EncoderCover
from sentorder.models.cover.evidence import EncoderReader
from sentorder.models.cover.graph import Graph
from sentorder.models.papers.berson import Berson, PointerProposer
from sentorder.models.papers.sbert_wk import layer_weights, sbert_wk, token_weights
from sentorder.models.papers.slm import Slm
from sentorder.runtime import packing

SHUFFLE = [3, 0, 4, 2, 1]


def randomised(model):
    """Some layers start at zero, which would make any two outputs equal."""
    torch.manual_seed(0)
    for parameter in model.parameters():
        if not parameter.any():
            torch.nn.init.normal_(parameter, std=0.3)
    return model.eval()


def test_sbert_wk_worked_out_for_three_layers():
    """The token is (1, 0, 0), then (1, 1, 0), then (1, 1, 1). Each layer's neighbours are the other two."""
    token = torch.tensor([[1.0, 0, 0], [1, 1, 0], [1, 1, 1]])
    # Projections on the neighbours' plane: (½, ½, 0), (1, ½, ½) and (1, 1, 0).
    novelty = np.array([0.5**0.5, 0.5, 3**-0.5])
    alignment = np.array([1 + (2 / 3) ** 0.5, (2 / 3) ** 0.5 + 8**0.5 / 3, 0.5**0.5 + 1]) / 2
    expected = (novelty / novelty.sum() + (1 / alignment) / (1 / alignment).sum()) / 2
    assert layer_weights(token).numpy() == pytest.approx(expected, abs=1e-4)
    assert token_weights(token).item() == pytest.approx((((2 / 3) ** 0.5 - 0.5**0.5) / 2) ** 2, abs=1e-6)

    steady, padding = torch.eye(3), 9 * token.flip(0)  # the first has equal cosines, so it weighs nothing
    sentence = sbert_wk(torch.stack([token, steady, padding])[None], torch.tensor([[1, 1, 0]]))
    assert sentence[0].numpy() == pytest.approx(expected @ token.numpy(), abs=2e-3)


def test_slm_depends_on_the_set_and_not_on_its_order_or_its_batch(tiny_bases):
    slm = randomised(Slm(tiny_bases["encoder"]))
    items = slm.embed(slm.encode(BAKING))
    assert torch.allclose(slm.embed(slm.encode(BAKING[:1]))[0], items[0], atol=1e-3)
    (whole, shuffled), (part,) = slm(torch.stack([items, items[SHUFFLE]])), slm(items[None, :3])
    assert torch.allclose(whole[SHUFFLE][:, SHUFFLE], shuffled, atol=1e-3)
    assert torch.allclose(whole, slm(items[None])[0], atol=1e-3)
    assert not torch.allclose(part, whole[:3, :3], atol=1e-3)


@pytest.mark.parametrize("family", [T5EncoderModel, MistralModel])
def test_slm_takes_encoders_of_other_families(family, tiny_bases, tmp_path):
    tokenizer = AutoTokenizer.from_pretrained(tiny_bases["encoder"], cls_token=None, sep_token=None, pad_token=None)
    heads = {"num_heads": 2} if family is T5EncoderModel else {"num_attention_heads": 2, "num_key_value_heads": 2}
    shape = {"vocab_size": len(tokenizer), "hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2}
    family(family.config_class(**shape, **heads)).save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    save_model(trained := Slm(str(tmp_path), tune_encoder=True), tmp_path / "out" / "slm.safetensors")
    assert not trained.encoder.get_input_embeddings().weight.requires_grad
    orderer = Orderer(tmp_path / "out")
    texts = {orderer.order(items, method="slm", verify=False).text for items in (BAKING, BAKING[::-1])}
    assert [len(text) for text in texts] == [len(" ".join(BAKING))]


def test_slms_loss_for_two_items():
    scores = torch.tensor([[5.0, -np.log(3)], [np.log(3), 5.0]])  # item 1, then item 0: each choice is 3 to 1
    assert successor_loss(scores, torch.tensor([1, 0])).item() == pytest.approx(-2 * np.log(3 / 4))


@torch.no_grad()
def test_berson_gives_probabilities_that_do_not_depend_on_the_items_order(tiny_bases):
    berson = randomised(Berson(base=tiny_bases["encoder"], size=16))

    def proposer(items):
        return PointerProposer(berson, berson.read(berson.pairwise(berson.pairwise.encode(items))))

    plain, shuffled = proposer(BAKING), proposer([BAKING[i] for i in SHUFFLE])
    assert np.exp(list(plain((3, 0)).values())).sum() == pytest.approx(1)
    assert {SHUFFLE[i]: score for i, score in shuffled((0, 1)).items()} == pytest.approx(plain((3, 0)), abs=1e-3)
    assert plain((3, 0)) != pytest.approx(plain((0, 3)), abs=1e-3)


@torch.no_grad()
def test_berson_reads_stacked_documents_as_it_reads_each(tiny_bases):
    berson = randomised(Berson(base=tiny_bases["encoder"], size=16))
    documents = [berson.pairwise.encode(items) for items in (BAKING[:4], [item * 3 for item in BAKING[1:]])]
    prefixes = torch.tensor([[2, 0, 3], [1, 3, 0]])
    together = berson(berson.read(berson.pairwise.read(documents)), prefixes)
    for document, prefix, found in zip(documents, prefixes, together, strict=True):
        assert torch.allclose(berson(berson.read(berson.pairwise(document)), prefix), found, atol=1e-3)


@pytest.mark.skipif(not torch.cpu.get_capabilities().get("avx2"), reason="This CPU has no AVX2.")
@torch.no_grad()
def test_berson_packs_its_own_encoder_and_still_reads_alike(tiny_bases, tmp_path, monkeypatch):
    monkeypatch.setattr(packing, "precision", lambda device: "mixed")
    save_model(randomised(Berson(base=tiny_bases["encoder"], size=16)), file := tmp_path / "berson.safetensors")
    berson, packed = load_model(Berson, file), Berson.for_inference(file, torch.device("cpu"))
    assert not any(isinstance(module, torch.nn.Linear) for module in packed.pairwise.encoder.modules())
    plain, quick = (one.read(one.pairwise(one.pairwise.encode(BAKING))).relations for one in (berson, packed))
    assert (plain - quick).norm() < 0.001 * plain.norm()


@pytest.mark.parametrize("nodes", ["alone", "in-context"])
def test_the_encoder_verifier_reads_order_and_passages_longer_than_its_window(tiny_bases, nodes):
    cover = randomised(EncoderCover(tiny_bases["deberta"], nodes, size=8))
    reading, everything = EncoderReader(cover, BAKING * 6), tuple(range(30))
    one, other, whole = reading([(0, 1, 2), (2, 1, 0), everything])
    assert one.graph != pytest.approx(other.graph)
    assert len(shares := reading.node_shares(everything)) == 31
    assert sum(shares) == pytest.approx(whole.graph, rel=1e-3)


def test_the_ablations_cut_what_they_name():
    def hears(graph, node, source):
        states = torch.randn(4, 2, 6, requires_grad=True)
        randomised(graph).node_shares([states])[0][node].backward()
        return bool(states.grad[source].any())

    first_sentence, paragraph = (0, 0), (-1, 1)
    assert hears(Graph(6), 4, first_sentence) and hears(Graph(6), 4, paragraph)
    assert not hears(Graph(6, skip_edges=False), 4, first_sentence)  # two layers reach two sentences back
    assert not any(hears(Graph(6, paragraph_node=False), node, paragraph) for node in range(5))


def test_which_stages_rank_above_which():
    stages = [(0, 1, 2, 3), (0, 3, 2, 1), (2, 3, 0, 1)]
    assert Contrast(stages, graded=3).ranked_pairs(4) == [(0, 1), (0, 2), (1, 2)]
    assert Contrast(stages, graded=3).ranked_pairs(1) == [(0, 2), (1, 2)]
    assert Contrast(stages).ranked_pairs(4) == [(0, 1), (0, 2)]


def test_a_near_miss_ranks_only_below_the_truth_and_comes_once():
    gradual = Contrast.draw(4, "gradual", random.Random(0)).stages
    contrast = Contrast.draw(4, "gradual", random.Random(0), [gradual[1], (1, 2, 0, 3)])
    assert contrast.stages == [*gradual, (1, 2, 0, 3)]
    assert contrast.ranked_pairs(4) == [(0, 1), (0, 2), (0, 3), (1, 2)]
