"""The first page in Chromium, with the shipped models."""

import re

import pytest
from browsing import PHONE, centre
from playwright.sync_api import expect
from texts import BAKING, ESSAY, EXAM, GARDEN, JUMBLED_BAKING, MARKUP

from run import find_browser


class FirstPage:
    def __init__(self, page):
        self.page = page
        self.box = page.get_by_label("Sentences to order")
        self.items = page.locator(".split textarea")
        self.rows = page.locator(".sentences li")
        self.sentences = page.locator(".sentences .text")
        self.score = page.locator(".score[aria-busy=false]")
        self.answer = page.locator(".answer")
        self.stale = page.get_by_text("has changed since this order was found")

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def order(self, text):
        self.box.fill(text)
        self.press("Order")
        expect(self.score).to_be_attached()

    def undo(self):
        self.page.locator("#undo").get_by_role("button", name="Undo").click()

    def has_items(self, texts):
        expect(self.items).to_have_count(len(texts))
        for item, text in zip(self.items.all(), texts, strict=True):
            expect(item).to_have_value(text)

    def clipboard(self):
        return self.page.evaluate("navigator.clipboard.readText()")


@pytest.fixture
def app(open_page, server, request):
    page = open_page(server.url, **getattr(request, "param", {}))
    expect(page.get_by_text("The order appears here")).to_be_visible()
    return FirstPage(page)


def test_paste_order_drag_and_copy(app, server):
    app.order(" ".join(JUMBLED_BAKING))
    expect(app.items).to_have_count(5)
    expect(app.sentences).to_have_text(BAKING)
    best = float(app.score.text_content())

    app.page.mouse.move(**centre(app.rows.nth(4)))
    app.page.mouse.down()
    app.page.mouse.move(**centre(app.rows.nth(0)), steps=8)
    app.page.mouse.up()
    moved = [BAKING[4], *BAKING[:4]]
    expect(app.sentences).to_have_text(moved)
    expect(app.score).to_have_text(f"{server.call('api/score', {'items': moved})[1]['coherence']:.2f}")
    assert float(app.score.text_content()) < best

    app.press("Copy")
    expect(app.page.get_by_role("button", name="Copied")).to_be_visible()
    assert app.clipboard() == " ".join(moved)


def test_keyboard_alone_and_the_score_follows_the_last_of_quick_moves(app, server):
    app.box.fill("\n".join(JUMBLED_BAKING))
    app.box.press("Control+Enter")
    expect(app.sentences).to_have_text(BAKING)
    app.rows.first.focus()
    for key in ("ArrowDown", "End", "ArrowUp"):
        app.page.keyboard.press(key)
    moved = [*BAKING[1:4], BAKING[0], BAKING[4]]
    expect(app.sentences).to_have_text(moved)
    expect(app.page.get_by_text("Moved to place 4 of 5.")).to_be_attached()
    expect(app.score).to_have_text(f"{server.call('api/score', {'items': moved})[1]['coherence']:.2f}")


@pytest.mark.parametrize("app", [PHONE], indirect=True)
def test_touch_on_a_phone(app):
    app.order("\n".join(JUMBLED_BAKING))
    app.rows.nth(2).tap()  # waits until the page has scrolled to the result
    app.rows.nth(1).evaluate("row => row.scrollIntoView({block: 'center'})")
    start, end = (centre(app.rows.nth(place).locator(".handle")) for place in (0, 2))
    session = app.page.context.new_cdp_session(app.page)
    session.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [start]})
    for step in range(1, 9):
        point = start | {"y": start["y"] + (end["y"] - start["y"]) * step / 8}
        session.send("Input.dispatchTouchEvent", {"type": "touchMove", "touchPoints": [point]})
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(app.sentences).to_have_text([*BAKING[1:3], BAKING[0], *BAKING[3:]])
    app.page.get_by_text("How the search found it").tap()
    assert app.page.evaluate("document.documentElement.scrollWidth") <= 375


