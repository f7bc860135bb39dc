"""The verdict, saved traces and the notebook view, on the real search with random scores."""

import json
from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from inspect_toys import ToyReading
from texts import BAKING, EXAM, GARDEN, MARKUP

from sentorder import InputError, Orderer
from sentorder.inspection import trace_file
from sentorder.inspection.run import inspect, with_wider_beams
from sentorder.inspection.verdict import KINDS, diagnose
from sentorder.search import ChainScores, Runoff
from sentorder.systems.joint import JointProposer
from sentorder.web.pages.inspect.request import SearchBody

FRAMED = "\n".join(map(": ".join, zip(["S1", *"PQRS", "S6"], [*BAKING, GARDEN[0]], strict=True)))
LETTERS = list("abcd")
ORDERS = [list(order) for order in permutations(range(4))]


def texts(reading, order):
    return [reading.items[item] for item in order]


def is_kept(reading, result, prefix):
    return texts(reading, prefix) in [texts(reading, kept.prefix) for kept in result.trace.steps[len(prefix) - 1].kept]


@pytest.mark.parametrize("items", [LETTERS, list("abab")])
@pytest.mark.parametrize("verify", [True, False])
def test_the_verdict_agrees_with_a_search_of_every_order(items, verify):
    seen = set()
    for seed in range(12):
        reading = ToyReading(items, seed, offered=2 if seed % 2 and items == LETTERS else None)
        result = reading.order(verify=verify, beam_size=1 + seed % 3)
        reachable = [texts(reading, c.prefix) for c in reading.order(verify=verify, beam_size=24).trace.finalists]
        for truth in ORDERS:
            found = diagnose(reading, result, truth)
            gap = reading.follow(truth, verify=verify)[-1].total - result.trace.finalists[0].total
            if texts(reading, truth) == result.sentences:
                assert found.kind == "right"
            elif gap < 1e-9:
                assert found.kind == "model error"
            else:
                assert found.kind == ("search error" if texts(reading, truth) in reachable else "never proposed")
            assert found.gap == pytest.approx(gap)
            assert found.step == next((end for end in range(1, 5) if not is_kept(reading, result, truth[:end])), None)
            assert found.margin is None or found.margin >= 0
            if items == LETTERS:  # a toy's score is a sum over joins
                assert sum(sum(join.terms.values()) for join in found.joins) == pytest.approx(-gap)
            seen |= {found.kind, found.cause}
    assert seen >= ({*KINDS, "pruned", "not offered"} if items == LETTERS else {"right", "model error"})


def test_a_search_error_has_its_margin_and_the_smallest_beam_that_mends_it():
    causes = set()
    for seed in range(30):
        reading = ToyReading(LETTERS, seed)
        best = reading.order(beam_size=24).order
        run = inspect(reading, best, beam_size=1)
        *_, run = run, *with_wider_beams(reading, run)
        found = run.diagnosis
        if found.kind == "right":
            continue
        scored = {c.prefix: c for c in run.trace.steps[found.step - 1].candidates}
        lost, rival = scored[tuple(best[: found.step])], scored[tuple(found.rival)]
        assert rival.verified
        assert found.cause == ("pruned" if lost.verified else "not shortlisted")
        assert found.margin == (rival.total - lost.total if lost.verified else rival.promise - lost.promise)
        assert found.smallest_beam == next(k for k in (2, 4, 8, 16, 32) if reading.order(beam_size=k).order == best)
        assert f"at step {found.step}, by {found.margin:.2f}. A beam of {found.smallest_beam} keeps" in found.summary
        assert found.summary.endswith("keeps it, and it then wins.")
        assert diagnose(reading, run.result, best, wider_beams=[32, 16, 8, 4, 2]) == found
        causes.add(found.cause)
    assert causes == {"pruned", "not shortlisted"}


def test_a_beam_that_keeps_the_true_order_says_whether_it_wins():
    outcomes = set()
    for seed in range(30):
        reading = ToyReading(LETTERS, seed)
        second = list(reading.order(beam_size=24).trace.finalists[1].prefix)
        found = diagnose(reading, reading.order(beam_size=1), second, wider_beams=[2, 4, 24])
        if found.kind == "search error":
            best = reading.order(beam_size=found.smallest_beam).trace.finalists[0]
            wins, lead = list(best.prefix) == second, best.total - found.path[-1].total
            assert ("it then wins" if wins else f"another order then wins by {lead:.2f}") in found.summary
            outcomes.add(wins)
    assert outcomes == {True, False}


