"""The true order of each passage, as far as people have settled it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import select, true
from sqlalchemy.orm import Session

from sentorder.search.orders import true_positions
from sentorder.store.checks import normalized
from sentorder.store.tables import IMPORTED, Adjudication, Annotation, Collection, Task, find
from sentorder.store.tasks import IS_ANSWER, in_order, passage_key
from sentorder.store.votes import count_votes
from sentorder.text.corpus import Entry

SOURCES = ("adjudicated", "gold", "annotators")  # the earlier overrules the later


@dataclass(frozen=True)
class Correction:
    key: str  # the passage's: the same in every collection and database, whatever order it came in
    task_id: int
    items: list[str]
    order: list[int]
    suggestion: list[int] | None  # the model's, if it had made one. It may be right
    source: str
    also: list[list[int]] = field(default_factory=list)
    metadata: dict[str, Any] = field(default_factory=dict)

    @property
    def sentences(self) -> list[str]:
        return in_order(self.items, self.order)

    @property
    def entry(self) -> Entry:
        """As a corpus has it: in the settled order, with the other orders as indices into that."""
        also = [[*map(self.order.index, order)] for order in self.also]
        return Entry(f"task {self.task_id}", self.sentences, also=also, metadata=self.metadata)


@dataclass(frozen=True)
class Settled:
    corrections: list[Correction]
    disputed: int  # passages that are left out, since their annotators' votes are tied


@dataclass(frozen=True)
class _Vote:
    source: str
    voter: str
    task: Task
    orders: list[list[int]]  # none: there is no single right order
    suggestion: list[int] | None

    @property
    def ballot(self) -> list[tuple[str, ...]]:
        return _texts(self.task, self.orders or [[]])


def settled_orders(session: Session, collection_ids: Sequence[int] = ()) -> Settled:
    """An adjudication decides; else the gold order of an answered task; else the order that most answers accept.

    Skips do not count. A passage is left out if "no single right order" wins, or if different people tie.
    """
    ids = [find(session, Collection, one).id for one in collection_ids]
    chosen = Task.collection_id.in_(ids) if ids else true()
    votes: dict[str, list[_Vote]] = defaultdict(list)
    answers = select(Annotation, Task).join(Task).where(chosen, IS_ANSWER)
    for answer, task in session.execute(answers.order_by(Annotation.id)):
        source, orders = ("gold", [task.gold]) if task.gold else ("annotators", _orders(answer))
        vote = _Vote(source, answer.annotator, task, orders, answer.suggestion or task.suggestion)
        votes[passage_key(task.items)].append(vote)
    rulings = select(Adjudication, Task).join(Task).where(chosen)
    for ruling, task in session.execute(rulings.order_by(Adjudication.created_at)):
        vote = _Vote("adjudicated", ruling.adjudicator, task, _orders(ruling), task.suggestion)
        votes[passage_key(task.items)].append(vote)
    corrections, disputed = [], 0
    for key, cast in votes.items():
        source = min((vote.source for vote in cast), key=SOURCES.index)
        latest_first = [vote for vote in reversed(cast) if vote.source == source]
        verdicts, supporters, rivals = count_votes([vote.ballot for vote in latest_first])
        if rivals and source == "annotators" and len({latest_first[at].voter for at in supporters + rivals}) > 1:
            disputed += 1
        elif verdicts[0]:
            corrections.append(_correction(key, latest_first[supporters[0]], verdicts))
    return Settled(corrections, disputed)


def _correction(key: str, vote: _Vote, verdicts: list[tuple[str, ...]]) -> Correction:
    """What the file gave as right stays so, until an adjudicator has chosen."""
    task = vote.task
    imported = [] if vote.source == "adjudicated" else _texts(task, task.also)
    items, given = [*map(normalized, task.items)], dict(zip(vote.ballot, vote.orders, strict=True))
    order, *also = (given.get(one) or true_positions(one, items) for one in dict.fromkeys(verdicts + imported))
    suggestion = None if task.model_version == IMPORTED else vote.suggestion
    return Correction(key, task.id, task.items, order, suggestion, vote.source, also, task.meta)


def _orders(said: Annotation | Adjudication) -> list[list[int]]:
    return [said.order, *said.also] if said.order else []


def _texts(task: Task, orders: list[list[int]]) -> list[tuple[str, ...]]:
    """These can be compared between tasks that have one passage."""
    return [tuple(map(normalized, in_order(task.items, order))) for order in orders]
