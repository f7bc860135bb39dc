"""The one retraining that may run: its lock, its progress and its Cancel.

All three are files, so the app sees and can cancel a run that the command line began. The system
frees the lock when a process dies, which is how a crash is told from a run that is still going.
"""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

from filelock import FileLock, Timeout

from sentorder.errors import InputError, ModelError
from sentorder.models import versions
from sentorder.runtime.json_files import read_json, write_json

LOADING, PREPARING, PROPOSER, READING, VERIFIER, COMPARING = STAGES = (
    "Loading the models",
    "Finding the model's mistakes",
    "Training the proposer",
    "Reading the corrections",
    "Training the verifier",
    "Comparing with the active model",
)
_TIME_SHARES = (0.04, 0.10, 0.42, 0.12, 0.01, 0.31)
_SAVE_SECONDS = 0.5

T = TypeVar("T")


class Cancelled(Exception):
    pass


class Job:
    """Publishes its progress, and raises `Cancelled` once someone has asked for that."""

    def __init__(self, on_progress: Callable[..., None] | None) -> None:
        self._on_progress = on_progress
        self.started = time.time()
        self.losses: dict[str, list[float]] = {}  # by stage
        self.version: str | None = None  # what it made
        self._position: dict[str, Any] = {"stage": LOADING, "done": 0, "total": 1, "share": 0}
        self._saved_at = -math.inf

    def report(self, stage: str, done: int, total: int, loss: float | None = None) -> None:
        if is_cancelled():
            raise Cancelled
        if loss is not None:
            if not math.isfinite(loss):
                raise ModelError("Training went astray: its loss is no longer a number. Try again with --device cpu.")
            self.losses.setdefault(stage, []).append(round(loss, 4))
        number = STAGES.index(stage)
        share = sum(_TIME_SHARES[:number]) + _TIME_SHARES[number] * done / total
        self._position = {"stage": stage, "done": done, "total": total, "share": share}
        if done in (0, total) or time.monotonic() - self._saved_at >= _SAVE_SECONDS:
            with suppress(PermissionError):  # on Windows, while the app reads the file
                self.save("running")
        if self._on_progress:
            self._on_progress(stage, done, total, loss)

    def track(self, stage: str, things: Sequence[T]) -> Iterator[T]:
        self.report(stage, 0, len(things))
        for done, thing in enumerate(things, start=1):
            yield thing
            self.report(stage, done, len(things))

    def save(self, state: str, problem: str | None = None) -> None:
        times = {"started": self.started, "seconds": time.time() - self.started}
        outcome = {"state": state, "problem": problem, "version": self.version, "losses": self.losses}
        write_json(_file("json"), outcome | times | self._position)
        self._saved_at = time.monotonic()


@contextmanager
def running(on_progress: Callable[..., None] | None = None) -> Iterator[Job]:
    """Hold the lock, and record how the run ends."""
    with versions.writing():
        try:
            lock = FileLock(_file("lock")).acquire(timeout=1)  # `status` may hold it for an instant
        except Timeout:
            raise already_running() from None
    with lock:
        job = Job(on_progress)
        try:
            with versions.writing():
                _file("cancel").unlink(missing_ok=True)
                job.save("running")
                yield job
                job.save("finished")
        except BaseException as error:
            with suppress(OSError):
                if isinstance(error, Cancelled | KeyboardInterrupt):
                    job.save("cancelled")
                else:
                    job.save("failed", str(error) if isinstance(error, InputError | ModelError) else repr(error))
            raise


def already_running() -> InputError:
    return InputError("A retraining is already running. Wait for it, or stop it with `sentorder retrain --cancel`.")


def status() -> dict[str, Any] | None:
    """The latest run. Its state is running, cancelling, finished, cancelled, failed or interrupted."""
    if not _file("json").exists():
        return None
    run = read_json(_file("json"))
    if run["state"] != "running":
        return run
    try:
        with FileLock(_file("lock"), timeout=0.1):
            run = read_json(_file("json"))  # it may have ended a moment ago
            ending = "cancelled" if is_cancelled() else "interrupted"
            return run | {"state": ending} if run["state"] == "running" else run
    except Timeout:
        state = "cancelling" if is_cancelled() else "running"
        return run | {"state": state, "seconds": time.time() - run["started"]}


def is_running() -> bool:
    return (run := status()) is not None and run["state"] in ("running", "cancelling")


def is_cancelled() -> bool:
    return _file("cancel").exists()


def cancel() -> None:
    """The run stops after its present step."""
    if not is_running():
        raise InputError("No retraining is running, so there is nothing to cancel.")
    with versions.writing():
        _file("cancel").touch()


def _file(suffix: str) -> Path:
    return versions.root() / f"retraining.{suffix}"
