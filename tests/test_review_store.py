"""Settings, progress, adjudication and deleting, on both databases."""

import pytest
from sqlalchemy import func, select

from sentorder import InputError
from sentorder.store import NewTask, Store, deleting
from sentorder.store.adjudication import adjudicate, task_details, withdraw
from sentorder.store.annotations import Answer, save
from sentorder.store.collections import CollectionSettings, list_collections, save_collection
from sentorder.store.progress import progress
from sentorder.store.tables import Annotation
from sentorder.store.task_lists import list_tasks

ITEMS = ["She sowed a seed.", "It grew 100% taller.", 'It said "hello".']


@pytest.fixture
def worked(store):
    """Task 1 is agreed, 2 disputed, 3 agreed but for equal items, 4 half done, 5 untouched and 6 gold."""
    save_collection(store, None, {"name": "Garden", "overlap": 2})
    tasks = [NewTask(ITEMS, f"p{number}") for number in range(1, 6)]
    tasks[2] = NewTask(["Stir.", "Add milk.", "Stir."])
    store.add_tasks("Garden", [*tasks, NewTask(ITEMS, "check", gold=[0, 1, 2])])
    store.add_tasks("Other", [NewTask(ITEMS)])
    for task, annotator, answer in [
        (1, "first", Answer([2, 1, 0], seconds=4)),
        (1, "first", Answer([0, 1, 2], seconds=6)),
        (1, "second", Answer([0, 1, 2])),
        (2, "first", Answer([0, 1, 2], seconds=20)),
        (2, "second", Answer([1, 0, 2], comment="Unsure")),
        (3, "first", Answer([0, 1, 2], seconds=60)),
        (3, "second", Answer([2, 1, 0])),
        (4, "first", Answer(status="skipped", seconds=1)),
        (4, "second", Answer(status="no_single_order")),
        (6, "first", Answer([0, 1, 2])),
        (6, "second", Answer([0, 2, 1])),
        (7, "first", Answer([0, 1, 2], seconds=999)),
    ]:
        save(store, task, annotator, answer)
    return store


def listed(store, view, *search):
    return [task["id"] for task in list_tasks(store, 1, view, *search)["tasks"]]


def counts(store):
    report = progress(store, 1)
    return tuple(report[name] for name in ("done", "open", "gold", "disputed"))


def test_progress_time_gold_and_agreement(worked):
    report = progress(worked, 1)
    assert (*counts(worked), report["begun"]) == (3, 2, 1, 1, 1)
    first, second = report["annotators"]
    assert first.items() >= {"answered": 4, "skipped": 1, "seconds": 91, "median_seconds": 20, "gold_right": 1}.items()
    assert second.items() >= {"answered": 5, "no_single_order": 1, "seconds": None, "gold_right": 0}.items()
    assert (second["gold_answered"], second["gold_tau"]) == (1, pytest.approx(1 / 3))
    assert (report["agreement"]["tasks"], report["agreement"]["tau"]) == (4, pytest.approx(2 / 3))


def test_views_and_search(worked):
    assert [listed(worked, view) for view in ("disputed", "flagged", "decided", "gold")] == [[2], [2, 4], [], [6]]
    assert [listed(worked, "all", text) for text in ("MILK", "p5", "_", "9" * 30)] == [[3], [5], [], []]
    assert listed(worked, "all", '"hello"') == listed(worked, "all", "0% t") == [1, 2, 4, 5, 6]
    worked.add_tasks("Garden", [NewTask(ITEMS, str(number)) for number in range(24)])
    last = list_tasks(worked, 1, "all", page=9)
    assert (last["total"], last["page"], len(last["tasks"])) == (30, 2, 5)


def test_a_decision_settles_a_dispute_until_it_is_withdrawn(worked):
    assert task_details(worked, 2)["consensus"] == {"order": (0, 1, 2), "is_tied": True}
    adjudicate(worked, 2, "lead", [0, 1, 2])
    adjudicate(worked, 2, "lead", [2, 0, 1], "On second thoughts")
    adjudicate(worked, 5, "lead", None)
    assert (counts(worked), listed(worked, "decided")) == ((4, 1, 1, 0), [2, 5])
    assert task_details(worked, 2)["adjudication"].items() >= {"order": (2, 0, 1), "adjudicator": "lead"}.items()
    adjudicate(worked, 2, "lead", [0, 1, 2], gold=True)
    assert [person["gold_right"] for person in progress(worked, 1)["annotators"]] == [2, 0]
    for task in (2, 5):
        withdraw(worked, task)
    assert counts(worked) == (3, 2, 1, 1)
    for order, gold in [([0, 0, 1], False), (None, True)]:
        with pytest.raises(InputError):
            adjudicate(worked, 2, "lead", order, gold=gold)


def test_settings_are_checked_and_take_effect(worked):
    assert CollectionSettings(name="Other").model_dump().items() <= list_collections(worked)[1].items()
    save_collection(worked, 1, {"overlap": 3, "blind": True})
    assert counts(worked)[:2] == (0, 5)
    before = list_collections(worked)
    bad_names = [{"name": "Other"}, {"name": " "}]
    for bad in [*bad_names, {"overlap": 0}, {"overlap": None}, {"overlap": True}, {"queue": []}, {"blind": "no"}]:
        with pytest.raises(InputError):
            save_collection(worked, 1, {"guidelines": "Changed", **bad})
    assert list_collections(worked) == before


def test_deleting(worked):
    deleting.delete_answers(worked, 1, "second", 2)
    assert counts(worked) == (2, 3, 1, 0)
    deleting.delete_answers(worked, 1, "first")
    assert [person["name"] for person in progress(worked, 1)["annotators"]] == ["second"]
    deleting.delete_task(worked, 6)
    assert counts(worked) == (0, 5, 0, 0)
    deleting.delete_collection(worked, 1)
    with worked.read() as session:
        assert session.scalar(select(func.count(Annotation.id))) == 1  # of the other collection
    with pytest.raises(InputError, match="no collection 1"):
        progress(worked, 1)


def test_deleted_text_leaves_the_files(tmp_path):
    store = Store(tmp_path / "a.db")
    store.add_tasks("Garden", [NewTask(ITEMS)])

    def is_on_disk():
        return any(ITEMS[0].encode() in path.read_bytes() for path in tmp_path.iterdir())

    assert is_on_disk()
    deleting.delete_collection(store, 1)
    assert not is_on_disk()
    store.close()
