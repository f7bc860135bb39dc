"""Commands make no database and replace no file by mistake. Users' text is private, and goes when it is deleted."""

import io
import os
import sqlite3
import threading
from contextlib import closing
from pathlib import Path

import docx
import openpyxl
import pytest
from databases import numbered_tasks
from queueing import until
from sqlalchemy import inspect
from test_batch import Alphabetical
from texts import GARDEN

import sentorder
from sentorder.cli import main
from sentorder.store import Store
from sentorder.store.annotations import Answer, save
from sentorder.store.database import Database
from sentorder.store.deleting import delete_task
from sentorder.store.export import export


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("SENTORDER_HOME", str(tmp_path / "home"))
    monkeypatch.setitem(vars(sentorder), "Orderer", lambda *_: Alphabetical())
    monkeypatch.chdir(tmp_path)
    Path("in.txt").write_text(" ".join(GARDEN))
    Path("class.txt").write_text("Ana: BCA")

    def run_(command):
        monkeypatch.setattr("sys.stdin", io.StringIO("short\n"))
        with pytest.raises(SystemExit) as ended:
            main(command.split())
        return ended.value.code or 0, capsys.readouterr().err

    return run_


def test_only_commands_that_add_data_make_a_database(run, db):
    accounts = ("list", "token a", "role a admin", "password a", "remove a", "add a")
    for command in ("export", "backup", "restore in.txt", "retrain", "models", *(f"users {x}" for x in accounts)):
        assert run(f"{command} --db {db}")[0] == 2, command
    assert run(f"import in.txt --preview --db {db}")[0] == 0
    assert not (inspect(Database(db).engine).get_table_names() if "://" in db else Path(db).exists())
    assert [run(command)[0] for command in ("models list", "users list", "export")] == [0, 0, 2]
    assert not Path("home/sentorder.db").exists()
    assert [run(f"{command} --db {db}")[0] for command in ("import in.txt", "export")] == [0, 0]


def test_an_output_replaces_only_a_file_of_its_own_kind(run):
    run("import in.txt")
    save(Store(), 1, "a", Answer([0, 1, 2]))
    commands = {f"export --format {form} --output out": "out" for form in ("jsonl", "csv", "xlsx", "corpus")}
    for form in ("html", "docx", "moodle", "qti", "practice", "test", "h5p", "set"):
        commands[f"exercise in.txt --no-advice --format {form} --output out"] = "out"
    commands |= {f"batch in.txt --output out.{end}": f"out.{end}" for end in ("txt", "csv", "json", "jsonl")}
    commands |= {f"grade class.txt --key BCA --output out.{end}": f"out.{end}" for end in ("csv", "xlsx")}
    run("backup backup.db")
    docx.Document().save("essay.docx")
    openpyxl.Workbook().save("book.xlsx")
    contents = {name: Path(name).read_bytes() for name in ("backup.db", "essay.docx", "book.xlsx", "class.txt")}
    contents["corpus"] = b'{"id": "a", "sentences": ["One.", "Two."]}\n'
    for command, name in commands.items():
        Path(name).unlink(missing_ok=True)
        assert [run(command)[0] for _ in "12"] == [0, 0], command
        contents[command] = Path(name).read_bytes()
    for command, name in commands.items():
        for other in contents.keys() - {command}:
            Path(name).write_bytes(contents[other])
            status, message = run(command)
            assert (status, "left as it is" in message) == (2, True), (command, other)
            assert Path(name).read_bytes() == contents[other]


def test_commands_say_how_many_disputes_they_leave_out(run):
    run("import in.txt")
    for name, order in (("a", [0, 1, 2]), ("b", [2, 1, 0])):
        save(Store(), 1, name, Answer(order))
    for command in ("export --format corpus", "export --output a.xlsx", "models list", "retrain"):
        assert "Left out: 1 passage on which annotators are tied" in run(command)[1]


@pytest.mark.skipif(os.name == "nt", reason="Windows has no modes")
def test_what_holds_users_text_becomes_private(run):
    run("import in.txt")
    run("backup")
    Path("home/evaluations").mkdir()
    Path("home/evaluations/1.jsonl").touch()
    for path in Path("home").rglob("*"):
        path.chmod(0o755)
    run("export")
    assert [path for path in Path("home").rglob("*") if path.stat().st_mode & 0o077] == []


@pytest.fixture
def on_disk(tmp_path):
    """A store, and whether its first task's text is in its files."""
    with closing(Store(tmp_path / "a.db")) as store:
        store.add_tasks("Trips", numbered_tasks(2))
        save(store, 2, "a", Answer([0, 1, 2]))
        yield store, lambda: any(b"Trip 0" in path.read_bytes() for path in tmp_path.iterdir())


def test_text_deleted_during_an_export_is_gone_when_that_ends(on_disk):
    store, is_there = on_disk

    class Slow(io.BytesIO):
        def write(self, _):
            delete_task(store, 1)
            assert is_there()

    export(store, Slow(), "jsonl")
    assert not is_there()


def test_deleted_text_goes_once_another_programs_reading_ends(on_disk):
    store, is_there = on_disk
    with closing(sqlite3.connect(store.name)) as reader:
        reader.execute("BEGIN").execute("SELECT * FROM tasks")
        delete_task(store, 1)
        assert is_there()
    until(lambda: not is_there())


def test_no_one_writes_during_a_checkpoint(on_disk, monkeypatch):
    store, _ = on_disk
    other, connect, waited = Store(store.name), sqlite3.connect, []  # as in another process, it shares no thread's lock
    writer = threading.Thread(target=other.add_tasks, args=["More", numbered_tasks(1)])

    def connect_for_the_checkpoint(*arguments, **options):
        writer.start()
        writer.join(0.5)
        waited.append(writer.is_alive())
        return connect(*arguments, **options)

    monkeypatch.setattr(sqlite3, "connect", connect_for_the_checkpoint)
    delete_task(store, 1)
    writer.join()
    assert waited == [True]
