"""Runs in the background, one at a time, leaving the models free between searches for whoever else needs them."""

import logging
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from sentorder.errors import InputError, ModelError
from sentorder.evaluation.examine import examine_many
from sentorder.evaluation.runs import Ending, Plan, RunFiles
from sentorder.evaluation.samples import CorpusPuzzle
from sentorder.options import Options

if TYPE_CHECKING:
    from sentorder.orderer import Orderer

MAX_WAITING = 10


class _Cancelled(Exception):
    pass


@dataclass
class ActiveRun:
    plan: Plan
    puzzles: list[CorpusPuzzle]
    done: int = 0
    seconds: float | None = None  # spent on those that are done; None while it waits for its turn
    cancelled: threading.Event = field(default_factory=threading.Event)

    def progress(self) -> dict[str, Any]:
        """The estimate takes time to go with the length of the text."""
        done, sizes = self.done, [sum(map(len, puzzle.truth)) for puzzle in self.puzzles]
        left = self.seconds * sum(sizes[done:]) / sum(sizes[:done]) if done and self.seconds else None
        state = "cancelling" if self.cancelled.is_set() else "waiting" if self.seconds is None else "running"
        return {"state": state, "done": done, "seconds_left": left}

    def stop_if_cancelled(self, *_: object) -> None:
        if self.cancelled.is_set():
            raise _Cancelled


class Runner:
    def __init__(self, files: RunFiles) -> None:
        self._files = files
        self._jobs: dict[int, ActiveRun] = {}
        self._changing = threading.Condition()

    def jobs(self) -> dict[int, ActiveRun]:
        """The runs that have not ended, by number."""
        with self._changing:
            return dict(self._jobs)

    def start(self, orderer: "Orderer", plan: Plan, puzzles: list[CorpusPuzzle]) -> int:
        with self._changing:
            if len(self._jobs) > MAX_WAITING:
                raise InputError(f"{MAX_WAITING} runs are waiting already. Let one finish, or cancel one.")
            number = self._files.create(plan)
            self._jobs[number] = job = ActiveRun(plan, puzzles)
        threading.Thread(target=self._run, args=[orderer, number, job], daemon=True).start()
        return number

    def cancel(self, number: int) -> None:
        """The documents that are done stay."""
        with self._changing:
            if job := self._jobs.get(number):
                job.cancelled.set()
                self._changing.notify_all()

    def _run(self, orderer: "Orderer", number: int, job: ActiveRun) -> None:
        with self._changing:
            self._changing.wait_for(lambda: min(self._jobs) == number or job.cancelled.is_set())
        try:
            self._order_all(orderer, number, job)
            ending = Ending("finished")
        except _Cancelled:
            ending = Ending("cancelled")
        except (InputError, ModelError, OSError) as error:
            ending = Ending("failed", str(error))
        except Exception as error:
            logging.exception("Run %s failed", number)
            ending = Ending("failed", f"An unexpected {type(error).__name__}. The server's log has the details.")
        with suppress(OSError):  # on a full disk, the run shows as interrupted
            self._files.add(number, ending)
        with self._changing:
            del self._jobs[number]
            self._changing.notify_all()

    def _order_all(self, orderer: "Orderer", number: int, job: ActiveRun) -> None:
        options, started = Options(**job.plan.options), time.monotonic()
        job.seconds = 0.0
        job.stop_if_cancelled()
        for record in examine_many(orderer, job.puzzles, options, job.plan.beam_sizes, job.stop_if_cancelled):
            self._files.add(number, record)
            job.seconds, job.done = time.monotonic() - started, job.done + 1
