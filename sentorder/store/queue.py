"""Who gets which task. A task is leased to the person who gets it, so that it is done no more often than is meant."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from sqlalchemy import Select, exists, func, select
from sqlalchemy.orm import Session

from sentorder.errors import ConflictError, NotFoundError
from sentorder.store.annotations import Answer, answer_fields, latest_of, starting_order
from sentorder.store.collections import served_collections
from sentorder.store.database import Database
from sentorder.store.drafts import CONFLICT, Seen, past_drafts, set_aside
from sentorder.store.metadata import shown_fields
from sentorder.store.tables import IMPORTED, Annotation, Collection, Lease, Task, find, now
from sentorder.store.tasks import answer_count, other_orders

LEASE = timedelta(minutes=15)

_SORT_KEYS: dict[str, list[Any]] = {
    "least_confident": [Task.confidence.nulls_last(), Task.id],
    "in_order": [Task.id],
    "random": [Task.lot],
}


@dataclass(frozen=True)
class Assignment:
    """All that an annotator may know of a task: never another's answer, nor whether it is gold."""

    id: int
    collection: int
    items: list[str]
    blind: bool
    suggestion: list[int] | None  # None if blind, or if the model has not come to it yet
    is_imported: bool  # the suggestion came with the file, and so has no confidence
    confidence: float | None
    metadata: dict[str, Any]  # the fields that annotators may see
    shown: list[int]  # the order to start from
    revision: int  # how many times this annotator has answered it
    answer: dict[str, Any] | None  # their latest
    draft: dict[str, Any] | None
    draft_revision: int
    past_drafts: list[dict[str, Any]]  # those that were set aside, the latest first


def next_task(
    database: Database, annotator: str, collection_id: int | None = None, holding: Sequence[int] = ()
) -> Assignment | None:
    """A task that they have not finished, or else a new one. Naming those that they are `holding` fetches ahead."""
    with database.write() as session:
        collections = [each for each in served_collections(session, annotator) if collection_id in (None, each.id)]
        if task := _resume(session, annotator, collections, holding):
            return _assignment(session, task, annotator)
        for collection in collections:
            if task := _choose(session, annotator, collection, holding):
                session.add(Lease(task_id=task.id, annotator=annotator, expires_at=now() + LEASE))
                return _assignment(session, task, annotator)
        return None


def previous_task(database: Database, annotator: str, before: int | None = None) -> Assignment | None:
    """The task that they first answered just before the task `before`, or else their last."""
    with database.read() as session:
        firsts = select(Annotation).filter_by(annotator=annotator, revision=1)
        if before and (anchor := session.scalar(firsts.filter_by(task_id=before))):
            firsts = firsts.where(Annotation.id < anchor.id)
        served = firsts.join(Task).where(Task.collection_id.in_([c.id for c in served_collections(session, annotator)]))
        found = session.scalar(served.order_by(Annotation.id.desc()).limit(1))
        return _assignment(session, found.task, annotator) if found else None


def own_task(database: Database, task_id: int, annotator: str) -> Assignment:
    with database.read() as session:
        return _assignment(session, _find_own(session, task_id, annotator), annotator)


def keep_draft(
    database: Database, task_id: int, annotator: str, draft: Answer, seen: Seen, *, is_abandoned: bool = False
) -> None:
    """Also renews the lease. A draft that is abandoned, or behind another or a save, is set aside."""
    with database.write() as session:
        items = _find_own(session, task_id, annotator).items
        work = answer_fields(draft := draft.checked(len(items)))
        latest, lease = latest_of(session, task_id, annotator), session.get(Lease, (task_id, annotator))
        is_behind = seen.is_behind(latest.revision if latest else 0, lease)
        if is_behind or is_abandoned:
            said = (draft.order, other_orders(items, draft.order, draft.also), draft.comment)
            if not latest or (latest.order, latest.also, latest.comment) != said:
                set_aside(session, task_id, annotator, work, seen.tab)
            if lease and not is_behind:
                session.delete(lease)
        else:
            session.add(lease := lease or Lease(task_id=task_id, annotator=annotator, draft_revision=0))
            lease.draft, lease.tab, lease.draft_revision = work, seen.tab, lease.draft_revision + 1
            lease.expires_at = now() if latest else now() + LEASE  # an edit keeps no one else from the task
    if is_behind and seen.draft_revision is not None:
        raise ConflictError(CONFLICT)


