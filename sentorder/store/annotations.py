"""Saving what an annotator decided."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from sentorder.errors import ConflictError, NotFoundError
from sentorder.store.checks import MAX_NAME, checked_name, checked_order, checked_orders, checked_text
from sentorder.store.collections import is_assigned
from sentorder.store.database import Database
from sentorder.store.drafts import CONFLICT, Seen, set_aside
from sentorder.store.tables import Annotation, Lease, Status, Task, find
from sentorder.store.tallies import recount
from sentorder.store.tasks import in_order, other_orders

MAX_COMMENT = 2000
_WITHOUT_ORDER = ("skipped", "no_single_order")


@dataclass(frozen=True)
class Answer:
    """What a client sends. Whether an order counts as accepted or corrected is for the store to say."""

    order: list[int] | None = None
    status: Status | None = None
    shown: list[int] | None = None
    seconds: float | None = None
    comment: str = ""
    request_id: str | None = None
    also: Sequence[list[int]] = ()  # orders that are fine too. A draft's may hold `order` itself

    def checked(self, size: int) -> "Answer":
        return Answer(
            None if self.status in _WITHOUT_ORDER else checked_order(self.order, size),
            self.status,
            None if self.shown is None else checked_order(self.shown, size, "order shown"),
            self.seconds,
            checked_text("comment", self.comment, MAX_COMMENT),
            None if self.request_id is None else checked_text("request_id", self.request_id, MAX_NAME),
            [] if self.status in _WITHOUT_ORDER else checked_orders(self.also, size),
        )


def starting_order(task: Task, annotator: str) -> list[int]:
    """The suggestion, or else a shuffle of this annotator's own, since the imported order may be the author's."""
    if task.suggestion and not task.collection.blind:
        return task.suggestion
    return random.Random(f"{task.key} {annotator}").sample(range(len(task.items)), len(task.items))


def answer_fields(source: Answer | Annotation) -> dict[str, Any]:
    return {name: getattr(source, name) for name in ("order", "also", "shown", "comment", "seconds")}


def latest_of(session: Session, task_id: int, annotator: str) -> Annotation | None:
    mine = select(Annotation).filter_by(task_id=task_id, annotator=annotator)
    return session.scalar(mine.order_by(Annotation.revision.desc()).limit(1))


def save(database: Database, task_id: int, annotator: str, answer: Answer, seen: Seen | None = None) -> Annotation:
    """On disk when it returns. It needs no lease, so that late work is never turned away."""
    annotator = checked_name("annotator", annotator)
    with database.write() as session:
        task = find(session, Task, task_id)
        is_begun = session.get(Lease, (task_id, annotator)) or latest_of(session, task_id, annotator)
        if not (is_begun or is_assigned(session, task.collection, annotator)):
            raise NotFoundError(f"Task {task_id} is for other annotators. Ask for the next task.")
        answer = answer.checked(len(task.items))
        if not (seen and _is_in_conflict(session, task_id, annotator, answer, seen)):
            return record(session, task, annotator, answer, task.suggestion, task.model_version)
        set_aside(session, task_id, annotator, answer_fields(answer), seen.tab)
    raise ConflictError(CONFLICT)


def record(
    session: Session, task: Task, annotator: str, answer: Answer, suggestion: list[int] | None, version: str | None
) -> Annotation:
    """A repeat returns the annotation that it made before."""
    answer = answer.checked(len(task.items))
    mine = select(Annotation).filter_by(task_id=task.id, annotator=annotator)
    earlier = session.scalars(mine.order_by(Annotation.revision)).all()
    for annotation in earlier:
        if answer.request_id and answer.request_id == annotation.request_id:
            return annotation
    session.execute(delete(Lease).filter_by(task_id=task.id, annotator=annotator))
    if earlier:
        if _says_the_same(earlier[-1], answer):
            return earlier[-1]
        earlier[-1].current = False
    annotation = Annotation(
        task=task,
        annotator=annotator,
        revision=earlier[-1].revision + 1 if earlier else 1,
        status=_status(task.items, answer, suggestion),
        order=answer.order,
        also=other_orders(task.items, answer.order, answer.also),
        shown=answer.shown or starting_order(task, annotator),
        suggestion=suggestion,
        model_version=version,
        seconds=answer.seconds,
        comment=answer.comment,
        request_id=answer.request_id,
    )
    session.add(annotation)
    recount(session, Task.id == task.id)
    return annotation


def _is_in_conflict(session: Session, task_id: int, annotator: str, answer: Answer, seen: Seen) -> bool:
    """A retry is behind too, but only of itself."""
    latest, lease = latest_of(session, task_id, annotator), session.get(Lease, (task_id, annotator))
    is_retry = latest and _says_the_same(latest, answer) and not (lease and lease.draft)
    return seen.is_behind(latest.revision if latest else 0, lease) and not is_retry


def _says_the_same(annotation: Annotation, answer: Answer) -> bool:
    same_verdict = annotation.order == answer.order if answer.order else annotation.status == answer.status
    same_others = annotation.also == other_orders(annotation.task.items, answer.order, answer.also)
    return same_verdict and same_others and annotation.comment == answer.comment


def _status(items: list[str], answer: Answer, suggestion: list[int] | None) -> str:
    if answer.order is None:
        return str(answer.status)
    accepted = [in_order(items, order) for order in (answer.order, *answer.also)]
    return "accepted" if suggestion and in_order(items, suggestion) in accepted else "corrected"
