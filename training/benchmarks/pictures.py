"""Takes the docs' pictures that show the models' figures, from a running app.

python training/benchmarks/pictures.py http://127.0.0.1:7860 assets
"""

from pathlib import Path

import typer
from playwright.sync_api import Page, expect, sync_playwright

WIDTH = 1240


def press(page: Page, name: str) -> None:
    page.get_by_role("button", name=name, exact=True).click()
    page.mouse.move(0, 0)


def first_page(page: Page, file: Path) -> None:
    press(page, "Try an exam question")
    expect(page.get_by_text("Split into 4 items")).to_be_visible()
    press(page, "Order")
    expect(page.get_by_text("Why this order?")).to_be_visible()
    page.screenshot(path=file, animations="disabled")


def inspector(page: Page, file: Path) -> None:
    press(page, "Try an example")
    expect(page.locator(".inspector")).to_have_attribute("data-state", "done")
    page.locator(".workbench").screenshot(path=file)


def draft(page: Page, file: Path) -> None:
    press(page, "Try an example")
    expect(page.locator(".summary")).to_have_text("1 place to look at")
    page.screenshot(path=file, clip={"x": 0, "y": 0, "width": WIDTH, "height": 720})


def exercises(page: Page, file: Path) -> None:
    press(page, "Try an example")
    expect(page.get_by_text("Estimated difficulty")).to_have_count(2)
    page.screenshot(path=file, full_page=True)


def evaluation(page: Page, file: Path) -> None:
    page.get_by_label("Corpus", exact=True).select_option("examples")
    press(page, "Start run")
    expect(page.get_by_role("button", name="Cancel")).to_be_visible()
    expect(page.get_by_role("button", name="Cancel")).to_be_hidden(timeout=600_000)
    chart = page.locator(".results[aria-busy=false] [data-chart=error_by_distance]")
    expect(chart.locator(".legendtext")).to_have_count(4)
    chart.screenshot(path=file)


def main(address: str, assets: Path, chromium: str | None = None) -> None:
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(viewport={"width": WIDTH, "height": 880})
        for path, take, name in (
            ("", first_page, "screenshot.png"),
            ("inspect", inspector, "inspect.png"),
            ("draft", draft, "draft.png"),
            ("exercises", exercises, "exercises.png"),
            ("evaluate", evaluation, "evaluate.png"),
        ):
            page.goto(f"{address}/{path}")
            take(page, assets / name)


if __name__ == "__main__":
    typer.run(main)
