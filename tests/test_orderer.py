"""The Python API, with the shipped models."""

import json
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from texts import BAKING, EXAM, GARDEN, JUMBLED_BAKING, MARKUP

from sentorder import InputError, Orderer, parse
from sentorder.models.cover.graph import CoherenceGraph
from sentorder.models.joint.network import Joint
from sentorder.models.language_model.prefix_tree import PrefixTree
from sentorder.text.language import NOT_ENGLISH


@pytest.fixture(scope="module")
def result(orderer):
    return orderer.order(JUMBLED_BAKING)


def test_a_jumbled_story_is_put_right(result):
    assert (result.order, result.sentences, result.text) == ([1, 4, 3, 0, 2], BAKING, " ".join(BAKING))
    assert 0.5 < result.confidence < 1
    assert result.notes == []
    scores = [result.trace.finalists[0].total] + [other.score for other in result.alternatives]
    assert len(scores) >= 2
    assert scores == sorted(scores, reverse=True)


def test_the_result_is_plain_json_whose_terms_add_up(result):
    plain = json.loads(json.dumps(result.to_dict(), allow_nan=False))
    assert {"order", "sentences", "text", "confidence", "alternatives", "trace"} <= plain.keys()
    for length, step in enumerate(plain["trace"]["steps"], start=1):
        assert plain["order"][:length] in [c["prefix"] for c in step["candidates"] if c["kept"]]
        for candidate in step["candidates"]:
            assert candidate["total"] == pytest.approx(sum(candidate["terms"].values()))
            verified = ["proposer", "graph", *["reread"] * (length == len(BAKING))]
            assert list(candidate["terms"]) == (verified if candidate["verified"] else ["proposer"])


@pytest.mark.parametrize("verifier", ["joint", "lm"])
def test_the_cover_score_ranks_as_the_verifiers_terms_do(orderer, verifier):
    for step in orderer.order(JUMBLED_BAKING, verifier=verifier).trace.steps:
        by_terms = sorted(step.kept, key=lambda c: c.terms.get("likelihood", 0) + c.terms["graph"])
        assert by_terms == sorted(step.kept, key=lambda c: c.coherence)


def test_score_agrees_with_the_trace_and_prefers_the_true_order(orderer, result):
    orderer.score(GARDEN)  # so that the story is read afresh
    assert orderer.score(BAKING) == pytest.approx(result.coherence, abs=0.03)
    assert 0 < orderer.score(BAKING[::-1]) < 0.5 < orderer.score(BAKING) < 1


def test_the_paste_order_does_not_matter_even_where_the_models_can_only_guess(orderer):
    items = ["Red.", "Seven.", "A spoon.", "Red.", "Tuesday."]
    pastes = [random.Random(seed).sample(items, 5) for seed in range(4)]
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda paste: orderer.order(paste, last=paste.index("Red.")), pastes))
    assert len({(result.text, result.confidence) for result in results}) == 1


@pytest.mark.parametrize("options", [{}, {"verify": False}, {"effort": "fast"}, {"beam_size": 1}])
def test_pins_overrule_the_models(orderer, options):
    result = orderer.order(BAKING, first=np.int64(4), last=0, **options)
    assert {(order[0], order[-1]) for order in [result.order, *(a.order for a in result.alternatives)]} == {(4, 0)}
    assert (result.coherence is None) == ("verify" in options)
    assert 0 < result.confidence < 1


def test_a_passage_brings_its_labels_notes_and_pins(orderer):
    result = orderer.order(parse(EXAM))
    assert (result.answer, result.notes) == ("Q R P", parse(EXAM).notes)
    pinned = orderer.order(parse(f"S1: {GARDEN[2]}\nP: {GARDEN[0]}\nQ: {GARDEN[1]}\nS4: Then it snowed."))
    assert pinned.answer in ("S1 P Q S4", "S1 Q P S4")


def test_the_users_characters_come_back(orderer):
    items = [*MARKUP, " ÉCOLE  n't [SEP] <|endoftext|> 😀", "\u200b"]
    assert sorted(orderer.order(items).sentences) == sorted(items)


def test_items_without_full_stops_get_a_line_each(orderer):
    assert orderer.order(["Boil the water", "Drain the pasta"], first=0).text == "Boil the water\nDrain the pasta"


def test_notes_on_a_very_long_item_and_on_another_language(orderer):
    long_item = "She watered it and she waited, " * 40 + "and nothing came."
    result = orderer.order([GARDEN[0], long_item])
    assert long_item in result.sentences
    assert [note.partition(",")[0] for note in result.notes] == ["Item 2 is very long"]
    (note,) = orderer.read([long_item, GARDEN[0], long_item + " Then it did."]).notes()
    assert note.startswith("Items 1, 3 are very long")
    assert orderer.order(["Nous restons à la maison.", "Il pleut depuis ce matin."]).notes == [NOT_ENGLISH]


