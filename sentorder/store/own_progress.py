"""What one annotator has done, and has left to do."""

from dataclasses import dataclass

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from sentorder.store.collections import served_collections
from sentorder.store.database import Database
from sentorder.store.tables import Annotation, Collection, Task


@dataclass(frozen=True)
class OwnProgress:
    id: int
    name: str
    guidelines: str
    done: int
    skipped: int
    left: int  # others may do some of them
    seconds: float | None  # the mean for a task, with its edits


def own_progress(database: Database, annotator: str) -> list[OwnProgress]:
    """For each collection that the queue serves them."""
    with database.read() as session:
        return [_progress(session, collection, annotator) for collection in served_collections(session, annotator)]


def _progress(session: Session, collection: Collection, annotator: str) -> OwnProgress:
    is_here = Task.collection_id == collection.id
    is_waiting = Task.state.in_(["open", "gold"] if collection.gold_every else ["open"])
    is_skip = Annotation.status == "skipped"
    tallies = select(
        func.count().filter(Annotation.current, ~is_skip),
        func.count().filter(Annotation.current, is_skip),
        func.count().filter(Annotation.current, is_waiting),
        func.count(Annotation.seconds).filter(Annotation.current, ~is_skip),
        func.sum(Annotation.seconds).filter(~is_skip),
    )
    mine = tallies.join_from(Annotation, Task).where(is_here, Annotation.annotator == annotator)
    done, skipped, seen, timed, total = session.execute(mine).one()
    seconds = total / timed if total is not None and timed else None
    waiting = session.scalars(select(func.count()).where(is_here, is_waiting)).one()
    return OwnProgress(collection.id, collection.name, collection.guidelines, done, skipped, waiting - seen, seconds)
