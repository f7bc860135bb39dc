"""The database of format 1, with more rows such as that release wrote, on both databases."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from databases import rows

from sentorder.store import Store, backups, majority
from sentorder.store.database import Database
from sentorder.store.migrations import migrate
from sentorder.store.people import usual_name
from sentorder.store.progress import progress
from sentorder.store.queue import next_task, own_task
from sentorder.store.tables import Adjudication, Annotation, Task
from sentorder.store.tallies import recount

THEN = "2026-12-29 16:18:33.000000"
ANSWERS = [  # task, annotator, revision, current, status, order, seconds, request_id
    (2, "Änna", 1, False, "corrected", "[0, 1, 2]", 10, "1234567-1234567-1234567"),
    (2, "Änna", 2, True, "corrected", "[1, 0, 2]", 11, "7654321-7654321-7654321"),
    (2, "änna", 1, True, "corrected", "[2, 1, 0]", 5, None),
    (3, "Änna", 1, True, "corrected", "[0, 1, 2]", 2, None),
    (3, "ÄNNA", 1, True, "skipped", None, 3, None),
    (1, "bo", 1, True, "corrected", "[0, 1, 2]", 4, None),
    (1, "Bo", 1, False, "corrected", "[0, 1, 2]", 4, None),
    (1, "Bo", 2, True, "corrected", "[2, 1, 0]", 6, "a script's"),
]
LEASES = [(1, "Änna", '{"comment": "One"}'), (1, "änna", '{"comment": "Two"}'), (2, "änna", '{"comment": "Edit"}')]


def copy_unmigrated(old, db):
    with closing(Database(old)) as source, closing(Database(db)) as target:
        migrate(target, "0001")
        backups._copy_rows(source, target)


@pytest.mark.parametrize("way", ["migrated", "restored"])
def test_spellings_become_one_person_and_nothing_is_lost(db, way, tmp_path):
    old = Path(shutil.copy(Path(__file__).parent / "format_1" / "sentorder.db", tmp_path / "old.db"))
    with closing(sqlite3.connect(old)) as file, file:
        answer = f"INSERT INTO annotations VALUES (NULL, ?, ?, ?, ?, ?, ?, '[0, 1, 2]', NULL, NULL, ?, '', ?, '{THEN}')"
        file.executemany(answer, ANSWERS)
        file.executemany(f"INSERT INTO leases VALUES (?, ?, ?, '{THEN}', '{THEN}')", LEASES)
        file.executemany(f"INSERT INTO users VALUES (?, 'admin', '', '{THEN}')", [("bo",), ("Bo",)])
        file.execute(f"INSERT INTO adjudications VALUES (1, '[2, 1, 0]', 'bo', 'Why', '{THEN}')")
        file.execute("UPDATE collections SET overlap = 2")
        file.execute("UPDATE tasks SET state = 'done' WHERE id = 2")
    if way == "restored":
        backups.restore(old, lambda: Store(db))
    else:
        copy_unmigrated(old, db)
    with closing(Store(db)) as store:
        assert [(one.annotator, one.revision, one.current, one.seconds) for one in rows(store, Annotation)] == [
            ("simulated", 1, True, None),
            ("Änna", 1, False, 10),
            ("Änna", 2, False, 1),
            ("Änna", 3, True, 5),
            ("Änna", 2, True, 2),
            ("Änna", 1, False, 3),
            ("bo", 1, True, 4),
            ("Bo", 1, False, 4),
            ("Bo", 2, True, 6),
        ]
        assert [task.state for task in rows(store, Task)] == ["done", "open", "open"]
        assert [(one.order, one.comment) for one in rows(store, Adjudication)] == [([2, 1, 0], "Why")]
        begun, edited = own_task(store, 1, usual_name(store, "ännA")), own_task(store, 2, "Änna")
        assert (begun.draft, begun.past_drafts) == ({"comment": "One"}, [{"comment": "Two"}])
        assert (edited.draft, edited.past_drafts) == (None, [{"comment": "Edit"}])


def test_old_disputes_are_counted_and_can_be_settled(db, tmp_path):
    old = Path(shutil.copy(Path(__file__).parent / "format_1" / "sentorder.db", tmp_path / "old.db"))
    given = {2: ["[0, 1, 2]", "[2, 1, 0]", "[2, 1, 0]"], 3: ["[0, 1, 2]", None]}
    with closing(sqlite3.connect(old)) as file, file:
        row = f"(NULL, ?, ?, 1, 1, ?, ?, '[0, 1, 2]', NULL, NULL, NULL, '', NULL, '{THEN}')"
        for task, orders in given.items():
            for name, order in zip("abc", orders, strict=False):
                status = "corrected" if order else "no_single_order"
                file.execute(f"INSERT INTO annotations VALUES {row}", (task, name, status, order))
        file.execute("UPDATE collections SET overlap = 3")
    copy_unmigrated(old, db)
    with closing(Store(db)) as store:
        counted = [(task.leading_votes, task.also, task.meta) for task in rows(store, Task)]
        assert counted == [(None, [], {}), (2, [], {}), (0, [], {})]
        migrated = progress(store, 1)
        assert migrated["agreement"]["tau"] == pytest.approx(-1 / 3)
        with store.write() as session:
            recount(session, Task.id > 0)
        assert progress(store, 1) == migrated
        assert [task.leading_votes for task in rows(store, Task)] == [None, 2, 0]
        assert majority.settle(store, 1, "lead")["tasks"] == progress(store, 1)["disputed"] == 1
        assert [(one.order, one.also) for one in store.corrections() if one.task_id == 2] == [([2, 1, 0], [])]
        assert next_task(store, "anybody").metadata == {}
