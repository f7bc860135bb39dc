"""The app while its models are busy. A job that never ends stands in for their work."""

import json
import socket
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, islice
from types import SimpleNamespace

import httpx
import pytest
import uvicorn
from browsing import PHONE
from playwright.sync_api import expect
from queueing import until
from texts import GARDEN

from sentorder.decoding.reading import Reading
from sentorder.runtime import downloads
from sentorder.runtime.model_queue import MAX_CLIENTS, Abandoned, Job
from sentorder.store import Store
from sentorder.store.accounts import Accounts
from sentorder.web.active_orderer import ActiveOrderer
from sentorder.web.app import create_app
from sentorder.web.services import Services

ROUTES = {
    "order": {"items": GARDEN},
    "check": {"items": GARDEN},
    "score": {"items": GARDEN},
    "place": {"items": GARDEN, "sentence": "It rained."},
    "exercises/advice": {"sentences": GARDEN},
    "inspect/run": {"items": GARDEN},
    "first-page/order": {"items": GARDEN},
}


@pytest.fixture
def app(orderer, queue, tmp_path, monkeypatch):
    monkeypatch.setattr(ActiveOrderer, "_load", lambda *_: orderer)
    release = threading.Event()
    threading.Thread(target=queue.run, args=[Job(release.wait)]).start()
    with socket.create_server(("127.0.0.1", 0)) as listener:
        store = Store(tmp_path / "app.db")
        server = uvicorn.Server(uvicorn.Config(create_app(Services(ActiveOrderer(), store)), log_level="warning"))
        (thread := threading.Thread(target=server.run, args=[[listener]])).start()
        url = "http://{}:{}/".format(*listener.getsockname())
        with httpx.Client(base_url=url, trust_env=False, timeout=60) as client:
            yield SimpleNamespace(url=url, client=client, address=listener.getsockname(), store=store, release=release)
        release.set()
        server.should_exit = True
        thread.join()


def sent(app, route):
    """A connection that has sent its request, and can be closed."""
    body, connection = json.dumps(ROUTES[route]), socket.create_connection(app.address)
    head = f"POST /api/{route} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
    connection.sendall(f"{head}Content-Length: {len(body)}\r\n\r\n{body}".encode())
    return connection


def test_a_full_queue_holds_up_no_page_refuses_more_and_empties_as_its_clients_leave(app, queue, capfd):
    connections = [sent(app, route) for route in islice(cycle(ROUTES), MAX_CLIENTS)]
    until(lambda: len(queue.waiting()) == MAX_CLIENTS)
    for path in ("", "draft", "api/review/collections", "api/models"):
        assert app.client.get(path).status_code == 200
    for route, body in ROUTES.items():
        refusal = app.client.post(f"api/{route}", json=body)
        assert (refusal.status_code, refusal.headers["Retry-After"]) == (503, "15")
    for connection in connections:
        connection.close()
    until(lambda: not queue.waiting())
    app.release.set()
    assert app.client.post("api/order", json=ROUTES["order"]).json()["sentences"] == GARDEN
    assert "Traceback" not in capfd.readouterr().err


def test_a_waiting_page_says_so(app, open_page):
    page = open_page(app.url)
    page.get_by_label("Sentences to order").fill(" ".join(GARDEN))
    page.get_by_role("button", name="Order", exact=True).click()
    expect(page.locator("#waiting")).to_have_text("Waiting for the models: 1 request is ahead.")
    app.release.set()
    expect(page.get_by_role("list", name="The sentences in order")).to_be_visible()
    expect(page.locator("#waiting")).to_be_hidden()


def test_work_under_way_shows_its_progress_and_stop_ends_it_on_the_server(app, open_page, queue, monkeypatch):
    order, stopped = Reading.order, threading.Event()

    def stall(_):
        with pytest.raises(Abandoned):
            until(queue.checkpoint)
        stopped.set()

    monkeypatch.setattr(Reading, "order", lambda reading, **given: order(reading, **given | {"on_step": stall}))
    app.release.set()
    page = open_page(app.url)
    page.get_by_label("Sentences to order").fill(" ".join(GARDEN))
    page.get_by_role("button", name="Order", exact=True).click()
    expect(page.get_by_text("Placed 1 of 3")).to_be_visible()
    assert 0 < page.get_by_role("progressbar", name="Progress").evaluate("bar => bar.position") < 1
    assert not stopped.is_set()
    page.get_by_role("button", name="Stop").click()
    expect(page.get_by_text("The order appears here")).to_be_visible()
    assert stopped.wait(30)


def test_the_bars_at_a_phones_foot_hide_no_control(app, open_page):
    def is_below(lower, upper):
        top, box = page.locator(lower).bounding_box()["y"], page.locator(upper).bounding_box()
        return box["y"] + box["height"] <= top

    page = open_page(app.url, **PHONE)
    page.get_by_label("Sentences to order").fill(" ".join(GARDEN))
    for name in ("Shuffle", "Order"):
        page.get_by_role("button", name=name, exact=True).click()
        expect(page.locator("#undo")).to_be_visible()
    expect(page.locator("#waiting")).to_be_visible()
    page.evaluate("scrollTo({top: 1e6, behavior: 'instant'})")
    assert is_below("#undo", "#waiting") and is_below("#waiting", "button:text-is('Stop')")

    page.goto(app.url + "inspect")
    page.get_by_label("Passage", exact=True).fill("Replaced.")
    page.get_by_role("button", name="Try an example").click()
    expect(page.locator("#waiting")).to_be_visible()
    assert is_below("#undo", ".activity") and is_below(".activity", "#waiting")


def test_a_page_shows_a_downloads_progress(app, open_page, monkeypatch):
    monkeypatch.setattr(downloads, "progress", lambda: downloads.Download("maker/base", 400_000_000, 1_583_000_000))
    waiting = open_page(app.url + "draft").locator("#waiting")
    expect(waiting).to_have_text("Downloading maker/base: 400 MB of 1,583 MB. This happens once.")
    monkeypatch.setattr(downloads, "progress", lambda: None)
    expect(waiting).to_be_hidden()


def test_of_many_sign_ins_at_once_only_the_wrong_ones_count(app):
    Accounts(app.store).add("Ana", "annotator", "a long password")

    def statuses(password, count):
        form = {"name": "Ana", "password": password}
        with ThreadPoolExecutor(count) as pool:
            return Counter(pool.map(lambda _: app.client.post("login", data=form).status_code, range(count)))

    assert statuses("a long password", 12) == {303: 12}
    assert statuses("a wrong password", 12) == {401: 5, 429: 7}
