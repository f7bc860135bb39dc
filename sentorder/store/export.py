"""Annotations and settled orders as files."""

import heapq
import json
from collections.abc import Iterable, Iterator
from typing import IO, Any, NamedTuple

from sqlalchemy import ColumnElement, exists, select, true
from sqlalchemy.orm import Session

from sentorder.errors import check_choice
from sentorder.files.spreadsheets import Rows, write_csv, write_xlsx
from sentorder.store.corrections import Correction, Settled, settled_orders
from sentorder.store.database import Database
from sentorder.store.tables import Adjudication, Annotation, Collection, PastAdjudication, Task, find
from sentorder.store.tasks import in_order
from sentorder.text.corpus.extras import METADATA_PREFIX

FORMATS = {"jsonl": ".jsonl", "csv": ".csv", "xlsx": ".xlsx", "corpus": ".corpus.jsonl"}  # with their files' endings

_COLUMNS = (
    Annotation.task_id,
    Task.source_id,
    Collection.name.label("collection"),
    Annotation.annotator,
    Annotation.status,
    Task.items,
    Annotation.order,
    Annotation.comment,
    Annotation.seconds,
    Annotation.created_at,
    Annotation.shown,
    Annotation.suggestion,
    Annotation.model_version,
    Annotation.revision,
    Annotation.current,
    Task.gold,
    Adjudication.adjudicator,
    Adjudication.order.label("adjudicated_order"),
    Adjudication.comment.label("adjudicator_comment"),
    Annotation.also,
    Adjudication.also.label("adjudicated_also"),
    Task.also.label("imported_also"),
    Task.meta.label("metadata"),
)
_FIELDS = [*(column.key for column in _COLUMNS[:7]), "sentences", *(column.key for column in _COLUMNS[7:])]
_CORPUS_FIELDS = ["id", "sentences", "task_id", "settled_by", "also", "metadata"]
_METADATA_COLUMNS = 200


class Exported(NamedTuple):
    rows: int
    disputed: int  # passages that the settled orders leave out


def export(
    database: Database,
    stream: IO[bytes],
    format: str,
    collection_id: int | None = None,
    *,
    history: bool = False,
    bom: bool = True,
) -> Exported:
    """Writes one snapshot. `history` adds the annotations and the decisions that were replaced."""
    check_choice("format", format, FORMATS)
    try:
        with database.read() as session:
            ids = [] if collection_id is None else [find(session, Collection, collection_id).id]
            chosen = Task.collection_id.in_(ids) if ids else true()
            known = session.scalars(select(Collection).where(Collection.id.in_(ids) if ids else true()).order_by("id"))
            names = list(dict.fromkeys(name for collection in known for name in collection.fields))
            settled = settled_orders(session, ids) if format in ("corpus", "xlsx") else Settled([], 0)
            corpus, rows = _corpus(session, settled.corrections, chosen), _rows(session, chosen, history)
            if format == "csv":
                count = write_csv(stream, *_spread(_FIELDS, rows, names), bom=bom)
            elif format == "xlsx":
                sheets = _spread(_FIELDS, rows, names), _spread(_CORPUS_FIELDS, corpus, names)
                count, _ = write_xlsx(stream, dict(zip(("Annotations", "Settled orders"), sheets, strict=True)))
            else:
                count = _write_json_lines(stream, corpus if format == "corpus" else rows)
            return Exported(count, settled.disputed)
    finally:
        database.empty_log()  # the snapshot kept there whatever was deleted meanwhile


def _rows(session: Session, chosen: ColumnElement[bool], history: bool) -> Iterator[dict[str, Any]]:
    """A decision stands in its task's annotations. One that has none to stand in gets a row without an annotator."""
    is_unanswered = ~exists().where(Annotation.task_id == Task.id)
    yield from heapq.merge(
        _annotations(session, chosen if history else chosen & Annotation.current),
        _decisions(session, PastAdjudication, chosen) if history else [],
        _decisions(session, Adjudication, chosen & is_unanswered),
        key=lambda row: row["task_id"],
    )


def _decisions(
    session: Session, table: type[Adjudication | PastAdjudication], which: ColumnElement[bool]
) -> Iterator[dict[str, Any]]:
    query: Any = select(table, Task).join(Task).where(which).order_by(Task.id, table.created_at)
    for decision, task in session.execute(query).all():
        yield dict.fromkeys(_FIELDS) | {
            "task_id": task.id,
            "source_id": task.source_id,
            "collection": task.collection.name,
            "items": task.items,
            "created_at": decision.created_at.isoformat(timespec="seconds"),
            "current": table is Adjudication,
            "gold": task.gold,
            "adjudicator": decision.adjudicator,
            "adjudicated_order": decision.order,
            "adjudicator_comment": decision.comment,
            "adjudicated_also": decision.also,
            "imported_also": task.also,
            "metadata": task.meta,
        }


def _annotations(session: Session, which: ColumnElement[bool]) -> Iterator[dict[str, Any]]:
    query = select(*_COLUMNS).select_from(Annotation).join(Task).join(Collection).outerjoin(Adjudication)
    for row in session.execute(query.where(which).order_by(Task.id, Annotation.id).execution_options(yield_per=1000)):
        values = row._asdict()
        values["sentences"] = row.order and in_order(row.items, row.order)
        values["created_at"] = row.created_at.isoformat(timespec="seconds")
        yield {name: values[name] for name in _FIELDS}


def _corpus(session: Session, corrections: list[Correction], chosen: ColumnElement[bool]) -> Iterator[dict[str, Any]]:
    source_ids = {row.id: row.source_id for row in session.execute(select(Task.id, Task.source_id).where(chosen))}
    for settled in sorted(corrections, key=lambda settled: settled.task_id):
        name = source_ids[settled.task_id] or f"task-{settled.task_id}"
        values = name, settled.sentences, settled.task_id, settled.source, settled.entry.also, settled.metadata
        yield dict(zip(_CORPUS_FIELDS, values, strict=True))


def _spread(fields: list[str], rows: Iterable[dict[str, Any]], names: list[str]) -> tuple[list[str], Rows]:
    """A table's fields and rows, with a column for each name of the metadata. Past a limit, the rest share the last."""
    columns = {name: METADATA_PREFIX + name for name in names[:_METADATA_COLUMNS]}

    def spread(row: dict[str, Any]) -> dict[str, Any]:
        rest = dict(row["metadata"])
        return (
            row | {column: _cell(rest.pop(name, None)) for name, column in columns.items()} | {"metadata": _cell(rest)}
        )

    return [*fields[:-1], *columns.values(), *fields[-1:] * (len(names) > len(columns))], map(spread, rows)


def _cell(value: object) -> object:
    """A spreadsheet would round a long number, such as an id."""
    is_text = isinstance(value, dict) or (isinstance(value, int) and abs(value) >= 10**15)
    return json.dumps(value, ensure_ascii=False) if is_text else value


def _write_json_lines(stream: IO[bytes], rows: Iterable[dict[str, Any]]) -> int:
    count = 0
    for row in rows:
        # Many readers would end a line at these three.
        line = json.dumps(row, ensure_ascii=False).translate({0x85: r"\u0085", 0x2028: r"\u2028", 0x2029: r"\u2029"})
        stream.write(line.encode() + b"\n")
        count += 1
    return count
