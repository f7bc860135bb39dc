"""Everyone's answers to one task, and the decision between them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from sentorder.errors import ConflictError, InputError
from sentorder.store.agreement import aligned, canonical_order, consensus
from sentorder.store.annotations import MAX_COMMENT
from sentorder.store.checks import checked_name, checked_order, checked_orders, checked_text
from sentorder.store.database import Database
from sentorder.store.tables import (
    DECISION_FIELDS,
    IMPORTED,
    Adjudication,
    Annotation,
    Decision,
    PastAdjudication,
    Task,
    find,
    now,
)
from sentorder.store.tasks import other_orders, update_states
from sentorder.store.votes import ballot


def task_details(database: Database, task_id: int) -> dict[str, Any]:
    with database.read() as session:
        task = find(session, Task, task_id)
        annotations = session.scalars(select(Annotation).filter_by(task_id=task_id).order_by(Annotation.id)).all()
        decision, past = session.get(Adjudication, task_id), _past(session, task_id)

        def canonical(order: list[int] | None) -> tuple[int, ...]:
            return canonical_order(task.items, order or [])

        def said(row: Annotation | Decision, *names: str) -> dict[str, Any]:
            fields = {name: getattr(row, name) for name in (*names, "comment")}
            order, *also = ballot(task.items, row.order, row.also)
            return fields | {"order": order or None, "also": also, "created_at": row.created_at.isoformat()}

        current = [annotation for annotation in annotations if annotation.current]
        orders = [ballot(task.items, answer.order, answer.also) for answer in current if answer.order]
        statuses = Counter(annotation.status for annotation in current)
        return {
            "id": task.id,
            "collection_id": task.collection_id,
            "source_id": task.source_id,
            "items": task.items,
            "gold": canonical(task.gold) or None,
            "also": [*map(canonical, task.also)],
            "metadata": task.meta,
            "suggestion": canonical(task.suggestion) or None,
            "is_imported": task.model_version == IMPORTED,
            "annotations": [said(row, "annotator", "status", "seconds", "current") for row in annotations],
            "consensus": asdict(consensus(aligned(orders))) if orders else None,
            "most_say_no_single_order": statuses["no_single_order"] > len(orders),
            "adjudication": decision and said(decision, "adjudicator", "settlement"),
            "past_adjudications": [said(row, "adjudicator") for row in past],
            "revision": _revision(session, task_id),
        }


def adjudicate(
    database: Database,
    task_id: int,
    adjudicator: str,
    order: list[int] | None,
    comment: str = "",
    *,
    also: Sequence[list[int]] = (),
    gold: bool = False,
    revision: int | None = None,
) -> None:
    """An `order` of None says that there is no single right one. With `gold`, the task goes on to test annotators.

    `revision` is the one in the details that the decision was made on.
    """
    if gold and order is None:
        raise InputError("A gold task needs an order.")
    if also and order is None:
        raise InputError("Other right orders need a first one. Give an order, or leave them out.")
    with database.write() as session:
        task = find(session, Task, task_id)
        order = None if order is None else checked_order(order, len(task.items))
        also = other_orders(task.items, order, checked_orders(also, len(task.items)))
        adjudicator, comment = checked_name("adjudicator", adjudicator), checked_text("comment", comment, MAX_COMMENT)
        new_gold = order if gold else None
        if decision := session.get(Adjudication, task_id):
            stands = (decision.order, decision.also, decision.adjudicator, decision.comment, task.gold)
            if stands == (order, also, adjudicator, comment, new_gold) and not decision.settlement:  # a retry
                return
        _check_revision(session, task_id, revision)
        if decision:
            _keep_as_past(session, decision)
        else:
            session.add(decision := Adjudication(task_id=task_id, earlier_gold=task.gold))
        decision.order, decision.adjudicator, decision.comment, decision.created_at = order, adjudicator, comment, now()
        decision.also, decision.settlement, task.gold = also, None, new_gold
        update_states(session, Task.id == task_id)


def withdraw(database: Database, task_id: int, revision: int | None = None) -> None:
    """The task is again as it was imported. If it has no decision, its gold order joins the past ones."""
    with database.write() as session:
        task = find(session, Task, task_id)
        _check_revision(session, task_id, revision)
        if decision := session.get(Adjudication, task_id):
            _keep_as_past(session, decision)
            session.delete(decision)
        elif task.gold:
            imported = {"adjudicator": "The import", "comment": "Gold order", "created_at": task.created_at}
            session.add(PastAdjudication(task_id=task_id, order=task.gold, also=task.also, **imported))
            task.also = []
        task.gold = decision.earlier_gold if decision else None
        update_states(session, Task.id == task_id)


def _past(session: Session, task_id: int) -> list[PastAdjudication]:
    return list(session.scalars(select(PastAdjudication).filter_by(task_id=task_id).order_by(PastAdjudication.id)))


def _keep_as_past(session: Session, decision: Adjudication) -> None:
    session.add(PastAdjudication(**{name: getattr(decision, name) for name in DECISION_FIELDS}))


def _revision(session: Session, task_id: int) -> int:
    """It counts each decision's making and its end."""
    return 2 * len(_past(session, task_id)) + bool(session.get(Adjudication, task_id))


def _check_revision(session: Session, task_id: int, seen: int | None) -> None:
    if seen is not None and seen != _revision(session, task_id):
        decision = session.get(Adjudication, task_id)
        news = f"{decision.adjudicator} has decided this task" if decision else "A decision has been withdrawn"
        raise ConflictError(f"{news} since you opened it, so nothing was changed. Look at it, then try again.")
