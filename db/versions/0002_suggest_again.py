"""Tasks that no one has seen lose the former shipped model's suggestions, so that the present one makes its own."""

from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.execute(
        "UPDATE tasks SET suggestion = NULL, confidence = NULL, model_version = NULL WHERE model_version = 'shipped' "
        "AND id NOT IN (SELECT task_id FROM leases) AND id NOT IN (SELECT task_id FROM annotations)"
    )
