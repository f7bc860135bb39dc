"""The other fields of imported rows: which of them annotators see, and finding tasks by them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Text, case, cast, exists, func, select, true
from sqlalchemy.orm import Session

from sentorder.errors import InputError
from sentorder.store.checks import checked_text, normalized
from sentorder.store.database import Database
from sentorder.store.tables import Collection, Task, find

MAX_FILTERS = 20
MAX_VALUES = 200  # that are offered for a filter
LONGEST_VALUE = 200

TELLS_ORDER, TELLS_GOLD = "order", "gold"  # why annotators do not see a field, unless it is chosen

_TELLING_NAME = re.compile(
    r"order|gold|answer|solution|correct|truth|target|original|predict|suggest|confiden|rank|permut|shuffl|sequence"
    r"|position|annotat|adjudicat|settled|task.?id|(?:first|last).?(?:sent|item|line)|opening|ending|summary",
    re.IGNORECASE,
)


def tells_order(name: str, value: Any, items: Sequence[str]) -> bool:
    """By its name, or as a list, as a number or letter for each sentence, or by quoting one."""
    if isinstance(value, list | dict) or _TELLING_NAME.search(name) or str(value).lower() == "gold":
        return True
    text = normalized(str(value)).casefold()
    words = re.findall(r"\w+", text)
    symbols = [*words[0]] if len(words) == 1 else [word.lstrip("s") for word in words]
    if len(symbols) == len(items) and any(
        set(symbols) == {name_of(first + at) for at in range(len(items))}
        for name_of, first in ((str, 0), (str, 1), (chr, ord("a")))
    ):
        return True
    return text.startswith(("[", "{")) or (
        len(words) > 1 and any(normalized(item).casefold()[:40].rstrip(".!?") in text for item in items)
    )


def telling_fields(tasks: Iterable[Mapping[str, Any]]) -> dict[str, bool]:
    """Each field of these rows, and whether it may give an order away."""
    fields: dict[str, bool] = {}
    for task in tasks:
        for name, value in task["metadata"].items():
            fields[name] = fields.get(name) or tells_order(name, value, task["items"])
    return fields


def note_fields(session: Session, collection: Collection, telling: Mapping[str, bool]) -> None:
    """After an import. A field that only gold tasks have, or only the others, would show which tasks are gold."""
    if not (names := [*collection.fields, *telling]):
        return
    pairs, _ = _pairs(session)
    is_here, is_gold = Task.collection_id == collection.id, Task.state == "gold"
    kinds = set(session.scalars(select(is_gold).where(is_here).distinct()))
    found = select(pairs.c.key, is_gold).join_from(Task, pairs, true()).where(is_here).distinct()
    having = set(map(tuple, session.execute(found))) if len(kinds) > 1 else None

    def risk(name: str) -> str:
        if telling.get(name) or collection.fields.get(name) == TELLS_ORDER:
            return TELLS_ORDER
        return "" if having is None or {(name, True), (name, False)} <= having else TELLS_GOLD

    collection.fields = {name: risk(name) for name in names}


def shown_fields(collection: Collection) -> list[str]:
    """Those that were chosen. Until then, the harmless ones, and in blind mode none."""
    if collection.shown_fields is not None:
        return collection.shown_fields
    return [name for name, risk in collection.fields.items() if not (risk or collection.blind)]


def matching(session: Session, filters: Sequence[str]) -> list[ColumnElement[bool]]:
    """Each filter reads name=value."""
    if len(filters) > MAX_FILTERS:
        raise InputError(f"There are {len(filters):,} filters, and the limit is {MAX_FILTERS}.")
    if bad := [one for one in filters if "=" not in one]:
        raise InputError(f"The filter {bad[0][:40]!r} must read name=value, as in genre=news.")
    pairs, value = _pairs(session)
    stated = cast(pairs.c.key, Text) + "=" + value
    return [exists().select_from(pairs).where(stated == checked_text("filter", one, 2000)) for one in filters]


def common_values(database: Database, collection_id: int, name: str) -> list[dict[str, Any]]:
    with database.read() as session:
        pairs, value = _pairs(session)
        is_here = Task.collection_id == find(session, Collection, collection_id).id
        query = select(value.label("text"), func.count().label("tasks")).join_from(Task, pairs, true())
        query = query.where(
            is_here, pairs.c.key == checked_text("name", name, 2000), func.length(value) <= LONGEST_VALUE
        )
        rows = session.execute(query.group_by("text").order_by(func.count().desc(), "text").limit(MAX_VALUES))
        return [{"value": text, "tasks": tasks} for text, tasks in rows]


def _pairs(session: Session) -> tuple[Any, ColumnElement[str]]:
    """The enclosing query's task's fields as a table with a `key`, and each one's value as text."""
    if session.get_bind().dialect.name != "sqlite":
        pairs = func.json_each_text(Task.meta).table_valued("key", "value")
        return pairs, cast(pairs.c.value, Text)
    pairs = func.json_each(Task.meta).table_valued("key", "value", "type")
    return pairs, case((pairs.c.type.in_(["true", "false"]), pairs.c.type), else_=cast(pairs.c.value, Text))
