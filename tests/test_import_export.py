"""`sentorder import` and `sentorder export`."""

import csv
import io
import json

import openpyxl
import pytest
from sqlalchemy import Engine, event

from sentorder.cli import main
from sentorder.files.spreadsheets import safe_cell, write_xlsx
from sentorder.store import NewTask
from sentorder.store.adjudication import adjudicate, task_details
from sentorder.store.annotations import Answer, save
from sentorder.store.collections import list_collections
from sentorder.store.tasks import in_order
from sentorder.text.corpus import read_corpus

ITEMS = ["She sowed a seed.", "It grew.", "It flowered.", "It faded.", "She kept its seeds."]
FORMULAS = ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "  =1"]


@pytest.fixture
def run(capsysbinary, db):
    def run_(*arguments, status=0):
        with pytest.raises(SystemExit) as stopped:
            main([*map(str, arguments), "--db", db])
        output, errors = capsysbinary.readouterr()
        assert (stopped.value.code or 0) == status, errors
        return (errors if status else output).decode()

    return run_


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "tasks.jsonl"
    path.write_text("".join(json.dumps({"id": number, "sentences": ITEMS}) + "\n" for number in range(3)))
    return path


def sizes(store):
    return {collection["name"]: collection["tasks"] for collection in list_collections(store)}


def test_a_preview_adds_nothing_and_nor_does_a_repeat(run, store, file):
    assert "It flowered." in run("import", file, "--preview", "--overlap", 2)
    assert sizes(store) == {}
    assert run("import", file, "--overlap", 2) == "Added 3 tasks to “Tasks”.\n"
    table = file.with_suffix(".csv")
    table.write_text("ID;Text\n" + "".join(f"{number};{' '.join(reversed(ITEMS))}\n" for number in (2, 3, 3)))
    assert run("import", table) == "Added 1 task to “Tasks”; 2 already there.\n"
    assert json.loads(run("import", file, "--json"))["new"] == 0
    assert (sizes(store), list_collections(store)[0]["overlap"]) == ({"Tasks": 4}, 2)


def test_a_bad_row_stops_the_whole_import(run, store, file):
    file.write_text(file.read_text() + '{"sentences": ["Alone."]}')
    assert "tasks.jsonl, line 4: It has 1 sentence" in run("import", file, status=2)
    assert sizes(store) == {}
    assert run("import", file, "--skip-unusable") == "Added 3 tasks to “Tasks”; 1 unusable.\n"


def test_a_failure_at_the_last_moment_leaves_nothing(run, store, file):
    def fail(connection):
        raise OSError(28, "No space left on device")

    event.listen(Engine, "commit", fail)
    try:
        assert "No space left" in run("import", file, status=2)
    finally:
        event.remove(Engine, "commit", fail)
    assert sizes(store) == {}


def test_a_gold_task_is_not_stored_in_its_right_order(run, store, file):
    run("import", file, "--gold")
    task = task_details(store, 1)
    assert task["items"] != ITEMS == in_order(task["items"], task["gold"])


def test_json_lines_and_the_corpus(run, store, file, tmp_path):
    store.add_tasks("Garden", [NewTask(ITEMS[:2], "g1"), NewTask(["One\u2028line.", "Two."])])
    save(store, 1, "first", Answer([0, 1]))
    save(store, 1, "first", Answer([1, 0], seconds=2.5, comment="Étrange"))
    save(store, 2, "first", Answer(status="skipped"))
    adjudicate(store, 1, "lead", [0, 1])
    edited, skipped = map(json.loads, run("export", "--format", "jsonl").splitlines())
    expected = {"task_id": 1, "source_id": "g1", "annotator": "first", "status": "corrected", "items": ITEMS[:2]}
    expected |= {"order": [1, 0], "sentences": ITEMS[1::-1], "comment": "Étrange", "adjudicated_order": [0, 1]}
    assert edited.items() >= expected.items()
    assert (skipped["status"], skipped["order"], skipped["sentences"]) == ("skipped", None, None)
    assert [json.loads(line)["current"] for line in run("export", "--history").splitlines()] == [False, True, True]

    run("export", "--format", "corpus", "--output", tmp_path / "corpus")
    assert [(found.id, found.sentences) for found in read_corpus(tmp_path / "corpus")] == [("g1", ITEMS[:2])]
    run("import", file)
    assert run("export", "--collection", "Tasks") == ""
    assert "Choose from: Garden, Tasks" in run("export", "--collection", "Gardens", status=2)
    assert "Choose from: jsonl" in run("export", "--format", "pdf", status=2)
    assert "Cannot write" in run("export", "--output", tmp_path / "missing" / "a.csv", status=2)


def test_no_cell_is_a_formula(run, store, tmp_path):
    for task, text in enumerate(FORMULAS, start=1):
        store.add_tasks(text, [NewTask([text, f"Bell\a {task} rang."], text)])
        save(store, task, text, Answer([0, 1], comment=text))
    rows = list(csv.DictReader(io.StringIO(run("export", "--format", "csv"))))
    assert [row["comment"] for row in rows] == [f"'{text}" for text in FORMULAS]
    assert not [cell for row in rows for cell in row.values() if cell.lstrip().startswith(tuple("=+-@"))]
    assert json.loads(rows[0]["sentences"]) == ["=1+1", "Bell\a 1 rang."]

    run("export", "--output", tmp_path / "a.xlsx")
    annotations, settled = openpyxl.load_workbook(tmp_path / "a.xlsx")
    assert {cell.data_type for sheet in (annotations, settled) for row in sheet for cell in row} <= {
        "s",
        "n",
        "b",
        "inlineStr",
    }
    assert [row[0] for row in settled.values] == ["id", *FORMULAS]


def test_running_a_project(run, store, file, tmp_path):
    (rules := tmp_path / "rules.md").write_bytes("# Règles\r\nTime first.".encode("utf-16"))
    run(
        "import",
        file,
        "--overlap",
        3,
        "--annotator",
        "a",
        "--annotator",
        "b",
        "--annotator",
        "c",
        "--guidelines",
        rules,
    )
    (made,) = list_collections(store)
    assert (made["annotators"], made["guidelines"].splitlines()) == (["a", "b", "c"], ["# Règles", "Time first."])
    for name, order in zip("abc", ([0, 1, 2, 3, 4], [0, 1, 2, 3, 4], [4, 1, 2, 3, 0]), strict=True):
        save(store, 1, name, Answer(order))
    assert run("settle") == "Settled 1 dispute. Still disputed: 0.\n"
    assert run("settle", "--undo") == "Withdrew 1 decision. Still disputed: 1.\n"
    assert "nothing to undo" in run("settle", "--undo", status=2)
    assert "Choose from: Tasks" in run("retrain", "--collection", "Task", status=2)
    assert "and has 1." in run("retrain", "--collection", "Tasks", status=2)


def test_numbers_stay_numbers():
    assert [safe_cell(value) for value in (-0.5, "a=b", None)] == [-0.5, "a=b", None]


def test_a_cell_that_is_too_long_says_so():
    write_xlsx(stream := io.BytesIO(), {"Sheet": (["text"], [{"text": "a" * 40_000}])})
    assert openpyxl.load_workbook(stream).active["A2"].value.endswith("[cut here: a cell holds no more]")
