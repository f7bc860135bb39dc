"""Fills in the tasks' suggestions: in the background, and at once for a task that someone is waiting for."""

import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

from sqlalchemy.exc import OperationalError

from sentorder.store import Store
from sentorder.store.suggestions import forget_other_versions, keep_suggestion, tasks_to_suggest
from sentorder.store.tables import Task
from sentorder.web.active_orderer import ActiveOrderer

_READ_TOGETHER = 4  # more would keep a visitor waiting
_IDLE_SECONDS = 1.0


def suggest(
    active: ActiveOrderer,
    store: Store,
    passages: Mapping[int, list[str]],
    should_stop: Callable[[], bool] = lambda: False,
) -> None:
    """`passages` are by task id. `should_stop` is asked after each."""
    orderer, version = active.orderer(), active.version
    for task_id, reading in zip(passages, orderer.read_many(passages.values()), strict=True):
        result = reading.order()
        keep_suggestion(store, task_id, result.order, result.probability, version)
        if should_stop():
            return


@contextmanager
def suggesting(active: ActiveOrderer, store: Store) -> Iterator[None]:
    stop = threading.Event()
    thread = threading.Thread(target=_work, args=[active, store, stop], daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join(10)  # torch may abort if Python exits under it


def _work(active: ActiveOrderer, store: Store, stop: threading.Event) -> None:
    version = None
    tasks: list[Task] = []
    while not stop.wait(0 if tasks else _IDLE_SECONDS):
        if not active.is_ready:
            continue
        try:
            if version != active.version:
                forget_other_versions(store, active.version)
                version = active.version
            if tasks := tasks_to_suggest(store, _READ_TOGETHER):
                suggest(active, store, {task.id: task.items for task in tasks}, stop.is_set)
        except OperationalError:  # the database may come back
            tasks = []
