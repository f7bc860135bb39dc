"""/annotate in Chromium. The suggestions are the tests' own, so no model is needed."""

import pytest
from browsing import PHONE, centre
from databases import numbered_tasks, rows
from playwright.sync_api import expect
from texts import BAKING, GARDEN, MARKUP

from sentorder.store import NewTask, Store
from sentorder.store.accounts import Accounts
from sentorder.store.annotations import Answer, save
from sentorder.store.collections import save_collection
from sentorder.store.suggestions import keep_suggestion
from sentorder.store.tables import Annotation, Lease, Task

HOLD_SUGGESTIONS = """() => {
  const send = fetch;
  window.held = [];
  window.fetch = async (url, options) => {
    if (String(url).endsWith("/suggestion")) await new Promise((release) => held.push(release));
    return send(url, options);
  };
}"""


class Desk:
    def __init__(self, page):
        self.page = page
        self.rows = page.locator(".sentences li")
        self.sentences = page.locator(".sentences .text")
        self.comment = page.get_by_label("Comment")

    def begin(self, name):
        expect(self.page.get_by_label("Your name")).to_be_focused()
        self.page.keyboard.type(f"{name}\n")
        expect(self.rows.first).to_be_focused()
        return self

    def keys(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def shows(self, text):
        expect(self.page.get_by_text(text).first).to_be_attached()


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path / "test.db")


def fill(store, *passages, **settings):
    """The suggestion for each is the order given."""
    store.add_tasks("Stories", map(NewTask, passages))
    save_collection(store, 1, {"queue": "in_order"} | settings)
    for task_id, items in enumerate(passages, start=1):
        keep_suggestion(store, task_id, list(range(len(items))), 0.5, "test")


def answers(store):
    return [(each.task_id, each.status, each.order, each.comment) for each in rows(store, Annotation)]


def test_by_keyboard_alone(store, serve, open_page):
    fill(store, GARDEN, BAKING, MARKUP, numbered_tasks(1)[0].items, guidelines="Go by <b>time</b>.")
    desk = Desk(open_page(serve(store.name).url + "annotate")).begin("a")
    desk.shows("Go by <b>time</b>.")
    desk.shows("0 done · 4 left")
    desk.page.route("**/api/tasks/next", lambda route: route.abort())  # the next task is already here
    desk.keys("Enter")
    expect(desk.sentences).to_have_text(BAKING)
    desk.page.unroute("**/api/tasks/next")

    desk.keys("3", "Home", "j", "ArrowDown")
    desk.shows("Sentence 1 moved to place 3 of 5.")
    desk.keys("u")
    expect(desk.sentences).to_have_text([BAKING[index] for index in (2, 0, 1, 3, 4)])
    desk.keys("c", *"sun", "Escape", "Enter")
    expect(desk.sentences).to_have_text(MARKUP)
    desk.keys("s")
    desk.shows("Skipped. Task 4")
    for earlier in ("You skipped this one.", "You saved this one."):
        desk.keys("b")
        desk.shows(earlier)
    expect(desk.comment).to_have_value("sun")
    desk.keys("m", "Enter")
    desk.shows("Saved. Task 4")
    desk.keys("n")
    desk.shows("3 done · 1 skipped · 0 left")
    expect(desk.page.get_by_role("heading", name="No task is left for you")).to_be_visible()
    assert answers(store) == [
        (1, "accepted", [0, 1, 2], ""),
        (2, "corrected", [2, 0, 1, 3, 4], "sun"),
        (3, "skipped", None, ""),
        (2, "accepted", [0, 1, 2, 3, 4], "sun"),
        (4, "no_single_order", None, ""),
    ]
    assert all(each.seconds is not None for each in rows(store, Annotation))