def test_an_exam_with_its_runners_up_and_the_beams_steps(app, server):
    app.order(EXAM)
    expect(app.answer).to_have_text("(b) Q R P")
    expect(app.page.locator(".split .note")).to_have_text(
        ["Left out: Arrange the sentences.", "Left out: (a) PQR (b) QRP"]
    )
    result = server.call("api/order", {"text": EXAM})[1]
    app.page.get_by_text("Score and runners-up").click()
    app.page.get_by_role("button", name="Runner-up 1").click()
    expect(app.sentences).to_have_text(result["alternatives"][0]["sentences"])
    expect(app.answer).to_have_text("(a) P Q R")
    app.rows.last.press("Home")
    expect(app.answer).to_have_text("R P Q")
    app.page.get_by_role("button", name="Best").click()
    app.undo()
    expect(app.answer).to_have_text("R P Q")

    expect(app.page.locator(".steps table")).to_be_hidden()
    app.page.get_by_text("How the search found it").click()
    app.press("Step 2")
    verified = [candidate for candidate in result["trace"]["steps"][1]["candidates"] if candidate["verified"]]
    expect(app.page.locator(".steps .cover")).to_have_text([f"{c['coherence']:.2f}" for c in verified])


def test_what_was_left_out_can_be_put_back_and_options_and_doubts_go_with_a_mend(app):
    app.order(EXAM)
    expect(app.page.locator(".result .left-out")).to_have_count(2)
    app.press("Put back: Arrange the sentences.")
    expect(app.rows).to_have_count(4)
    expect(app.page.locator(".result .left-out")).to_have_count(1)
    app.undo()
    expect(app.answer).to_have_text("(b) Q R P")
    app.items.first.click()
    app.press("Remove item P")
    app.press("Order")
    expect(app.answer).to_have_text("Q R")

    app.order(f"A) {BAKING[0]}\nB) {BAKING[4]} B) {BAKING[1]}\nC) {BAKING[2]}")
    verdict, notes = app.page.locator(".verdict"), app.page.locator(".result .note:visible")
    expect(verdict).to_contain_text("may have been misread")
    expect(notes).to_contain_text(["label"])
    assert "%" not in app.page.locator(".result").inner_text()
    app.items.nth(1).fill(BAKING[3])
    app.press("Order")
    expect(verdict).to_contain_text("% likely")
    expect(notes).to_have_count(0)


def test_joins_and_a_rival_order_are_shown(app, server):
    pets = ["Ann has three pets.", "Tom is a cat.", "Sam is a cat.", "Max is a cat.", "She loves them all."]
    app.order("\n".join(pets))
    result = server.call("api/order", {"items": pets})[1]
    shown = [int(re.search(r"\d+", words)[0]) for words in app.page.locator(".sureness").all_inner_texts()[:-1]]
    assert shown == pytest.approx([100 * join for join in result["joins"]], abs=1.5)
    doubtful = app.rows.filter(has_text="Doubtful").locator(".text")
    expect(doubtful).to_have_text([result["sentences"][place] for place in result["doubtful_joins"]])
    rival = result["rival"]
    differing = {pets[item] for item in rival["order"][rival["start"] : rival["end"]]}
    assert set() < set(app.page.locator(".rival [dir]").all_inner_texts()) <= differing
    app.press("Use it")
    expect(app.sentences).to_have_text([pets[item] for item in rival["order"]])
    app.press("Go back")
    expect(app.sentences).to_have_text(result["sentences"])


def test_pins_and_groups_hold_when_ordering_again_and_in_the_inspector(app):
    app.order("\n".join(BAKING))
    app.rows.nth(4).press("Home")
    app.rows.nth(0).press("ArrowDown")
    app.press("Pin 5 at place 2")
    app.rows.nth(2).press("ArrowUp")  # it jumps over the pin
    expect(app.answer).to_have_text("2 5 1 3 4")
    app.rows.nth(4).press("ArrowUp")
    app.press("Keep together: 4 3")
    app.press("Order again")
    expect(app.page.locator(".verdict")).to_contain_text("what you fixed")
    expect(app.answer).to_have_text(re.compile(r"^\d 5 .*4 3"))
    expect(app.page.locator(".hold[aria-pressed=true]")).to_have_text(["Pinned", "Kept together"])
    app.page.get_by_text("How the search found it").click()
    app.press("Open in the inspector")
    expect(app.page.get_by_text("5 pinned at place 2 · 4 3 kept together").first).to_be_visible()


