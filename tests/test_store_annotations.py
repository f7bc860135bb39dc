"""Saving, editing, deleting, and the orders that come of it."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from pathlib import Path

import pytest
from databases import numbered_tasks, rows
from texts import GARDEN

from sentorder import InputError
from sentorder.store import NewTask
from sentorder.store.annotations import Answer, save
from sentorder.store.saved_corrections import delete_correction, save_correction
from sentorder.store.suggestions import keep_suggestion
from sentorder.store.tables import Adjudication, Annotation, Collection, Task, now


def test_adding_tasks_is_whole_and_repeats_add_nothing(store):
    with pytest.raises(InputError, match="gold order"):
        store.add_tasks("Trips", [*numbered_tasks(2), NewTask(GARDEN, gold=[0, 0, 1])])
    assert rows(store, Collection) == []
    tasks = [NewTask(GARDEN), NewTask([f" {item}" for item in GARDEN[::-1]]), NewTask(GARDEN, "with an id")]
    assert [store.add_tasks(name, tasks) for name in ("A", "A", "B")] == [2, 0, 2]


def test_an_annotation_holds_everything_and_an_edit_keeps_the_earlier_one(store):
    store.add_tasks("Songs", [NewTask(["La.", "Di.", "La."])])
    keep_suggestion(store, 1, [0, 1, 2], 0.5, "v3")
    save(store, 1, " a ", Answer([2, 1, 0], seconds=2.5, comment="Twi\0ns"))
    save(store, 1, "a", Answer([1, 0, 2], status="accepted"))
    first, second = rows(store, Annotation)
    assert (first.annotator, first.status, first.order, first.shown) == ("a", "accepted", [2, 1, 0], [0, 1, 2])
    assert (first.suggestion, first.model_version, first.seconds, first.comment) == (
        [0, 1, 2],
        "v3",
        2.5,
        "Twins",
    )
    assert timedelta(0) < now() - first.created_at < timedelta(hours=1)
    assert (first.current, second.current, second.revision, second.status) == (False, True, 2, "corrected")


def test_a_repeated_save_saves_once(store):
    store.add_tasks("Trips", numbered_tasks(1))
    first = Answer([0, 1, 2], request_id="first")
    with ThreadPoolExecutor(6) as pool:
        assert set(pool.map(lambda answer: save(store, 1, "a", answer).id, [first] * 6)) == {1}
    assert save(store, 1, "a", Answer([0, 1, 2])).id == 1
    assert save(store, 1, "a", Answer([2, 1, 0])).id == 2
    assert save(store, 1, "a", first).id == 1  # a late retry does not undo the edit
    assert [annotation.current for annotation in rows(store, Annotation)] == [False, True]


def test_each_passage_is_settled_once(store):
    store.add_tasks("Trips", [*numbered_tasks(6), *numbered_tasks(2, start=6, gold=[0, 1, 2])])
    store.add_tasks("Again", [NewTask(numbered_tasks(1)[0].items[::-1])])
    keep_suggestion(store, 2, [1, 0, 2], 0.5, "v1")
    up, down, unsure = Answer([0, 1, 2]), Answer([2, 1, 0]), Answer(status="no_single_order")
    answers = {
        1: [up, down],
        9: [down],  # the passage of task 1, stored backwards: a majority for `up`
        2: [up, down, down],
        3: [unsure, unsure, up],
        4: [Answer(status="skipped")],
        5: [down, down],
        6: [up],
        7: [down],
    }
    for task_id, given in answers.items():
        for annotator, answer in zip("abc", given, strict=False):
            save(store, task_id, annotator, answer)
    with store.write() as session:
        session.add(Adjudication(task_id=5, order=[0, 1, 2], adjudicator="z"))
        session.add(Adjudication(task_id=6, order=None, adjudicator="z"))
    assert [(each.sentences[0], each.source, each.suggestion) for each in store.corrections()] == [
        ("Trip 0 began.", "annotators", None),
        ("Trip 1 ended.", "annotators", [1, 0, 2]),
        ("Trip 4 began.", "adjudicated", None),
        ("Trip 6 began.", "gold", None),
    ]
    assert [each.key for each in store.corrections(2)] == [store.corrections()[0].key]


def test_a_correction_from_the_first_page_is_saved_and_deleted_for_good(store, db):
    save_correction(store, "a", GARDEN, Answer([0, 1, 2]), [1, 0, 2], "v1")
    saved = save_correction(store, "b", GARDEN[::-1], Answer([2, 1, 0]), [0, 1, 2], "v2")
    assert (saved.task_id, saved.order, saved.suggestion, saved.model_version) == (1, [0, 1, 2], [2, 1, 0], "v2")
    with pytest.raises(InputError, match="not a correction that you saved"):
        delete_correction(store, 1, "c")
    delete_correction(store, 1, "a")
    assert [each.sentences for each in store.corrections()] == [GARDEN]
    delete_correction(store, 1, "b")
    assert rows(store, Task) == rows(store, Annotation) == []
    if store.is_sqlite:
        assert not any(b"sprouted" in file.read_bytes() for file in Path(db).parent.glob("test.db*"))
