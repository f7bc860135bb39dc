"""/draft in Chromium, and its routes."""

import io
import json
import re

import docx
import pytest
from browsing import PHONE, warns_before_leaving
from fake_checks import MENDED, PLANTED, FakeOrderer
from playwright.sync_api import expect
from texts import BAKING, GARDEN, MARKUP

from sentorder import read_document
from sentorder.decoding.draft import DraftCheck, Move, moved


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).first.click()


def paragraph(page, number):
    return page.get_by_role("group", name=f"Paragraph {number}", exact=True)


def reads(page, number, sentences):
    expect(paragraph(page, number).locator(".words")).to_have_text(sentences)


def paste(page, text):
    page.get_by_role("textbox", name="Your draft").fill(text)
    press(page, "Check my draft")


def test_a_word_file_is_checked_mended_and_saved_by_the_shipped_models(server, open_page):
    word = docx.Document()
    word.add_heading("The cake")
    word.add_paragraph().add_run(BAKING[4]).bold = True
    word.paragraphs[1].add_run(" " + " ".join([*BAKING[:2], BAKING[3]]))
    word.add_paragraph(" ".join(GARDEN))
    word.save(file := io.BytesIO())
    page = open_page(server.url + "draft")
    page.locator("input[type=file]").set_input_files({"name": "cake.docx", "mimeType": "", "buffer": file.getvalue()})
    expect(paragraph(page, 2)).to_contain_text("Nothing to move")
    expect(paragraph(page, 1).get_by_text("weak join").first).to_be_visible()
    press(page.get_by_role("group", name="Move sentence 1 after sentence 4"), "Accept")
    press(page, "Add a sentence to paragraph 1")
    page.keyboard.insert_text(BAKING[2])
    page.keyboard.press("Enter")
    press(page, "Add it here")
    reads(page, 1, BAKING)
    with page.expect_download() as download:
        press(page, "Save a copy")
    assert download.value.suggested_filename == "cake (checked).docx"
    heading, cake, garden = docx.Document(str(download.value.path())).paragraphs
    assert (heading.text, cake.text, garden.text) == ("The cake", " ".join(BAKING), " ".join(GARDEN))
    assert [run.text for run in cake.runs if run.bold] == [BAKING[4]]

    status, check = server.call("api/check", {"text": " ".join(GARDEN[::-1]), "pins": [[0, 0]]})
    assert (status, check["items"]) == (200, GARDEN[::-1])
    assert all(move["order"][0] == 0 for move in check["moves"])


def answer(route):
    """In place of the models: a first item that is not first in the alphabet may go to the end, or one place on."""
    items = route.request.post_data_json["items"]
    places = [] if items[0] == min(items) else dict.fromkeys([len(items) - 1, 1])
    moves = [Move(0, to, list(moved(len(items), 0, to)), 0.4) for to in places]
    route.fulfill(json=DraftCheck(items, 0.5, [0.9] * (len(items) - 1), moves).to_dict())


@pytest.fixture
def app(serve, tmp_path):
    return serve(tmp_path / "test.db")


def test_reject_accept_undo_cancel_and_paragraph_order_by_keyboard_on_a_phone(app, open_page):
    page = open_page(app.url + "draft", **PHONE)
    waiting = []
    page.route(
        "**/api/check", lambda route: waiting.append(route) if MARKUP[0] in route.request.post_data else answer(route)
    )
    paste(page, f"Cats ran. Ants hid. Bees flew.\n\n{' '.join(MARKUP)}")
    page.get_by_role("checkbox", name="Check the order of the paragraphs").uncheck()
    expect(page.locator(".summary")).to_have_text("Checked 1 of 2 · 1 place to look at")
    reads(page, 2, MARKUP)
    press(page, "Cancel")
    expect(paragraph(page, 2)).to_contain_text("Not checked")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    press(page.get_by_role("group", name="Swap sentences 1 and 2"), "Reject")
    expect(page.get_by_role("button", name="Accept")).to_have_count(1)
    press(page, "Next proposal")
    page.keyboard.press("Enter")
    reads(page, 1, ["Ants hid.", "Bees flew.", "Cats ran."])
    expect(paragraph(page, 1)).to_be_focused()
    expect(page.locator(".summary")).to_have_text("Stopped after 1 of 2 · 1 change, not saved")
    page.keyboard.press("Control+z")
    reads(page, 1, ["Cats ran.", "Ants hid.", "Bees flew."])
    press(page, "Undo")
    expect(page.get_by_role("button", name="Accept")).to_have_count(2)

    page.route("**/api/check", answer)
    press(page, "Continue")
    expect(page.locator(".summary")).to_have_text("2 places to look at")
    press(page, "Edit text")
    expect(page.get_by_role("textbox", name="Your draft")).to_be_focused()
    paste(page, "Title\n\nCats ran. Dogs sat.\n\nAnts hid. Bees flew.")
    expect(page.locator(".summary")).to_have_text("Nothing to move · Not saved")
    page.get_by_label("Check the order of the paragraphs").check()
    press(page.get_by_role("group", name="Swap paragraphs 1 and 2"), "Accept")
    reads(page, 1, ["Ants hid.", "Bees flew."])
    press(page, "Copy")
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == "Title\n\nAnts hid. Bees flew.\n\nCats ran. Dogs sat."

    page.locator("input[type=file]").set_input_files({"name": "a.pdf", "mimeType": "", "buffer": b"%PDF-1.7"})
    expect(page.get_by_role("alert")).to_contain_text("a.pdf is a PDF")
    reads(page, 1, ["Ants hid.", "Bees flew."])
    page.unroute("**/api/check")
    press(page, "Undo")
    press(page.get_by_role("group", name="Swap paragraphs 1 and 2"), "Accept")
    press(page, "Edit text")
    expect(page.get_by_role("textbox", name="Your draft")).to_be_focused()
    paste(page, " ".join(GARDEN))
    expect(page.get_by_role("alert")).to_have_text("This test has no models.")