def test_pins_outlast_a_mend_and_stays_first_is_released_with_them(app):
    app.order("\n".join(BAKING))
    app.items.nth(1).click()
    app.press("Join item 2 with the next")
    expect(app.stale).to_be_visible()
    app.rows.nth(4).press("ArrowUp")
    app.press("Pin 5 at place 4")
    app.press("Order again")
    expect(app.answer).to_have_text(re.compile(r"^\d \d 4 \d$"))
    expect(app.stale).to_be_hidden()
    app.items.nth(2).click()
    app.press("Keep item 3 first")
    app.press("Order")
    expect(app.page.locator(".pin[aria-pressed=true]")).to_have_count(2)
    app.press("Release all")
    expect(app.page.get_by_text("stays first")).to_be_hidden()
    app.undo()
    expect(app.page.get_by_text("stays first")).to_be_visible()

    app.box.fill("\n".join(GARDEN[::-1]))
    expect(app.stale).to_be_visible()
    app.press("Order")
    expect(app.answer).to_have_text("3 2 1")
    expect(app.page.get_by_text("Pins that no longer fit the text were released.")).to_be_visible()


def test_all_work_outlasts_reload_and_back_and_a_dead_server_and_whatever_replaces_it_has_an_undo(app, tmp_path):
    text, mended = " ".join(GARDEN), [*GARDEN[:2], "By July it had roses."]
    app.page.get_by_text("Options").click()
    app.page.get_by_label("Fast").check()
    app.box.fill(text)
    app.items.nth(2).fill(mended[2])
    app.press("Order")
    app.rows.last.press("Home")
    app.press("Pin 3 at place 1")

    def all_is_there():
        expect(app.box).to_have_value(text)
        app.has_items(mended)
        expect(app.answer).to_have_text("3 1 2")
        expect(app.rows.first).to_contain_text("Pinned")
        expect(app.stale).to_be_hidden()

    app.page.reload()
    all_is_there()
    app.page.get_by_role("link", name="Draft").click()
    app.page.wait_for_url("**/draft")
    app.page.go_back()
    all_is_there()
    expect(app.page.get_by_label("Fast")).to_be_checked()

    (tmp_path / "cake.txt").write_text(" ".join(BAKING))
    for replace in (
        lambda: app.press("Try a story"),
        lambda: app.press("Shuffle"),
        lambda: app.page.locator("input[type=file]").set_input_files(tmp_path / "cake.txt"),
    ):
        replace()
        expect(app.page.get_by_text("The order appears here")).to_be_visible()
        app.undo()
        all_is_there()
    app.page.get_by_label("Paragraphs").check()
    expect(app.page.get_by_text("Some of your changes to the split no longer fit.")).to_be_visible()
    app.undo()
    all_is_there()
    app.press("Order again")
    expect(app.page.get_by_text("Your arrangement was replaced.")).to_be_visible()
    app.undo()
    expect(app.page.locator(".verdict")).to_have_text("You changed the order.")

    held = []
    app.page.route("**/first-page/order", lambda route: held.append(route))
    app.press("Order")
    app.press("Stop")
    all_is_there()
    app.page.route("**/api/**", lambda route: route.abort())
    app.press("Order")
    expect(app.page.get_by_role("alert")).to_contain_text("The app does not answer")
    all_is_there()


def test_paragraphs_are_shuffled_ordered_and_copied_apart(app):
    app.box.fill("\n\n".join(ESSAY))
    expect(app.items).to_have_count(9)
    app.page.get_by_label("Paragraphs").check()
    expect(app.items).to_have_count(3)
    app.press("Shuffle")
    expect(app.box).not_to_have_value("\n\n".join(ESSAY))
    app.press("Order")
    expect(app.sentences).to_have_text(ESSAY)
    app.press("Copy")
    assert app.clipboard() == "\n\n".join(ESSAY)
    app.page.get_by_label("Sentences", exact=True).check()
    expect(app.items).to_have_count(9)
    app.press("Undo shuffle")
    expect(app.box).to_have_value("\n\n".join(ESSAY))
    expect(app.page.get_by_label("Paragraphs", exact=True)).to_be_checked()


