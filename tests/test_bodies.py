"""What every route does with a bad body."""

import json
import re
from contextlib import closing

import pytest
from databases import numbered_tasks
from light_server import LightServer
from texts import GARDEN

from sentorder.store import Store

JSON = {"Content-Type": "application/json"}
WORK = {"annotator": "a", "order": [0, 1, 2], "seconds": 1, "comment": ""}
CHOICE = {"label": "(a)", "text": "ABC", "order": [0, 1, 2]}
KEPT = {
    "accepted": [[0, 2, 1]],
    "notes": [{"word": "It", "repeats": False}, ""],
    "shuffles": [{"shown": [1, 2, 0], "stamp": "a"}],
}
SHEET = {"exercises": [{"sentences": GARDEN, "title": "", "given": []}], "versions": 1, "labels": "letters"}
GOOD = {
    "POST order": {"items": GARDEN, "split": "auto", "method": "joint", "pins": [[0, 0]], "weights": {"graph": 1}},
    "POST score": {"items": GARDEN, "verifier": "lm"},
    "POST check": {"text": " ".join(GARDEN), "together": [[0, 1]]},
    "POST place": {"items": GARDEN, "sentence": "It died."},
    "POST corrections": WORK | {"items": GARDEN, "suggestion": [0, 1, 2]},
    "POST first-page/split": {"text": " ".join(GARDEN), "unit": "auto", "keep": ["A title"]},
    "POST first-page/order": {"items": GARDEN, "labels": list("ABC"), "choices": [CHOICE], "doubts": ["?"], "last": 2},
    "POST tasks/next": {"annotator": "a", "collection": 1, "holding": [2]},
    "POST tasks/1/annotations": WORK | {"status": "accepted", "shown": [0, 1, 2], "request_id": "a"},
    "POST tasks/1/draft": WORK | {"revision": 1},
    "POST inspect/run": {"items": GARDEN, "labels": ["a", "b", "c"], "truth": "a b c", "options": {"prefix": "a"}},
    "POST exercises/shuffle": SHEET | {"sentorder_set": 1, "language": "en", "scoring": "exact"},
    "POST exercises/edit": {"exercise": {"sentences": GARDEN} | KEPT, "sentences": GARDEN},
    "POST exercises/rate": {"passages": [{"sentences": GARDEN, "difficulty": "easy", "rival": [0, 2, 1]}]},
    "POST exercises/grade": {"answers": "BAC", "key": SHEET},
    "POST evaluate/runs": {"source": "corrections", "limit": 1, "beam_sweep": False, "effort": "fast"},
    "POST models/promote": {"version": "shipped", "force": False},
    "POST models/retrain": {"budget": 1},
    "PATCH review/collections/1": {"name": "Trips", "guidelines": "", "overlap": 1, "queue": "random", "blind": False},
    "PUT review/tasks/1/adjudication": {"order": [0, 1, 2], "comment": "", "gold": False, "adjudicator": "a"},
}
ODD = ["null", "true", "NaN", "1e999", "9" * 400, r'"Broken \ud800."', r'{"\ud800": 1}', "[" * 400 + "]" * 400]


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bodies")
    store = Store(folder / "test.db")
    store.add_tasks("Trips", numbered_tasks(2))
    with closing(LightServer(store.name, folder).start()) as server, server.client() as client:
        yield client


def send(client, route, content, headers=JSON):
    method, path = route.split()
    return client.request(method, f"api/{path}", content=content, headers=headers)


def with_a_hole(value):
    """Copies of `value`, each with one part replaced by "HOLE"."""
    yield "HOLE"
    if isinstance(value, dict):
        yield from (value | {key: part} for key in value for part in with_a_hole(value[key]))
    elif isinstance(value, list) and value:
        yield from ([part, *value[1:]] for part in with_a_hole(value[0]))


@pytest.mark.parametrize("route", GOOD)
def test_no_value_anywhere_in_a_body_gives_a_crash_or_jargon(client, route):
    assert send(client, route, json.dumps(GOOD[route]), {"Content-Type": "text/plain"}).status_code == 415
    for body in with_a_hole(GOOD[route]):
        for odd in ODD:
            answer = send(client, route, json.dumps(body).replace('"HOLE"', odd))
            assert answer.status_code != 500, (body, odd[:20])
            if answer.is_client_error:
                detail = answer.json()["detail"]
                assert re.fullmatch(r"[^\n]{10,300}\.", detail), (body, detail)
                assert not re.search(r"\b(dict|str|NoneType|Input should|Value error|cannot be)\b", detail), body


@pytest.mark.parametrize(
    ("route", "change", "detail"),
    [
        ("POST tasks/next", {"collection": "1"}, "collection must be a whole number, not '1'."),
        ("POST tasks/next", {"collection": 1.0}, "collection must be a whole number, not 1.0."),
        ("POST tasks/next", {"holding": [1] * 21}, "holding has 21 entries, and the limit is 20."),
        ("POST tasks/1/draft", {"seconds": True}, "seconds must be a number from 0 to 86,400, not true."),
        ("POST tasks/1/draft", {"seconds": -1}, "seconds must be a number from 0 to 86,400, not -1."),
        ("POST models/promote", {"force": 1}, "force must be true or false, not 1."),
        ("POST models/promote", {"name": "v1"}, "Unknown option 'name'. Choose from: version, force."),
        ("POST place", {"items": ["One.", None]}, "Entry 2 of items must be text, not null."),
        ("POST inspect/run", {"options": []}, "options must be an object, not a list."),
        ("GET review/collections/1/tasks?page=two", {}, "page must be a whole number, not 'two'."),
        (
            "PATCH review/collections/1",
            {"overlap": None},
            "The number of people a task (overlap) must be a whole number from 1 to 100, not null.",
        ),
    ],
)
def test_a_refusal_names_the_field_and_the_cause(client, route, change, detail):
    assert send(client, route, json.dumps(GOOD.get(route, {}) | change)).json() == {"detail": detail}


def test_null_leaves_an_optional_field_out(client):
    body = {"annotator": "new", "order": [0, 1, 2], "comment": None, "seconds": None, "status": None}
    assert client.post("api/tasks/2/annotations", json=body).status_code == 201
