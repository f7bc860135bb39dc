"""Which tasks the model should order next, and keeping what it says."""

from sqlalchemy import exists, update

from sentorder.store.collections import served_collections
from sentorder.store.database import Database
from sentorder.store.queue import waiting
from sentorder.store.tables import IMPORTED, Annotation, Lease, Task

AHEAD = 50  # how far down a queue to work, unless the queue is sorted by the model's confidence


def tasks_to_suggest(database: Database, count: int = 1) -> list[Task]:
    """Each collection's `count` most urgent open tasks and gold tasks, so that a large collection holds up no other."""
    tasks: list[Task] = []
    with database.read() as session:
        for collection in served_collections(session):
            for state in ("open", "gold"):
                queue = waiting(collection, state)
                if collection.queue == "least_confident" or state == "gold":
                    queue = queue.where(Task.confidence.is_(None)).order_by(None).order_by(Task.confidence, Task.id)
                tasks += [task for task in session.scalars(queue.limit(AHEAD)) if task.suggestion is None][:count]
    return tasks


def keep_suggestion(database: Database, task_id: int, order: list[int], confidence: float, version: str) -> None:
    """The first one stays, since someone may be looking at it."""
    lacking = update(Task).where(Task.id == task_id, Task.suggestion.is_(None))
    with database.write() as session:
        session.connection().execute(lacking.values(suggestion=order, confidence=confidence, model_version=version))


def forget_other_versions(database: Database, version: str) -> None:
    """After a promotion, tasks that no one has seen get the new model's suggestion."""
    unseen = ~exists().where(Lease.task_id == Task.id) & ~exists().where(Annotation.task_id == Task.id)
    stale = update(Task).where(Task.model_version.not_in([version, IMPORTED]), unseen)
    with database.write() as session:
        session.connection().execute(stale.values(suggestion=None, confidence=None, model_version=None))
