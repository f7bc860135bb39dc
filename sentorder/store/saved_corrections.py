"""Corrections from the first page. They are annotations in a collection that the queue passes by."""

from dataclasses import replace

from sqlalchemy import select

from sentorder.errors import NotFoundError
from sentorder.store.annotations import Answer, record
from sentorder.store.checks import checked_order, normalized
from sentorder.store.database import Database
from sentorder.store.deleting import delete_work
from sentorder.store.tables import Annotation, Collection, Task, find
from sentorder.store.tasks import passage_key, task_key
from sentorder.text.limits import checked_items

COLLECTION = "Saved corrections"


def save_correction(
    database: Database, annotator: str, items: list[str], answer: Answer, suggestion: list[int], version: str
) -> Annotation:
    texts = checked_items(items)
    order, suggested = checked_order(answer.order, len(texts)), checked_order(suggestion, len(texts), "suggestion")
    with database.write() as session:
        collection = session.scalar(select(Collection).filter_by(name=COLLECTION))
        collection = collection or Collection(name=COLLECTION, paused=True)
        task = session.scalar(select(Task).filter_by(collection_id=collection.id, key=task_key(texts)))
        if not task:
            task = Task(collection=collection, key=task_key(texts), items=texts)
            task.suggestion, task.model_version = suggested, version
            session.add(task)
            session.flush()
        # The passage may have been saved before, from a paste in another order.
        stored = dict(zip(_by_text(texts), _by_text(task.items), strict=True))
        order, suggested = [stored[index] for index in order], [stored[index] for index in suggested]
        return record(session, task, annotator, replace(answer, order=order, shown=suggested), suggested, version)


def delete_correction(database: Database, task_id: int, annotator: str) -> None:
    """With its earlier revisions, and with the text unless someone else has saved it too."""
    with database.erase() as (session, passages):
        task = find(session, Task, task_id)
        annotators = set(session.scalars(select(Annotation.annotator).filter_by(task_id=task_id)))
        if task.collection.name != COLLECTION or annotator not in annotators:
            raise NotFoundError(f"Task {task_id} is not a correction that you saved.")
        delete_work(session, annotator, Task.id == task_id)
        if annotators == {annotator}:
            session.delete(task)
            passages.add(passage_key(task.items))


def _by_text(items: list[str]) -> list[int]:
    return sorted(range(len(items)), key=lambda index: normalized(items[index]))