def test_check_my_draft_takes_the_text_along_outside_the_url(app, server):
    app.box.fill(" ".join([*GARDEN, *MARKUP]))
    app.page.get_by_label("Paragraphs").check()
    app.press("Check my draft")
    expect(app.page.get_by_role("button", name="Save a copy")).to_be_visible()
    expect(app.page.locator(".draft .start textarea")).to_have_value(" ".join([*GARDEN, *MARKUP]))
    expect(app.page.get_by_label("Check the order of the paragraphs")).to_be_checked()
    assert (app.page.url, app.page.evaluate("sessionStorage['sentorder.for.draft']")) == (
        server.url + "draft",
        None,
    )


def test_a_module_that_does_not_load_leaves_a_message(browser, server):
    with browser.new_page() as page:
        page.route("**/static/dom.js", lambda route: route.abort())
        page.goto(server.url + "draft")
        expect(page.get_by_role("alert")).to_contain_text("This page did not load")


def test_a_mended_split_is_what_gets_ordered(app):
    app.box.fill("She dug a hole. She sowed. It rained and it grew. Delete me.")
    app.items.nth(3).click()
    app.press("Remove item 4")
    app.items.nth(2).evaluate("field => field.setSelectionRange(9, 9)")
    app.items.nth(2).press("Enter")
    app.items.first.click()
    app.press("Join item 1 with the next")
    app.press("Keep item 1 last")
    app.items.nth(1).fill("It poured")

    mended = ["She dug a hole. She sowed.", "It poured", "and it grew."]
    text = app.box.input_value()
    app.box.fill(f"{text} ")
    app.has_items(mended)
    app.box.fill(f"Spring came and {text}")  # the joined sentence is another for now
    app.has_items(["Spring came and She dug a hole.", "She sowed.", *mended[1:]])
    app.box.fill(f"Spring came. {text}")
    app.has_items(["Spring came.", *mended])
    expect(app.page.locator(".split").get_by_role("button", name="Undo")).to_be_visible()

    app.page.set_viewport_size({"width": 1280, "height": 500})
    app.items.first.click()
    app.press("Remove item 1")
    order = app.page.get_by_role("button", name="Order", exact=True)
    app.page.evaluate("scrollTo(0, document.body.scrollHeight)")  # so a shorter page would move the button
    app.page.mouse.move(**(aim := centre(order)))
    app.page.mouse.down()
    assert aim["y"] > 0 and centre(order) == aim
    app.page.mouse.up()
    expect(app.sentences.last).to_have_text("She dug a hole. She sowed.")
    assert sorted(app.sentences.all_inner_texts()[:-1]) == ["It poured", "and it grew."]


def test_shuffle_can_be_ordered_and_undone(app):
    app.box.fill(" ".join(BAKING))
    app.press("Shuffle")
    expect(app.box).to_have_value(re.compile("\n"))
    assert app.box.input_value().split("\n") != BAKING
    assert sorted(BAKING) == sorted(app.box.input_value().split("\n"))
    app.press("Order")
    expect(app.page.locator(".verdict")).to_contain_text("It matches your original.")
    app.press("Undo shuffle")
    expect(app.box).to_have_value(" ".join(BAKING))


def test_examples(app):
    expect(app.page.get_by_text("Your text stays on this computer.")).to_be_visible()
    app.press("Try an exam question")
    expect(app.items).to_have_count(4)
    app.press("Order")
    expect(app.answer).to_have_text("(b) Q P S R")


def test_markup_stays_text(app):
    app.order("\n".join(MARKUP))
    assert sorted(app.sentences.all_inner_texts()) == sorted(MARKUP)
    expect(app.items).to_have_count(3)
    assert [item.input_value() for item in app.items.all()] == MARKUP
    assert app.page.evaluate("JSON.stringify(localStorage)").count("onerror") == 0


