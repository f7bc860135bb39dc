"""How far a collection has come, who did what, and how well they agree."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from functools import cache
from statistics import fmean, median
from typing import Any, get_args

from sqlalchemy import ColumnElement, Text, cast, func, select
from sqlalchemy.orm import Session

from sentorder.store.agreement import Order, agreement, nearest_tau
from sentorder.store.collections import fields_of, settings_of
from sentorder.store.database import Database
from sentorder.store.majority import has_majority, settlements
from sentorder.store.tables import Adjudication, Annotation, Collection, Status, Task, find
from sentorder.store.tasks import IS_ANSWER, IS_DISPUTED, answer_count, has_others
from sentorder.store.votes import ballot

_APART = "\t"  # no name has one, nor has JSON


def progress(database: Database, collection_id: int, *, brief: bool = False) -> dict[str, Any]:
    """`brief` leaves out the annotators and their agreement, which take a pass over every annotation."""
    with database.read() as session:
        collection, is_here = find(session, Collection, collection_id), Task.collection_id == collection_id
        kinds = {state: Task.state == state for state in ("done", "open", "gold")} | {
            "begun": (Task.state == "open") & (answer_count() > 0),
            "disputed": IS_DISPUTED,
            "with_majority": has_majority(collection),
        }
        counts = select(*(func.count().filter(which).label(name) for name, which in kinds.items())).where(is_here)
        report = {
            "collection": settings_of(collection),
            **session.execute(counts).one()._asdict(),
            "settlements": settlements(session, collection_id),
            "fields": fields_of(collection),
        }
        if brief:
            return report
        agreed = agreement(_shared_orders(session, is_here))
        return report | {"annotators": _annotators(session, is_here), "agreement": agreed and asdict(agreed)}


def _shared_orders(session: Session, is_here: ColumnElement[bool]) -> Iterator[dict[str, tuple[Order, ...]]]:
    """A row for each task, and each distinct answer parsed once: there may be very many."""
    said = Annotation.annotator + _APART + "[" + cast(Annotation.order, Text) + "," + cast(Annotation.also, Text) + "]"
    answers = select(cast(Task.items, Text), func.aggregate_strings(said, _APART)).join(Annotation)
    answers = answers.where(is_here, Annotation.current, Annotation.order.is_not(None))

    @cache
    def parsed(text: str) -> tuple[Order, ...]:
        order, also = json.loads(text)
        return tuple(map(tuple, (order, *also)))

    for listed, joined in session.connection().execute(answers.group_by(Task.id).having(func.count() > 1)):
        parts, items = joined.split(_APART), json.loads(listed)
        orders = [*map(parsed, parts[1::2])]
        if len(set(items)) < len(items):
            orders = [tuple(ballot(items, order, also)) for order, *also in orders]
        yield dict(zip(parts[::2], orders, strict=True))


def _annotators(session: Session, is_here: ColumnElement[bool]) -> list[dict[str, Any]]:
    status = func.max(Annotation.status).filter(Annotation.current)
    tasks = select(Annotation.annotator, status.label("status"), func.sum(Annotation.seconds).label("seconds"))
    own = tasks.join(Task).where(is_here).group_by(Annotation.task_id, Annotation.annotator).subquery()
    times = func.aggregate_strings(cast(own.c.seconds, Text), " ")
    work: dict[str, dict[str, tuple[int, list[float]]]] = defaultdict(dict)
    tallies = select(own.c.annotator, own.c.status, func.count(), times).group_by(own.c.annotator, own.c.status)
    for annotator, kind, count, seconds in session.execute(tallies):
        work[annotator][kind] = count, [*map(float, (seconds or "").split())]
    gold = _gold_taus(session, is_here)
    with_also = select(Annotation.annotator).join(Task).where(is_here, Annotation.current, has_others(Annotation))
    several = Counter(session.scalars(with_also))
    return [
        {"name": name, "several_orders": several[name]} | _tallies(work[name]) | _gold_scores(gold[name])
        for name in sorted(work, key=str.casefold)
    ]


def _tallies(work: dict[str, tuple[int, list[float]]]) -> dict[str, Any]:
    """From each status's count and times. A task's time includes that of its edits. The median leaves skips out."""
    counts = Counter({status: count for status, (count, _) in work.items()})
    times = [seconds for _, own in work.values() for seconds in own]
    answered = [seconds for status, (_, own) in work.items() if status != "skipped" for seconds in own]
    return {status: counts[status] for status in get_args(Status)} | {
        "answered": counts.total() - counts["skipped"],
        "seconds": sum(times) if times else None,
        "median_seconds": median(answered) if answered else None,
    }


def _gold_taus(session: Session, is_here: ColumnElement[bool]) -> dict[str, list[float | None]]:
    """Between the nearest two of an answer's orders and the right ones."""
    rights = func.coalesce(Adjudication.also, Task.also)
    answers = select(Annotation.annotator, Annotation.order, Annotation.also, Task.items, Task.gold, rights)
    answers = answers.join_from(Annotation, Task).outerjoin(Adjudication).where(is_here, Task.state == "gold")
    taus: dict[str, list[float | None]] = defaultdict(list)
    for annotator, order, also, items, *gold in session.execute(answers.where(IS_ANSWER)):
        taus[annotator].append(nearest_tau(ballot(items, order, also), ballot(items, *gold)) if order else None)
    return taus


def _gold_scores(answers: Sequence[float | None]) -> dict[str, Any]:
    """To say that a gold task has no single right order is wrong, but has no τ."""
    taus = [tau for tau in answers if tau is not None]
    return {"gold_answered": len(answers), "gold_right": taus.count(1), "gold_tau": fmean(taus) if taus else None}