@pytest.mark.parametrize(("beam_size", "ending"), [(24, "last beam. It trails"), (1, "24 keeps it, but it trails")])
def test_a_true_order_that_lost_only_by_not_being_reread_is_a_search_error_at_any_beam(beam_size, ending):
    finalists = ToyReading(LETTERS).order(beam_size=24).trace.finalists
    fifth = finalists[4]
    reading = ToyReading(LETTERS, runoff=Runoff(lambda order: 50.0 * (order == fifth.prefix), margin=0))
    result = reading.order(beam_size=beam_size)
    found = diagnose(reading, result, fifth.prefix, wider_beams=[24])
    assert found.kind == "search error"
    assert found.gap == pytest.approx(fifth.total + 50 - result.trace.finalists[0].total)
    assert found.summary.endswith(f"{ending} too far there to be reread.")


def test_a_wrong_start_is_one_join_so_a_first_items_lack_of_context_blames_nothing():
    reading = ToyReading(LETTERS)
    reading._joins[1, :-1] += 50  # any item is far likelier after another than at the start
    result = reading.order()
    truth = result.order[1:] + result.order[:1]
    found = diagnose(reading, result, truth)
    [join] = found.joins
    assert (join.item, join.after, join.truly_after) == (truth[0], result.order[0], None)
    leads = {name: term - found.path[-1].terms[name] for name, term in result.trace.finalists[0].terms.items()}
    assert join.terms == pytest.approx(leads)


@pytest.mark.parametrize("size", [9, 10, 14])
def test_the_proposer_term_is_joints_own_and_the_verdict_knows_what_the_models_prefer(size, monkeypatch):
    rng, items = np.random.default_rng(size), [f"Line {number}." for number in range(size)]
    logits = np.triu(rng.normal(size=(size, size)), 1)
    precedes = -np.logaddexp(0, logits.T - logits) * (1 - np.eye(size))
    scores = ChainScores(precedes, rng.normal(size=(size, size)), *rng.normal(size=(2, size)))
    monkeypatch.setattr(JointProposer, "scores", lambda _: scores)
    monkeypatch.setattr(JointProposer, "read_with", lambda *_: None)
    monkeypatch.setattr(JointProposer, "reread", lambda *_: 0.0)
    monkeypatch.setattr(JointProposer, "tokenizer", None)
    orderer = Orderer()  # with fixed weights, so that a refit does not change the verdicts
    orderer.models.calibration = replace(orderer.models.calibration, joint=[0.12, 0.5, 0.6, 0.4])
    reading, streamed = orderer.read(items), []
    result = reading.order(verify=False)
    moves = [[*(o := result.order)[:i], *o[i:j][::-1], *o[j:]] for j in range(size + 1) for i in range(j - 1)]
    own, *others = reading.joint_scores([result.order, *moves])
    lead, truth = max(zip(np.subtract(others, own), moves, strict=True))
    run = inspect(reading, truth, verify=False, on_step=streamed.append)
    best, found = run.trace.finalists[0], run.diagnosis
    assert streamed == run.trace.steps
    assert best.total == pytest.approx(result.trace.finalists[0].total)
    assert found.path[-1].terms["proposer"] - best.terms["proposer"] == pytest.approx(lead)
    assert list(best.terms) == list(run.meanings) == ["proposer", "precedence" if size >= 10 else "reread"]
    assert ("log-probability" in run.meanings["proposer"]) == (size <= 13)
    assert (found.gap < 0, lead > 0) == (True, size == 14)  # so that both verdicts are met
    if lead > 0:
        assert (found.kind, list(with_wider_beams(reading, run))) == ("search error", [])
        assert f"but {lead:.2f} more without the precedence term" in found.summary
    else:
        assert found.kind == "model error"


def test_pins_that_contradict_the_truth_are_named_and_equal_items_satisfy_a_pin():
    reading = ToyReading(list("abca"))
    ruled_out = diagnose(reading, reading.order(prefix=[0, 2]), [0, 1, 2, 3])
    assert (ruled_out.kind, ruled_out.step, ruled_out.gap) == ("never proposed", 2, None)
    assert "forced prefix" in ruled_out.summary
    assert diagnose(reading, reading.order(prefix=[3, 1], last=0), [0, 1, 2, 3]).kind == "right"