def saved_copy(page):
    with page.expect_download() as download:
        press(page, "Save a copy")
    return download.value.path()


def test_each_kind_of_finding_is_shown_decided_undone_and_saved(app, open_page):
    page, orderer = open_page(app.url + "draft"), FakeOrderer()
    page.route(re.compile("/api/(check|home)"), orderer.answer)
    paste(page, PLANTED.replace("Pigs chat", "**Pi**gs[^1]  chat"))
    for option in ("Check the order of the paragraphs", "Look for missing breaks"):
        page.get_by_role("checkbox", name=option).check()
    expect(page.locator(".summary")).to_have_text("5 places to look at")
    assert [len(asked) for asked in orderer.asked] == [4, 2, 3, 3, 3, 2, 2, 2, 6]  # paragraphs, homes, the section
    assert "".join(paragraph(page, 3).locator(".sentences mark").all_inner_texts()) == "Pigs"
    expect(paragraph(page, 3)).to_contain_text("Pigs in sentence 1 seems to point back to sentence 3.")
    expect(paragraph(page, 2).locator("[data-arrival]")).to_have_count(1)
    expect(page.get_by_role("group", name="Move sentence 3 to paragraph 2")).to_contain_text("81% sure")

    def decide(title, answer="Accept"):
        press(page.get_by_role("group", name=title, exact=True), answer)
        expect(page.locator("progress")).to_be_hidden()

    decide("Start a new paragraph at sentence 2")
    decide("Remove sentence 2")
    reads(page, 4, ["Rats arrive.", "Rats chat."])
    press(page, "Undo")
    expect(page.locator(".summary")).to_have_text("4 places to look at · 1 change, not saved")
    with page.expect_download() as download:
        press(page, "Save with tracked changes")
    tracked = read_document(download.value.path().read_bytes(), download.value.suggested_filename)
    assert (tracked.name, tracked.text.replace("[^1] ", "")) == ("draft (tracked).docx", MENDED)

    decide("Remove sentence 2", "Reject")
    decide("Move sentence 3 to paragraph 2")
    decide("Move paragraph 7 before paragraph 1")
    orderer.asked.clear()
    page.reload()
    decide("Move sentence 1 after sentence 3")
    assert [len(asked) for asked in orderer.asked] == [3]  # only the mended paragraph
    assert saved_copy(page).read_text("utf-8") == MENDED.replace("Pigs chat", "**Pi**gs[^1]  chat")
    orderer.asked.clear()
    press(page, "Edit text")
    expect(page.get_by_role("textbox", name="Your draft")).to_be_focused()
    paste(page, MENDED.replace("Ants bathe", "Ants build"))
    expect(page.locator(".summary")).to_have_text("Nothing to move · Not saved")
    assert [asked[:1] for asked in orderer.asked] == [["Ants arrive."], ["Ants arrive. Ants build."]]


def test_the_writer_can_go_on_while_the_order_of_paragraphs_is_checked(app, open_page):
    page, orderer, waiting = open_page(app.url + "draft"), FakeOrderer(), []

    def hold_runs(route):
        waiting.append(route) if route.request.post_data_json.get("are_paragraphs") else orderer.answer(route)

    page.route(re.compile("/api/(check|home)"), hold_runs)
    paste(page, "Rats arrive. Octopuses bathe. Rats chat.\n\nPigs chat. Pigs arrive. Pigs bathe.")
    page.get_by_role("checkbox", name="Check the order of the paragraphs").check()
    expect(page.locator(".summary")).to_have_text("Checking the paragraphs’ order · 2 places to look at")
    press(page, "Save with tracked changes")
    expect(page.get_by_text("Not saved: the check is still going on.")).to_be_visible()
    press(paragraph(page, 2), "Accept")
    expect(paragraph(page, 2)).to_contain_text("Nothing more to move")
    orderer.answer(waiting.pop())
    summary = "2 places to look at · 1 change, not saved"
    expect(page.locator(".summary")).to_have_text(summary)
    orderer.asked.clear()
    page.reload()
    expect(page.locator(".summary")).to_have_text(summary)
    assert orderer.asked == waiting == []


