"""Replaced drafts and decisions are kept, a name in any letter case is one person, and time counts once."""

import re
from itertools import groupby, pairwise

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("leases", sa.Column("draft_revision", sa.Integer, nullable=False, server_default="0"))
    op.add_column("leases", sa.Column("tab", sa.Integer))
    op.add_column("adjudications", sa.Column("earlier_gold", sa.JSON))
    _create_history(
        "past_drafts",
        sa.Column("annotator", sa.Text, nullable=False),
        sa.Column("draft", sa.JSON, nullable=False),
        sa.Column("tab", sa.Integer),
    )
    _create_history(
        "past_adjudications",
        sa.Column("order", sa.JSON),
        sa.Column("adjudicator", sa.Text, nullable=False),
        sa.Column("comment", sa.Text, nullable=False),
        sa.Column("created_at", sa.DateTime, nullable=False),
    )
    op.create_table(
        "spellings", sa.Column("folded", sa.Text, primary_key=True), sa.Column("name", sa.Text, nullable=False)
    )
    _count_time_once()
    _merge_names()
    # There is no telling which edits were abandoned.
    _end_leases(
        "EXISTS (SELECT 1 FROM annotations a WHERE a.task_id = leases.task_id AND a.annotator = leases.annotator)"
    )


def _create_history(name: str, *columns: sa.Column) -> None:
    task = sa.Column("task_id", sa.Integer, sa.ForeignKey("tasks.id", ondelete="CASCADE"), nullable=False, index=True)
    op.create_table(name, sa.Column("id", sa.Integer, primary_key=True), task, *columns)


def _run(statement: str, **values: object) -> sa.CursorResult:
    return op.get_bind().execute(sa.text(statement), values)


def _count_time_once() -> None:
    """The page, known by the form of its request ids, began an edit's clock at the time of the answer before."""
    rows = _run("SELECT id, revision, seconds, request_id FROM annotations ORDER BY task_id, annotator, revision")
    for before, row in pairwise(rows.all()):
        is_edit_by_page = row.revision > 1 and re.fullmatch(r"\d{5,10}-\d{5,10}-\d{5,10}", row.request_id or "")
        if is_edit_by_page and before.seconds and (row.seconds or 0) >= before.seconds:
            own = round(row.seconds - before.seconds, 1)
            _run("UPDATE annotations SET seconds = :own WHERE id = :id", own=own, id=row.id)


def _merge_names() -> None:
    """The first spelling stands for the others, but an account's name is never changed."""
    accounts = _run("SELECT name FROM users ORDER BY created_at").scalars().all()
    answered = _run("SELECT annotator FROM annotations GROUP BY annotator ORDER BY min(id)").scalars().all()
    leased = _run("SELECT annotator FROM leases ORDER BY taken_at").scalars().all()
    spellings: dict[str, str] = {}
    for name in dict.fromkeys([*accounts, *answered, *leased]):
        usual = spellings.setdefault(name.casefold(), name)
        if name != usual and name not in accounts:
            _merge(name, usual)
    for folded, name in spellings.items():
        _run("INSERT INTO spellings VALUES (:folded, :name)", folded=folded, name=name)


def _merge(other: str, usual: str) -> None:
    """Where both answered, the later answer is an edit of the earlier. A skip replaces no answer."""
    rows = _run(
        "SELECT id, task_id FROM annotations WHERE annotator IN (:other, :usual) "
        "AND task_id IN (SELECT task_id FROM annotations WHERE annotator = :other) "
        "ORDER BY task_id, \"current\" AND status != 'skipped', id",
        other=other,
        usual=usual,
    )
    for task, group in groupby(rows.all(), lambda row: row.task_id):
        ids = [row.id for row in group]
        for number, id_ in enumerate(ids, start=1):  # below zero at first, since revisions are unique
            change = 'UPDATE annotations SET annotator = :usual, revision = :number, "current" = :last WHERE id = :id'
            _run(change, usual=usual, number=-number, last=id_ == ids[-1], id=id_)
        _run("UPDATE annotations SET revision = -revision WHERE task_id = :task AND revision < 0", task=task)
        _run(
            "UPDATE tasks SET state = 'open' WHERE id = :task AND state = 'done' "
            "AND NOT EXISTS (SELECT 1 FROM adjudications WHERE task_id = :task) "
            "AND (SELECT count(*) FROM annotations WHERE task_id = :task AND \"current\" AND status != 'skipped') "
            "< (SELECT overlap FROM collections WHERE id = tasks.collection_id)",
            task=task,
        )
    both = "annotator = :other AND task_id IN (SELECT task_id FROM leases WHERE annotator = :usual)"
    _end_leases(both, other=other, usual=usual)
    for table in ("leases", "past_drafts"):
        _run(f"UPDATE {table} SET annotator = :usual WHERE annotator = :other", other=other, usual=usual)


def _end_leases(which: str, **values: object) -> None:
    """Their drafts are set aside."""
    drafts = f"SELECT task_id, annotator, draft FROM leases WHERE draft IS NOT NULL AND {which}"
    _run(f"INSERT INTO past_drafts (task_id, annotator, draft) {drafts}", **values)
    _run(f"DELETE FROM leases WHERE {which}", **values)
