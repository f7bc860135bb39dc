"""Adding tasks, and keeping their state true."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, case, exists, func, select, update
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.orm import Session

from sentorder.store.checks import checked_name, checked_order, checked_text, normalized
from sentorder.store.database import Database
from sentorder.store.tables import Adjudication, Annotation, Collection, Task
from sentorder.text.limits import checked_items

MAX_SOURCE_ID = 500
IS_ANSWER = Annotation.current & (Annotation.status != "skipped")  # a skip is none


@dataclass(frozen=True)
class NewTask:
    items: Sequence[str]
    source_id: str | None = None
    gold: Sequence[int] | None = None


def passage_key(items: Sequence[str]) -> str:
    """The same for the same items, in any order and with any spacing."""
    return _digest(sorted(map(normalized, items)))


def task_key(items: Sequence[str], source_id: str | None = None) -> str:
    return passage_key(items) if source_id is None else _digest([passage_key(items), source_id])


def in_order(items: Sequence[str], order: Sequence[int]) -> list[str]:
    """Compare orders by this, since equal items are interchangeable."""
    return [items[index] for index in order]


def add_tasks(database: Database, collection: str, tasks: Iterable[NewTask]) -> int:
    name = checked_name("collection's name", collection)
    rows = [_row(task) for task in tasks]  # before the transaction, which SQLite's other writers wait for
    insert = sqlite.insert if database.is_sqlite else postgresql.insert
    with database.write(alone=False) as session:
        connection = session.connection()
        connection.execute(insert(Collection).values(name=name).on_conflict_do_nothing())
        collection_id = session.scalars(select(Collection.id).filter_by(name=name)).one()
        adding = insert(Task).values(collection_id=collection_id).on_conflict_do_nothing().returning(Task.id)
        return len(connection.execute(adding, rows).all()) if rows else 0


def answer_count() -> ColumnElement[int]:
    """How many people have answered the task of the enclosing query."""
    return select(func.count()).where(Annotation.task_id == Task.id, IS_ANSWER).correlate(Task).scalar_subquery()


def update_states(session: Session, which: ColumnElement[bool]) -> None:
    """Call after changing these tasks' annotations, adjudication or gold order, or their collection's overlap."""
    overlap = select(Collection.overlap).where(Collection.id == Task.collection_id).scalar_subquery()
    is_done = exists().where(Adjudication.task_id == Task.id) | (answer_count() >= overlap)
    state = case((Task.gold.is_not(None), "gold"), (is_done, "done"), else_="open")
    session.flush()
    session.connection().execute(update(Task).where(which, Task.state != state).values(state=state))


def _row(task: NewTask) -> dict[str, Any]:
    items = checked_items(task.items)
    source_id = None if task.source_id is None else checked_text("id", task.source_id, MAX_SOURCE_ID)
    gold = None if task.gold is None else checked_order(task.gold, len(items), "gold order")
    state = "gold" if gold else "open"
    return {"key": task_key(items, source_id), "source_id": source_id, "items": items, "gold": gold, "state": state}


def _digest(texts: list[str]) -> str:
    return hashlib.sha256(json.dumps(texts).encode()).hexdigest()[:32]
