"""Deleting for good."""

from sqlalchemy import ColumnElement, delete, select
from sqlalchemy.orm import Session

from sentorder.store.checks import checked_name
from sentorder.store.database import Database
from sentorder.store.people import forget_if_unused
from sentorder.store.tables import Annotation, Collection, Lease, PastDraft, Spelling, Task, User, find
from sentorder.store.tallies import recount
from sentorder.store.tasks import passage_key

_AT_ONCE = 10_000  # a query takes only so many values


def delete_collection(database: Database, collection_id: int) -> None:
    """With its tasks, and all that was said about them."""
    with database.erase() as (session, passages):
        collection = find(session, Collection, collection_id)
        passages.update(map(passage_key, session.scalars(select(Task.items).filter_by(collection_id=collection_id))))
        session.delete(collection)


def delete_task(database: Database, task_id: int) -> None:
    with database.erase() as (session, passages):
        session.delete(task := find(session, Task, task_id))
        passages.add(passage_key(task.items))


def delete_answers(database: Database, collection_id: int, annotator: str, task_id: int | None = None) -> None:
    """One person's annotations and drafts, of a collection or of one of its tasks. The tasks return to the queue."""
    annotator = checked_name("annotator", annotator)
    with database.erase() as (session, _):
        which = Task.collection_id == find(session, Collection, collection_id).id
        if task_id is not None:
            which &= Task.id == find(session, Task, task_id).id
        if not session.scalar(select(User).limit(1)) and (known := session.get(Spelling, annotator.casefold())):
            delete_work(session, known.name, which)
        delete_work(session, annotator, which)


def delete_work(session: Session, annotator: str, which: ColumnElement[bool]) -> None:
    answered = session.scalars(select(Task.id).join(Annotation).where(which, Annotation.annotator == annotator)).all()
    for table in (Annotation, Lease, PastDraft):
        rows = delete(table).where(table.annotator == annotator, table.task_id.in_(select(Task.id).where(which)))
        session.connection().execute(rows)
    for start in range(0, len(answered), _AT_ONCE):
        recount(session, Task.id.in_(answered[start : start + _AT_ONCE]))
    forget_if_unused(session, annotator)
