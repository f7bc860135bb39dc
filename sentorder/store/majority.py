"""Settling every dispute that has a majority in one step, and taking that step back."""

import secrets
from typing import Any

from sqlalchemy import ColumnElement, delete, func, insert, select
from sqlalchemy.orm import Session

from sentorder.errors import NotFoundError
from sentorder.store.checks import checked_name, checked_text
from sentorder.store.database import Database
from sentorder.store.tables import DECISION_FIELDS, Adjudication, Collection, PastAdjudication, Task, find, now
from sentorder.store.tallies import ballots_by_task
from sentorder.store.tasks import IS_DISPUTED, answer_count, other_orders, update_states
from sentorder.store.votes import count_votes


def has_majority(collection: Collection) -> ColumnElement[bool]:
    """More than half of a task's answers, counting those that are still to come."""
    is_enough = (2 * Task.leading_votes > collection.overlap) & (2 * Task.leading_votes > answer_count())
    return (Task.collection_id == collection.id) & IS_DISPUTED & is_enough


def settle(database: Database, collection_id: int, adjudicator: str) -> dict[str, Any]:
    """Returns the `id` that undoes it, and the number of `tasks`."""
    made = {"adjudicator": checked_name("adjudicator", adjudicator), "created_at": now()}
    settlement = secrets.token_hex(8)  # a number could come again, and a stale tab would then undo another
    with database.write() as session:
        which = has_majority(find(session, Collection, collection_id))
        tasks = {row.id: row for row in session.execute(select(Task.id, Task.items, Task.also).where(which))}
        rows = []
        for task_id, ballots in ballots_by_task(session, which).items():
            (order, *also), supporters, _ = count_votes([*ballots.values()])
            task, comment = tasks[task_id], f"By a majority of {len(supporters)} in {len(ballots)}"
            decision = {"order": list(order) or None, "also": other_orders(task.items, order, also + task.also)}
            rows.append(made | decision | {"task_id": task_id, "comment": comment, "settlement": settlement})
        if rows:
            session.connection().execute(insert(Adjudication), rows)
            update_states(session, Task.collection_id == collection_id)
        return {"id": settlement if rows else None, "tasks": len(rows)}


def undo(database: Database, collection_id: int, settlement: str) -> int:
    """Withdraws those of its decisions that no one has saved anew or withdrawn. Returns their number."""
    with database.write() as session:
        is_here = Task.collection_id == find(session, Collection, collection_id).id
        is_its = Adjudication.settlement == checked_text("settlement", settlement, 100)
        which = is_its & Adjudication.task_id.in_(select(Task.id).where(is_here))
        decisions = select(*(getattr(Adjudication, name) for name in DECISION_FIELDS)).where(which)
        session.connection().execute(insert(PastAdjudication).from_select(DECISION_FIELDS, decisions))
        if not (count := session.connection().execute(delete(Adjudication).where(which)).rowcount):
            raise NotFoundError("None of those decisions is in force any more, so there is nothing to undo.")
        update_states(session, is_here)
        return count


def settlements(session: Session, collection_id: int) -> list[dict[str, Any]]:
    """Those that can be undone, the latest first."""
    names = (Adjudication.settlement, Adjudication.adjudicator, Adjudication.created_at)
    query = select(*names, func.count()).join(Task).where(Task.collection_id == collection_id, names[0].is_not(None))
    return [
        {"id": settlement, "adjudicator": adjudicator, "created_at": when.isoformat(), "tasks": tasks}
        for settlement, adjudicator, when, tasks in session.execute(query.group_by(*names).order_by(names[2].desc()))
    ]
