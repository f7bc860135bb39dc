"""Opening, migrating, backing up and restoring."""

import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from databases import numbered_tasks, rows
from hatchling.builders.wheel import WheelBuilder
from sqlalchemy import inspect, select, text

from sentorder import InputError
from sentorder.cli import main
from sentorder.store import NewTask, Store, migrations
from sentorder.store.accounts import Accounts
from sentorder.store.annotations import Answer, save
from sentorder.store.backups import back_up, restore
from sentorder.store.database import Database
from sentorder.store.drafts import Seen
from sentorder.store.queue import keep_draft, next_task
from sentorder.store.tables import Base, Task

NEXT_MIGRATION = """
import sqlalchemy as sa
from alembic import op
revision, down_revision = "next", "{newest}"
def upgrade():
    op.add_column("tasks", sa.Column("colour", sa.Text))
    {then}
"""


def contents(database):
    with database.read() as session:
        tables = Base.metadata.sorted_tables
        return {table.name: session.execute(select(table).order_by(*table.primary_key)).all() for table in tables}


def sentorder(*arguments):
    with pytest.raises(SystemExit) as stopped:
        main(list(map(str, arguments)))
    return stopped.value.code or 0


@pytest.fixture
def used(store):
    store.add_tasks("Trips", [*numbered_tasks(3), NewTask(["Ünï\0code 🙂", "A quote: '); --"], "g", [1, 0])])
    save(store, 1, "a", Answer([2, 1, 0], seconds=1.5, comment="Why"))
    save(store, 1, "a", Answer(status="skipped"))
    keep_draft(store, (task := next_task(store, "a")).id, "a", Answer(task.shown), Seen(0))
    return store


@pytest.fixture
def next_release(tmp_path, monkeypatch):
    def add_migration(then="pass"):
        folder = shutil.copytree(migrations.FOLDER, tmp_path / "db")
        script = NEXT_MIGRATION.format(newest=migrations.newest_revision(), then=then)
        (folder / "versions" / "next.py").write_text(script)
        monkeypatch.setattr(migrations, "FOLDER", folder)

    return add_migration


def task_columns(database):
    return [column["name"] for column in inspect(database.engine).get_columns("tasks")]


def test_the_migrations_build_the_tables_that_the_code_uses(store):
    with store.read() as session:
        assert compare_metadata(MigrationContext.configure(session.connection()), Base.metadata) == []


def test_an_older_database_is_backed_up_then_migrated(used, db, next_release, capsys, tmp_path):
    before = contents(used)
    next_release()
    Store(db)
    assert "colour" in task_columns(used)
    assert contents(used) == before
    backup = Path(capsys.readouterr().err.split(" is ")[1].strip())
    assert "colour" not in task_columns(Database(backup))
    restored = Store(tmp_path / "restored.db")
    restore(backup, lambda: restored)
    assert contents(restored) == before
    assert "colour" not in task_columns(Database(backup))


def test_a_failed_migration_changes_nothing(used, db, next_release):
    next_release(then='op.execute("SELECT nothing FROM nowhere")')
    with pytest.raises(InputError):
        Store(db)
    assert "colour" not in task_columns(used)


def test_a_newer_database_is_refused_untouched(used, db):
    with used.write() as session:
        session.execute(text("UPDATE alembic_version SET version_num = 'future'"))
    used.close()
    state = Path(db).read_bytes if used.is_sqlite else lambda: contents(used)
    before = state()
    with pytest.raises(InputError, match="newer release"):
        Store(db)
    assert state() == before


def test_another_programs_database_is_refused(db):
    with closing(Database(db)) as other, other.write() as session:
        session.execute(text("CREATE TABLE recipes (name TEXT)"))
    with pytest.raises(InputError, match="another program"):
        Store(db)


def test_a_bad_db_gets_one_line_without_the_password(tmp_path, capsys):
    (tmp_path / "notes.txt").write_text("Not a database. " * 20)
    for db, cause in (
        (tmp_path / "notes.txt", "not a database"),
        (tmp_path, "Cannot open"),
        ("mysql://me:secret@/db", "must be an SQLite file"),
        (f"postgresql://me:secret@/db?host={tmp_path}", "Cannot open"),
    ):
        assert sentorder("users", "list", "--db", db) == 2
        message = capsys.readouterr().err
        assert (cause in message, "secret" in message, message.count("\n")) == (True, False, 1)


@pytest.mark.parametrize("into", ["sqlite", "postgresql"])
def test_a_backup_made_during_a_write_restores_to_either_database(used, db, into, tmp_path, request):
    Accounts(used).add("a", "admin", "long enough")
    token = Accounts(used).new_token("a")
    before = contents(used)
    with used.write() as session:
        session.execute(text("DELETE FROM annotations"))
        assert sentorder("backup", tmp_path / "backup.db", "--db", db) == 0
    target = tmp_path / "new.db" if into == "sqlite" else request.getfixturevalue("new_postgresql")()
    assert sentorder("restore", tmp_path / "backup.db", "--db", target) == 0
    with closing(Store(target)) as restored:
        assert contents(restored) == before
        assert Accounts(restored).owner_of(token).role == "admin"
        assert restored.add_tasks("More", numbered_tasks(1)) == 1
        save(restored, 2, "b", Answer([0, 1, 2]))
        assert [task.state for task in rows(restored, Task)] == ["open", "done", "open", "gold", "open"]


def test_backing_up_and_restoring_replace_nothing(used, tmp_path):
    backup = back_up(used)
    (tmp_path / "cut.db").write_bytes(backup.read_bytes()[:9000])
    for attempt, cause in (
        (lambda: back_up(used, backup), "exists already"),
        (lambda: back_up(used, tmp_path / "no" / "folder.db"), "Cannot write"),
        (lambda: back_up(Database(tmp_path / "typo.db")), "nothing to back up"),
        (lambda: restore(backup, lambda: used), "not empty"),
        (lambda: restore(tmp_path / "typo.db", lambda: used), "no sentorder backup"),
        (lambda: restore(tmp_path / "cut.db", lambda: used), "Cannot restore"),
    ):
        with pytest.raises(InputError, match=cause):
            attempt()
    assert not (tmp_path / "typo.db").exists()


def test_the_wheel_carries_the_migrations_and_the_store_needs_no_torch(tmp_path):
    builder = WheelBuilder(str(Path(__file__).parents[1]))
    for file in builder.recurse_included_files():
        assert Path(file.distribution_path).parts[0] == "sentorder"
        if not file.path.endswith(".safetensors"):
            (tmp_path / file.distribution_path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(file.path, tmp_path / file.distribution_path)
    script = (
        "import sys; from sentorder.store import Store, migrations; Store('new.db'); "
        "print(migrations.FOLDER.resolve(), {'torch', 'gradio'} & set(sys.modules))"
    )
    output = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert output == f"{tmp_path.resolve() / 'sentorder' / 'db'} set()\n"
