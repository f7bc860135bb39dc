"""sentorder train"""

import math
import time
from collections import deque
from datetime import timedelta
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from sentorder.cli import shared
from sentorder.paths import home

if TYPE_CHECKING:
    from rich.progress import Progress

LOG_SECONDS = 30


def train(
    recipe: Annotated[Path, Argument(help="A TOML recipe, such as training/joint.toml.")],
    data: Annotated[Path | None, Option(help="The corpora's folder. By default, the recipe's own.")] = None,
    output: Annotated[Path | None, Option(help="For checkpoints and weights. By default, in SENTORDER_HOME.")] = None,
    resume: Annotated[bool, Option("--resume", help="Go on from the last checkpoint.")] = False,
) -> None:
    """Train a model, and print the path of its weights."""
    from sentorder.train.recipe import Recipe

    loaded = Recipe.load(recipe, data)
    folder = output or home() / "runs" / recipe.stem
    shared.note(f"Checkpoints go to {folder}. After an interruption, add --resume.")

    from sentorder.train import run

    with shared.progress_bar() as bar:
        weights = run.train(loaded, folder, resume=resume, on_progress=_Reporter(bar))
    print(weights)


class _Reporter:
    """Moves the bar on a terminal. In a log file, writes a line now and then."""

    def __init__(self, bar: "Progress") -> None:
        self._bar = bar
        self._task = bar.add_task("Preparing", total=None)
        self._stage = ""
        self._recent: deque[tuple[float, float]] = deque(maxlen=50)  # (time, loss)
        self._logged_at = -math.inf

    def __call__(self, stage: str, done: int, total: int, loss: float | None = None) -> None:
        now = time.monotonic()
        if stage != self._stage:
            self._stage = stage
            self._recent.clear()
            self._bar.reset(self._task, total=total, completed=done)
        self._recent.append((now, loss or 0.0))
        status = f"{stage} {done:,}/{total:,}"
        if loss is not None:
            status += f", loss {fmean(loss for _, loss in self._recent):.3f}"
        self._bar.update(self._task, description=status, completed=done)
        if self._bar.disable and len(self._recent) > 1 and (done == total or now - self._logged_at >= LOG_SECONDS):
            pace = (now - self._recent[0][0]) / (len(self._recent) - 1)
            shared.note(f"{status}, {timedelta(seconds=round(pace * (total - done)))} left")
            self._logged_at = now
