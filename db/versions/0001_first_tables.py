"""The first tables."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "collections",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("name", sa.Text, nullable=False, unique=True),
        sa.Column("guidelines", sa.Text, nullable=False),
        sa.Column("queue", sa.Text, nullable=False),
        sa.Column("overlap", sa.Integer, nullable=False),
        sa.Column("gold_every", sa.Integer, nullable=False),
        sa.Column("blind", sa.Boolean, nullable=False),
        sa.Column("paused", sa.Boolean, nullable=False),
        sa.Column("created_at", sa.DateTime, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "tasks",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("collection_id", sa.Integer, sa.ForeignKey("collections.id", ondelete="CASCADE"), nullable=False),
        sa.Column("key", sa.Text, nullable=False),
        sa.Column("source_id", sa.Text),
        sa.Column("items", sa.JSON, nullable=False),
        sa.Column("gold", sa.JSON),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("lot", sa.Double, nullable=False),
        sa.Column("suggestion", sa.JSON),
        sa.Column("confidence", sa.Double),
        sa.Column("model_version", sa.Text),
        sa.Column("created_at", sa.DateTime, nullable=False),
        sa.UniqueConstraint("collection_id", "key"),
        sa.Index("ix_tasks_collection_id_state_confidence_id", "collection_id", "state", "confidence", "id"),
        sa.Index("ix_tasks_collection_id_state_id", "collection_id", "state", "id"),
        sa.Index("ix_tasks_collection_id_state_lot", "collection_id", "state", "lot"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "leases",
        sa.Column("task_id", sa.Integer, sa.ForeignKey("tasks.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("annotator", sa.Text, primary_key=True, index=True),
        sa.Column("draft", sa.JSON),
        sa.Column("taken_at", sa.DateTime, nullable=False),
        sa.Column("expires_at", sa.DateTime, nullable=False),
    )
    op.create_table(
        "annotations",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("task_id", sa.Integer, sa.ForeignKey("tasks.id", ondelete="CASCADE"), nullable=False),
        sa.Column("annotator", sa.Text, nullable=False),
        sa.Column("revision", sa.Integer, nullable=False),
        sa.Column("current", sa.Boolean, nullable=False),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("order", sa.JSON),
        sa.Column("shown", sa.JSON, nullable=False),
        sa.Column("suggestion", sa.JSON),
        sa.Column("model_version", sa.Text),
        sa.Column("seconds", sa.Double),
        sa.Column("comment", sa.Text, nullable=False),
        sa.Column("request_id", sa.Text),
        sa.Column("created_at", sa.DateTime, nullable=False),
        sa.UniqueConstraint("task_id", "annotator", "revision"),
        sa.Index("ix_annotations_annotator_id", "annotator", "id"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "adjudications",
        sa.Column("task_id", sa.Integer, sa.ForeignKey("tasks.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("order", sa.JSON),
        sa.Column("adjudicator", sa.Text, nullable=False),
        sa.Column("comment", sa.Text, nullable=False),
        sa.Column("created_at", sa.DateTime, nullable=False),
    )
    op.create_table(
        "users",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("role", sa.Text, nullable=False),
        sa.Column("password_hash", sa.Text, nullable=False),
        sa.Column("created_at", sa.DateTime, nullable=False),
    )
    op.create_table(
        "tokens",
        sa.Column("digest", sa.Text, primary_key=True),
        sa.Column("user_name", sa.Text, sa.ForeignKey("users.name", ondelete="CASCADE"), nullable=False),
        sa.Column("expires_at", sa.DateTime),
    )
