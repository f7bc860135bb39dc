"""A backup is an SQLite file, whichever database it came from."""

import sqlite3
import tempfile
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from sqlalchemy import JSON, Connection, MetaData, Table, func, select
from sqlalchemy.exc import DBAPIError

from sentorder.errors import InputError
from sentorder.runtime.paths import home
from sentorder.store.database import Database, cause_of
from sentorder.store.migrations import exists, migrate, revision_of
from sentorder.store.tables import now


def back_up(database: Database, path: Path | None = None) -> Path:
    """Copies one snapshot while others go on writing. The file appears only once it is whole."""
    with database.opening():
        if not exists(database):
            raise InputError(f"There is nothing to back up at {database.name}. Check --db.")
        path = (path or _folder_for(database)).expanduser()
    if path.is_dir():
        path /= f"sentorder-{now():%Y%m%d-%H%M%S-%f}.db"
    if path.exists():
        raise InputError(f"{path} exists already, and a backup replaces nothing. Choose another name.")
    try:
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".backup-") as folder:
            unfinished = Path(folder, "backup.db")
            unfinished.touch(0o600)
            (_copy_pages if database.is_sqlite else _copy_from_postgresql)(database, unfinished)
            unfinished.replace(path)
    except (DBAPIError, sqlite3.Error, OSError) as error:
        raise InputError(f"Cannot write {path}: {cause_of(error)}. Choose another place.") from None
    return path


def restore(path: Path, open_target: Callable[[], Database]) -> None:
    """Fills an empty store, which is opened once the backup is known to be good. The backup is only read."""
    with tempfile.TemporaryDirectory() as folder, closing(Database(Path(folder, "copy.db"))) as copy:
        try:
            with closing(Database(path)) as backup:
                if not (path.is_file() and revision_of(backup)):
                    raise InputError(f"There is no sentorder backup at {path}. Check the name.")
                _copy_pages(backup, Path(copy.name))
            migrate(copy)
            with closing(open_target()) as target:
                _copy_rows(copy, target)
        except (DBAPIError, sqlite3.Error) as error:
            raise InputError(f"Cannot restore {path}: {cause_of(error)}. Try another backup.") from None


def _folder_for(database: Database) -> Path:
    folder = (Path(database.name).parent if database.is_sqlite else home()) / "backups"
    folder.mkdir(0o700, parents=True, exist_ok=True)
    return folder


def _copy_pages(database: Database, path: Path) -> None:
    with closing(sqlite3.connect(database.name)) as source, closing(sqlite3.connect(path)) as copy:
        source.backup(copy)
        copy.execute("PRAGMA journal_mode=DELETE")  # one file, which can be read from a read-only disk


def _copy_from_postgresql(database: Database, path: Path) -> None:
    with closing(Database(path)) as copy:
        migrate(copy, revision_of(database) or "head")
        _copy_rows(database, copy)


def _copy_rows(source: Database, target: Database) -> None:
    """Both are at the same revision, which may be older than tables.py."""
    with source.read() as reading, target.write() as writing:
        originals = _tables(reading.connection())
        for name, table in _tables(writing.connection()).items():
            if writing.scalar(select(func.count()).select_from(table)):
                raise InputError(f"{target.name} is not empty, and restoring replaces nothing. Name a new one in --db.")
            for rows in reading.execute(select(originals[name]).execution_options(yield_per=2000)).partitions():
                writing.execute(table.insert(), [row._asdict() for row in rows])
            if "id" in table.c and not target.is_sqlite:  # or new rows would be numbered from 1 again
                writing.execute(select(func.setval(func.pg_get_serial_sequence(name, "id"), func.max(table.c.id))))


def _tables(connection: Connection) -> dict[str, Table]:
    """Parents come before their children."""
    metadata = MetaData()
    metadata.reflect(connection)
    for table in metadata.tables.values():
        for column in table.c:
            if isinstance(column.type, JSON):
                column.type = JSON(none_as_null=True)
    return {table.name: table for table in metadata.sorted_tables if table.name != "alembic_version"}
