"""A lead's project in Chromium: several right orders, metadata, guidelines and settling by majority."""

import json

import pytest
from playwright.sync_api import expect
from test_review_page import choose_file, open_tab, press, shows
from texts import GARDEN
from texts import MARKUP as MARKUPS

from sentorder.store import Store
from sentorder.store.adjudication import task_details
from sentorder.store.annotations import Answer, save
from sentorder.web.guidelines import markdown_tree

X, Y, Z = [0, 1, 2], [1, 0, 2], [2, 1, 0]
MARKUP = " ".join(MARKUPS)
GUIDELINES = f"""# Rules
Time **first**,
then cause. {MARKUP}
- [Handbook](https://example.org/a) [bad](javascript:alert(1)) ![plan](https://example.org/a.png)
"""


def test_from_the_import_to_the_settled_orders(tmp_path, serve, open_page):
    store = Store(tmp_path / "test.db")
    server = serve(store.name)
    lead = open_page(server.url + "review")
    fields = [{"genre": genre, "note": MARKUP, "answer": "ABC"} for genre in ("diary", "news", "news")]
    rows = [{"id": f"p{at}", "sentences": GARDEN, "suggestion": X} | own for at, own in enumerate(fields)]
    choose_file(lead, "a.jsonl", "\n".join(map(json.dumps, rows)).encode())
    lead.get_by_label("People a task").fill("3")
    shows(lead, "Kept as metadata: genre, note, answer.")
    press(lead, "Import 3 tasks")
    shows(lead, "when 3 people have")
    open_tab(lead, "Settings")
    lead.get_by_label("Guidelines").fill(GUIDELINES)
    lead.get_by_label("Annotators", exact=True).fill("ann, bo\ncy")
    expect(lead.get_by_role("heading", name="Rules")).to_be_visible()
    expect(lead.get_by_label("answer", exact=True)).not_to_be_checked()
    press(lead, "Save settings")
    shows(lead, "Saved the settings.")

    desk = open_page(server.url + "annotate")
    desk.get_by_label("Your name").fill("Ann")
    desk.keyboard.press("Enter")
    shows(desk, "This suggestion was imported")
    expect(desk.locator(".metadata dd")).to_have_text(["diary", MARKUP])
    expect(desk.locator(".guidelines a")).to_have_text(["Handbook", "plan"])
    expect(desk.locator(".guidelines")).to_contain_text(MARKUP)
    for key in ("f", "ArrowDown", "f", "End", "u"):
        desk.keyboard.press(key)
    desk.reload()
    expect(desk.locator(".right-orders strong")).to_have_text(["1 2 3", "2 1 3"])
    expect(desk.get_by_role("button", name="Save 2 orders")).to_be_visible()
    desk.keyboard.press("Enter")
    shows(desk, "Task 2")
    assert [(one["order"], one["also"]) for one in task_details(store, 1)["annotations"]] == [(tuple(Y), [tuple(X)])]
    desk.keyboard.press("b")
    press(desk, "Remove 1 2 3")
    shows(desk, "This differs from what you saved")
    desk.keyboard.press("u")
    shows(desk, "You saved this one")

    for task, given in [(1, {"bo": X, "cy": Z}), (2, {"ann": Z, "bo": Z, "cy": X}), (3, {"ann": Y, "bo": Y, "cy": X})]:
        for name, order in given.items():
            save(store, task, name.replace("ann", "Ann"), Answer(order))
    open_tab(lead, "Tasks")
    lead.get_by_role("button", name="Settle 3 by majority").dblclick()
    shows(lead, "Settled 3 disputes")
    press(lead, "Adjudicated")
    expect(lead.get_by_role("button", name="Adjudicated", pressed=True)).to_be_visible()
    lead.get_by_label("Filter by").select_option("genre")
    expect(lead.locator("datalist option")).to_have_count(2)
    lead.get_by_label("Value").fill("diary")
    press(lead, "Filter")
    lead.reload()
    expect(lead.locator(".tasks li")).to_have_count(1)
    lead.locator(".tasks a").click()
    press(lead, "Accept C B A too")
    lead.reload()
    shows(lead, "Save 3 orders")
    press(lead, "Save 3 orders")
    shows(lead, "Saved the decision")
    open_tab(lead, "Progress")
    lead.reload()
    shows(lead, "settled 2 disputes")
    press(lead, "Undo the settling")
    shows(lead, "Withdrew 2 decisions")
    assert task_details(store, 1)["adjudication"]["also"] == [tuple(Y), tuple(Z)]

    store.add_tasks("Other", [])
    lead.goto(server.url + "models")
    shows(lead, "and has 1.")
    lead.get_by_label("Tasks", exact=True).uncheck()
    shows(lead, "and has 0.")
    with lead.expect_request("**/retrain") as sent:
        lead.locator("#retrain").evaluate("button => (button.disabled = false, button.click())")
    assert sent.value.post_data_json["collections"] == ["Other"]


def flat(nodes):
    for node in nodes:
        yield from [node] if isinstance(node, str) else [(node[0], node[1].get("href")), *flat(node[2:])]


@pytest.mark.parametrize(
    "text",
    [
        "<script>a</script>",
        "[a](JaVaScRiPt:b)",
        "[a](&#106;avascript:b)",
        "<data:text/html,a>",
        "![a](/api/a)",
        "[a](//b)",
    ],
)
def test_guidelines_hold_no_markup_and_no_other_link(text):
    assert {part for part in flat(markdown_tree(text)) if not isinstance(part, str)} == {("p", None)}


def test_plain_guidelines_keep_their_lines_and_numbers():
    assert markdown_tree("One\nTwo <b>\n[1]: source\n\n1. A\n5. B") == [
        ["p", {}, "One", ["br", {}], "Two <b>", ["br", {}], "[1]: source"],
        ["ol", {}, ["li", {"value": "1"}, "A"], ["li", {"value": "5"}, "B"]],
    ]
    assert "a" in "".join(part for part in flat(markdown_tree("*" * 9000 + "a" + "*" * 9000)) if isinstance(part, str))
