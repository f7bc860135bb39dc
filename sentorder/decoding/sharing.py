"""Work on a passage as a job in a server's queue, and passages that share the proposer's pass."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple, TypeVar

from sentorder.decoding.plan import EFFORT_LEVELS
from sentorder.options import Options
from sentorder.runtime.batching import runs
from sentorder.runtime.model_queue import QUEUE
from sentorder.systems import load, method_row
from sentorder.systems.base import Passes

SHARED_CHARACTERS = 1500  # of the waiting passages that share a pass. More would only delay the first of them

T = TypeVar("T")


class _Subject(NamedTuple):
    passes: Passes
    kind: tuple[object, ...]  # passages of one kind can share a pass


def characters(passes: Passes) -> int:
    return sum(map(len, passes.items))


def run_job(passes: Passes, work: Callable[[], T], options: Options) -> T:
    width = max(options.readings, (options.beam_size or 0) / EFFORT_LEVELS[Options.effort].beam_size)
    subject = _Subject(passes, _kind(passes, options))
    return passes.models.run(work, size=characters(passes) * width, key=tuple(passes.items), subject=subject)


def waiting_alike(passes: Passes, options: Options) -> list[Passes]:
    """This passage, and the next ones in the queue that can share its pass."""
    alike = [
        job.subject.passes for job in QUEUE.waiting() if job.subject and job.subject.kind == _kind(passes, options)
    ]
    return next(runs(dict.fromkeys([passes, *alike]), characters, SHARED_CHARACTERS / options.readings))


def read_together(passages: Sequence[Passes], options: Options) -> None:
    proposer = load(method_row(options.method).code)(passages[0], options.readings)
    size = sum(map(characters, passages)) * options.readings
    passages[0].models.run(partial(proposer.read_with, passages), size=size)


def _kind(passes: Passes, options: Options) -> tuple[object, ...]:
    return passes.models, options.method, options.readings
