"""Several right orders, metadata, assigned annotators, and disputes that are known without reading the answers."""

from collections import Counter, defaultdict

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    for table in ("tasks", "annotations", "adjudications", "past_adjudications"):
        op.add_column(table, sa.Column("also", sa.JSON, nullable=False, server_default="[]"))
    op.add_column("tasks", sa.Column("leading_votes", sa.Integer))
    op.add_column("tasks", sa.Column("metadata", sa.JSON, nullable=False, server_default="{}"))
    op.add_column("adjudications", sa.Column("settlement", sa.Text))
    op.add_column("collections", sa.Column("annotators", sa.JSON, nullable=False, server_default="[]"))
    op.add_column("collections", sa.Column("fields", sa.JSON, nullable=False, server_default="{}"))
    op.add_column("collections", sa.Column("shown_fields", sa.JSON))
    _count_votes()


def _count_votes() -> None:
    query = sa.text(
        'SELECT t.id, t.items, a."order" FROM tasks t JOIN annotations a ON a.task_id = t.id '
        "WHERE a.\"current\" AND a.status != 'skipped'"
    )
    votes: dict[int, Counter[tuple[str, ...]]] = defaultdict(Counter)
    for task, items, order in op.get_bind().execute(query.columns(id=sa.Integer, items=sa.JSON, order=sa.JSON)):
        votes[task][tuple(items[index] for index in order or [])] += 1
    ranked = {task: sorted(cast.values(), reverse=True) for task, cast in votes.items() if len(cast) > 1}
    if rows := [{"id": task, "votes": first if first > second else 0} for task, (first, second, *_) in ranked.items()]:
        op.get_bind().execute(sa.text("UPDATE tasks SET leading_votes = :votes WHERE id = :id"), rows)
