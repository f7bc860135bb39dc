"""Shows how far a training run has come."""

import math
import time
from collections import deque
from datetime import timedelta
from statistics import fmean
from typing import TYPE_CHECKING

from sentorder.cli import shared

if TYPE_CHECKING:
    from rich.progress import Progress

LOG_SECONDS = 30


class TrainingProgress:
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
