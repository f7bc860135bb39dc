"""Several right orders, metadata, assigned annotators and settling by majority, on both databases."""

import csv
import io
import json

import openpyxl
import pytest
from databases import numbered_tasks, rows

from sentorder import InputError
from sentorder.learning.retraining.start import labelled_in
from sentorder.store import NewTask, deleting, majority
from sentorder.store.accounts import Accounts
from sentorder.store.adjudication import adjudicate, task_details, withdraw
from sentorder.store.annotations import Answer, save
from sentorder.store.collections import save_collection
from sentorder.store.export import export
from sentorder.store.importing import import_tasks
from sentorder.store.metadata import common_values, tells_order
from sentorder.store.own_progress import own_progress
from sentorder.store.progress import progress
from sentorder.store.queue import next_task, own_task
from sentorder.store.suggestions import forget_other_versions, keep_suggestion, tasks_to_suggest
from sentorder.store.tables import Annotation, Task
from sentorder.store.task_lists import list_tasks
from sentorder.store.tasks import in_order
from sentorder.text.corpus import read_tasks

X, Y, Z = [0, 1, 2], [0, 2, 1], [2, 1, 0]
ITEMS = ["Ann woke up.", "She made tea.", "She made toast."]


def answer(store, task, *ballots):
    for name, orders in zip("abcde", ballots, strict=False):
        save(store, task, name, Answer(orders[0], also=orders[1:]) if orders else Answer(status="no_single_order"))


def settled(store):
    return {one.task_id: [one.order, *one.also] for one in store.corrections()}


def listed(store, view, *where):
    return [task["id"] for task in list_tasks(store, 1, view, where=where)["tasks"]]


def add(store, *fields, collection="Mornings"):
    lines = (json.dumps({"id": at, "sentences": [*ITEMS[:2], f"It was {at}."]} | one) for at, one in enumerate(fields))
    return import_tasks(store, collection, read_tasks("\n".join(lines).encode(), "a.jsonl"), {})


def exported(store, format):
    export(store, stream := io.BytesIO(), format, bom=False)
    return stream.getvalue()


def test_votes_for_several_orders_and_settling_by_majority(store):
    store.add_tasks("Trips", numbered_tasks(8))
    save_collection(store, 1, {"overlap": 3})
    answer(store, 1, [Y, X, X], [X], [X])  # all accept X
    answer(store, 2, [X, Y], [Y, X], [Z])  # two accept both
    answer(store, 3, [X, Y], [Y, Z], [Z, X])  # a ring
    answer(store, 4, [], [], [X])
    answer(store, 5, [X], [Y])
    for task in (6, 7, 8):
        answer(store, task, [Z], [Z], [X])
    assert settled(store) == {1: [X, Y], 2: [Y, X], 6: [Z], 7: [Z], 8: [Z]}
    assert (listed(store, "disputed"), listed(store, "several")) == ([2, 3, 4, 5, 6, 7, 8], [1, 2, 3])
    assert [person["several_orders"] for person in progress(store, 1)["annotators"]] == [3, 2, 1]
    save_collection(store, 1, {"overlap": 4})
    assert progress(store, 1)["with_majority"] == 0  # two of four is none
    save_collection(store, 1, {"overlap": 3})

    made = majority.settle(store, 1, "lead")
    assert (made["tasks"], majority.settle(store, 1, "lead")["tasks"], listed(store, "disputed")) == (5, 0, [3, 5])
    assert (settled(store)[2], task_details(store, 4)["adjudication"]["order"]) == ([X, Y], None)
    adjudicate(store, 6, "lead", X, also=[Y, X])
    adjudicate(store, 7, "lead", Z, "By a majority of 2 in 3")  # confirmed by hand
    withdraw(store, 8)
    assert [(one["id"], one["tasks"]) for one in progress(store, 1)["settlements"]] == [(made["id"], 2)]
    assert majority.undo(store, 1, made["id"]) == 2
    assert (listed(store, "decided"), settled(store)[6]) == ([6, 7], [X, Y])
    assert task_details(store, 2)["past_adjudications"][0]["also"] == [tuple(Y)]
    assert majority.settle(store, 1, "lead")["tasks"] == 3
    with pytest.raises(InputError, match="nothing to undo"):  # a stale tab leaves the new one alone
        majority.undo(store, 1, made["id"])
    deleting.delete_answers(store, 1, "b", 5)
    assert listed(store, "disputed") == [3]
    for bad in ([[0, 0, 1]], [Y] * 121):
        with pytest.raises(InputError, match="other right order"):
            save(store, 1, "a", Answer(X, also=bad))


