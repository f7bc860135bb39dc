"""Runs, their files, their reports and their routes. The orderer here is scripted; the page's tests use the models."""

import codecs
import csv
import gzip
import io
import json
import os
import sys
import threading
import time
from dataclasses import replace
from types import SimpleNamespace

import pytest
from databases import numbered_tasks
from fastapi import FastAPI
from fastapi.testclient import TestClient
from pytest import approx

from sentorder import InputError
from sentorder.cli import main
from sentorder.errors import ModelError
from sentorder.evaluation import examine, report
from sentorder.evaluation.records import Record
from sentorder.evaluation.runs import Ending, Plan, Run, RunFiles
from sentorder.evaluation.samples import CorpusPuzzle, Sample, draw_sample, sample_for
from sentorder.learning.retraining.dataset import LEARNED, Labelled
from sentorder.options import Options
from sentorder.runtime.json_files import write_json
from sentorder.runtime.paths import home
from sentorder.store import NewTask, Store
from sentorder.store.annotations import Answer, save
from sentorder.store.deleting import delete_collection, delete_task
from sentorder.text.corpus import Entry
from sentorder.web.pages.evaluate import routes, uploads
from sentorder.web.statuses import EXCEPTION_HANDLERS

RIGHT, WRONG = [1, 0, 2], [0, 1, 2]


def record(name, order, unverified):
    truth = [f"{name} one.", f"{name} two.", f"{name} three."]
    return Record.of(
        CorpusPuzzle(truth, [truth[1], truth[0], truth[2]], name),
        order,
        unverified=unverified,
        preferences=[[0.5, 0.6, 0.9], [0.4, 0.5, 0.8], [0.1, 0.2, 0.5]],
        confidence=0.5,
        verdict="right" if order == RIGHT else "model error",
        beams={"1": WRONG, "2": order},
        unverified_beams={"1": unverified, "2": unverified},
    )


RUN = Run(
    Plan.of("Letters", Sample(), 0, Options(verifier="joint"), [1, 2], "shipped"),
    [record("=A", RIGHT, WRONG), record("B", RIGHT, WRONG), record("C", RIGHT, RIGHT), record("D", WRONG, RIGHT)],
)


def counts(figures, name):
    return {
        series: {rate["bucket"]: (rate["count"], rate["total"]) for rate in rates}
        for series, rates in figures["analyses"][name].items()
    }


def test_a_report_keeps_the_series_apart():
    figures = report.report(RUN)
    assert (figures["pmr"], figures["intervals"]["unverified"]["pmr"]["value"]) == (0.75, 0.5)
    assert [figures["cover_gain"]["pmr"][key] for key in ("value", "better", "worse")] == [0.25, 2, 1]
    assert counts(figures, "error_by_distance") == {
        "verified": {"1": (1, 8), "2": (0, 4)},
        "unverified": {"1": (2, 8), "2": (0, 4)},
        "preferences": {"1": (4, 8), "2": (0, 4)},
    }
    assert counts(figures, "confidence_by_distance") == {"preferences": {"1": (approx(6), 8), "2": (approx(3.2), 4)}}
    assert counts(figures, "pmr_by_beam_size") == {
        "verified": {"1": (0, 4), "2": (3, 4)},
        "unverified": {"1": (2, 4), "2": (2, 4)},
    }
    assert counts(figures, "verdicts") == {
        "verified": {"search error": (0, 1), "model error": (1, 1), "never proposed": (0, 1)}
    }


def test_runs_are_compared_on_the_documents_that_they_share():
    other = replace(RUN, records=[record("E", RIGHT, RIGHT), record("D", RIGHT, RIGHT), record("B", RIGHT, RIGHT)])
    compared = report.comparison(RUN, other)
    assert (compared["documents"], compared["gain"]["pmr"]["value"]) == (2, -0.5)
    assert report.comparison(RUN, replace(other, records=other.records[:1])) == {"documents": 0, "gain": None}


