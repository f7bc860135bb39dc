"""Runs the Alembic migrations in db/."""

from functools import cache
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import inspect

from sentorder.errors import InputError
from sentorder.store.database import Database

_PACKAGE = Path(__file__).parents[1]

# A wheel carries them inside the package; a checkout keeps them beside it.
FOLDER = _PACKAGE / "db" if (_PACKAGE / "db").is_dir() else _PACKAGE.parent / "db"


@cache
def _revisions(folder: Path) -> list[str]:
    """The newest comes first."""
    return [script.revision for script in ScriptDirectory(folder).walk_revisions()]


def newest_revision() -> str:
    return _revisions(FOLDER)[0]


def revision_of(database: Database) -> str | None:
    """None for an empty database. One that this release cannot use is refused, and nothing is written to it."""
    with database.read() as session:
        revision = MigrationContext.configure(session.connection()).get_current_revision()
        if revision is None and inspect(session.connection()).get_table_names():
            raise InputError(f"{database.name} holds another program's tables. Give sentorder a database of its own.")
    if revision is not None and revision not in _revisions(FOLDER):
        raise InputError(
            f"{database.name} was written by a newer release of sentorder (format {revision}), so it is left as it is. "
            "Upgrade sentorder."
        )
    return revision


def exists(database: Database) -> bool:
    """Asking makes no file."""
    with database.opening():
        return (not database.is_sqlite or Path(database.name).exists()) and bool(revision_of(database))


def migrate(database: Database, revision: str = "head") -> None:
    """Whole or not at all."""
    config = Config()
    config.set_main_option("script_location", str(FOLDER).replace("%", "%%"))
    with database.write() as session:
        config.attributes["connection"] = session.connection()
        command.upgrade(config, revision)