def test_by_touch_a_long_list_scrolls_while_dragging(store, serve, open_page):
    days = [f"On day {day} they walked on towards the hills." for day in range(1, 21)]
    fill(store, days)
    desk = Desk(open_page(serve(store.name).url + "annotate", **PHONE)).begin("a")
    start = centre(desk.rows.first.locator(".handle"))
    touch = desk.page.context.new_cdp_session(desk.page)
    touch.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [start]})
    for y in (400, 500, 600, 690):
        touch.send("Input.dispatchTouchEvent", {"type": "touchMove", "touchPoints": [start | {"y": y}]})
    expect(desk.sentences.last).to_have_text(days[0])
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    desk.rows.last.get_by_label("Move up").tap()
    desk.button("Save").tap()
    desk.shows("No task is left for you")
    assert answers(store) == [(1, "corrected", [*range(1, 19), 0, 19], "")]
    assert desk.page.evaluate("document.documentElement.scrollWidth") <= 375


def test_a_restart_in_mid_task_loses_nothing_and_a_double_click_saves_once(store, serve, open_page):
    fill(store, GARDEN, BAKING, MARKUP)
    server = serve(store.name)
    desk = Desk(open_page(server.url + "annotate")).begin("a")
    with desk.page.expect_response("**/draft"):
        desk.page.mouse.move(**centre(desk.rows.last))
        desk.page.mouse.down()
        desk.page.mouse.move(**centre(desk.rows.first), steps=8)
        desk.page.mouse.up()
    server.kill()
    desk.comment.fill("Typed meanwhile")
    desk.button("Save").click()
    expect(desk.page.get_by_role("alert")).to_contain_text("Not saved.")
    moved = [GARDEN[2], *GARDEN[:2]]
    expect(desk.sentences).to_have_text(moved)
    assert rows(store, Lease)[0].draft["order"] == [2, 0, 1]

    server.start()
    desk.page.reload()
    expect(desk.sentences).to_have_text(moved)
    expect(desk.comment).to_have_value("Typed meanwhile")
    expect(Desk(open_page(server.url + "annotate")).begin("a").sentences).to_have_text(moved)  # another browser

    desk.button("Save").click()
    expect(desk.sentences).to_have_text(BAKING)
    desk.button("Accept").dispatch_event("click", {"detail": 2})  # a double click's second half, after a quick save
    desk.button("Accept").dblclick()
    expect(desk.sentences).to_have_text(MARKUP)
    assert answers(store) == [
        (1, "corrected", [2, 0, 1], "Typed meanwhile"),
        (2, "accepted", [0, 1, 2, 3, 4], ""),
    ]


def test_a_login_and_a_blind_collection(store, serve, open_page):
    fill(store, BAKING, blind=True)
    Accounts(store).add("a", "annotator", "long enough")
    server = serve(store.name)
    desk = Desk(page := open_page(server.url + "annotate"))
    page.get_by_label("Name").fill("a")
    for password in ("wrong", "long enough"):
        page.get_by_label("Password").fill(password)
        desk.button("Sign in").click()
        desk.shows("is wrong" if password == "wrong" else "This collection shows no suggestion.")
    expect(page.locator("#navbar a")).to_have_text(["Order", "Draft", "Exercises", "Inspect", "Annotate"])
    shown = desk.sentences.all_inner_texts()
    assert shown != BAKING
    desk.button("Save").click()
    desk.shows("No task is left for you")
    assert [(each.annotator, [BAKING[i] for i in each.shown]) for each in rows(store, Annotation)] == [("a", shown)]

    page.get_by_role("link", name="Order").click()
    page.get_by_label("Sentences to order").fill(" ".join(GARDEN))
    expect(page.locator(".split textarea")).to_have_count(3)
    expect(page.locator(".first-page header")).to_contain_text("Your text is sent to 127.0.0.1, which stores it only")
    desk.button("Sign out a").click()
    expect(page.get_by_label("Password")).to_be_visible()


def test_a_late_suggestion_is_shown_unless_work_has_begun(store, serve, open_page):
    store.add_tasks("Stories", [NewTask(BAKING), NewTask(GARDEN), NewTask(MARKUP)])
    page = open_page(serve(store.name).url + "annotate")
    page.evaluate(HOLD_SUGGESTIONS)
    desk = Desk(page).begin("a")

    def let_the_model_finish(task_id, order):
        desk.shows("The model is working")
        keep_suggestion(store, task_id, order, 0.5, "test")
        page.evaluate("held.splice(0).forEach((release) => release())")

    expect(desk.button("Save")).to_be_disabled()
    desk.keys("ArrowDown")
    begun = desk.sentences.all_inner_texts()
    let_the_model_finish(1, [0, 1, 2, 3, 4])
    expect(desk.button("Use the suggestion")).to_be_visible()
    expect(desk.sentences).to_have_text(begun)
    desk.keys("Enter")
    let_the_model_finish(2, [2, 1, 0])
    expect(desk.sentences).to_have_text(GARDEN[::-1])
    desk.button("Accept").click()
    desk.shows("Task 3")
    page.evaluate("held.splice(0).forEach((release) => release())")
    desk.shows("The model has no suggestion.")
    expect(desk.button("Save")).to_be_enabled()