def test_a_pairwise_method_leaves_out_long_documents_after_the_draw():
    documents = [Entry(str(size), [f"Line {n}." for n in range(size)]) for size in range(18, 24)]
    sample = sample_for(Options("btsort"), documents, "a.txt", None, 0)
    assert sample.puzzles == [puzzle for puzzle in draw_sample(documents).puzzles if len(puzzle.truth) <= 20]
    assert sample.too_long == 3
    with pytest.raises(InputError, match=r"a\.txt .* limit is 20"):
        sample_for(Options("btsort"), documents[3:], "a.txt", None, 0)


def test_a_file_that_a_crash_cut_off_keeps_its_whole_records(tmp_path, monkeypatch):
    monkeypatch.setenv("SENTORDER_HOME", str(tmp_path))
    files = RunFiles()
    path = files.path(files.save(RUN))
    assert files.load(1) == RUN
    path.write_bytes(path.read_bytes()[:-100])
    assert files.load(1) == Run(RUN.plan, RUN.records[:3], Ending("interrupted"))


class App:
    """The routes of /evaluate. Ordering a document takes one of `permits`."""

    def __init__(self, store, permits=1000):
        self.permits = threading.Semaphore(permits)
        self.orderer = self.examine
        orderer = SimpleNamespace(read_many=lambda documents, **_: (self.orderer for _ in documents))
        orderer.models = SimpleNamespace(verifier="joint")
        app = FastAPI(exception_handlers=EXCEPTION_HANDLERS)
        active = SimpleNamespace(orderer=lambda: orderer, version="v7", folder=home)
        app.include_router(routes.routes(SimpleNamespace(active=active, store=store)))
        self.client = TestClient(app, "http://testserver/api/evaluate")

    def examine(self, puzzle, on_progress):
        while not self.permits.acquire(timeout=0.005):
            on_progress()
        return Record.of(puzzle, list(range(len(puzzle.truth))), unverified=None, verdict="model error")

    def start(self, **settings):
        return self.client.post("/runs", json={"source": "examples"} | settings)

    def upload(self, data, content_type="application/octet-stream", **query):
        return self.client.post("/uploads", params=query, content=data, headers={"Content-Type": content_type})

    def runs(self):
        return {run["number"]: run for run in self.client.get("/runs").json()["runs"]}

    def wait_for(self, number, **expected):
        for _ in range(2000):
            if expected.items() <= (run := self.runs()[number]).items():
                return run
            time.sleep(0.01)
        raise TimeoutError(run)


@pytest.fixture
def own_store(tmp_path, monkeypatch):
    monkeypatch.setenv("SENTORDER_HOME", str(tmp_path))
    monkeypatch.setattr(examine, "_record", lambda reading, puzzle, _, __, on_progress: reading(puzzle, on_progress))
    return Store()


@pytest.fixture
def app(own_store):
    return App(own_store)


def test_runs_take_turns_show_progress_and_keep_what_is_done_when_cancelled(own_store):
    app = App(own_store, permits=2)
    assert [app.start(limit=limit).json() for limit in (5, 2, 3)] == [{"number": number} for number in (1, 2, 3)]
    assert app.wait_for(1, state="running", done=2, sample_size=5)["seconds_left"] > 0
    assert app.runs()[2]["state"] == "waiting"
    assert app.client.delete("/runs/1").status_code == 409
    for number, done in ((3, 0), (1, 2)):
        app.client.post(f"/runs/{number}/cancel", json={})
        cancelled = app.wait_for(number, state="cancelled", done=done)
    app.permits.release(2)
    assert app.wait_for(2, state="finished", models="v7")["metrics"] == cancelled["metrics"]
    assert "no figures" in app.client.get("/runs/3/figures.json").json()["detail"]


def test_runs_outlive_the_app_until_they_are_deleted(app, own_store):
    app.start(limit=3)
    finished = app.wait_for(1, state="finished")
    restarted = App(own_store)
    assert restarted.runs() == {1: finished}
    assert restarted.client.delete("/runs/1").status_code == 204
    assert (restarted.runs(), restarted.client.get("/runs/1/figures.json").status_code) == ({}, 404)


