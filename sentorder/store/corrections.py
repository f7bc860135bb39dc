"""The true order of each passage, as far as people have settled it."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from sqlalchemy import select, true
from sqlalchemy.orm import Session

from sentorder.store.checks import normalized
from sentorder.store.tables import Adjudication, Annotation, Task
from sentorder.store.tasks import IS_ANSWER, in_order, passage_key

SOURCES = ("adjudicated", "gold", "annotators")  # the earlier overrules the later


@dataclass(frozen=True)
class Correction:
    key: str  # the passage's: the same in every collection and database, whatever order it came in
    task_id: int
    items: list[str]
    order: list[int]
    suggestion: list[int] | None  # the model's, if it had made one. It may be right
    source: str

    @property
    def sentences(self) -> list[str]:
        return in_order(self.items, self.order)


@dataclass(frozen=True)
class Settled:
    corrections: list[Correction]
    disputed: int  # passages that are left out, since their annotators' votes are tied


@dataclass(frozen=True)
class _Vote:
    source: str
    voter: str
    task: Task
    order: list[int] | None  # None: there is no single right order
    suggestion: list[int] | None

    @property
    def verdict(self) -> tuple[str, ...] | None:
        return tuple(map(normalized, in_order(self.task.items, self.order))) if self.order else None


def settled_orders(session: Session, collection_id: int | None = None) -> Settled:
    """An adjudication decides; else the gold order of an answered task; else the commonest answer.

    Skips do not count. A passage is left out if "no single right order" wins, or if different people tie.
    """
    chosen = true() if collection_id is None else Task.collection_id == collection_id
    votes: dict[str, list[_Vote]] = defaultdict(list)
    answers = select(Annotation, Task).join(Task).where(chosen, IS_ANSWER)
    for answer, task in session.execute(answers.order_by(Annotation.id)):
        source, order = ("gold", task.gold) if task.gold else ("annotators", answer.order)
        vote = _Vote(source, answer.annotator, task, order, answer.suggestion or task.suggestion)
        votes[passage_key(task.items)].append(vote)
    rulings = select(Adjudication, Task).join(Task).where(chosen)
    for ruling, task in session.execute(rulings.order_by(Adjudication.created_at)):
        vote = _Vote("adjudicated", ruling.adjudicator, task, ruling.order, task.suggestion)
        votes[passage_key(task.items)].append(vote)
    corrections, disputed = [], 0
    for key, cast in votes.items():
        winner, *_ = leading = _leading(cast)
        is_tied = len({vote.verdict for vote in leading}) > 1 and len({vote.voter for vote in leading}) > 1
        if is_tied and winner.source == "annotators":
            disputed += 1
        elif winner.order:
            task = winner.task
            corrections.append(Correction(key, task.id, task.items, winner.order, winner.suggestion, winner.source))
    return Settled(corrections, disputed)


def _leading(votes: list[_Vote]) -> list[_Vote]:
    """Those for the commonest verdicts of the highest source, the latest first."""
    source = min((vote.source for vote in votes), key=SOURCES.index)
    latest_first = [vote for vote in reversed(votes) if vote.source == source]
    counts = Counter(vote.verdict for vote in latest_first)
    return [vote for vote in latest_first if counts[vote.verdict] == max(counts.values())]