def test_gold_is_scored_against_the_nearest_right_order(store):
    add(store, {"gold": "yes", "also": [Y], "suggestion": Z})
    task = task_details(store, 1)
    texts = [in_order(task["items"], order) for order in (task["gold"], *task["also"], task["suggestion"])]
    assert texts == [in_order([*ITEMS[:2], "It was 0."], order) for order in (X, Y, Z)]
    answer(store, 1, [list(task["also"][0])], [list(task["suggestion"])])
    scores = [(one["gold_right"], one["gold_tau"]) for one in progress(store, 1)["annotators"]]
    assert scores == [(1, 1), (0, pytest.approx(-1 / 3))]
    adjudicate(store, 1, "lead", list(task["gold"]), also=[list(task["suggestion"])], gold=True)
    assert [one["gold_right"] for one in progress(store, 1)["annotators"]] == [0, 1]
    withdraw(store, 1)
    assert store.corrections()[0].entry.also == [Y]


def test_an_imported_suggestion_is_used_and_is_not_the_models(store):
    add(store, *[{"suggestion": Z}] * 60, {})
    keep_suggestion(store, 1, X, 0.5, "v1")
    forget_other_versions(store, "v2")
    assert [task.id for task in tasks_to_suggest(store)] == [61]
    task = next_task(store, "a")
    assert (task.shown, task.is_imported, task.confidence) == (Z, True, None)
    save(store, task.id, "a", Answer(X, also=[Z]))
    assert [(one.status, one.model_version) for one in rows(store, Annotation)] == [("accepted", "imported")]
    assert [(one.suggestion, one.also) for one in labelled_in(store, ["Mornings"])] == [(None, [Z])]


def test_metadata_is_shown_unless_it_gives_something_away(store):
    assert add(store, {})["new"] == 1
    first = {"genre": "diary", "a=b": True, 'a "year"': 1999, "key2": "C, A, B", "nul": "a\0\ud800", "n": float("nan")}
    assert add(store, first, {"genre": "news", "key2": "none", "a=b": False})["given_metadata"] == 1
    harmless = {"genre": "diary", "a=b": True, 'a "year"': 1999, "nul": "a\ufffd\ufffd"}
    assert next_task(store, "a").metadata == harmless
    for where, found in [
        (["genre=news"], listed(store, "all")[1:]),
        (["a=b=true", 'a "year"=1999'], [1]),
        (["genre=%"], []),
    ]:
        assert listed(store, "all", *where) == found
    assert common_values(store, 1, "a=b") == [{"value": "false", "tasks": 1}, {"value": "true", "tasks": 1}]
    add(store, {"id": "g", "gold": "yes", "genre": "news", "checked": "twice"})
    assert own_task(store, 1, "a").metadata == {"genre": "diary"}  # the others would mark the gold task
    save_collection(store, 1, {"blind": True})
    assert own_task(store, 1, "a").metadata == {}
    save_collection(store, 1, {"shown_fields": ["key2"]})
    assert own_task(store, 1, "a").metadata == {"key2": "C, A, B"}
    with pytest.raises(InputError, match="metadata 'genres'"):
        save_collection(store, 1, {"shown_fields": ["genres"]})


