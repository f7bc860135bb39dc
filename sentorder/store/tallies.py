"""What follows from a task's answers is stored as they change, so that no report has to read them all."""

from collections import defaultdict
from typing import Any

from sqlalchemy import ColumnElement, bindparam, delete, func, insert, select, update
from sqlalchemy.orm import Session

from sentorder.store.agreement import Order, task_agreement
from sentorder.store.tables import Annotation, PairAgreement, Task, TaskAgreement
from sentorder.store.tasks import IS_ANSWER, update_states
from sentorder.store.votes import ballot, count_votes

_FIGURES = ("tau", "w", "chance_w", "same")


def ballots_by_task(session: Session, which: ColumnElement[bool]) -> dict[int, dict[str, list[Order]]]:
    """Each annotator's, the earliest first."""
    answers = select(Task.id, Annotation.annotator, Task.items, Annotation.order, Annotation.also).join(Annotation)
    ballots: dict[int, dict[str, list[Order]]] = defaultdict(dict)
    for row in session.connection().execute(answers.where(which, IS_ANSWER).order_by(Annotation.id)):
        task_id, name, items, order, also = row
        ballots[task_id][name] = ballot(items, order, also)
    return ballots


def recount(session: Session, which: ColumnElement[bool]) -> None:
    """Call after changing the annotations of these tasks. Answers differ unless they all accept some one order."""
    update_states(session, which)
    run = session.connection().execute
    run(update(Task).where(which, Task.leading_votes.is_not(None)).values(leading_votes=None))
    for table in (TaskAgreement, PairAgreement):
        run(delete(table).where(table.task_id.in_(select(Task.id).where(which))))
    collections = {row.id: row.collection_id for row in run(select(Task.id, Task.collection_id).where(which))}
    disputes, tasks, pairs = [], [], []
    for task_id, ballots in ballots_by_task(session, which).items():
        _, supporters, rivals = count_votes([*ballots.values()])
        if len(supporters) < len(ballots):
            disputes.append({"task": task_id, "leading_votes": 0 if rivals else len(supporters)})
        if len(ordered := {name: orders for name, orders in ballots.items() if orders[0]}) > 1:
            key, agreed = {"task_id": task_id, "collection_id": collections[task_id]}, task_agreement(ordered)
            tasks.append(key | {name: getattr(agreed, name) for name in _FIGURES})
            pairs += [key | {"first": a, "second": b, "tau": tau} for (a, b), tau in agreed.pairs.items()]
    if disputes:
        run(update(Task).where(Task.id == bindparam("task")), disputes)
    if tasks:
        run(insert(TaskAgreement), tasks)
        run(insert(PairAgreement), pairs)


def agreement(session: Session, collection_id: int) -> dict[str, Any] | None:
    """Each figure is a mean over the tasks that two people or more put in order."""
    means = (func.avg(getattr(TaskAgreement, name)).label(name) for name in _FIGURES)
    overall = select(func.count().label("tasks"), *means).where(TaskAgreement.collection_id == collection_id)
    names, tau = (PairAgreement.first, PairAgreement.second), PairAgreement.tau
    by_pair = select(*names, func.count(), func.avg(tau), func.count().filter(tau == 1)).group_by(*names)
    pairs = [
        {"annotators": (first, second), "tasks": tasks, "tau": mean, "same": same / tasks}
        for first, second, tasks, mean, same in sorted(session.execute(by_pair.filter_by(collection_id=collection_id)))
    ]
    return session.execute(overall).one()._asdict() | {"pairs": pairs} if pairs else None
