"""Finding the tasks that a reviewer wants to see."""

import json
from collections import defaultdict
from typing import Any, Literal

from sqlalchemy import ColumnElement, Text, cast, exists, func, select, true
from sqlalchemy.orm import Session

from sentorder.store.agreement import Order, canonical_order
from sentorder.store.checks import checked_text
from sentorder.store.database import Database
from sentorder.store.tables import MAX_ID, Adjudication, Annotation, Collection, Task, find
from sentorder.store.tasks import IS_ANSWER, answer_count

PAGE_SIZE = 25

View = Literal["disputed", "flagged", "decided", "gold", "all"]

_IS_DECIDED = exists().where(Adjudication.task_id == Task.id)
_HAS_REMARK = (Annotation.comment != "") | Annotation.status.in_(["skipped", "no_single_order"])
_VIEWS: dict[View, ColumnElement[bool]] = {
    "disputed": true(),  # narrowed by disputed_tasks
    "flagged": exists().where(Annotation.task_id == Task.id, Annotation.current, _HAS_REMARK) & ~_IS_DECIDED,
    "decided": _IS_DECIDED,
    "gold": Task.state == "gold",
    "all": true(),
}


def disputed_tasks(session: Session, collection_id: int) -> set[int]:
    """Where answers differ, and neither a gold order nor an adjudication settles it."""
    verdicts = func.count(func.coalesce(cast(Annotation.order, Text), "").distinct())
    differing = select(Annotation.task_id).join(Task).where(Task.collection_id == collection_id, IS_ANSWER)
    differing = differing.group_by(Annotation.task_id).having(verdicts > 1).correlate(None)
    answers = select(Task.id, Task.items, Annotation.order).join(Annotation)
    answers = answers.where(Task.id.in_(differing), IS_ANSWER, Task.state != "gold", ~_IS_DECIDED)
    orders: dict[int, set[Order]] = defaultdict(set)
    for task_id, items, order in session.execute(answers):
        orders[task_id].add(canonical_order(items, order or []))
    return {task_id for task_id, given in orders.items() if len(given) > 1}


def list_tasks(
    database: Database, collection_id: int, view: View, search: str = "", page: int = 1, after: int = 0
) -> dict[str, Any]:
    """Those whose id is above `after`. A page that is past the end gives the last one."""
    with database.read() as session:
        in_collection = Task.collection_id == find(session, Collection, collection_id).id
        matches = session.scalars(
            select(Task.id).where(in_collection, _VIEWS[view], _matches(search)).order_by(Task.id)
        )
        disputed = disputed_tasks(session, collection_id)
        ids = [task_id for task_id in matches if task_id > after and (view != "disputed" or task_id in disputed)]
        pages = max(1, -(-len(ids) // PAGE_SIZE))
        page = max(1, min(page, pages))
        shown = Task.id.in_(ids[(page - 1) * PAGE_SIZE : page * PAGE_SIZE])
        tasks = [
            {
                "id": task.id,
                "source_id": task.source_id,
                "text": " ".join(task.items)[:200],
                "answers": answers,
                "state": "decided" if decided and not task.gold else "disputed" if task.id in disputed else task.state,
            }
            for task, answers, decided in session.execute(
                select(Task, answer_count(), _IS_DECIDED).where(shown).order_by(Task.id)
            )
        ]
        return {"total": len(ids), "page": page, "pages": pages, "tasks": tasks}


def _matches(search: str) -> ColumnElement[bool]:
    """Words of an item, the file's id, or the task's number."""
    if not (search := checked_text("search", search, 200).strip()):
        return true()
    as_stored = json.dumps(search, ensure_ascii=False)[1:-1]
    found = cast(Task.items, Text).icontains(as_stored, autoescape=True) | (Task.source_id == search)
    return found | (Task.id == int(search)) if search.isdecimal() and int(search) <= MAX_ID else found
