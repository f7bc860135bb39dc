"""Alembic's entry point. The store hands it an open transaction.

To draft a migration after a change to tables.py, run this against a database of the last release:

    alembic -x db=PATH revision --autogenerate --rev-id 0002 -m "What changes"
"""

from alembic import context
from sqlalchemy import Connection

from sentorder.store.database import Database
from sentorder.store.tables import Base


def run(connection: Connection) -> None:
    context.configure(connection, target_metadata=Base.metadata, transactional_ddl=True)
    context.run_migrations()


if given := context.config.attributes.get("connection"):
    run(given)
else:
    with Database(context.get_x_argument(as_dictionary=True)["db"]).write() as session:
        run(session.connection())
