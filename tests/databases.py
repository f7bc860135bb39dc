"""Empty databases of both kinds. PostgreSQL is a real server, started in a temporary folder."""

import os
import shutil
import subprocess
import tempfile
from contextlib import closing
from itertools import count
from pathlib import Path

import pytest
from sqlalchemy import select

from sentorder.store import NewTask, Store


@pytest.fixture(scope="session")
def new_postgresql():
    """Returns a function that gives the URL of an empty schema, which is much quicker to make than a database."""
    debian = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")), reverse=True)
    initdb = shutil.which("initdb", path=os.pathsep.join([*debian, os.environ["PATH"]]))
    if not initdb or os.name == "nt":
        give_up = pytest.fail if os.environ.get("SENTORDER_REQUIRE_POSTGRESQL") else pytest.skip
        give_up("PostgreSQL is not installed: there is no initdb on the PATH.")
    import psycopg

    user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root
    with tempfile.TemporaryDirectory() as folder:

        def run(program, *arguments):
            command = [Path(initdb).with_name(program), "-D", "data", *arguments]
            done = subprocess.run(command, cwd=folder, user=user, capture_output=True, text=True)
            assert done.returncode == 0, done.stderr

        def create():
            name = f"test{next(numbers)}"
            with psycopg.connect(host=folder, user="postgres", autocommit=True) as connection:
                connection.execute(f"CREATE SCHEMA {name}")
            return f"postgresql://postgres@/postgres?host={folder}&options=-csearch_path%3D{name}"

        numbers = count()
        if user:
            shutil.chown(folder, user)
        run("initdb", "--username=postgres", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync")
        run("pg_ctl", "--log=log.txt", f"--options=-h '' -k {folder}", "start")
        yield create
        run("pg_ctl", "--mode=immediate", "stop")


@pytest.fixture(params=["sqlite", "postgresql"])
def db(request, tmp_path):
    """What `--db` takes. A test that uses it runs twice."""
    return str(tmp_path / "test.db") if request.param == "sqlite" else request.getfixturevalue("new_postgresql")()


@pytest.fixture
def store(db):
    with closing(Store(db)) as opened:
        yield opened


def numbered_tasks(count, start=0, **options):
    """Three items each, in their true order."""
    return [
        NewTask([f"Trip {number} began.", f"Trip {number} went on.", f"Trip {number} ended."], **options)
        for number in range(start, start + count)
    ]


def rows(store, table):
    with store.read() as session:
        return session.scalars(select(table).order_by(*table.__table__.primary_key)).all()
