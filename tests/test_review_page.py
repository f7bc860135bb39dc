"""/review in Chromium, and its routes. No model is needed."""

import json

import pytest
from browsing import PHONE
from playwright.sync_api import expect
from texts import BAKING, GARDEN, MARKUP

from sentorder.store import NewTask, Store
from sentorder.store.accounts import Accounts
from sentorder.store.adjudication import adjudicate, task_details
from sentorder.store.annotations import Answer, save
from sentorder.store.collections import list_collections, save_collection
from sentorder.web.pages.review.routes import MAX_UPLOAD_BYTES

FILE = {"Content-Type": "application/octet-stream"}


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path / "test.db")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def open_tab(page, name):
    page.get_by_role("navigation", name="Sections").get_by_role("link", name=name).click()


def shows(page, text):
    expect(page.get_by_text(text).first).to_be_visible()


def choose_file(page, name, content):
    page.get_by_label("Choose a file").set_input_files({"name": name, "mimeType": "text/plain", "buffer": content})


def annotate(page, name, *orders):
    page.get_by_label("Your name").fill(name)
    page.keyboard.press("Enter")
    for order in orders:
        for text in order:
            page.locator(".sentences li", has_text=text).press("End")
        press(page, "Save")
    shows(page, "No task is left for you")


def test_from_a_file_through_two_annotators_and_an_adjudication_to_a_corpus(store, serve, open_page):
    url = serve(store.name).url
    page = open_page(url + "review")
    press(page, "New collection")
    page.get_by_label("Name").fill("Stories")
    page.get_by_label("People a task").fill("0")
    page.get_by_label("Queue").select_option("in_order")
    page.get_by_label("Blind mode").check()
    press(page, "Make the collection")
    shows(page, "must be a whole number from 1")
    page.get_by_label("People a task").fill("2")
    press(page, "Make the collection")

    rows = ["Spring term", "ID;Text", f"garden;{' '.join(GARDEN)}", "", f"baking;{' '.join(BAKING)}", "short;Alone."]
    choose_file(page, "stories.csv", "\r\n".join(rows).encode("utf-16"))
    shows(page, "Line 6: It has 1 sentence")
    expect(page.locator(".passage li")).to_have_text(GARDEN + BAKING)
    assert list_collections(store)[0]["tasks"] == 0
    press(page, "Import 2 tasks, leaving out 1")
    shows(page, "0 of 2 tasks done")

    swapped = [BAKING[1], BAKING[0], *BAKING[2:]]
    annotate(open_page(url + "annotate"), "first", GARDEN, swapped)
    annotate(open_page(url + "annotate"), "second", GARDEN, BAKING)
    press(page, "Refresh")
    shows(page, "2 of 2 tasks done")
    pair = page.get_by_role("row", name="first and second").get_by_role("cell")
    expect(pair).to_have_text(["2", "0.90", "50%"])  # one pair of ten is inverted in one task of two

    press(page, "Adjudicate")
    shows(page, "Proposed consensus")
    first, second = (page.get_by_role("region", name=name, exact=True) for name in ("first", "second"))
    expect(first.locator(".text")).to_have_text(swapped)
    expect(second.locator(".text")).to_have_text(BAKING)
    assert first.bounding_box()["y"] == second.bounding_box()["y"]
    expect(second.get_by_text("differs")).to_have_count(1)
    page.locator(".decision li").first.press("ArrowDown")
    expect(second).to_contain_text("same as the decision")
    page.get_by_label("Your name").fill("third")
    page.route("**/adjudication", lambda route: route.abort(), times=1)
    press(page, "Save this order")
    shows(page, "The app does not answer")
    press(page, "Save this order")
    shows(page, "No task is disputed")
    assert task_details(store, 2)["adjudication"]["adjudicator"] == "third"

    open_tab(page, "Export")
    with page.expect_download() as download:
        press(page, "Training corpus")
    assert download.value.suggested_filename == "Stories.corpus.jsonl"
    corpus = [json.loads(line) for line in download.value.path().read_text("utf-8").splitlines()]
    settled = [(row["id"], row["sentences"], row["settled_by"]) for row in corpus]
    assert settled == [("garden", GARDEN, "annotators"), ("baking", BAKING, "adjudicated")]