@pytest.mark.parametrize(
    ("body", "truth"),
    [
        ({"items": GARDEN, "truth": "2, 3 → 1"}, [1, 2, 0]),
        ({"items": GARDEN, "truth": True}, [0, 1, 2]),
        ({"text": EXAM, "truth": "qrp"}, [1, 2, 0]),
        ({"items": GARDEN, "labels": ["S1.", "(ii)", "A"], "truth": "ii-a-S1"}, [1, 2, 0]),
        ({"items": GARDEN}, None),
        *(
            ({"text": FRAMED, "truth": text}, [0, 2, 1, 4, 3, 5])
            for text in ("QPSR", "q p s r", "S1 QPSR S6", "S1QPSRS6")
        ),
        ({"items": [*"abcdefghijkl"], "truth": "12 11 10 9 8 7 6 5 4 3 2 1"}, [*range(12)][::-1]),
    ],
)
def test_a_true_order_is_read_as_people_write_it(body, truth):
    assert SearchBody.checked(body).search().truth == truth


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"truth": "1 2"}, "leaves out 3"),
        ({"truth": "1 2 2"}, "names 2 twice"),
        ({"truth": "0 1 2"}, "names '0', but the sentences are 1, 2, 3"),
        ({"truth": [0, 1, True]}, "each index from 0 to 2"),
        ({"truth": 7}, "each index from 0 to 2"),
        ({"labels": ["A"]}, "list of 3 strings"),
        ({"options": {"prefix": "4"}}, "forced prefix names '4'"),
        ({"options": {"models": "elsewhere"}}, "Choose from: method"),
        ({"text": "Both. Given."}, "either"),
    ],
)
def test_a_bad_request_names_its_cause(fields, message):
    with pytest.raises(InputError, match=message):
        SearchBody.checked({"items": GARDEN} | fields).search()


def saved_runs():
    reading = ToyReading([*MARKUP, "Café."])
    return [inspect(reading, [2, 0, 3, 1]), inspect(reading, [2, 0, 3, 1], verify=False, prefix=[1])]


SAVED = trace_file.dumps(saved_runs())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_saved_trace_opens_unchanged(encoding):
    assert trace_file.dumps(trace_file.loads(SAVED.encode(encoding))) == SAVED


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (SAVED[:200].encode(), "cut short: it breaks at line 1"),
        (b"%PDF-1.7", "not text"),
        (b"[1, 2]", 'no "format" number'),
        (b"[" * 100_000, "not a sentorder trace"),
        (b'{"format": 3}', r"newer sentorder \(format 3\)"),
        (b'{"format": 1}', "runs: Field required"),
        (SAVED.replace('"confidence":0.5', '"confidence":NaN').encode(), "confidence: Input should be a finite"),
        (SAVED.replace('"prefix":[2]', '"prefix":[9]').encode(), "step 1 has a prefix"),
        (SAVED.replace('"joint"', '"magic"').encode(), "Unknown method 'magic'"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_malformed_trace_names_its_cause(data, message):
    with pytest.raises(InputError, match=message):
        trace_file.loads(data)


@given(st.data())
def test_a_trace_with_any_one_value_replaced_is_refused_or_can_be_shown(data):
    parent = fields = json.loads(SAVED)
    while True:
        key = data.draw(st.sampled_from(list(parent if isinstance(parent, dict) else range(len(parent)))))
        if not (isinstance(parent[key], dict | list) and parent[key] and data.draw(st.integers(0, 5))):
            break
        parent = parent[key]
    parent[key] = data.draw(st.sampled_from([None, -1, 99, 0.5, "", "x", "\ud800", [], [7], {}, True]))
    try:
        runs = trace_file.loads(json.dumps(fields).encode())
    except InputError as error:
        assert str(error).encode().startswith(b"The file ")
    else:
        assert all("Step 4" in run.result._repr_html_() for run in runs)
        assert trace_file.loads(trace_file.dumps(runs).encode()) == runs


def test_a_result_shows_itself_in_a_notebook_with_markup_as_text():
    result = ToyReading(MARKUP).order()
    page = result._repr_html_()
    assert "<img" not in page
    assert "&lt;img src=x onerror=alert(1)&gt; &amp; press Enter." in page
    assert page.count("kept ★") == len(MARKUP)
    assert f">{result.trace.finalists[0].total:.2f}</td>" in page