def test_a_failed_run_says_why_and_the_next_one_runs(app):
    def fail(*_):
        raise ModelError("The weights are missing.")

    app.orderer = fail
    app.start()
    app.orderer = app.examine
    app.start(limit=1)
    app.wait_for(1, state="failed", problem="The weights are missing.")
    app.wait_for(2, state="finished")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [('"format": 2', '"format": 3', "newer sentorder"), ("{", "", "damaged"), ("[1, 0, 2]", "[1, 0, 7]", "damaged")],
)
def test_a_file_that_cannot_be_read_is_listed_with_the_cause(app, old, new, cause):
    files = RunFiles()
    path = files.path(files.save(RUN))
    path.write_text(path.read_text().replace(old, new, 1))
    assert cause in app.runs()[1]["problem"]
    assert cause in app.client.get("/runs/1/figures.csv").json()["detail"]


def test_downloads_hold_the_figures_and_no_formula(app):
    RunFiles().save(RUN), RunFiles().save(RUN)

    def table(path):
        data = app.client.get(path).content
        assert data.startswith(codecs.BOM_UTF8)
        return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))

    figures = {(r["figure"], r["series"], r["bucket"]): r for r in table("/runs/2/figures.csv?baseline=1")}
    assert [figures["pmr", series, ""]["value"] for series in ("verified", "gain_over_run_1")] == ["0.75", "0.0"]
    assert [figures["error_by_position", "unverified", "1"][key] for key in ("value", "total")] == ["0.5", "4"]
    first, *_, last = table("/runs/1/documents.csv")
    assert (first["id"], first["cover"], last["cover"], last["places"]) == ("'=A", "mended", "broke", "[2, 1, 3]")


def test_an_upload_is_read_like_a_file(app):
    app.upload(gzip.compress(b"a <eos> b\nc\nd <eos> e <eos> f\n"), name="nips.txt.gz", settings='{"seed": 3}')
    app.wait_for(1, state="finished", corpus="nips.txt.gz", seed=3, done=2, too_short=1)


def test_corrections_are_a_corpus(app, own_store):
    assert "no corrections yet" in app.start(source="corrections").json()["detail"]
    own_store.add_tasks("Garden", [NewTask(["It grew.", "She sowed it."])])
    save(own_store, 1, "someone", Answer(order=[1, 0]))
    app.start(source="corrections")
    app.wait_for(1, state="finished")
    (row,) = app.client.get("/runs/1/documents.json").json()["documents"]
    assert (row["id"], row["sentences"]) == ("task 1", ["She sowed it.", "It grew."])


def test_corrections_that_were_learned_or_are_disputed_are_left_out_and_counted(app, own_store):
    own_store.add_tasks("Trips", tasks := numbered_tasks(3))
    for task, name, order in ((1, "a", [0, 1, 2]), (2, "a", [0, 1, 2]), (3, "a", [0, 1, 2]), (3, "b", [2, 1, 0])):
        save(own_store, task, name, Answer(order))
    write_json(home() / LEARNED, {"digests": [Labelled(tasks[0].items).digest]})
    app.start(source="corrections")
    assert app.wait_for(1, state="finished").items() >= {"done": 1, "learned": 1, "disputed": 1}.items()
    write_json(home() / LEARNED, {"digests": [Labelled(task.items).digest for task in tasks]})
    assert "retrained on all" in app.start(source="corrections").json()["detail"]


def test_deleted_corrections_leave_finished_and_running_evaluations(own_store):
    own_store.add_tasks("Trips", numbered_tasks(3))
    for task in (1, 2, 3):
        save(own_store, task, "a", Answer([0, 1, 2]))
    app = App(own_store, permits=3)
    for _ in "12":
        app.start(source="corrections")
    app.wait_for(1, state="finished")
    delete_task(own_store, 1)
    app.permits.release(3)
    for number in (1, 2):
        app.wait_for(number, state="finished", done=2)
    files = list((home() / "evaluations").iterdir())
    assert [b"Trip 0" in path.read_bytes() for path in files] == [False, False]
    delete_collection(own_store, 1)
    assert [(b"Trip" in path.read_bytes(), os.name != "nt" and path.stat().st_mode & 0o77) for path in files] == [
        (0, 0)
    ] * 2


