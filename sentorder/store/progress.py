"""How far a collection has come, who did what, and how well they agree."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from statistics import fmean, median
from typing import Any, get_args

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from sentorder.search.orders import kendall_tau
from sentorder.store.agreement import Order, agreement, canonical_order
from sentorder.store.collections import settings_of
from sentorder.store.database import Database
from sentorder.store.tables import Annotation, Collection, Status, Task, find
from sentorder.store.task_lists import disputed_tasks
from sentorder.store.tasks import IS_ANSWER, answer_count, in_order


def progress(database: Database, collection_id: int, *, brief: bool = False) -> dict[str, Any]:
    """`brief` leaves out the annotators and their agreement, which take a pass over every annotation."""
    with database.read() as session:
        collection = find(session, Collection, collection_id)
        counts = session.execute(
            select(Task.state, func.count()).filter_by(collection_id=collection_id).group_by(Task.state)
        )
        states = Counter({state: count for state, count in counts})  # noqa: C416
        begun = (
            select(func.count(Task.id)).filter_by(collection_id=collection_id, state="open").where(answer_count() > 0)
        )
        report = {
            "collection": settings_of(collection),
            "done": states["done"],
            "open": states["open"],
            "gold": states["gold"],
            "begun": session.scalar(begun),
            "disputed": len(disputed_tasks(session, collection_id)),
        }
        if brief:
            return report
        agreed = agreement(_shared_orders(session, collection_id))
        return report | {"annotators": _annotators(session, collection_id), "agreement": agreed and asdict(agreed)}


def _shared_orders(session: Session, collection_id: int) -> list[dict[str, Order]]:
    answers = select(Task.id, Task.items, Annotation.annotator, Annotation.order).join(Annotation)
    answers = answers.where(Task.collection_id == collection_id, Annotation.current, Annotation.order.is_not(None))
    tasks: dict[int, dict[str, Order]] = defaultdict(dict)
    for task_id, items, annotator, order in session.execute(answers.where(answer_count() > 1)):
        tasks[task_id][annotator] = canonical_order(items, order or [])
    return list(tasks.values())


def _annotators(session: Session, collection_id: int) -> list[dict[str, Any]]:
    columns = (Annotation.annotator, Annotation.task_id, Annotation.current, Annotation.status, Annotation.seconds)
    work = defaultdict(list)
    for row in session.execute(select(*columns).join(Task).where(Task.collection_id == collection_id)):
        work[row.annotator].append(row)
    gold = defaultdict(list)
    answers = select(Annotation.annotator, Task.items, Annotation.order, Task.gold).join(Task)
    answers = answers.where(Task.collection_id == collection_id, Task.state == "gold")
    for annotator, *answer in session.execute(answers.where(IS_ANSWER)):
        gold[annotator].append(answer)
    return [{"name": name} | _tallies(work[name]) | _gold_scores(gold[name]) for name in sorted(work, key=str.casefold)]


def _tallies(annotations: Sequence[Any]) -> dict[str, Any]:
    """A task's time includes that of its edits. The median leaves skips out."""
    statuses = {row.task_id: row.status for row in annotations if row.current}
    counts = Counter(statuses.values())
    times: dict[int, float] = defaultdict(float)
    for row in annotations:
        if row.seconds is not None:
            times[row.task_id] += row.seconds
    answered = [seconds for task_id, seconds in times.items() if statuses[task_id] != "skipped"]
    return {status: counts[status] for status in get_args(Status)} | {
        "answered": len(statuses) - counts["skipped"],
        "seconds": sum(times.values()) if times else None,
        "median_seconds": median(answered) if answered else None,
    }


def _gold_scores(answers: Sequence[Sequence[Any]]) -> dict[str, Any]:
    """To say that a gold task has no single right order is wrong, but has no τ."""
    taus = [kendall_tau(in_order(items, order), in_order(items, gold)) for items, order, gold in answers if order]
    return {"gold_answered": len(answers), "gold_right": taus.count(1), "gold_tau": fmean(taus) if taus else None}
