"""Everyone's answers to one task, and the decision between them."""

from collections import Counter
from dataclasses import asdict
from typing import Any

from sqlalchemy import delete, select

from sentorder.errors import InputError
from sentorder.store.agreement import canonical_order, consensus
from sentorder.store.annotations import MAX_COMMENT
from sentorder.store.checks import checked_name, checked_order, checked_text
from sentorder.store.database import Database
from sentorder.store.tables import Adjudication, Annotation, Task, find, now
from sentorder.store.tasks import update_states


def task_details(database: Database, task_id: int) -> dict[str, Any]:
    with database.read() as session:
        task = find(session, Task, task_id)
        annotations = session.scalars(select(Annotation).filter_by(task_id=task_id).order_by(Annotation.id)).all()
        decision = session.get(Adjudication, task_id)

        def canonical(order: list[int] | None) -> tuple[int, ...]:
            return canonical_order(task.items, order or [])

        def said(row: Annotation | Adjudication, *names: str) -> dict[str, Any]:
            fields = {name: getattr(row, name) for name in (*names, "comment")}
            return fields | {"order": canonical(row.order) or None, "created_at": row.created_at.isoformat()}

        current = [annotation for annotation in annotations if annotation.current]
        orders = [canonical(annotation.order) for annotation in current if annotation.order]
        statuses = Counter(annotation.status for annotation in current)
        return {
            "id": task.id,
            "collection_id": task.collection_id,
            "source_id": task.source_id,
            "items": task.items,
            "gold": canonical(task.gold) or None,
            "suggestion": canonical(task.suggestion) or None,
            "annotations": [said(row, "annotator", "status", "seconds", "current") for row in annotations],
            "consensus": asdict(consensus(orders)) if orders else None,
            "most_say_no_single_order": statuses["no_single_order"] > len(orders),
            "adjudication": decision and said(decision, "adjudicator"),
        }


def adjudicate(
    database: Database,
    task_id: int,
    adjudicator: str,
    order: list[int] | None,
    comment: str = "",
    *,
    gold: bool = False,
) -> None:
    """An `order` of None says that there is no single right one. With `gold`, the task goes on to test annotators."""
    if gold and order is None:
        raise InputError("A gold task needs an order.")
    with database.write() as session:
        task = find(session, Task, task_id)
        decision = Adjudication(
            task_id=task_id,
            order=None if order is None else checked_order(order, len(task.items)),
            adjudicator=checked_name("adjudicator", adjudicator),
            comment=checked_text("comment", comment, MAX_COMMENT),
            created_at=now(),
        )
        session.merge(decision)
        task.gold = decision.order if gold else None
        update_states(session, Task.id == task_id)


def withdraw(database: Database, task_id: int) -> None:
    """Makes it an ordinary task again, without a decision or a gold order."""
    with database.write() as session:
        find(session, Task, task_id).gold = None
        session.execute(delete(Adjudication).filter_by(task_id=task_id))
        update_states(session, Task.id == task_id)
