"""A user's own proposer and verifier. No model is loaded: the folder of models holds unreadable files."""

import json
import math
import pickle
import sys
from itertools import pairwise, permutations

import numpy as np
import pytest
import torch

from sentorder import InputError, ModelError, Orderer, systems
from sentorder.cli import shared
from sentorder.inspection import trace_file
from sentorder.inspection.run import inspect, with_wider_beams
from sentorder.options import Options

ITEMS = ["Three is here.", "One.", "Four is the longest.", "Two now."]
BY_LENGTH = [1, 3, 0, 2]


@pytest.fixture
def bare(tmp_path):
    for name in ("joint", "cover-joint", "cover-lm"):
        (tmp_path / f"{name}.safetensors").write_text("unreadable")
    return Orderer(tmp_path)


def short_first(items):
    def propose(prefix):
        odds = {i: 1 / len(item) for i, item in enumerate(items) if i not in prefix}
        return {i: math.log(own / sum(odds.values())) for i, own in odds.items()}

    return propose


def shrinking(items):
    return lambda prefixes: np.array(
        [3.0 * sum(len(items[a]) > len(items[b]) for a, b in pairwise(p)) for p in prefixes]
    )


def chance(order):
    propose = short_first(ITEMS)
    return math.exp(sum(propose(order[:place])[item] for place, item in enumerate(order)))


def test_the_confidence_and_preferences_are_the_proposers_own(bare):
    run = inspect(bare.read(ITEMS), BY_LENGTH, proposer=short_first, verify=False)
    assert (run.options.system, run.diagnosis.kind) == ("test_plugins:short_first", "right")
    assert run.confidence == pytest.approx(chance(BY_LENGTH))
    assert "not fitted" in run.notes[0]
    exact = sum(chance(order) for order in permutations(range(4)) if order.index(1) < order.index(2))
    assert run.preferences[1][2] == pytest.approx(exact, abs=0.06)


def test_the_verdict_and_wider_beams_use_both_plug_ins(bare):
    reading, truth = bare.read(ITEMS), BY_LENGTH[::-1]
    run = inspect(reading, truth, proposer=short_first, verifier=shrinking, beam_size=1, weights={"verifier": 2})
    assert run.diagnosis.kind == "search error"
    assert run.diagnosis.path[-1].terms == pytest.approx({"proposer": math.log(chance(truth)), "verifier": 18})
    *_, widest = with_wider_beams(reading, run)
    again = vars(run.options) | {"beam_size": widest.diagnosis.smallest_beam}
    assert reading.order(**again).order == truth
    assert bare.score(ITEMS, verifier=shrinking) == 6
    [result] = bare.order_many([ITEMS], proposer=short_first, verifier=shrinking)
    assert pickle.loads(pickle.dumps(result)).options.verifier == "test_plugins:shrinking"


def test_two_functions_of_one_name_and_one_that_changes_are_not_confused(bare):
    sign = [1]

    def scaled(items):
        return lambda prefix: {i: sign[0] * len(item) * (len(prefix) - 4) for i, item in enumerate(items)}

    assert bare.order(ITEMS, proposer=scaled, verify=False).order == BY_LENGTH
    sign[0] = -1
    assert bare.order(ITEMS, proposer=scaled, verify=False).order == BY_LENGTH[::-1]


def test_a_step_that_the_proposer_rules_out_is_never_proposed_and_can_be_saved(bare):
    def never_one_last(items):
        return lambda prefix: {i: -math.inf if item == "One." and prefix else 0 for i, item in enumerate(items)}

    run = inspect(bare.read(ITEMS), [0, 1, 2, 3], proposer=never_one_last, verify=False)
    assert (run.diagnosis.kind, run.diagnosis.gap, run.diagnosis.unoffered_step) == ("never proposed", None, 2)
    assert "pins" not in run.diagnosis.summary
    assert trace_file.loads(json.dumps(json.loads(trace_file.dumps([run])), allow_nan=False).encode()) == [run]


@pytest.mark.parametrize(
    ("role", "answer", "cause"),
    [
        ("proposer", lambda _: 1 / 0, r"raised ZeroDivisionError: division by zero \(test_plugins.py, line \d+\)"),
        ("proposer", lambda _: [0.0] * 4, r"must return \{index from 0 to 3: log-probability\}, not \[0.0"),
        ("proposer", lambda _: {4: 0.0}, r"not the keys \[4\]"),
        ("proposer", lambda _: {"One.": 0.0}, "not the keys"),
        ("proposer", lambda _: {0: math.nan}, "score nan"),
        ("proposer", lambda _: {0: "1"}, "score '1'"),
        ("proposer", {0: 0.0}, "must take the items and return a function"),
        ("verifier", lambda _: sys.exit(), "raised SystemExit"),
        ("verifier", lambda _: 0.5, "a score for each prefix, not 0.5"),
        ("verifier", lambda _: [0.5], "a score for each prefix"),
        ("verifier", lambda prefixes: torch.zeros(len(prefixes), 1), "not a finite number"),
        ("verifier", lambda prefixes: torch.full([len(prefixes)], -math.inf), "not a finite number"),
    ],
)
def test_a_faulty_plug_in_is_named(bare, role, answer, cause):
    def faulty(items):
        return answer

    with pytest.raises(ModelError, match=f"The {role} test_plugins:faulty .*{cause}"):
        bare.order(ITEMS, **{"proposer": short_first, "verifier": shrinking, role: faulty})


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    (tmp_path / "mine.py").write_text("from test_plugins import short_first, shrinking\nsize = 3")
    (tmp_path / "needy.py").write_text("\nimport no_such_library")
    yield tmp_path
    sys.modules.pop("mine", None)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("mine", "is not module:name"),
        ("mine.py:shrinking", "write mine:rank"),
        ("yours:rank", "no module yours, either installed or in"),
        ("mine:rank", "no rank in .*mine.py"),
        ("mine:size", "mine:size is not a function"),
        ("needy:rank", r"Importing needy raised ModuleNotFoundError: .*no_such_library.* \(needy.py, line 2\)"),
    ],
)
def test_a_bad_name_is_refused(folder, name, cause):
    with pytest.raises(InputError, match=cause):
        shared.system("joint", name, "lm")


def test_only_a_flag_imports_and_a_trace_opens_without_its_plug_ins(bare, folder, monkeypatch):
    method, verifier = shared.system("joint", "mine:short_first", "mine:shrinking")
    run = inspect(bare.read(ITEMS), BY_LENGTH, method=method, verifier=verifier, weights={"verifier": 2})
    del sys.modules["mine"]
    [opened] = trace_file.loads(trace_file.dumps([run]).encode())
    assert opened == run
    with pytest.raises(ModelError, match="only its name was saved"):
        bare.order(ITEMS, **vars(opened.options))
    for given in ({"method": "mine:short_first"}, {"verifier": "mine:shrinking"}):
        with pytest.raises(InputError, match="Unknown"):
            Options(**given)
    monkeypatch.setattr(systems, "OFFERED", [method, verifier])
    assert bare.order(ITEMS, method="mine:short_first", verifier="mine:shrinking", verify=False).order == BY_LENGTH
    with pytest.raises(InputError, match="Unknown method"):
        Options(method="mine:shrinking")
    assert "mine" not in sys.modules
