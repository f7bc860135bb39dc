"""How far a collection has come, who did what, and how well they agree."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import fmean, median
from typing import Any, get_args

from sqlalchemy import BigInteger, ColumnElement, Text, case, cast, func, select
from sqlalchemy.orm import Session, aliased

from sentorder.store.agreement import nearest_tau
from sentorder.store.collections import fields_of, settings_of
from sentorder.store.database import Database
from sentorder.store.majority import has_majority, settlements
from sentorder.store.tables import Adjudication, Annotation, Collection, Status, Task, find
from sentorder.store.tallies import agreement
from sentorder.store.tasks import IS_ANSWER, IS_DISPUTED, answer_count, has_others
from sentorder.store.votes import ballot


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
        return report | {"annotators": _annotators(session, is_here), "agreement": agreement(session, collection_id)}


def _annotators(session: Session, is_here: ColumnElement[bool]) -> list[dict[str, Any]]:
    """A row for each annotator and status, with all its times in one text: there may be very many."""
    edit = aliased(Annotation)
    with_edits = select(func.sum(edit.seconds)).filter_by(task_id=Annotation.task_id, annotator=Annotation.annotator)
    seconds = case((Annotation.revision == 1, Annotation.seconds), else_=with_edits.scalar_subquery())
    milliseconds = func.aggregate_strings(cast(cast(func.round(1000 * seconds), BigInteger), Text), " ")
    keys = (Annotation.annotator, Annotation.status)
    tallies = select(*keys, func.count(), func.count().filter(has_others(Annotation)), milliseconds).group_by(*keys)
    work: dict[str, dict[str, tuple[int, list[float]]]] = defaultdict(dict)
    several: Counter[str] = Counter()
    for name, status, count, with_others, times in session.execute(
        tallies.join(Task).where(is_here, Annotation.current)
    ):
        work[name][status] = count, [int(time) / 1000 for time in (times or "").split()]
        several[name] += with_others
    gold = _gold_taus(session, is_here)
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
    for annotator, order, also, items, gold, others in session.execute(answers.where(IS_ANSWER)):
        taus[annotator].append(nearest_tau(ballot(items, order, also), ballot(items, gold, others)) if order else None)
    return taus


def _gold_scores(answers: Sequence[float | None]) -> dict[str, Any]:
    """To say that a gold task has no single right order is wrong, but has no τ."""
    taus = [tau for tau in answers if tau is not None]
    return {"gold_answered": len(answers), "gold_right": taus.count(1), "gold_tau": fmean(taus) if taus else None}
