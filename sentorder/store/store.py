"""Store: a database that is ready for use."""

import sys
from collections.abc import Iterable
from contextlib import closing, suppress
from pathlib import Path

from sentorder.errors import InputError
from sentorder.runtime.paths import make_private
from sentorder.store.backups import back_up
from sentorder.store.corrections import Correction, Settled, settled_orders
from sentorder.store.database import Database
from sentorder.store.migrations import exists, migrate, newest_revision, revision_of
from sentorder.store.tasks import NewTask, add_tasks


class Store(Database):
    """Opens an SQLite file or a PostgreSQL URL; by default, a file in SENTORDER_HOME. Threads may share it.

    A new database gets its tables, if `create`. An older one is backed up, then migrated. A newer one is refused.
    """

    def __init__(self, url_or_path: str | Path | None = None, *, create: bool = True) -> None:
        super().__init__(url_or_path)
        with self.opening(), closing(self):  # connections are made again as they are needed
            if not (create or exists(self)):
                raise InputError(f"There is no database at {self.name}. Check --db.")
            self._prepare()
        make_private()

    def _prepare(self) -> None:
        if self.is_sqlite:
            Path(self.name).parent.mkdir(parents=True, exist_ok=True)
            with suppress(FileExistsError):
                Path(self.name).touch(0o600, exist_ok=False)
        revision = revision_of(self)
        if revision != newest_revision():
            if revision:
                print(f"Upgrading the database. Its backup is {back_up(self)}", file=sys.stderr)
            migrate(self)
        if self.is_sqlite:
            with self.engine.connect() as connection:
                connection.exec_driver_sql("PRAGMA journal_mode=WAL")

    def add_tasks(self, collection: str, tasks: Iterable[NewTask]) -> int:
        """Adds all or none, and makes the collection if need be. Returns how many were not there before."""
        return add_tasks(self, collection, tasks)

    def corrections(self, *collection_ids: int) -> list[Correction]:
        """Each passage that has a settled order, once. From all collections, unless some are named."""
        return self.settled(*collection_ids).corrections

    def settled(self, *collection_ids: int) -> Settled:
        with self.read() as session:
            return settled_orders(session, collection_ids)
