"""Each task's agreement is stored, so that a large collection's is only a mean."""

from collections import defaultdict

import sqlalchemy as sa
from alembic import op

from sentorder.store.agreement import task_agreement
from sentorder.store.votes import ballot

revision = "0005"
down_revision = "0004"

_FIGURES = ("tau", "w", "chance_w", "same")


def upgrade() -> None:
    tasks = _create("task_agreements", *(sa.Column(name, sa.Double, nullable=False) for name in _FIGURES))
    names = (sa.Column(name, sa.Text, primary_key=True) for name in ("first", "second"))
    pairs = _create("pair_agreements", *names, sa.Column("tau", sa.Double, nullable=False))
    op.create_index(None, "pair_agreements", ["collection_id", "first", "second", "tau"])
    query = sa.text(
        'SELECT t.id, t.collection_id, a.annotator, t.items, a."order", a.also '
        'FROM tasks t JOIN annotations a ON a.task_id = t.id WHERE a."current" AND a."order" IS NOT NULL'
    )
    answers: dict[tuple[int, int], dict] = defaultdict(dict)
    typed = query.columns(items=sa.JSON, order=sa.JSON, also=sa.JSON)
    for task, collection, name, *answer in op.get_bind().execute(typed):
        answers[task, collection][name] = ballot(*answer)
    task_rows, pair_rows = [], []
    for (task, collection), orders in answers.items():
        if len(orders) > 1:
            key, agreed = {"task_id": task, "collection_id": collection}, task_agreement(orders)
            task_rows.append(key | {name: getattr(agreed, name) for name in _FIGURES})
            pair_rows += [key | {"first": a, "second": b, "tau": tau} for (a, b), tau in agreed.pairs.items()]
    op.bulk_insert(tasks, task_rows)
    op.bulk_insert(pairs, pair_rows)


def _create(name: str, *columns: sa.Column) -> sa.Table:
    task = sa.Column("task_id", sa.Integer, sa.ForeignKey("tasks.id", ondelete="CASCADE"), primary_key=True)
    return op.create_table(name, task, sa.Column("collection_id", sa.Integer, nullable=False), *columns)
