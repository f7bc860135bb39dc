"""How long the inspector takes to move one step in each view, at 12 sentences. Run it on an idle machine.

python training/benchmarks/stepper.py
"""

import tempfile
from pathlib import Path
from statistics import median

import typer
from playwright.sync_api import sync_playwright

from run import find_browser
from sentorder import Orderer
from sentorder.inspection.report import report_html
from sentorder.inspection.run import inspect

PASSAGE = [
    "Ines found an old radio in the attic.",
    "It had belonged to her grandfather.",
    "She carried it down to the kitchen.",
    "When she plugged it in, nothing happened.",
    "So she unscrewed the back.",
    "Inside, one wire had come loose.",
    "A neighbour lent her a soldering iron.",
    "The repair took the whole afternoon.",
    "At dusk she tried the switch again.",
    "The dial glowed, and a waltz began.",
    "Her mother came in to listen.",
    "They left it playing all night.",
]
VIEWS = ["Steps", "Search tree", "CoVer’s graph", "Preferences"]

# From the key press until the frame that shows it has been painted.
TIME_A_KEY = """async (key) => {
  const start = performance.now();
  document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  return performance.now() - start;
}"""


def main(rounds: int = 3) -> None:
    """The report has the page's own views and no server behind it, so no step can call a model."""
    run = inspect(Orderer(device="cpu").read(PASSAGE), range(len(PASSAGE)))
    keys = (["ArrowRight"] * (len(PASSAGE) - 1) + ["ArrowLeft"] * (len(PASSAGE) - 1)) * rounds
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        report = Path(folder) / "report.html"
        report.write_text(report_html([run]), "utf-8")
        page = playwright.chromium.launch(executable_path=find_browser()).new_page()
        page.goto(report.as_uri())
        print(f"| View | Moves | Median | Slowest |\n|{'---|' * 4}")
        for view in VIEWS:
            page.get_by_role("slider").fill("1")
            page.get_by_role("tab", name=view).click()
            times = [page.evaluate(TIME_A_KEY, key) for key in keys]
            print(f"| {view} | {len(times)} | {median(times):.0f} ms | {max(times):.0f} ms |")


if __name__ == "__main__":
    typer.run(main)
