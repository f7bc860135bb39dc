"""What the release of format 1 stored. `format_1/` was written by that release's code, on tiny random base models."""

import json
import multiprocessing
import shutil
from pathlib import Path

import pytest
from databases import rows
from playwright.sync_api import expect
from retraining_setup import passages
from texts import GARDEN

from sentorder import ModelError, Orderer
from sentorder.inspection import trace_file
from sentorder.inspection.report import report_html
from sentorder.learning.retraining import pipeline, start
from sentorder.learning.retraining.dataset import Labelled
from sentorder.models import versions
from sentorder.models.checkpoints import read_tensors, write_tensors
from sentorder.store import Store
from sentorder.store.tables import Annotation, Task

OLD = Path(__file__).parent / "format_1"


@pytest.fixture(autouse=True)
def old_home(tmp_path, monkeypatch):
    monkeypatch.setenv("SENTORDER_HOME", str(tmp_path))
    monkeypatch.setenv("SENTORDER_BASE_MODELS", str(OLD / "bases"))
    shutil.copytree(OLD / "models", tmp_path / "models")
    shutil.copy(OLD / "sentorder.db", tmp_path)


def test_the_new_model_is_active_until_the_old_version_is_chosen_again():
    summary = versions.summary()
    assert (summary["active"], summary["previous"], summary["versions"][0]["outdated"]) == ("shipped", "v2", True)
    assert "in place of v2" in summary["upgrade"]
    assert versions.roll_back() == versions.active() == "v2"
    assert versions.summary()["upgrade"] is None


def test_an_old_version_scores_as_it_did_with_its_adapter(monkeypatch):
    monkeypatch.setenv("SENTORDER_PRECISION", "fp32")
    versions.promote("v2", force=True)

    def terms():
        return {candidate.prefix: candidate.terms for candidate in Orderer().order(GARDEN, beam_size=6).trace.finalists}

    stored = json.loads((OLD / "finalists.json").read_bytes())
    expected = {tuple(one["prefix"]): pytest.approx(one["terms"], abs=1e-3) for one in stored}
    assert terms() == expected
    (versions.active_folder() / "adapter.safetensors").unlink()
    assert terms() != expected


def test_an_adapter_below_the_graphs_layer_is_refused():
    tensors, facts = read_tensors(path := versions.folder("v2") / "adapter.safetensors")
    copies = {name: tensor.clone() for name, tensor in tensors.items()}
    del tensors  # a mapped file cannot be replaced on Windows
    write_tensors(path, copies, facts | {"settings": facts["settings"] | {"layer": 1}})
    with pytest.raises(ModelError, match="layers that the graph reads"):
        Orderer(path.parent).order(GARDEN)


def test_an_old_version_can_be_retrained_and_its_child_keeps_its_verifier(monkeypatch):
    monkeypatch.setattr(pipeline, "general_set", lambda: [Labelled(GARDEN)])
    versions.promote("v2", force=True)
    name = start.retrain([Labelled(passage) for passage in passages(50)], 0.001)
    assert (versions.record(name)["parent"], versions.generation(name)) == ("v2", 1)
    for file in ("adapter.safetensors", "cover-lm.safetensors"):
        assert len({(versions.folder(one) / file).read_bytes() for one in ("v2", name)}) == 1


def test_only_tasks_that_no_one_has_seen_lose_the_old_shipped_models_suggestion(tmp_path):
    store = Store(tmp_path / "sentorder.db")
    assert [(task.suggestion, task.model_version) for task in rows(store, Task)] == [
        ([2, 0, 1], "shipped"),
        (None, None),
        ([2, 0, 1], "v2"),
    ]
    assert [(one.order, one.suggestion) for one in rows(store, Annotation)] == [([0, 1, 2], [2, 0, 1])]


def test_an_old_trace_opens_with_its_judges_term(open_page, tmp_path):
    (old,) = trace_file.loads((OLD / "trace.json").read_bytes())
    assert "judge" in old.trace.finalists[0].terms
    assert (old.options.weights, old.notes) == ({"graph": 0.5}, ["The judge’s term had the weight 2."])
    assert trace_file.loads(trace_file.dumps([old]).encode()) == [old]
    (report := tmp_path / "report.html").write_text(report_html([old]), "utf-8")
    page = open_page(report.as_uri())
    page.get_by_role("slider").fill("3")
    expect(page.locator(".candidates")).to_contain_text("Judge")


def test_the_models_page_tells_of_the_upgrade(serve, open_page, tmp_path, monkeypatch):
    monkeypatch.setattr("light_server._PROCESSES", multiprocessing.get_context("spawn"))  # a fork would keep its home
    page = open_page(serve(tmp_path / "sentorder.db").url + "models")
    expect(page.locator(".upgrade")).to_contain_text("now active in place of v2")
    expect(page.locator("[data-version=shipped]")).to_contain_text("Active")
    expect(page.locator("[data-version=v2]")).to_contain_text("earlier release")
    page.get_by_role("button", name="Roll back to v2").click()
    expect(page.locator(".upgrade")).to_be_hidden()
