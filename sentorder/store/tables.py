"""The tables. A change here needs a migration in db/versions.

Every order is a list of indices into its task's `items`, which never change. `also` holds the orders that are right
beside the main one.
"""

import random
from datetime import UTC, datetime
from typing import Any, ClassVar, Literal, TypeVar

from sqlalchemy import JSON, DateTime, Dialect, ForeignKey, Index, MetaData, Text, TypeDecorator, UniqueConstraint
from sqlalchemy.orm import DeclarativeBase, Mapped, Session, mapped_column, relationship

from sentorder.errors import NotFoundError

Queue = Literal["least_confident", "in_order", "random"]
Status = Literal["accepted", "corrected", "skipped", "no_single_order"]
ROLES = ("annotator", "admin")
MAX_ID = 2**31 - 1
IMPORTED = "imported"  # the `model_version` of a suggestion that came with the file
DECISION_FIELDS = ("task_id", "order", "also", "adjudicator", "comment", "created_at")

Row = TypeVar("Row", "Collection", "Task")

# SQLite would reuse a deleted row's id, and a stale tab would then write to another row.
_FRESH_IDS = {"sqlite_autoincrement": True}


def now() -> datetime:
    return datetime.now(UTC)


def find(session: Session, table: type[Row], row_id: int) -> Row:
    if not (row := session.get(table, row_id) if 0 < row_id <= MAX_ID else None):
        raise NotFoundError(f"There is no {table.__name__.lower()} {row_id}. It may have been deleted.")
    return row


class UtcTime(TypeDecorator[datetime]):
    """SQLite has no time zones, so both databases hold plain UTC."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


class Base(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        }
    )
    type_annotation_map: ClassVar = {
        str: Text,
        datetime: UtcTime,
        list[int]: JSON(none_as_null=True),
        list[list[int]]: JSON(none_as_null=True),
        list[str]: JSON(none_as_null=True),
        dict[str, Any]: JSON(none_as_null=True),
    }


class Collection(Base):
    __tablename__ = "collections"
    __table_args__ = _FRESH_IDS

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(unique=True)
    guidelines: Mapped[str] = mapped_column(default="")
    queue: Mapped[str] = mapped_column(default="least_confident")
    overlap: Mapped[int] = mapped_column(default=1)  # how many people do each task
    gold_every: Mapped[int] = mapped_column(default=10)  # one task in so many is gold, while any are left; 0: never
    blind: Mapped[bool] = mapped_column(default=False)  # annotators see no suggestion
    paused: Mapped[bool] = mapped_column(default=False)  # the queue passes it by
    annotators: Mapped[list[str]] = mapped_column(server_default="[]")  # who gets its tasks; if none, everybody
    fields: Mapped[dict[str, Any]] = mapped_column(server_default="{}")  # of the metadata, and what each gives away
    shown_fields: Mapped[list[str] | None]  # those that annotators see, once someone has chosen
    created_at: Mapped[datetime] = mapped_column(default=now)


class Task(Base):
    __tablename__ = "tasks"
    __table_args__ = (
        UniqueConstraint("collection_id", "key"),
        # One for each kind of queue, so that finding the next task takes no scan.
        Index(None, "collection_id", "state", "confidence", "id"),
        Index(None, "collection_id", "state", "id"),
        Index(None, "collection_id", "state", "lot"),
        _FRESH_IDS,
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    collection_id: Mapped[int] = mapped_column(ForeignKey("collections.id", ondelete="CASCADE"))
    key: Mapped[str]  # of the passage and source_id, so that a repeated import adds nothing
    source_id: Mapped[str | None]  # its id in the imported file
    items: Mapped[list[str]]
    gold: Mapped[list[int] | None]
    also: Mapped[list[list[int]]] = mapped_column(server_default="[]")  # as imported
    meta: Mapped[dict[str, Any]] = mapped_column("metadata", server_default="{}")
    leading_votes: Mapped[int | None]  # None unless the answers differ, and 0 in a tie. Set by tallies.recount
    state: Mapped[str] = mapped_column(default="open")  # or "done" or "gold". Set by tasks.update_states
    lot: Mapped[float] = mapped_column(default=random.random)  # its place in a random queue
    suggestion: Mapped[list[int] | None]  # these three are filled in after the import
    confidence: Mapped[float | None]
    model_version: Mapped[str | None]
    created_at: Mapped[datetime] = mapped_column(default=now)

    collection: Mapped[Collection] = relationship()


class Lease(Base):
    """A task in someone's hands, with their unsaved work."""

    __tablename__ = "leases"

    task_id: Mapped[int] = mapped_column(ForeignKey("tasks.id", ondelete="CASCADE"), primary_key=True)
    annotator: Mapped[str] = mapped_column(primary_key=True, index=True)
    draft: Mapped[dict[str, Any] | None]
    draft_revision: Mapped[int] = mapped_column(server_default="0")  # how many drafts it has had
    tab: Mapped[int | None]  # that sent the draft
    taken_at: Mapped[datetime] = mapped_column(default=now)
    expires_at: Mapped[datetime]


