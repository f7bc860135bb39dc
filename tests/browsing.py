"""Chromium, for the tests of the pages."""

import os
import shutil
from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect, sync_playwright

from run import find_browser

DESKTOP = {"viewport": {"width": 1280, "height": 900}}
PHONE = {"viewport": {"width": 375, "height": 700}, "has_touch": True, "is_mobile": True}

expect.set_options(timeout=30_000)


def warns_before_leaving(page):
    return not page.evaluate("dispatchEvent(new Event('beforeunload', {cancelable: true}))")


def centre(locator):
    box = locator.bounding_box()
    return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}


@pytest.fixture(scope="session")
def browser():
    """The headless shell opens a page with a quarter of the work."""
    shell = "SENTORDER_BROWSER" not in os.environ and shutil.which("chromium-headless-shell")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shell or find_browser())


@pytest.fixture
def open_page(browser):
    """Opens a URL as a new visitor. Also checks that no script failed, and that nothing was asked of another host."""
    contexts, faults = [], []

    def open_(url, **options):
        contexts.append(browser.new_context(permissions=["clipboard-read", "clipboard-write"], **DESKTOP | options))
        page, own = contexts[-1].new_page(), (urljoin(url, "/"), "data:", "blob:")
        page.on("pageerror", faults.append)
        page.on("dialog", lambda shown: shown.accept() if shown.type == "beforeunload" else faults.append(shown))
        page.on("request", lambda sent: sent.url.startswith(own) or faults.append(sent.url))
        page.goto(url)
        return page

    yield open_
    for context in contexts:
        context.close()
    assert faults == []
