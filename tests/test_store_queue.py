"""Who gets which task."""

import random
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from itertools import pairwise

import pytest
from databases import numbered_tasks, rows
from sqlalchemy import update

from sentorder.errors import NotFoundError
from sentorder.store.annotations import Answer, save
from sentorder.store.collections import save_collection
from sentorder.store.drafts import Seen
from sentorder.store.own_progress import own_progress
from sentorder.store.queue import keep_draft, next_task, own_task, previous_task
from sentorder.store.suggestions import AHEAD, forget_other_versions, keep_suggestion, tasks_to_suggest
from sentorder.store.tables import Annotation, Lease, Task, now

RIGHT = Answer([0, 1, 2])


def fill(store, count, **settings):
    store.add_tasks("Trips", numbered_tasks(count))
    save_collection(store, 1, settings)


def work(store, annotator, limit=1000):
    done = []
    while len(done) < limit and (task := next_task(store, annotator)):
        done.append(save(store, task.id, annotator, RIGHT).task_id)
    return done


def expire_leases(store):
    with store.write() as session:
        session.execute(update(Lease).values(expires_at=now()))


def test_the_three_queues(store):
    fill(store, 12, overlap=3)
    for task_id, confidence in ((3, 0.9), (7, 0.1), (5, 0.5)):
        keep_suggestion(store, task_id, [0, 1, 2], confidence, "v1")
    assert work(store, "a") == [7, 5, 3, 1, 2, 4, 6, 8, 9, 10, 11, 12]
    save_collection(store, 1, {"queue": "in_order"})
    assert work(store, "b") == list(range(1, 13))
    save_collection(store, 1, {"queue": "random"})
    assert (shuffled := work(store, "c")) != sorted(shuffled) == list(range(1, 13))
    assert work(store, "d") == []


def test_people_at_once_do_each_task_as_often_as_is_meant(store):
    fill(store, 20, overlap=2)
    with ThreadPoolExecutor(6) as pool:
        done = list(pool.map(lambda name: work(store, name), "abcdef"))
    assert sorted(task_id for own in done for task_id in own) == sorted(2 * list(range(1, 21)))
    assert len(rows(store, Annotation)) == 40


def test_a_lease_holds_until_it_expires_and_late_work_is_still_saved(store):
    fill(store, 2)
    assert [next_task(store, name).id for name in "aba"] == [1, 2, 1]
    assert next_task(store, "c") is None
    expire_leases(store)
    assert (next_task(store, "c").id, next_task(store, "b").id, next_task(store, "a")) == (1, 2, None)
    assert save(store, 1, "a", RIGHT).status == "corrected"


def test_a_draft_outlasts_its_lease_but_returns_only_while_its_task_has_room(store):
    fill(store, 1)
    keep_draft(store, next_task(store, "a").id, "a", Answer([2, 1, 0]), Seen())
    expire_leases(store)
    assert next_task(store, "a").draft["order"] == [2, 1, 0]
    assert next_task(store, "b") is None
    expire_leases(store)
    assert (next_task(store, "b").id, next_task(store, "a")) == (1, None)
    save(store, 1, "b", RIGHT)
    assert next_task(store, "a") is None
    save_collection(store, 1, {"overlap": 2})
    assert next_task(store, "a").draft["order"] == [2, 1, 0]


def test_fetching_ahead_and_choosing_a_collection(store):
    fill(store, 2)
    store.add_tasks("Other", numbered_tasks(1))
    assert [next_task(store, "a", holding=held).id for held in ([], [1], [1], [1, 2])] == [1, 2, 2, 3]
    assert next_task(store, "a", collection_id=2).id == 3
    save_collection(store, 1, {"paused": True})
    assert work(store, "a") == [3]


def test_a_skip_leaves_the_task_for_others(store):
    fill(store, 2)
    save(store, 1, "a", Answer(status="skipped", seconds=100))
    save(store, 2, "a", Answer(status="no_single_order", seconds=4))
    progress = own_progress(store, "a")[0]
    assert (progress.done, progress.skipped, progress.left, progress.seconds) == (1, 1, 0, 4)
    assert (own_progress(store, "b")[0].left, work(store, "a"), work(store, "b")) == (1, [], [1])


def test_gold_is_mixed_in_at_uneven_gaps_for_everyone(store):
    random.seed(0)
    fill(store, 50, gold_every=3)
    store.add_tasks("Trips", numbered_tasks(20, start=50, gold=[0, 1, 2]))
    places = [place for place, task_id in enumerate(work(store, "a", 45)) if task_id > 50]
    gaps = [later - earlier for earlier, later in pairwise([-1, *places])]
    assert (max(gaps) <= 5, len(set(gaps)) > 2, 10 <= len(places) <= 20) == (True, True, True)
    assert 51 in work(store, "b", 5)
    save_collection(store, 1, {"gold_every": 0})
    assert max(work(store, "c")) == 50


def test_an_annotator_sees_nothing_that_they_should_not(store):
    fill(store, 1, overlap=2, blind=True)
    keep_suggestion(store, 1, [2, 0, 1], 0.5, "v1")
    save(store, 1, "a", Answer([1, 2, 0], comment="Mine"))
    with pytest.raises(NotFoundError):
        own_task(store, 1, "b")
    task = asdict(next_task(store, "b"))
    assert [task[name] for name in ("suggestion", "confidence", "answer", "draft")] == [None] * 4
    assert previous_task(store, "b") is None
    saved = save(store, 1, "b", Answer([2, 0, 1]))
    assert (saved.shown, saved.suggestion) == (task["shown"], [2, 0, 1])
    assert previous_task(store, "b").answer["status"] is None


def test_drafts_of_a_task_and_of_an_edit(store):
    fill(store, 3, overlap=2)
    next_task(store, "a")
    keep_draft(store, 1, "a", Answer([2, 1, 0], comment="Half"), Seen(0))
    expire_leases(store)
    half = {"order": [2, 1, 0], "also": [], "shown": None, "comment": "Half", "seconds": None}
    assert next_task(store, "a").draft == half
    assert work(store, "a", 2) == [1, 2]
    keep_draft(store, 2, "a", Answer([2, 1, 0]), Seen(0))  # overtaken by the save
    assert next_task(store, "a").id == 3
    assert [previous_task(store, "a", before).id for before in (None, 3, 2)] == [2, 2, 1]
    keep_draft(store, 1, "a", Answer([1, 0, 2]), Seen(1))
    assert (next_task(store, "a").id, next_task(store, "b").id) == (1, 1)
    assert work(store, "a") == [1, 3]


def test_which_tasks_the_model_orders(store):
    fill(store, AHEAD + 1, queue="in_order")
    for task_id in range(1, AHEAD + 1):
        assert [task.id for task in tasks_to_suggest(store)] == [task_id]
        keep_suggestion(store, task_id, [0, 1, 2], 0.5, "v1")
    assert tasks_to_suggest(store) == []
    save_collection(store, 1, {"queue": "least_confident"})
    assert [task.id for task in tasks_to_suggest(store)] == [AHEAD + 1]
    keep_suggestion(store, next_task(store, "a").id, [2, 1, 0], 0.5, "v2")
    forget_other_versions(store, "v2")
    assert [(task.id, task.suggestion) for task in rows(store, Task) if task.suggestion] == [(1, [0, 1, 2])]
