"""Connections and transactions that behave alike on SQLite and PostgreSQL."""

import json
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, nullcontext, suppress
from functools import partial
from pathlib import Path
from typing import Any

from filelock import FileLock
from sqlalchemy import URL, create_engine, event, make_url, text
from sqlalchemy.exc import ArgumentError, DBAPIError
from sqlalchemy.orm import Session

from sentorder.errors import InputError
from sentorder.runtime.paths import home

_WAIT_SECONDS = 120  # for another process's write, such as a large import
_RETRY_SECONDS = 0.25
_WRITERS_LOCK = 0x53454E54  # any number that no other program uses for an advisory lock


class Database:
    def __init__(self, url_or_path: str | Path | None = None) -> None:
        self.url = _parse(url_or_path)
        self.is_sqlite = self.url.drivername == "sqlite"
        self.engine = create_engine(
            self.url,
            connect_args={"timeout": _WAIT_SECONDS} if self.is_sqlite else {"connect_timeout": 10},
            json_serializer=partial(json.dumps, ensure_ascii=False),
            hide_parameters=True,  # users' text stays out of the log
            pool_pre_ping=not self.is_sqlite,
            max_overflow=45,
        )
        self.on_erase: list[Callable[[set[str]], None]] = []  # each is told the keys of the passages that have gone
        self._threads_lock = threading.Lock()
        self._processes_lock = FileLock(f"{self.name}-lock", mode=0o600) if self.is_sqlite else nullcontext()
        self._log_holds_erased = False
        if self.is_sqlite:
            event.listen(self.engine, "connect", _set_up_sqlite)

    @property
    def name(self) -> str:
        """For messages. It holds no password."""
        if self.is_sqlite:
            return str(self.url.database)
        return self.url.set(drivername="postgresql").difference_update_query(["password"]).render_as_string()

    @contextmanager
    def read(self) -> Iterator[Session]:
        """One snapshot. It waits for no writer."""
        with Session(self.engine) as session:
            session.execute(text("BEGIN" if self.is_sqlite else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"))
            yield session

    @contextmanager
    def write(self, *, alone: bool = True) -> Iterator[Session]:
        """One transaction, on disk when the block ends. Writers take turns, so what it reads stays true. Never nest it.

        With `alone=False`, PostgreSQL lets others write meanwhile.
        """
        turn = self._turn() if self.is_sqlite else nullcontext()
        with turn, Session(self.engine, expire_on_commit=False) as session, session.begin():
            if self.is_sqlite:
                session.execute(text("BEGIN IMMEDIATE"))
            elif alone:
                session.execute(text(f"SELECT pg_advisory_xact_lock({_WRITERS_LOCK})"))
            yield session

    @contextmanager
    def erase(self) -> Iterator[tuple[Session, set[str]]]:
        """A `write` that deletes text, which then leaves SQLite's log too. Add deleted passages' keys to the set."""
        passages: set[str] = set()
        with self.write() as session:
            yield session, passages
        self._log_holds_erased = self.is_sqlite
        self._keep_emptying_log()
        for listener in self.on_erase if passages else ():
            listener(passages)

    def empty_log(self) -> None:
        """Of erased text, if there is any and no reader is in the way."""
        if not self._log_holds_erased:
            return
        existing = f"{Path(self.name).as_uri()}?mode=rw"
        with self._turn(), closing(sqlite3.connect(existing, timeout=0.01, uri=True)) as connection:
            self._log_holds_erased = bool(connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0])

    def _keep_emptying_log(self) -> None:
        """The reader may be another process's, which tells no one when it ends."""
        with suppress(sqlite3.Error, OSError):  # the next erasure tries again
            self.empty_log()
            if self._log_holds_erased:
                retry = threading.Timer(_RETRY_SECONDS, self._keep_emptying_log)
                retry.daemon = True
                retry.start()

    @contextmanager
    def _turn(self) -> Iterator[None]:
        """For SQLite's writes and checkpoints. Before 3.51.3, one of each at once can corrupt the database.

        Threads queue at a lock of their own, since waiting for a file's is by sleeping and trying again.
        """
        with self._threads_lock, self._processes_lock:
            yield

    @contextmanager
    def opening(self) -> Iterator[None]:
        """Says in one line why the block could not reach the database."""
        try:
            yield
        except (DBAPIError, sqlite3.Error, OSError) as error:
            raise InputError(f"Cannot open the database {self.name}: {cause_of(error)}. Check --db.") from None

    def close(self) -> None:
        self.engine.dispose()


def cause_of(error: Exception) -> str:
    """The driver's or the system's own words, without the query."""
    return str(getattr(error, "orig", None) or getattr(error, "strerror", error)).partition("\n")[0]


def _set_up_sqlite(connection: Any, _: object) -> None:
    connection.isolation_level = None  # we say BEGIN ourselves
    for pragma in ("foreign_keys=ON", "synchronous=FULL", "secure_delete=ON", "cache_size=-32000"):
        connection.execute(f"PRAGMA {pragma}")


def _parse(url_or_path: str | Path | None) -> URL:
    given = str(url_or_path or home() / "sentorder.db")
    if "://" in given:
        try:
            url = make_url(given)
        except (ArgumentError, ValueError):
            url = URL.create("unreadable")
        if url.get_backend_name() in ("postgresql", "postgres"):
            return url.set(drivername="postgresql+psycopg")
        if url.get_backend_name() != "sqlite" or not url.database:
            raise InputError("The database must be an SQLite file, or a URL such as postgresql://user@host/name.")
        given = url.database
    return URL.create("sqlite", database=str(Path(given).expanduser().absolute()))
