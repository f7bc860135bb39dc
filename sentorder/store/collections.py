"""Collections and their settings."""

from collections.abc import Callable, Mapping
from functools import partial
from reprlib import repr as short
from typing import Any

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from sentorder.errors import InputError
from sentorder.store.checks import MAX_ID, NotFoundError, checked_name, checked_text
from sentorder.store.database import Database
from sentorder.store.tables import QUEUES, Collection, Task
from sentorder.store.tasks import recount

MAX_GUIDELINES = 20_000
MAX_OVERLAP = 100
MAX_GOLD_EVERY = 1000


def _whole_number(what: str, least: int, most: int, value: object) -> object:
    if type(value) is not int or not least <= value <= most:
        raise InputError(f"{what} must be a whole number from {least} to {most:,}, not {short(value)}.")
    return value


def _switch(what: str, value: object) -> object:
    if not isinstance(value, bool):
        raise InputError(f"{what} must be true or false, not {short(value)}.")
    return value


def _queue(value: object) -> object:
    if value not in QUEUES:
        raise InputError(f"Unknown queue {short(value)}. Choose from: {', '.join(QUEUES)}.")
    return value


_SETTINGS: dict[str, Callable[[object], object]] = {
    "name": partial(checked_name, "collection's name"),
    "guidelines": partial(checked_text, "text of the guidelines", limit=MAX_GUIDELINES),
    "overlap": partial(_whole_number, "The number of people a task (overlap)", 1, MAX_OVERLAP),
    "queue": _queue,
    "gold_every": partial(_whole_number, "The spacing of gold tasks (gold_every)", 0, MAX_GOLD_EVERY),
    "blind": partial(_switch, "blind"),
    "paused": partial(_switch, "paused"),
}


def checked_settings(settings: Mapping[str, object]) -> dict[str, object]:
    for name in settings:
        if name not in _SETTINGS:
            raise InputError(f"Unknown setting {short(name)}. Choose from: {', '.join(_SETTINGS)}.")
    return {name: _SETTINGS[name](value) for name, value in settings.items()}


def find_collection(session: Session, collection_id: int) -> Collection:
    if not (collection := session.get(Collection, collection_id) if 0 < collection_id <= MAX_ID else None):
        raise NotFoundError(f"There is no collection {collection_id}. It may have been deleted.")
    return collection


def collection_id_of(database: Database, name: str) -> int | None:
    with database.read() as session:
        return session.scalar(select(Collection.id).filter_by(name=checked_name("collection's name", name)))


def list_collections(database: Database) -> list[dict[str, Any]]:
    size = select(func.count()).where(Task.collection_id == Collection.id).scalar_subquery()
    with database.read() as session:
        rows = session.execute(select(Collection, size).order_by(Collection.id))
        return [settings_of(collection) | {"tasks": tasks} for collection, tasks in rows]


def default_settings() -> dict[str, Any]:
    return {name: column.default.arg for name in _SETTINGS if (column := Collection.__table__.c[name]).default}


def settings_of(collection: Collection) -> dict[str, Any]:
    return {name: getattr(collection, name) for name in ("id", *_SETTINGS)}


def save_collection(database: Database, collection_id: int | None, settings: Mapping[str, object]) -> dict[str, Any]:
    """Changes the given settings. Without an id, it makes a new collection."""
    settings = checked_settings(settings if collection_id is not None else {"name": None, **settings})
    with database.write() as session:
        collection = Collection() if collection_id is None else find_collection(session, collection_id)
        name, overlap = settings.get("name", collection.name), collection.overlap
        if name != collection.name and session.scalar(select(Collection.id).filter_by(name=name)):
            raise InputError(f"There is a collection named {name!r} already. Choose another name.")
        for setting, value in settings.items():
            setattr(collection, setting, value)
        session.add(collection)
        session.flush()
        if collection.overlap != overlap:
            recount(session, Task.collection_id == collection.id)
        return settings_of(collection)