def test_text_stays_text_on_a_phone_until_it_is_deleted(store, serve, open_page):
    store.add_tasks(MARKUP[0], [NewTask(MARKUP, MARKUP[1])])
    save(store, 1, MARKUP[0], Answer(list(range(len(MARKUP))), comment=MARKUP[1]))
    page = open_page(serve(store.name).url + "review", **PHONE)
    expect(page.get_by_role("rowheader")).to_have_text(MARKUP[0])
    open_tab(page, "Tasks")
    page.locator(".tasks a").click()
    shows(page, "The only order given.")
    page.reload()
    expect(page.locator(".decision .text")).to_have_text(MARKUP)
    expect(page.locator(".comment")).to_contain_text(MARKUP[1])
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    open_tab(page, "Settings")
    for choice in ("Cancel", "Delete for good"):
        assert list_collections(store)
        press(page, "Delete the collection")
        press(page, choice)
    shows(page, "Import the passages")
    assert list_collections(store) == []


def test_routes_refuse_bad_input_and_annotators(store, serve):
    store.add_tasks("Stories", [NewTask(GARDEN)])
    with serve(store.name).client() as client:

        def upload(content, headers=FILE, **options):
            return client.post(
                "api/review/import", content=content, headers=headers, params={"collection": "a"} | options
            )

        too_much = b" " * (MAX_UPLOAD_BYTES + 1)
        for status, response in [
            (413, upload(too_much)),
            (413, upload(iter([too_much]))),  # its length is not stated
            (415, upload(b"One. Two.", {"Content-Type": "text/plain"})),
            (422, upload(b'["a", "b"]\n["c"]')),
            (422, upload(b"One. Two.", encoding="zip")),
            (422, upload(b"One. Two.", encoding="\0")),
            (422, upload(b"One. Two.", collection=" ")),
            (422, client.put("api/review/tasks/1/adjudication", json={})),
            (422, client.get("api/review/collections/1/tasks?view=new")),
            (422, client.get("api/review/export?format=pdf")),
            (404, client.get("api/review/export?collection=9")),
            (404, client.delete(f"api/review/tasks/{10**30}")),
        ]:
            assert (response.status_code, type(response.json()["detail"])) == (status, str), response.url
        assert [collection["tasks"] for collection in list_collections(store)] == [1]

        accounts = Accounts(store)
        for role, status in [("annotator", 403), ("admin", 204)]:
            accounts.add(role, role, "a long password")
            client.headers["Authorization"] = f"Bearer {accounts.new_token(role)}"
            body = {"order": None, "adjudicator": "someone else"}
            assert client.put("api/review/tasks/1/adjudication", json=body).status_code == status
        assert task_details(store, 1)["adjudication"]["adjudicator"] == "admin"


def test_unsaved_work_survives_a_reload_a_use_and_another_admins_decision(store, serve, open_page):
    store.add_tasks("Stories", [NewTask(GARDEN)])
    save(store, 1, "a", Answer([0, 1, 2]))
    page = open_page(serve(store.name).url + "review#tab=tasks&task=1")
    decision, mine = page.locator(".decision .text"), [GARDEN[1], GARDEN[0], GARDEN[2]]
    page.locator(".decision li").first.press("ArrowDown")
    page.get_by_label("Comment").fill("Mine")
    page.reload()
    expect(decision).to_have_text(mine)
    press(page, "Use the order of a")
    expect(decision).to_have_text(GARDEN)
    press(page, "Undo")
    expect(decision).to_have_text(mine)
    adjudicate(store, 1, "other", [2, 1, 0])
    press(page, "Save this order")
    shows(page, "other has decided this task")
    shows(page, "other, in force")
    press(page, "Save this order")
    shows(page, "Saved the decision")
    task = task_details(store, 1)
    decisions = [(one["order"], one["comment"]) for one in (*task["past_adjudications"], task["adjudication"])]
    assert decisions == [((2, 1, 0), ""), ((1, 0, 2), "Mine")]

    open_tab(page, "Settings")
    page.get_by_label("Guidelines").fill("By time")
    page.reload()
    expect(page.get_by_label("Guidelines")).to_have_value("By time")
    save_collection(store, 1, {"blind": True})
    press(page, "Save settings")
    shows(page, "Saved the settings")
    assert list_collections(store)[0].items() >= {"guidelines": "By time", "blind": True}.items()

    open_tab(page, "Import")
    table = f"text,other\n{' '.join(GARDEN)},{' '.join(BAKING)}".replace(", ", " ").encode()
    page.get_by_label("Into the collection").fill("Checks")
    page.get_by_label("These are gold tasks").check()
    choose_file(page, "checks.csv", table)
    page.get_by_label("other").check()
    page.get_by_label("text", exact=True).uncheck()
    page.reload()
    shows(page, "Choose checks.csv again")
    choose_file(page, "checks.csv", table)
    expect(page.get_by_label("other")).to_be_checked()
    press(page, "Import 1 task")
    shows(page, "Imported 1 task")
    task = task_details(store, 2)
    assert (list_collections(store)[1]["name"], len(task["gold"])) == ("Checks", len(BAKING))
    assert not set(task["items"]) & set(GARDEN)
