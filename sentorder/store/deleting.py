"""Deleting for good."""

from sqlalchemy import delete, select

from sentorder.store.checks import checked_name
from sentorder.store.database import Database
from sentorder.store.tables import Annotation, Collection, Lease, Task, find
from sentorder.store.tasks import update_states


def delete_collection(database: Database, collection_id: int) -> None:
    """With its tasks, and all that was said about them."""
    with database.erase() as session:
        session.delete(find(session, Collection, collection_id))


def delete_task(database: Database, task_id: int) -> None:
    with database.erase() as session:
        session.delete(find(session, Task, task_id))


def delete_answers(database: Database, collection_id: int, annotator: str, task_id: int | None = None) -> None:
    """One person's annotations and drafts, of a collection or of one of its tasks. The tasks return to the queue."""
    annotator = checked_name("annotator", annotator)
    with database.erase() as session:
        which = Task.collection_id == find(session, Collection, collection_id).id
        if task_id is not None:
            which &= Task.id == find(session, Task, task_id).id
        for table in (Annotation, Lease):
            rows = delete(table).where(table.annotator == annotator, table.task_id.in_(select(Task.id).where(which)))
            session.connection().execute(rows)
        update_states(session, which)
