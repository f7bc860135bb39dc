"""One thread for all of a server's model work.

Each thread that has run a model keeps matrix buffers of its own, which add up with many visitors.
Outside the server, models run on the caller's thread, where its callbacks expect to be.
"""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from queue import SimpleQueue
from typing import Any, TypeVar

T = TypeVar("T")

_jobs: SimpleQueue[tuple[Callable[[], Any], Future[Any]]] = SimpleQueue()


def start_model_thread() -> None:
    if not _thread.is_alive():
        _thread.start()


def on_model_thread(work: Callable[[], T]) -> T:
    """Waits for the work before it. Without that thread, it runs here."""
    if not _thread.is_alive() or threading.current_thread() is _thread:
        return work()
    outcome: Future[T] = Future()
    _jobs.put((work, outcome))
    return outcome.result()


def _serve() -> None:
    while True:
        _settle(*_jobs.get())


def _settle(work: Callable[[], T], outcome: Future[T]) -> None:
    try:
        outcome.set_result(work())
    except BaseException as error:
        outcome.set_exception(error)


_thread = threading.Thread(target=_serve, name="models", daemon=True)  # an executor would hold up Ctrl+C
