"""The task routes, as a script uses them."""

import socket
import time
from contextlib import ExitStack, closing
from urllib.parse import urlsplit

import pytest
from databases import numbered_tasks, rows
from light_server import LightServer
from texts import BAKING, GARDEN, JUMBLED_BAKING

from sentorder.store import NewTask, Store
from sentorder.store.collections import collection_id_of
from sentorder.store.deleting import delete_collection
from sentorder.store.tables import Annotation, Task

SAVE = "api/tasks/1/annotations"


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    """Its models never finish loading."""
    folder = tmp_path_factory.mktemp("routes")
    store = Store(folder / "test.db")
    store.add_tasks("Trips", numbered_tasks(2))
    with closing(LightServer(store.name, folder, model_delay=600).start()) as server, server.client() as client:
        yield client, store


def test_tasks_are_served_and_saved_while_many_requests_wait_for_the_model(app):
    client, store = app
    address, body = urlsplit(str(client.base_url)), '{"items": ["One.", "Two."]}'
    headers = f"Host: localhost\r\nContent-Type: application/json\r\nContent-Length: {len(body)}"
    with ExitStack() as waiting:
        for _ in range(45):
            visitor = waiting.enter_context(socket.create_connection((address.hostname, address.port)))
            visitor.sendall(f"POST /api/order HTTP/1.1\r\n{headers}\r\n\r\n{body}".encode())
        for task in numbered_tasks(2):
            served = client.post("api/tasks/next", json={"annotator": "a"}).json()
            assert (served["items"], served["suggestion"]) == (task.items, None)
            saved = client.post(f"api/tasks/{served['id']}/annotations", json={"annotator": "a", "order": [2, 0, 1]})
            assert saved.status_code == 201
        assert client.post("api/tasks/next", json={"annotator": "a"}).status_code == 204
    assert [annotation.order for annotation in rows(store, Annotation)] == [[2, 0, 1]] * 2


@pytest.mark.parametrize(
    ("path", "body", "status", "cause"),
    [
        ("api/tasks/next", {"annotator": " "}, 422, "annotator is missing"),
        ("api/tasks/next", {"annotator": ["a"]}, 422, "must be text"),
        ("api/tasks/next", {"annotator": "a" * 101}, 422, "limit is 100"),
        ("api/tasks/next", {"holding": [2**40]}, 422, "Entry 1 of holding must be at most"),
        ("api/tasks/next", {"collection": "Trips"}, 422, "whole number"),
        (SAVE, {}, 422, "each number from 0 to 2"),
        (SAVE, {"order": [0, 1, 1]}, 422, "each number"),
        (SAVE, {"order": [0, True, 2]}, 422, "Entry 2 of order must be a whole number, not true"),
        (SAVE, {"order": [0, 1, 2], "shown": [0]}, 422, "order shown"),
        (SAVE, {"order": [0, 1, 2], "seconds": -1}, 422, "seconds"),
        (SAVE, {"order": [0, 1, 2], "comment": "a" * 2001}, 422, "2,000"),
        (SAVE, {"status": "fine"}, 422, "Choose from"),
        (SAVE, {"oder": [0, 1, 2]}, 422, "Unknown option"),
        (f"api/tasks/{10**30}/annotations", {"order": [0, 1, 2]}, 404, "no task"),
        ("api/tasks/1/draft", {"order": [0, 1, 2]}, 404, "not in your hands"),
        ("api/corrections", {"items": GARDEN, "order": [0, 1, 2]}, 422, "suggestion"),
        ("api/corrections/1/delete", {}, 404, "not a correction"),
    ],
)
def test_bad_input_answers_4xx_with_its_cause_and_saves_nothing(app, path, body, status, cause):
    client, store = app
    answer = client.post(path, json={"annotator": "b"} | body)
    assert (answer.status_code, cause in answer.json()["detail"]) == (status, True)
    assert "b" not in [annotation.annotator for annotation in rows(store, Annotation)]


def test_the_real_model_fills_in_suggestions_on_demand_and_in_the_background(server):
    store = Store()
    store.add_tasks("Suggested", [NewTask(JUMBLED_BAKING), NewTask(GARDEN[::-1])])
    collection = collection_id_of(store, "Suggested")
    task = server.call("api/tasks/next", {"annotator": "a", "collection": collection})[1]
    task = server.call(f"api/tasks/{task['id']}/suggestion", {"annotator": "a"})[1]
    assert [task["items"][index] for index in task["suggestion"]] == BAKING
    for _ in range(600):
        if (other := next(each for each in rows(store, Task) if each.id == task["id"] + 1)).suggestion:
            break
        time.sleep(0.1)
    assert (other.suggestion, other.model_version) == ([2, 1, 0], "shipped")
    delete_collection(store, collection)
