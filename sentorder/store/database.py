"""Connections and transactions that behave alike on SQLite and PostgreSQL."""

import json
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import Any

from sqlalchemy import URL, create_engine, event, make_url, text
from sqlalchemy.exc import ArgumentError, DBAPIError
from sqlalchemy.orm import Session

from sentorder.errors import InputError
from sentorder.runtime.paths import home

_WAIT_SECONDS = 120  # for another process's write, such as a large import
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
        # Threads queue here, since SQLite's own waiting is by sleeping and trying again.
        self._turn: AbstractContextManager[Any] = threading.Lock() if self.is_sqlite else nullcontext()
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
        with self._turn, Session(self.engine, expire_on_commit=False) as session, session.begin():
            if self.is_sqlite:
                session.execute(text("BEGIN IMMEDIATE"))
            elif alone:
                session.execute(text(f"SELECT pg_advisory_xact_lock({_WRITERS_LOCK})"))
            yield session

    @contextmanager
    def erase(self) -> Iterator[Session]:
        """A `write` that deletes text, and then empties SQLite's log of it, unless a long reader is in the way."""
        with self.write() as session:
            yield session
        if self.is_sqlite:
            with closing(sqlite3.connect(self.name, timeout=1)) as connection:
                connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")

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