def test_the_first_page_stores_nothing_until_save_correction_and_can_delete_it(server, open_page):
    store, passage = Store(), ["A kite rose.", "Then its string broke."]
    desk = Desk(open_page(server.url))

    def stored():
        return [task.id for task in rows(store, Task) if sorted(task.items) == passage]

    desk.page.get_by_label("Sentences to order").fill(" ".join(passage))
    desk.button("Order").click()
    desk.rows.first.press("ArrowDown")
    moved = desk.sentences.all_inner_texts()
    assert stored() == []
    desk.button("Save correction").dblclick()
    desk.shows("as the right order")
    (saved,) = (each for each in rows(store, Annotation) if each.task_id in stored())
    assert (saved.status, [passage[index] for index in saved.order]) == ("corrected", moved)
    desk.button("Delete it").click()
    desk.shows("Deleted.")
    assert stored() == []


def test_a_comment_keeps_no_shuffle_and_blind_mode_reaches_the_task_ahead(store, serve, open_page):
    store.add_tasks("Stories", [NewTask(BAKING), NewTask(GARDEN)])
    save_collection(store, 1, {"queue": "in_order"})
    keep_suggestion(store, 2, [0, 1, 2], 0.5, "test")
    desk = Desk(open_page(serve(store.name).url + "annotate")).begin("a")
    with desk.page.expect_response("**/draft"):
        desk.comment.fill("Early")
    keep_suggestion(store, 1, [0, 1, 2, 3, 4], 0.5, "test")
    with desk.page.expect_response(lambda got: got.url.endswith("/next") and got.json()["id"] == 2):
        desk.page.reload()
    expect(desk.sentences).to_have_text(BAKING)
    save_collection(store, 1, {"blind": True})
    desk.keys("ArrowDown", "ArrowDown")
    desk.button("Undo").click()
    desk.keys("Enter")
    desk.shows("This collection shows no suggestion.")
    assert answers(store) == [(1, "corrected", [1, 0, 2, 3, 4], "Early")]


def test_an_abandoned_edit_and_an_old_tab_replace_nothing_and_can_be_brought_back(store, serve, open_page):
    fill(store, GARDEN, BAKING, MARKUP)
    save(store, 1, "a", Answer([0, 1, 2], seconds=1000))
    url = serve(store.name).url + "annotate"
    desk = Desk(open_page(url)).begin("a")
    desk.keys("b")
    desk.shows("You saved this one.")
    desk.keys("ArrowDown")
    desk.shows("This differs from what you saved.")
    desk.keys("r")
    expect(desk.sentences).to_have_text(BAKING)
    desk.page.reload()
    expect(desk.sentences).to_have_text(BAKING)

    newer = Desk(open_page(url)).begin("A")
    with newer.page.expect_response("**/draft"):
        newer.comment.fill("Newer")
    desk.comment.fill("Older")
    desk.shows("changed in another tab")
    desk.button("Show the newer version").click()
    expect(desk.comment).to_have_value("Newer")
    desk.page.get_by_text("Drafts set aside").click()
    desk.button("Bring it back").click()
    expect(desk.comment).to_have_value("Older")
    desk.keys("u")
    expect(desk.comment).to_have_value("Newer")

    desk.keys("b")
    expect(desk.sentences).to_have_text(GARDEN)
    desk.page.get_by_text("Drafts set aside").click()
    desk.button("Bring it back").click()
    desk.keys("Enter")
    expect(desk.sentences).to_have_text(BAKING)
    assert [(each.order, each.seconds < 1000) for each in rows(store, Annotation)[1:]] == [([1, 0, 2], True)]
