"""Annotations and settled orders as files."""

import json
from collections.abc import Iterable, Iterator
from typing import IO, Any

from sqlalchemy import ColumnElement, select, true
from sqlalchemy.orm import Session

from sentorder.errors import check_choice
from sentorder.files.spreadsheets import write_csv, write_xlsx
from sentorder.store.corrections import settled_orders
from sentorder.store.database import Database
from sentorder.store.tables import Adjudication, Annotation, Collection, Task, find
from sentorder.store.tasks import in_order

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
)
_FIELDS = [*(column.key for column in _COLUMNS[:7]), "sentences", *(column.key for column in _COLUMNS[7:])]
_CORPUS_FIELDS = ["id", "sentences", "task_id", "settled_by"]


def export(
    database: Database,
    stream: IO[bytes],
    format: str,
    collection_id: int | None = None,
    *,
    history: bool = False,
    bom: bool = True,
) -> int:
    """Writes one snapshot, and returns the number of its rows. `history` adds the annotations that edits replaced."""
    check_choice("format", format, FORMATS)
    with database.read() as session:
        chosen = true() if collection_id is None else Task.collection_id == find(session, Collection, collection_id).id
        if format == "corpus":
            return _write_json_lines(stream, _corpus(session, collection_id, chosen))
        rows = _annotations(session, chosen if history else chosen & Annotation.current)
        if format == "jsonl":
            return _write_json_lines(stream, rows)
        if format == "csv":
            return write_csv(stream, _FIELDS, rows, bom=bom)
        settled = _corpus(session, collection_id, chosen)
        return write_xlsx(stream, {"Annotations": (_FIELDS, rows), "Settled orders": (_CORPUS_FIELDS, settled)})[0]


def _annotations(session: Session, which: ColumnElement[bool]) -> Iterator[dict[str, Any]]:
    query = select(*_COLUMNS).select_from(Annotation).join(Task).join(Collection).outerjoin(Adjudication)
    for row in session.execute(query.where(which).order_by(Task.id, Annotation.id).execution_options(yield_per=1000)):
        values = row._asdict()
        values["sentences"] = row.order and in_order(row.items, row.order)
        values["created_at"] = row.created_at.isoformat(timespec="seconds")
        yield {name: values[name] for name in _FIELDS}


def _corpus(session: Session, collection_id: int | None, chosen: ColumnElement[bool]) -> Iterator[dict[str, Any]]:
    source_ids = {row.id: row.source_id for row in session.execute(select(Task.id, Task.source_id).where(chosen))}
    for settled in sorted(settled_orders(session, collection_id), key=lambda settled: settled.task_id):
        name = source_ids[settled.task_id] or f"task-{settled.task_id}"
        yield dict(zip(_CORPUS_FIELDS, (name, settled.sentences, settled.task_id, settled.source), strict=True))


def _write_json_lines(stream: IO[bytes], rows: Iterable[dict[str, Any]]) -> int:
    count = 0
    for row in rows:
        # Many readers would end a line at these three.
        line = json.dumps(row, ensure_ascii=False).translate({0x85: r"\u0085", 0x2028: r"\u2028", 0x2029: r"\u2029"})
        stream.write(line.encode() + b"\n")
        count += 1
    return count
