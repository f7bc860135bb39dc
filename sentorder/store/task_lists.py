"""Finding the tasks that a reviewer wants to see."""

import json
from collections.abc import Sequence
from typing import Any, Literal

from sqlalchemy import ColumnElement, Text, case, cast, exists, select, true

from sentorder.store.checks import checked_text
from sentorder.store.database import Database
from sentorder.store.metadata import matching
from sentorder.store.tables import MAX_ID, Adjudication, Annotation, Collection, Task, find
from sentorder.store.tasks import IS_ANSWER, IS_DECIDED, IS_DISPUTED, answer_count, has_others

PAGE_SIZE = 25

View = Literal["disputed", "flagged", "several", "decided", "gold", "all"]

_HAS_REMARK = (Annotation.comment != "") | Annotation.status.in_(["skipped", "no_single_order"])
_HAS_SEVERAL = case(
    (IS_DECIDED, exists().where(Adjudication.task_id == Task.id, has_others(Adjudication))),
    else_=has_others(Task) | exists().where(Annotation.task_id == Task.id, IS_ANSWER, has_others(Annotation)),
)
_VIEWS: dict[View, ColumnElement[bool]] = {
    "disputed": IS_DISPUTED,
    "flagged": exists().where(Annotation.task_id == Task.id, Annotation.current, _HAS_REMARK) & ~IS_DECIDED,
    "several": _HAS_SEVERAL,
    "decided": IS_DECIDED,
    "gold": Task.state == "gold",
    "all": true(),
}


def list_tasks(
    database: Database,
    collection_id: int,
    view: View,
    search: str = "",
    page: int = 1,
    after: int = 0,
    where: Sequence[str] = (),
) -> dict[str, Any]:
    """Those whose id is above `after`, with all the metadata in `where`. A page past the end gives the last one."""
    with database.read() as session:
        in_collection = Task.collection_id == find(session, Collection, collection_id).id
        matches = select(Task.id).where(in_collection, _VIEWS[view], _matches(search), *matching(session, where))
        ids = sorted(task_id for task_id in session.connection().scalars(matches) if task_id > after)
        pages = max(1, -(-len(ids) // PAGE_SIZE))
        page = max(1, min(page, pages))
        shown = Task.id.in_(ids[(page - 1) * PAGE_SIZE : page * PAGE_SIZE])
        tasks = [
            {
                "id": task.id,
                "source_id": task.source_id,
                "text": " ".join(task.items)[:200],
                "answers": answers,
                "state": "decided" if decided and not task.gold else "disputed" if disputed else task.state,
            }
            for task, answers, decided, disputed in session.execute(
                select(Task, answer_count(), IS_DECIDED, IS_DISPUTED).where(shown).order_by(Task.id)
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
