"""The links between the pages, in Chromium."""

from browsing import PHONE
from playwright.sync_api import expect


def test_three_pages_are_in_view_and_the_others_in_menus(tmp_path, serve, open_page):
    page = open_page(serve(tmp_path / "a.db").url, **PHONE)
    bar = page.get_by_role("navigation", name="Pages")
    links, current, always = bar.get_by_role("link"), bar.locator("[aria-current]"), ["Order", "Draft", "Exercises"]
    expect(links).to_have_text(always)
    expect(current).to_have_text(["Order"])
    expect(page.get_by_role("link")).to_have_text(always)
    assert bar.bounding_box()["height"] < 50

    bar.get_by_text("Research").press("Enter")
    expect(links).to_have_text([*always, "Inspect", "Evaluate"])
    page.keyboard.press("Tab")
    page.keyboard.press("Escape")
    expect(links).to_have_text(always)
    expect(bar.get_by_text("Research")).to_be_focused()
    bar.get_by_text("Research").tap()
    bar.get_by_text("Annotation").tap()
    expect(links).to_have_text([*always, "Annotate", "Review", "Models"])
    assert page.evaluate("document.documentElement.scrollWidth") <= 375

    page.route("**/api/account", lambda route: route.fulfill(json={"closed_pages": ["/inspect", "/evaluate"]}))
    bar.get_by_text("Review").tap()
    expect(current).to_have_text(["Annotation", "Review"])
    expect(bar.locator("summary")).to_have_text(["Annotation"])