def test_fifty_items(orderer):
    shares = []
    items = [f"On day {day} the travellers walked on and on." for day in range(1, 51)]
    result = orderer.order(items, on_progress=lambda share, _: shares.append(share))
    assert (sorted(result.order), result.notes) == (list(range(50)), [])
    assert result.confidence < 0.2
    assert shares == sorted(shares)
    assert shares[-1] == pytest.approx(1)


def test_cover_reads_more_where_joint_is_unsure(orderer):
    def read(items):
        steps = orderer.order(items).trace.steps
        assert all(candidate.verified for step in steps for candidate in step.kept)
        return sum(candidate.verified for step in steps for candidate in step.candidates)

    assert read([f"{animal} live in woods." for animal in ("Owls", "Bees", "Foxes", "Ants", "Bats")]) > 2 * read(BAKING)


def test_where_the_exact_order_is_out_of_reach_the_beam_is_narrow_until_pins_bring_it_back(orderer):
    facts = [
        f"{animal} live in {place}."
        for animal in ("Owls", "Bees", "Foxes")
        for place in ("woods", "towns", "hills", "parks")
    ]
    free, pinned = orderer.order(facts), orderer.order(facts, prefix=range(8))
    assert len(free.trace.finalists) == 2 < len(pinned.trace.finalists)
    assert free.confidence < 0.01 < pinned.confidence


def test_passages_share_joints_pass_and_best_reads_each_more_often(fresh_orderer):
    passages, rows = [BAKING[:3], GARDEN, BAKING[2:]], []
    alone = [fresh_orderer.order(items, verify=False) for items in passages]
    fresh_orderer.read(BAKING)  # so that the last of them is forgotten
    with fresh_orderer.models.get(Joint).encoder.register_forward_hook(
        lambda _, inputs, __: rows.append(len(inputs[0]))
    ):
        together = fresh_orderer.order_many(passages, verify=False)
        fresh_orderer.order(GARDEN, verify=False, effort="best")
    assert rows == [3, 4]
    assert [r.order for r in together] == [r.order for r in alone]
    assert [r.confidence for r in together] == pytest.approx([r.confidence for r in alone], abs=0.05)


def test_the_default_starts_without_transformers_once_its_weights_are_prepared():
    code = "import sys, sentorder; sentorder.Orderer().order(['One.', 'Two.']); print(*sys.modules)"
    _, modules = (subprocess.check_output([sys.executable, "-c", code], text=True).split() for _ in range(2))
    assert not {"transformers", "peft", "sympy"} & {*modules}


def test_order_many(orderer, result):
    assert [r.text for r in orderer.order_many([JUMBLED_BAKING, BAKING])] == [result.text] * 2
    with pytest.raises(InputError, match=r"Document 2: .*only one"):
        orderer.order_many([BAKING, ["Alone."]])


@pytest.mark.parametrize(
    ("items", "options", "cause"),
    [
        ([], {}, "empty"),
        (["Alone."], {}, "only one sentence"),
        (["A line."] * 51, {}, "51 items, and the limit is 50"),
        (["a" * 25_001] * 2, {}, "50,002 characters, and the limit is 50,000"),
        ("One. Two.", {}, "sentorder.parse"),
        (["One.", 2], {}, "Item 2 must be a string"),
        (["One.", " "], {}, "Item 2 is empty"),
        (GARDEN, {"method": "magic"}, "'magic'. Choose from: joint"),
        (GARDEN, {"verifier": "oracle"}, "'oracle'. Choose from: auto, joint, lm"),
        (GARDEN, {"effort": "max"}, "fast, balanced, best"),
        (GARDEN, {"verify": "no"}, "true or false"),
        (GARDEN, {"beam_size": 0}, "from 1 to 128, not 0"),
        (GARDEN, {"first": 3}, "from 0 to 2, not 3"),
        (GARDEN, {"last": True}, "not true"),
        (GARDEN, {"first": 1, "last": 1}, "“It sprouted in May.” cannot be in both place 1 and place 3"),
    ],
)
def test_bad_input(orderer, items, options, cause):
    with pytest.raises(InputError, match=cause):
        orderer.order(items, **options)


def test_a_folder_without_models_is_refused(tmp_path):
    with pytest.raises(InputError, match="not a folder of models"):
        Orderer(models=tmp_path)


def test_the_light_modules_import_neither_torch_nor_gradio():
    code = "import sys, sentorder.cli, sentorder.search; sentorder.parse('One. Two.'); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"torch", "gradio"} & set(modules)


def test_the_fast_effort_reads_a_short_passage_in_one_pass(fresh_orderer, monkeypatch):
    fresh_orderer.order(GARDEN, verifier="lm", effort="fast")  # loads the models
    passes, run = [], PrefixTree._run
    monkeypatch.setattr(PrefixTree, "_run", lambda tree, nodes: passes.append(nodes) or run(tree, nodes))
    graphs = []
    with fresh_orderer.models.get(CoherenceGraph).register_forward_hook(lambda *_: graphs.append(1)):
        result = fresh_orderer.order(JUMBLED_BAKING, verifier="lm", effort="fast")
    assert len(passes) == len(graphs) == 1
    assert result.sentences == BAKING
    assert all(candidate.verified for step in result.trace.steps for candidate in step.kept)