class PastDraft(Base):
    """Work that was set aside. Its author can bring it back."""

    __tablename__ = "past_drafts"

    id: Mapped[int] = mapped_column(primary_key=True)
    task_id: Mapped[int] = mapped_column(ForeignKey("tasks.id", ondelete="CASCADE"), index=True)
    annotator: Mapped[str]
    draft: Mapped[dict[str, Any]]
    tab: Mapped[int | None]


class Annotation(Base):
    """An edit adds a row, and the one before it stops being `current`."""

    __tablename__ = "annotations"
    __table_args__ = (UniqueConstraint("task_id", "annotator", "revision"), Index(None, "annotator", "id"), _FRESH_IDS)

    id: Mapped[int] = mapped_column(primary_key=True)
    task_id: Mapped[int] = mapped_column(ForeignKey("tasks.id", ondelete="CASCADE"))
    annotator: Mapped[str]
    revision: Mapped[int] = mapped_column(default=1)
    current: Mapped[bool] = mapped_column(default=True)
    status: Mapped[str]
    order: Mapped[list[int] | None]  # None if skipped, or if there is no single right order
    also: Mapped[list[list[int]]] = mapped_column(server_default="[]")
    shown: Mapped[list[int]]  # the order that the annotator started from
    suggestion: Mapped[list[int] | None]  # the model's at that time, whether shown or not
    model_version: Mapped[str | None]
    seconds: Mapped[float | None]
    comment: Mapped[str] = mapped_column(default="")
    request_id: Mapped[str | None]  # chosen by the client, so that a retry is known
    created_at: Mapped[datetime] = mapped_column(default=now)

    task: Mapped[Task] = relationship()


class Derived:
    """From the current annotations of a task that two people or more put in order. See tallies.py."""

    task_id: Mapped[int] = mapped_column(ForeignKey("tasks.id", ondelete="CASCADE"), primary_key=True, sort_order=-1)
    collection_id: Mapped[int]
    tau: Mapped[float]


class TaskAgreement(Derived, Base):
    __tablename__ = "task_agreements"

    w: Mapped[float]
    chance_w: Mapped[float]
    same: Mapped[float]


class PairAgreement(Derived, Base):
    __tablename__ = "pair_agreements"
    __table_args__ = (Index(None, "collection_id", "first", "second", "tau"),)

    first: Mapped[str] = mapped_column(primary_key=True)
    second: Mapped[str] = mapped_column(primary_key=True)


class Decision:
    order: Mapped[list[int] | None]  # None: there is no single right order
    also: Mapped[list[list[int]]] = mapped_column(server_default="[]")
    adjudicator: Mapped[str]
    comment: Mapped[str] = mapped_column(default="")
    created_at: Mapped[datetime] = mapped_column(default=now)


class Adjudication(Decision, Base):
    __tablename__ = "adjudications"

    task_id: Mapped[int] = mapped_column(ForeignKey("tasks.id", ondelete="CASCADE"), primary_key=True)
    earlier_gold: Mapped[list[int] | None]  # the imported gold order, which returns if this is withdrawn
    settlement: Mapped[str | None]  # shared by the decisions of one settling by majority


class PastAdjudication(Decision, Base):
    """One that was replaced or withdrawn."""

    __tablename__ = "past_adjudications"

    id: Mapped[int] = mapped_column(primary_key=True)
    task_id: Mapped[int] = mapped_column(ForeignKey("tasks.id", ondelete="CASCADE"), index=True)


class Spelling(Base):
    """How a person without an account first wrote their name."""

    __tablename__ = "spellings"

    folded: Mapped[str] = mapped_column(primary_key=True)
    name: Mapped[str]


class User(Base):
    __tablename__ = "users"

    name: Mapped[str] = mapped_column(primary_key=True)
    role: Mapped[str]
    password_hash: Mapped[str]
    created_at: Mapped[datetime] = mapped_column(default=now)


class Token(Base):
    """A browser's session, which expires, or a script's bearer token, which does not. Only its digest is kept."""

    __tablename__ = "tokens"

    digest: Mapped[str] = mapped_column(primary_key=True)
    user_name: Mapped[str] = mapped_column(ForeignKey("users.name", ondelete="CASCADE"))
    expires_at: Mapped[datetime | None]