def test_what_gives_an_order_away():
    telling = ["2 0 1", 312, "S2 S1 S3", "bca", [1], "[1]", "Ann woke up. She made tea.", "First: she made toast"]
    assert all(tells_order("note", value, ITEMS) for value in telling) and tells_order("Prediction", 1, ITEMS)
    assert not any(tells_order("note", value, ITEMS) for value in ("diary", 2020, "3 May 2001", "Ann's morning"))


def test_an_export_imports_again_whole_and_runs_no_formula(store):
    metadata = {"note": "=1+1", "text": "Kept.", "big": 10**17, "nested": {"a": [1]}}
    add(store, {"metadata": metadata, "suggestion": Y})
    save(store, 1, "a", Answer(Z, also=[Y]))
    (before,) = store.corrections()
    right = [before.sentences, in_order(before.items, Y)]
    for format in ("corpus", "jsonl", "csv", "xlsx"):
        for entry in read_tasks(exported(store, format), f"a.{format}").entries:
            assert [entry.sentences, in_order(entry.sentences, *entry.also)] == right
            assert (entry.metadata["text"], int(entry.metadata["big"])) == ("Kept.", 10**17)
            assert entry.suggestion in (None, *entry.also)
    import_tasks(store, "Again", read_tasks(exported(store, "corpus"), "a.jsonl"), {"overlap": 2})
    again = rows(store, Task)[-1]
    assert ([in_order(again.items, order) for order in again.also], again.source_id) == (right, "0")
    assert again.meta.items() >= metadata.items()
    (row,) = csv.DictReader(io.StringIO(exported(store, "csv").decode()))
    assert (row["metadata.note"], row["metadata.nested"], row["also"]) == ("'=1+1", '{"a": [1]}', "[[0, 2, 1]]")
    for sheet in openpyxl.load_workbook(io.BytesIO(exported(store, "xlsx"))):
        assert [cell.data_type for cell in sheet[2] if cell.value == "=1+1"] == ["s"]


def test_an_exported_workbook_gives_each_passage_once_in_its_settled_order(store):
    add(store, {})
    save_collection(store, 1, {"overlap": 3})
    for name, order in ("a", Y), ("b", Z):
        save(store, 1, name, Answer(order))
    assert len(read_tasks(exported(store, "xlsx"), "a.xlsx").entries) == 2  # a tie: only the answers are there
    save(store, 1, "c", Answer(Z))
    for sheet in (book := openpyxl.load_workbook(io.BytesIO(exported(store, "xlsx")))):
        sheet.insert_rows(1)
        sheet["A1"] = "Our project"
    book.save(titled := io.BytesIO())
    found = read_tasks(titled.getvalue(), "a.xlsx")
    assert [(entry.key, entry.sentences) for entry in found.entries] == [("0", store.corrections()[0].sentences)]
    assert "not the answers in sheet “Annotations”" in found.notes[0]


def test_only_assigned_annotators_get_a_collection(store):
    for name in ("Hers", "Open"):
        store.add_tasks(name, [NewTask([*ITEMS, name]), NewTask([name, *ITEMS[:2]])])
    early = next_task(store, "early")
    save_collection(store, 1, {"annotators": [" änna "]})
    assert [next_task(store, name).collection for name in ("Änna", "bo")] == [1, 2]
    assert (next_task(store, "bo", 1), [one.name for one in own_progress(store, "bo")]) == (None, ["Open"])
    with pytest.raises(InputError, match="for other annotators"):
        save(store, 2, "bo", Answer(X))
    save(store, early.id, "early", Answer(early.shown))  # begun work is not turned away
    assert [len(labelled_in(store, names)) for names in ([], ["Open"], ["Open", "Hers"])] == [1, 0, 1]
    Accounts(store).add("Cy", "annotator", "a long password")
    assert save_collection(store, 1, {"annotators": ["änna", "cy"]})["annotators"] == ["änna", "Cy"]
    with pytest.raises(InputError, match="no account named 'Cyy'"):
        save_collection(store, 1, {"annotators": ["Cyy"]})
