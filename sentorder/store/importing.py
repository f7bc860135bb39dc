"""From a file that has been read to tasks in a collection."""

import random
from collections.abc import Mapping
from typing import Any

from sqlalchemy import select

from sentorder.errors import InputError
from sentorder.store.checks import checked_name
from sentorder.store.collections import collection_id_of, save_collection
from sentorder.store.database import Database
from sentorder.store.tables import Collection, Task
from sentorder.store.tasks import HAS_METADATA, NewTask, add_tasks, in_order, task_key
from sentorder.text.corpus import Entry, Found

_SHOWN = 5


def preview(database: Database, collection: str, found: Found) -> dict[str, Any]:
    """What an import would do."""
    name = checked_name("collection's name", collection)
    with database.read() as session:
        query = select(Task.key, Task.state, HAS_METADATA).join(Collection).where(Collection.name == name)
        stored = session.execute(query).all()
    states = {key: state for key, state, _ in stored}
    bare = {key for key, _, has_metadata in stored if not has_metadata}
    entries = {task_key(entry.sentences, entry.key): entry for entry in reversed(found.entries)}  # the first one counts
    new = [entry for key, entry in entries.items() if key not in states]
    notes = list(found.notes)
    if plain := sum(bool(entry.gold) and states.get(key, "gold") != "gold" for key, entry in entries.items()):
        notes.append(f"{plain:,} of the gold passages are already there as ordinary tasks, and stay so.")
    return {
        "new": len(new),
        "gold": sum(bool(entry.gold) for entry in new),
        "repeated": len(found.entries) - len(new),
        "with_also": sum(bool(entry.also) for entry in new),
        "with_suggestion": sum(bool(entry.suggestion) for entry in new),
        "given_metadata": sum(bool(entry.metadata) and key in bare for key, entry in entries.items()),
        "unusable": len(found.problems),
        "problems": found.problems[:_SHOWN],
        "notes": notes,
        "columns": found.columns,
        "is_prose": found.is_prose,
        "sample": [{"id": entry.key, "items": entry.sentences, "gold": entry.gold} for entry in found.entries[:_SHOWN]],
    }


def check_usable(found: Found, name: str, *, skip_unusable: bool, remedy: str) -> None:
    if found.problems and not (skip_unusable and found.entries):
        others = f" {len(found.problems) - 1:,} more cannot be used either." if len(found.problems) > 1 else ""
        advice = f"Mend the file, or {remedy}" if found.entries else "Mend the file"
        raise InputError(f"{name}, {found.problems[0]}{others} Nothing was imported. {advice}.")


def import_tasks(database: Database, collection: str, found: Found, settings: Mapping[str, object]) -> dict[str, Any]:
    """All or none. Returns what it did, in the form of a preview. `settings` are changes to the collection."""
    if settings:  # first, so that no task is served under the old ones
        save_collection(database, collection_id_of(database, collection), {"name": collection, **settings})
    report = preview(database, collection, found)
    added = add_tasks(database, collection, map(_new_task, found.entries))
    counts = {"new": added, "repeated": len(found.entries) - added}  # another import may have come between
    return report | counts | {"collection_id": collection_id_of(database, collection)}


def _new_task(entry: Entry) -> NewTask:
    """Annotators' browsers get the items as stored, so a task is not stored in an order that is known to be right."""
    places = list(range(len(entry.sentences)))
    also = [places, *entry.also] if entry.also and not entry.gold else entry.also  # "other" orders than its own
    is_right = places in (entry.gold, *also)
    shuffle = random.Random(task_key(entry.sentences, entry.key)).sample(places, len(places)) if is_right else places

    def moved(order: list[int]) -> list[int]:
        return [shuffle.index(place) for place in order]

    gold, suggestion = (order and moved(order) for order in (entry.gold, entry.suggestion))
    return NewTask(in_order(entry.sentences, shuffle), entry.key, gold, [*map(moved, also)], suggestion, entry.metadata)
