"""Adding tasks, and keeping their state true."""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import ColumnElement, Text, bindparam, case, cast, exists, func, select, update
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.orm import Session

from sentorder.store.checks import checked_name, checked_order, checked_orders, checked_text, normalized
from sentorder.store.database import Database
from sentorder.store.metadata import note_fields, telling_fields
from sentorder.store.tables import IMPORTED, Adjudication, Annotation, Collection, Task
from sentorder.text.limits import checked_items

MAX_SOURCE_ID = 500
IS_ANSWER = Annotation.current & (Annotation.status != "skipped")  # a skip is none
IS_DECIDED = exists().where(Adjudication.task_id == Task.id).correlate(Task)
IS_DISPUTED = Task.leading_votes.is_not(None) & (Task.state != "gold") & ~IS_DECIDED
HAS_METADATA = cast(Task.meta, Text) != "{}"


@dataclass(frozen=True)
class NewTask:
    items: Sequence[str]
    source_id: str | None = None
    gold: Sequence[int] | None = None
    also: Sequence[Sequence[int]] = ()
    suggestion: Sequence[int] | None = None
    metadata: Mapping[str, Any] = field(default_factory=dict)


def passage_key(items: Sequence[str]) -> str:
    """The same for the same items, in any order and with any spacing."""
    return _digest(sorted(map(normalized, items)))


def task_key(items: Sequence[str], source_id: str | None = None) -> str:
    return passage_key(items) if source_id is None else _digest([passage_key(items), source_id])


def in_order(items: Sequence[str], order: Sequence[int]) -> list[str]:
    """Compare orders by this, since equal items are interchangeable."""
    return [items[index] for index in order]


def other_orders(items: Sequence[str], order: Sequence[int] | None, also: Iterable[Sequence[int]]) -> list[list[int]]:
    """Those of `also` that read otherwise than `order`, once each. There are none without an order."""
    distinct: dict[tuple[str, ...], list[int]] = {}
    for one in (order, *also) if order else ():
        distinct.setdefault(tuple(in_order(items, one)), list(one))
    return list(distinct.values())[1:]


def add_tasks(database: Database, collection: str, tasks: Iterable[NewTask]) -> int:
    """A task that is there already, without metadata, gets this one's."""
    name = checked_name("collection's name", collection)
    rows = [_row(task) for task in tasks]  # before the transaction, which SQLite's other writers wait for
    telling = telling_fields(rows)
    insert = sqlite.insert if database.is_sqlite else postgresql.insert
    with database.write(alone=False) as session:
        connection = session.connection()
        connection.execute(insert(Collection).values(name=name).on_conflict_do_nothing())
        collection_id = session.scalars(select(Collection.id).filter_by(name=name)).one()
        adding = insert(Task).values(collection_id=collection_id).on_conflict_do_nothing().returning(Task.key)
        added = set(connection.scalars(adding, rows)) if rows else set()
        if old := [
            {"old": r["key"], "metadata": r["metadata"]} for r in rows if r["metadata"] and r["key"] not in added
        ]:
            is_bare = (Task.collection_id == collection_id) & (Task.key == bindparam("old")) & ~HAS_METADATA
            connection.execute(update(Task).where(is_bare), old)
        locked = select(Collection).filter_by(id=collection_id).with_for_update(key_share=True)  # against other imports
        note_fields(session, session.scalars(locked).one(), telling)
        return len(added)


def answer_count() -> ColumnElement[int]:
    """How many people have answered the task of the enclosing query."""
    return select(func.count()).where(Annotation.task_id == Task.id, IS_ANSWER).correlate(Task).scalar_subquery()


def has_others(table: type[Task | Annotation | Adjudication]) -> ColumnElement[bool]:
    return cast(table.also, Text) != "[]"


def update_states(session: Session, which: ColumnElement[bool]) -> None:
    """Call after changing these tasks' adjudication or gold order, or their collection's overlap."""
    overlap = select(Collection.overlap).where(Collection.id == Task.collection_id).scalar_subquery()
    is_done = IS_DECIDED | (answer_count() >= overlap)
    state = case((Task.gold.is_not(None), "gold"), (is_done, "done"), else_="open")
    session.flush()
    session.connection().execute(update(Task).where(which, Task.state != state).values(state=state))


def _row(task: NewTask) -> dict[str, Any]:
    items = checked_items(task.items)
    source_id = None if task.source_id is None else checked_text("id", task.source_id, MAX_SOURCE_ID)
    gold = None if task.gold is None else checked_order(task.gold, len(items), "gold order")
    suggestion = None if task.suggestion is None else checked_order(task.suggestion, len(items), "suggestion")
    return {
        "key": task_key(items, source_id),
        "source_id": source_id,
        "items": items,
        "gold": gold,
        "also": checked_orders(task.also, len(items)),
        "metadata": dict(task.metadata),
        "state": "gold" if gold else "open",
        "suggestion": suggestion,
        "model_version": suggestion and IMPORTED,
        "confidence": suggestion and 1.0,  # never shown. It keeps the task out of the model's queue
    }


def _digest(texts: list[str]) -> str:
    return hashlib.sha256(json.dumps(texts).encode()).hexdigest()[:32]