def test_bad_requests_name_their_cause_and_start_nothing(app, monkeypatch):
    monkeypatch.setattr(uploads, "MAX_UPLOAD_BYTES", 1000)
    for answer, status, cause in [
        (app.start(source="corpus.txt"), 422, "Choose from: examples, corrections"),
        (app.start(models="folder"), 422, "Unknown option 'models'"),
        (app.start(method="magic"), 422, "Unknown method"),
        (app.start(limit=0), 422, "limit must be"),
        (app.start(seed=True), 422, "seed must be"),
        (app.upload(b"a\tb", settings="[1]"), 422, "JSON object"),
        (app.upload(b"a\tb", "text/plain"), 415, "Content-Type"),
        (app.upload(b"a\tb\n" * 300), 413, "limit for an upload"),
        (app.upload(iter([b"a\tb\n"] * 300)), 413, "limit for an upload"),
        (app.upload(b"", name="a.txt"), 422, "a.txt has no document"),
        (app.upload(json.dumps({"title": "a"}), name="a.jsonl"), 422, "a.jsonl, line 1"),
    ]:
        assert (answer.status_code, cause in answer.json()["detail"]) == (status, True), answer.text
    assert app.runs() == {}


def test_a_run_of_a_plug_in_shows_its_name_and_opens_without_it(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("SENTORDER_HOME", str(tmp_path))
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "by_length.py").write_text(
        "def short(items):\n"
        "    return lambda prefix: {i: -float(len(item)) for i, item in enumerate(items) if i not in prefix}\n"
        "def flat(items):\n"
        "    return lambda prefixes: [0.0] * len(prefixes)\n"
    )
    (corpus := tmp_path / "a.jsonl").write_text('["The longest one comes first.", "Then a shorter.", "End."]')
    with pytest.raises(SystemExit):
        main(["evaluate", str(corpus), "--proposer", "by_length:short", "--verifier", "by_length:flat", "--save"])
    assert "τ -1.000" in capsys.readouterr().out
    del sys.modules["by_length"]
    app = App(Store())
    view = app.client.get("/runs/1/view").json()
    assert view["figures"]["system"] == "by_length:short + by_length:flat"
    assert [rate["value"] for rate in view["figures"]["analyses"]["error_by_distance"]["preferences"]] == [1, 1]
    assert "CoVer" not in json.dumps(view) + app.client.get("/runs/1/tables.md").text
    assert "Unknown method" in app.start(method="by_length:short").json()["detail"]
    assert "by_length" not in sys.modules


def test_odd_metadata_and_bad_predictions_never_crash_a_route(app):
    row = '{"id": 1, "sentences": ["A b.", "C d."], "prediction": [1, 0], "=x": NaN, "y": {}, "w": "\\ud800"}'

    def post(data, **query):
        return app.client.post(
            "/predictions", params=query, content=data, headers={"Content-Type": "application/octet-stream"}
        )

    assert post(row).json() == {"number": 1, "skipped": ""}
    for file in ("view", "documents.json", "documents.csv", "tables.tex", "charts/tau_by_length.svg"):
        assert app.client.get(f"/runs/1/{file}").status_code == 200
    row = '{"id": 1, "sentences": ["A b.", "C d."]}'
    for answer, cause in [
        (post(row, corpus_bytes=999), "corpus_bytes"),
        (post(row * 2, corpus_bytes=len(row)), 'no field "prediction"'),
        (post(row + '{"id": "\\ud800", "order": [0, 1]}', corpus_bytes=len(row)), "no document with this id"),
        (post(row, settings='{"method": "joint"}'), "Unknown option"),
    ]:
        assert (answer.status_code, cause in answer.json()["detail"]) == (422, True), answer.text


def test_a_limit_of_no_documents_is_named_as_the_cause():
    with pytest.raises(InputError, match="limit must be at least 1"):
        sample_for(None, [Entry("a", ["One.", "Two."])], "a.txt", 0, 0)
