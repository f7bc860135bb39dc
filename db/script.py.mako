"""${message}"""

import sqlalchemy as sa
from alembic import op

revision = "${up_revision}"
down_revision = "${down_revision}"


def upgrade() -> None:
    # On SQLite, batch_alter_table drops the table, and the cascade would empty its children. Add columns in place.
    ${upgrades if upgrades else "pass"}