def test_bad_input_gets_a_message_and_keeps_the_text(app, tmp_path):
    problem = app.page.locator(".problem")
    for text, cause in (("", "empty"), ("A line.\n" * 51, "limit is 50"), ("Only this.", "only one sentence")):
        app.box.fill(text)
        app.press("Order")
        expect(problem).to_contain_text(cause)
        expect(app.box).to_have_value(text)
    (tmp_path / "photo.png").write_bytes(bytes(range(256)))
    app.page.locator("input[type=file]").set_input_files(tmp_path / "photo.png")
    expect(problem).to_contain_text("photo.png is a binary file")
    expect(app.box).to_have_value("Only this.")
    (tmp_path / "long.txt").write_text("a" * 20_000_001)
    app.page.locator("input[type=file]").set_input_files(tmp_path / "long.txt")
    expect(problem).to_contain_text("limit of 20 MB")
    (tmp_path / "garden.txt").write_text("\n".join(GARDEN), encoding="utf-16")
    app.page.locator("input[type=file]").set_input_files(tmp_path / "garden.txt")
    expect(app.box).to_have_value("\n".join(GARDEN))


def test_the_last_of_quick_requests_is_answered_with_its_options(app, server):
    app.page.get_by_text("Options").click()
    app.page.get_by_label("Fast").check()
    for text in (GARDEN, JUMBLED_BAKING):
        app.box.fill("\n".join(text))
        app.press("Order")
    expect(app.sentences).to_have_text(BAKING)
    fast = server.call("api/order", {"items": JUMBLED_BAKING, "effort": "fast"})[1]
    expect(app.page.locator(".choice")).to_have_count(1 + len(fast["alternatives"]))
    app.press("Shuffle")
    expect(app.page.get_by_text("The order appears here")).to_be_visible()


def test_the_odd_one_out_and_the_reasons_for_the_rest(app):
    bees = ["🐝 Bees collect nectar and pollen from flowers.", "These provide the colony with sugar and protein."]
    stray = "The train to Leeds was late again."
    app.order(f"Find the odd one out.\nA. {bees[1]}\nB. {stray}\nC. {bees[0]}")
    expect(app.answer).to_have_text("B is the odd one out. The rest: C A")
    app.press("Copy")
    assert app.clipboard() == " ".join(bees)
    app.press("Why this order?")
    expect(app.rows.nth(1).locator("mark")).to_have_text("These")
    app.rows.nth(2).focus()
    app.page.keyboard.press("ArrowUp")
    expect(app.answer).to_have_text("A is the odd one out. The rest: C B")
    expect(app.page.get_by_text("No single word stands out.")).to_be_visible()
    app.page.reload()
    expect(app.answer).to_have_text("A is the odd one out. The rest: C B")
    app.press("Pin B at place 2")
    app.rows.nth(1).press("ArrowDown")  # a pin would say that it belongs
    expect(app.answer).to_have_text("B is the odd one out. The rest: C A")
    expect(app.page.get_by_role("button", name="Release all")).to_be_hidden()

    app.box.fill(f"A. {bees[0]}\nB. {stray}\nC. {bees[1]}\nWhich sentence does not belong?")
    app.press("Shuffle")
    expect(app.box).to_have_value(re.compile("^Find the odd one out.\n"))
    app.press("Order")
    expect(app.answer).to_contain_text("is the odd one out")
    expect(app.page.locator(".verdict")).to_contain_text("It matches your original.")


def test_chromium_can_install_it_as_an_app(browser, server, tmp_path):
    profile = browser.browser_type.launch_persistent_context(
        tmp_path, executable_path=find_browser(), channel="chromium"
    )
    page = profile.new_page()
    page.goto(server.url)
    session = profile.new_cdp_session(page)
    assert '"standalone"' in session.send("Page.getAppManifest")["data"]
    assert session.send("Page.getInstallabilityErrors")["installabilityErrors"] == []
    profile.close()
