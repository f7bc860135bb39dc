"""What a tab keeps, in Chromium. /exercises stands for all pages."""

from browsing import warns_before_leaving
from playwright.sync_api import expect

from sentorder.store import Store
from sentorder.store.accounts import Accounts


def test_work_stays_with_its_tab_and_its_sign_in(serve, open_page, tmp_path):
    store = Store(tmp_path / "test.db")
    for name in ("anna", "ben"):
        Accounts(store).add(name, "annotator", "long enough")
    url = serve(store.name).url + "exercises"
    page = open_page(url)
    box = page.get_by_label("Your passages")

    def sign_in(name):
        page.goto(url)
        page.get_by_label("Name").fill(name)
        page.get_by_label("Password").fill("long enough")
        page.keyboard.press("Enter")

    def sign_in_after_the_session_ran_out(name):
        page.context.clear_cookies(name="sentorder_session")
        sign_in(name)

    sign_in("anna")
    box.fill("Anna's work")
    with page.context.new_page() as other:
        other.goto(url)
        expect(other.get_by_label("Your passages")).to_have_value("")
    sign_in_after_the_session_ran_out("anna")
    expect(box).to_have_value("Anna's work")
    sign_in_after_the_session_ran_out("ben")
    expect(box).to_have_value("")

    box.fill("Ben's work")
    page.get_by_role("button", name="Sign out ben").click()
    expect(page.get_by_label("Password")).to_be_visible()
    assert "work" not in page.evaluate("JSON.stringify(sessionStorage)")


def test_a_damaged_state_is_named_and_one_that_is_too_large_warns(serve, open_page, tmp_path):
    app = serve(tmp_path / "test.db")
    page = open_page(app.url + "api/health")
    page.evaluate("sessionStorage['sentorder.exercises'] = JSON.stringify({text: 7})")
    page.goto(app.url + "exercises")
    expect(page.get_by_text("could not be brought back")).to_be_visible()
    page.get_by_label("Your passages").fill("Some work")
    assert not warns_before_leaving(page)
    page.get_by_label("Your passages").fill("Some work" + 100 * "!")
    page.evaluate("for (let n = 1e7; n > 9; n >>= 1) try { sessionStorage[n] = 'x'.repeat(n) } catch {}")
    assert warns_before_leaving(page)
