"""Unsaved work. What comes from a tab that is behind another replaces nothing, and is set aside."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import bindparam, delete, select
from sqlalchemy.orm import Session

from sentorder.store.tables import Lease, PastDraft

CONFLICT = "This task has changed in another tab or browser. What you did here is kept as a draft that was set aside."
_MINE = (
    select(PastDraft.draft)
    .filter_by(task_id=bindparam("task_id"), annotator=bindparam("annotator"))
    .order_by(PastDraft.id.desc())
)


@dataclass(frozen=True)
class Seen:
    """What a client knew of a task when it showed it. What it leaves out is not checked."""

    revision: int | None = None
    draft_revision: int | None = None
    tab: int | None = None  # a tab's drafts follow one another, so it need not wait to hear their revisions

    def is_behind(self, revision: int, lease: Lease | None) -> bool:
        if self.revision not in (None, revision):
            return True
        if not lease or not lease.draft or (self.tab and self.tab == lease.tab):
            return False
        return self.draft_revision not in (None, lease.draft_revision)


def set_aside(session: Session, task_id: int, annotator: str, draft: dict[str, Any], tab: int | None) -> None:
    """Of each tab, only its last."""
    if tab:
        session.execute(delete(PastDraft).filter_by(task_id=task_id, annotator=annotator, tab=tab))
    session.add(PastDraft(task_id=task_id, annotator=annotator, draft=draft, tab=tab))


def past_drafts(session: Session, task_id: int, annotator: str) -> list[dict[str, Any]]:
    return list(session.connection().scalars(_MINE, {"task_id": task_id, "annotator": annotator}))