def test_a_draft_is_never_lost_and_has_one_live_copy(app, open_page):
    page = open_page(app.url + "draft")
    page.route("**/api/check", answer)
    box, undo_bar = page.get_by_role("textbox", name="Your draft"), page.get_by_label("Undo")
    box.fill("Only typed.")
    page.reload()
    press(page, "Try an example")
    press(undo_bar, "Undo")
    expect(box).to_have_value("Only typed.")

    word = docx.Document()
    word.add_paragraph("Cats ran. Ants hid. Bees flew")
    word.save(file := io.BytesIO())
    page.locator("input[type=file]").set_input_files({"name": "a.docx", "mimeType": "", "buffer": file.getvalue()})
    mended = ["Ants hid.", "Bees flew.", "Cats ran."]
    with page.expect_request(lambda sent: sent.url.endswith("check") and sent.post_data_json["items"] == mended):
        press(page.get_by_role("group", name="Move sentence 1 after sentence 3"), "Accept")
    press(page, "Add a sentence to paragraph 1")
    page.keyboard.insert_text("Half a")
    page.goto(app.url + "api/health")
    page.go_back()
    reads(page, 1, mended)
    press(page, "Go on adding your sentence to paragraph 1")
    expect(page.get_by_label("New sentence")).to_have_value("Half a")
    press(page, "Open another")
    paste(page, "boil it\npour it")
    expect(paragraph(page, 1).locator(".sentences br")).to_have_count(1)
    assert warns_before_leaving(page)
    press(undo_bar, "Undo")
    page.reload()
    assert docx.Document(str(saved_copy(page))).paragraphs[0].text == " ".join(mended)
    assert not warns_before_leaving(page)
    press(page, "Undo")
    reads(page, 1, ["Cats ran.", "Ants hid.", "Bees flew"])

    paste(page, "Ants hid. Bees flew.")
    press(page, "Edit text")
    box.fill("Ants hid. Bees sang.")
    expect(page.locator(".sheet")).to_be_hidden()
    assert warns_before_leaving(page)
    assert saved_copy(page).read_text("utf-8") == "Ants hid. Bees sang."
    assert not warns_before_leaving(page)
    paste(page, "Ants hid. Bees left.")
    expect(page.locator(".summary")).to_contain_text("Not saved")
    assert warns_before_leaving(page)


def test_bad_requests_are_refused_without_the_models(app):
    text, file = " ".join(GARDEN).encode(), {"Content-Type": "application/octet-stream"}
    with app.client() as client:
        for route, body, message in [
            ("check", {}, "Give either"),
            ("check", {"items": GARDEN[:1]}, "only one sentence"),
            ("check", {"items": GARDEN, "pins": [[0, 7]]}, "7"),
            ("check", {"items": GARDEN, "beam": 2}, "Unknown option"),
            ("place", {"items": GARDEN, "sentence": " "}, "must be some text"),
            ("place", {"sentence": "It died."}, '"items"'),
        ]:
            response = client.post(f"api/{route}", json=body)
            assert (response.status_code, message in response.json()["detail"]) == (422, True), response.text

        def save(orders, origins=(0, None), proposals=()):
            layout = json.dumps({"orders": orders, "origins": origins, "proposals": proposals}).encode()
            return client.post("api/draft/save", content=layout + b"\n" + text, headers=file)

        good, stray = [[0, 1, 2], [0]], {"kind": "stray", "id": 0, "item": 0, "probability": 1}
        for bad in [
            *([orders] for orders in (7, [], [[0, 0], [0]], [[], [0]], [[3], [0]], [[0], [1]], [[0], ["a"]])),
            [[[0], [0], [1]], [0, None, 0]],
            *([good, [0, None], [stray | change]] for change in ({"id": 1}, {"item": 3}, {"home": 1})),
        ]:
            assert save(*bad).status_code == 422, bad
        assert client.post("api/draft/save", content=b"{\n" + text, headers=file).status_code == 422
        assert save(good).content == text
        assert client.post("api/draft/open", content=text).status_code == 415


def test_the_page_is_told_how_a_last_sentence_reads_once_another_follows(app):
    file = {"Content-Type": "application/octet-stream"}
    with app.client() as client:
        prose, steps = (
            client.post("api/draft/open", content=text, headers=file).json()
            for text in ("It rained. We left[^1]\n\n# End", "boil it\npour it")
        )
    assert prose["sentences"][1]["followed"] == {"text": "We left.", "runs": [["We left.", []], ["*", ["note"]]]}
    assert (prose["one_a_line"], steps["one_a_line"]) == ([False], [True])
