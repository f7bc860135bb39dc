"""Collections and their settings."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any

from pydantic import AfterValidator, Field
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from sentorder.errors import InputError
from sentorder.runtime.validation import StrictModel
from sentorder.store.checks import checked_name, checked_text
from sentorder.store.database import Database
from sentorder.store.metadata import shown_fields
from sentorder.store.tables import Collection, Queue, Task, User, find
from sentorder.store.tasks import update_states

MAX_GUIDELINES = 20_000
MAX_OVERLAP = 100
MAX_GOLD_EVERY = 1000
MAX_ANNOTATORS = 1000


class CollectionSettings(StrictModel):
    """Changes to a collection, from a request or the command line. What is left out stays as it is."""

    name: Annotated[str, AfterValidator(lambda name: checked_name("collection's name", name))] = ""
    guidelines: Annotated[
        str, AfterValidator(lambda text: checked_text("text of the guidelines", text, MAX_GUIDELINES))
    ] = ""
    overlap: int = Field(default=1, ge=1, le=MAX_OVERLAP, title="The number of people a task")
    queue: Queue = "least_confident"
    gold_every: int = Field(default=10, ge=0, le=MAX_GOLD_EVERY, title="The spacing of gold tasks")
    blind: bool = False
    paused: bool = False
    annotators: list[str] = Field(default=[], max_length=MAX_ANNOTATORS)
    shown_fields: list[str] | None = None
    null_is_left_out = False  # the page sends it for a box that was emptied

    @property
    def changes(self) -> dict[str, Any]:
        return self.model_dump(exclude_unset=True)


def collection_id_of(database: Database, name: str) -> int | None:
    with database.read() as session:
        return session.scalar(select(Collection.id).filter_by(name=checked_name("collection's name", name)))


def collection_ids(database: Database, names: Iterable[str]) -> list[int]:
    known = {entry["name"]: entry["id"] for entry in list_collections(database)}
    for name in (names := [checked_name("collection's name", name) for name in names]):
        if name not in known:
            raise InputError(f"There is no collection {name!r}. Choose from: {', '.join(known) or 'none yet'}.")
    return [known[name] for name in names]


def list_collections(database: Database) -> list[dict[str, Any]]:
    size = select(func.count()).where(Task.collection_id == Collection.id).scalar_subquery()
    with database.read() as session:
        rows = session.execute(select(Collection, size).order_by(Collection.id))
        return [settings_of(collection) | {"tasks": tasks} for collection, tasks in rows]


def served_collections(session: Session, annotator: str | None = None) -> Sequence[Collection]:
    """Those that the queue does not pass by, for this annotator if one is named."""
    running = session.scalars(select(Collection).where(~Collection.paused).order_by(Collection.id)).all()
    return [each for each in running if annotator is None or is_assigned(session, each, annotator)]


def is_assigned(session: Session, collection: Collection, annotator: str) -> bool:
    """A name in another letter case is the same person, unless it is another account's."""
    alike = [name for name in collection.annotators if name.casefold() == annotator.casefold()]
    return not collection.annotators or any(name == annotator or not session.get(User, name) for name in alike)


def fields_of(collection: Collection) -> list[dict[str, Any]]:
    shown = set(shown_fields(collection))
    return [{"name": name, "gives_away": risk, "shown": name in shown} for name, risk in collection.fields.items()]


def settings_of(collection: Collection) -> dict[str, Any]:
    return {name: getattr(collection, name) for name in ("id", *CollectionSettings.model_fields)}


def save_collection(database: Database, collection_id: int | None, settings: Mapping[str, object]) -> dict[str, Any]:
    """Changes the given settings. Without an id, it makes a new collection."""
    settings = CollectionSettings.checked(
        dict(settings) if collection_id is not None else {"name": "", **settings}
    ).changes
    with database.write() as session:
        collection = Collection() if collection_id is None else find(session, Collection, collection_id)
        name, overlap = settings.get("name", collection.name), collection.overlap
        if name != collection.name and session.scalar(select(Collection.id).filter_by(name=name)):
            raise InputError(f"There is a collection named {name!r} already. Choose another name.")
        if "annotators" in settings:
            settings["annotators"] = _known_annotators(session, settings["annotators"], collection.annotators or [])
        if unknown := [one for one in settings.get("shown_fields") or [] if one not in (collection.fields or {})]:
            raise InputError(f"No task of this collection has the metadata {unknown[0][:40]!r}. Import it first.")
        for setting, value in settings.items():
            setattr(collection, setting, value)
        session.add(collection)
        session.flush()
        if collection.overlap != overlap:
            update_states(session, Task.collection_id == collection.id)
        return settings_of(collection)


def _known_annotators(session: Session, given: list[str], before: list[str]) -> list[str]:
    """Where there are accounts, a new name must be one's, or a slip would leave its owner without tasks."""
    accounts = session.scalars(select(User.name)).all()
    spelled = {name.casefold(): name for name in accounts}
    names = [checked_name("annotator", name) for name in given]
    names = [name if name in accounts else spelled.get(name.casefold(), name) for name in names]
    if accounts and (unknown := [name for name in names if name not in (*accounts, *before)]):
        raise InputError(f"There is no account named {unknown[0]!r}. Choose from: {', '.join(sorted(accounts))}.")
    return list(dict.fromkeys(names))