def waiting(collection: Collection, state: str) -> Select[Task]:
    """Its open or its gold tasks, in the order that they are served."""
    return select(Task).filter_by(collection_id=collection.id, state=state).order_by(*_SORT_KEYS[collection.queue])


def _assignment(session: Session, task: Task, annotator: str) -> Assignment:
    latest, lease = latest_of(session, task.id, annotator), session.get(Lease, (task.id, annotator))
    blind, is_imported = task.collection.blind, task.model_version == IMPORTED
    return Assignment(
        id=task.id,
        collection=task.collection_id,
        items=task.items,
        blind=blind,
        suggestion=None if blind else task.suggestion,
        is_imported=is_imported and not blind,
        confidence=None if blind or is_imported else task.confidence,
        metadata={name: task.meta[name] for name in shown_fields(task.collection) if name in task.meta},
        shown=starting_order(task, annotator),
        revision=latest.revision if latest else 0,
        answer=answer_fields(latest) | {"status": None if latest.order else latest.status} if latest else None,
        draft=lease.draft if lease else None,
        draft_revision=lease.draft_revision if lease else 0,
        past_drafts=past_drafts(session, task.id, annotator),
    )


def _resume(session: Session, annotator: str, collections: list[Collection], holding: Sequence[int]) -> Task | None:
    begun_first = select(Lease).filter_by(annotator=annotator).order_by(Lease.draft.is_(None), Lease.taken_at)
    for lease in session.scalars(begun_first).all():
        task = find(session, Task, lease.task_id)
        if task.id in holding or task.collection not in collections:
            continue
        if latest_of(session, task.id, annotator):
            if holding:  # they are going on to new work, and would take a half-done edit for some
                continue
            return task
        is_held = lease.expires_at > now()
        is_due = task.state == "open" and (is_held or _first_with_room(session, [task.id], task.collection, annotator))
        if task.state == "gold" or is_due or (is_held and lease.draft):
            lease.expires_at = now() + LEASE
            return task
        if not lease.draft:  # the task has gone to others. A draft waits, in case it has room again
            session.delete(lease)
    return None


def _choose(session: Session, annotator: str, collection: Collection, holding: Sequence[int]) -> Task | None:
    is_new = (
        ~exists().where(Annotation.task_id == Task.id, Annotation.annotator == annotator)
        & ~exists().where(Lease.task_id == Task.id, Lease.annotator == annotator)
        & Task.id.not_in(holding)
    )
    gold = session.scalar(waiting(collection, "gold").where(is_new).limit(1)) if collection.gold_every else None
    if gold and _gold_is_due(session, annotator, collection):
        return gold
    # An open task lacks room only through a lease, so one of these has it, if any does.
    leases = session.scalars(select(func.count()).where(Lease.expires_at > now())).one()
    first = session.scalars(waiting(collection, "open").where(is_new).with_only_columns(Task.id).limit(leases + 1))
    return _first_with_room(session, first.all(), collection, annotator) or gold


def _first_with_room(session: Session, ids: Sequence[int], collection: Collection, annotator: str) -> Task | None:
    held = select(func.count()).where(Lease.task_id == Task.id, Lease.annotator != annotator, Lease.expires_at > now())
    has_room = answer_count() + held.correlate(Task).scalar_subquery() < collection.overlap
    found = session.scalars(select(Task).where(Task.id.in_(ids), has_room))
    return min(found, key=lambda task: ids.index(task.id), default=None)


def _gold_is_due(session: Session, annotator: str, collection: Collection) -> bool:
    """The gap between gold tasks is uniform, so that counting does not give them away, and none is very long."""
    longest_gap = 2 * (collection.gold_every - 1)
    states = select(Task.state).filter_by(collection_id=collection.id)
    held = states.join(Lease).filter_by(annotator=annotator).order_by(Lease.taken_at.desc())
    done = states.join(Annotation).filter_by(annotator=annotator, revision=1).order_by(Annotation.id.desc())
    gap = [*session.scalars(held), *session.scalars(done.limit(longest_gap)), "gold"].index("gold")
    return gap >= longest_gap or random.randint(gap, longest_gap) == gap


def _find_own(session: Session, task_id: int, annotator: str) -> Task:
    task = find(session, Task, task_id)
    if not (session.get(Lease, (task_id, annotator)) or latest_of(session, task_id, annotator)):
        raise NotFoundError(f"Task {task_id} is not in your hands. Ask for the next task.")
    return task
