"""Fills in the tasks' suggestions: in the background, and at once for a task that someone is waiting for."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy.exc import OperationalError

from sentorder.store import Store
from sentorder.store.suggestions import forget_other_versions, keep_suggestion, tasks_to_suggest
from sentorder.store.tables import Task
from sentorder.web.engine import Engine

_READ_TOGETHER = 4  # more would keep a visitor waiting
_IDLE_SECONDS = 1.0
_BREATH_SECONDS = 0.05  # lets a waiting visitor have the model first


def suggest(engine: Engine, store: Store, task_id: int, items: list[str]) -> None:
    orderer, version = engine.orderer(), engine.version
    result = orderer.order(items)
    keep_suggestion(store, task_id, result.order, result.confidence, version)


@contextmanager
def suggesting(engine: Engine, store: Store) -> Iterator[None]:
    stop = threading.Event()
    thread = threading.Thread(target=_work, args=[engine, store, stop], daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join(10)  # torch may abort if Python exits under it


def _work(engine: Engine, store: Store, stop: threading.Event) -> None:
    version = None
    tasks: list[Task] = []
    while not stop.wait(0 if tasks else _IDLE_SECONDS):
        if not engine.is_ready:
            continue
        try:
            if version != engine.version:
                forget_other_versions(store, engine.version)
                version = engine.version
            if not (tasks := tasks_to_suggest(store, _READ_TOGETHER)):
                continue
            orderer, suggester = engine.orderer(), engine.version
            for task, reading in zip(tasks, orderer.read_many([task.items for task in tasks]), strict=True):
                result = reading.order()
                keep_suggestion(store, task.id, result.order, result.confidence, suggester)
                if stop.wait(_BREATH_SECONDS):
                    return
        except OperationalError:  # the database may come back
            tasks = []
