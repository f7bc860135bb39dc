"""No one's work replaces another's unseen: drafts, answers, decisions and names, through the routes."""

import csv
import io
import json
from types import SimpleNamespace

import pytest
from databases import numbered_tasks
from fastapi import FastAPI
from fastapi.testclient import TestClient

from sentorder.store.accounts import Accounts
from sentorder.store.collections import save_collection
from sentorder.store.queue import next_task
from sentorder.web.pages.annotate import routes as annotate
from sentorder.web.pages.review import routes as review
from sentorder.web.statuses import EXCEPTION_HANDLERS

UP, DOWN, MIXED = [0, 1, 2], [2, 1, 0], [1, 0, 2]


@pytest.fixture
def api(store):
    store.add_tasks("Trips", [*numbered_tasks(3), *numbered_tasks(1, start=3, gold=UP)])
    save_collection(store, 1, {"overlap": 2, "gold_every": 0})
    app = FastAPI(exception_handlers=EXCEPTION_HANDLERS)
    for page in (annotate, review):
        app.include_router(page.routes(SimpleNamespace(store=store)))
    client = TestClient(_without_accounts(app), "http://testserver/api")
    client.send_as = lambda name, path, **body: client.post(f"tasks/{path}", json={"annotator": name} | body)
    return client


def _without_accounts(app):
    async def open_app(scope, receive, send):
        await app(scope | {"state": {"account": None}}, receive, send)

    return open_app


def exported(api, query=""):
    return [json.loads(line) for line in api.get(f"review/export?{query}").text.splitlines()]


def test_a_name_in_any_case_is_one_person(api):
    api.send_as("Änna", "1/annotations", order=UP)
    assert api.send_as("äNNA", "next").json()["id"] == 2
    assert api.send_as("änna", "1/annotations", order=DOWN).json()["revision"] == 2
    assert [(row["annotator"], row["order"]) for row in exported(api)] == [("Änna", DOWN)]
    api.delete("review/collections/1/annotations?annotator=ÄNNA")
    api.send_as("änna", "1/annotations", order=UP)
    assert [(row["annotator"], row["revision"]) for row in exported(api)] == [("änna", 1)]


def test_a_new_account_keeps_the_work_done_under_its_name_in_another_case(api, store):
    api.send_as("Anna", "1/annotations", order=UP)
    api.send_as("Anna", "next")
    api.send_as("Anna", "2/draft", order=DOWN)
    for name in ("anna", "ANNA"):
        Accounts(store).add(name, "annotator", "long enough")
    assert [row["annotator"] for row in exported(api)] == ["anna"]
    assert (next_task(store, "anna").draft["order"], next_task(store, "ANNA").id) == (DOWN, 1)


def test_an_old_tab_replaces_no_newer_draft_or_answer_and_loses_nothing(api):
    api.send_as("a", "next")
    old, new = ({"revision": 0, "draft_revision": 0, "tab": tab} for tab in (1, 2))
    assert [api.send_as("a", "1/draft", order=order, **new).status_code for order in (UP, DOWN)] == [204, 204]
    assert api.send_as("a", "1/draft", order=UP, **old).status_code == 409
    assert api.send_as("a", "1/annotations", order=MIXED, **old).status_code == 409
    task = api.send_as("a", "next").json()
    assert (task["draft"]["order"], [past["order"] for past in task["past_drafts"]]) == (DOWN, [MIXED])
    assert api.send_as("a", "1/draft", order=UP, **old | {"draft_revision": task["draft_revision"]}).status_code == 204
    assert [api.send_as("a", "1/annotations", order=UP, **old).status_code for _ in "12"] == [201, 201]
    assert api.send_as("a", "1/annotations", order=DOWN, **new).status_code == 409
    assert [row["order"] for row in exported(api, "history=true")] == [UP]
    assert api.send_as("a", "1/annotations", order=DOWN).status_code == 201  # a script names no revision
    api.delete("review/collections/1/annotations?annotator=a")
    assert api.send_as("a", "next").json()["past_drafts"] == []


def test_an_edit_is_not_served_as_new_work_and_its_time_is_added(api):
    api.send_as("a", "1/annotations", order=UP, seconds=10)
    api.send_as("a", "1/draft", order=DOWN, revision=1)
    assert [api.send_as("a", "next", holding=held).json()["id"] for held in ([3], [])] == [2, 1]
    api.send_as("a", "1/draft", order=DOWN, revision=1, abandoned=True)
    assert api.send_as("a", "next").json()["id"] == 2
    task = api.send_as("a", "1").json()
    assert (task["answer"]["order"], task["draft"], task["past_drafts"][0]["order"]) == (UP, None, DOWN)
    api.send_as("a", "1/annotations", order=MIXED, seconds=1)
    assert api.send_as("a", "progress").json()["collections"][0]["seconds"] == 11


def test_a_second_decision_is_a_conflict_and_all_are_kept(api):
    def decide(name, order, **seen):
        return api.put("review/tasks/1/adjudication", json={"order": order, "adjudicator": name} | seen)

    assert [decide("first", UP, revision=0).status_code for _ in "12"] == [204, 204]
    refused = decide("second", DOWN, revision=0)
    assert (refused.status_code, "first has decided" in refused.json()["detail"]) == (409, True)
    assert api.delete("review/tasks/1/adjudication?revision=0").status_code == 409
    assert decide("second", DOWN, revision=api.get("review/tasks/1").json()["revision"]).status_code == 204
    assert decide("script", None).status_code == 204
    assert [past["order"] for past in api.get("review/tasks/1").json()["past_adjudications"]] == [UP, DOWN]
    history = [(row["adjudicator"], row["current"]) for row in exported(api, "history=true")]
    assert history == [("first", False), ("second", False), ("script", True)]


@pytest.mark.parametrize("gold", [True, False])
def test_withdrawing_a_decision_brings_the_imported_gold_order_back(api, gold):
    for order in (DOWN, MIXED):
        api.put("review/tasks/4/adjudication", json={"order": order, "gold": gold})
    api.delete("review/tasks/4/adjudication")
    assert (api.get("review/tasks/4").json()["gold"], api.get("review/collections/1").json()["gold"]) == (UP, 1)
    api.delete("review/tasks/4/adjudication")
    task = api.get("review/tasks/4").json()
    assert (task["gold"], task["past_adjudications"][-1]["order"]) == (None, UP)


def test_a_decision_on_an_unanswered_task_is_exported(api):
    api.send_as("a", "2/annotations", order=UP)
    api.put("review/tasks/1/adjudication", json={"order": DOWN})
    assert [(row["annotator"], row["adjudicated_order"]) for row in exported(api)] == [(None, DOWN), ("a", None)]
    table = csv.DictReader(io.StringIO(api.get("review/export?format=csv").text))
    assert [row["adjudicated_order"] for row in table] == ["[2, 1, 0]", ""]


def test_a_tie_is_left_out_and_counted_until_it_is_broken(api):
    for task, other in ((1, {"order": DOWN}), (2, {"status": "no_single_order"}), (3, {"order": UP})):
        api.send_as("a", f"{task}/annotations", **other)
        api.send_as("b", f"{task}/annotations", order=UP)

    def corpus():
        settled = [row["task_id"] for row in exported(api, "format=corpus")]
        return settled, api.get("review/export?format=corpus").headers.get("X-Disputed")

    assert corpus() == ([3], "2")
    api.send_as("c", "1/annotations", order=UP)
    api.put("review/tasks/2/adjudication", json={"order": UP})
    assert corpus() == ([1, 2, 3], "0")
