"""Times next-task and save over HTTP, against `sentorder serve`, as the store grows. Then times /review.

    python training/benchmarks/store.py [--db EMPTY_POSTGRESQL_URL] [--sizes 10000 100000] [--review 50000]

At each size a fifth of the tasks have been answered, half of those by the annotator who is timed, and 1 in 200 is gold.
For /review, each task has 4 to 8 sentences, five fields of metadata and three answers. Over half are disputed.
"""

import argparse
import json
import random
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from statistics import median, quantiles
from typing import Any, get_args

import psutil
from sqlalchemy import insert, select, text, true, update

from sentorder.models import versions
from sentorder.store import NewTask, Store
from sentorder.store.collections import save_collection
from sentorder.store.tables import Annotation, Queue, Task
from sentorder.store.tallies import recount
from sentorder.store.task_lists import View
from sentorder.store.tasks import update_states

ORDER = [0, 1, 2, 3, 4]
LEAD = 2000  # the first tasks, all answered if the first size is 10,000


class Client:
    def __init__(self, port: int) -> None:
        self._connection = HTTPConnection("127.0.0.1", port)

    def timed(self, path: str, method: str = "POST", **body: Any) -> tuple[Any, float]:
        start = time.perf_counter()
        content = json.dumps(body) if method == "POST" else None
        self._connection.request(method, path, content, {"Content-Type": "application/json"})
        response = self._connection.getresponse()
        answer = json.load(response)
        assert response.status < 300, answer
        return answer, 1000 * (time.perf_counter() - start)


@contextmanager
def serving(db: str) -> Iterator[int]:
    command = [sys.executable, "-m", "sentorder", "serve", "--port", "0", "--db", db]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            port = next(int(found[1]) for line in process.stderr or [] if (found := re.search(r":(\d+)/ ", line)))
            Client(port).timed("/api/score", items=["The models load.", "Then this returns."])
            yield port
        finally:
            process.terminate()


def new_tasks(numbers: range) -> Iterator[NewTask]:
    for number in numbers:
        items = [f"On day {day} of trip {number} they walked on towards the hills." for day in ORDER]
        yield NewTask(items, gold=None if number % 200 else ORDER)


def answer(store: Store, annotator: str, count: int) -> None:
    """Answers the first open tasks, in bulk."""
    unanswered = Task.id.not_in(select(Annotation.task_id))
    row = {"annotator": annotator, "status": "accepted", "order": ORDER, "shown": ORDER}
    with store.write() as session:
        ids = session.scalars(select(Task.id).where(Task.state == "open", unanswered).order_by(Task.id).limit(count))
        session.execute(insert(Annotation), [row | {"task_id": task_id} for task_id in ids])
        update_states(session, true())


def grow(store: Store, numbers: range) -> None:
    save_collection(store, 1, {"paused": True})  # so that the model stays idle
    store.add_tasks("Benchmark", new_tasks(numbers))
    row = {"suggestion": ORDER, "model_version": versions.active()}
    with store.write() as session:
        ids = session.scalars(select(Task.id).where(Task.suggestion.is_(None)))
        session.execute(update(Task), [row | {"id": task_id, "confidence": random.random()} for task_id in ids])
    for annotator in ("timed", "other"):
        answer(store, annotator, len(numbers) // 10)
    if not store.is_sqlite:
        with store.write() as session:
            session.execute(text("ANALYZE"))  # as PostgreSQL does by itself within a minute


def measure(store: Store, port: int, rounds: int, case: str, **settings: object) -> None:
    save_collection(store, 1, settings | {"paused": False})
    client, nexts, saves = Client(port), [], []
    for _ in range(rounds):
        task, took = client.timed("/api/tasks/next", annotator="timed")
        nexts.append(took)
        saves.append(client.timed(f"/api/tasks/{task['id']}/annotations", annotator="timed", order=ORDER)[1])
    cells = (f"{median(times):.1f} ({quantiles(times, n=20)[-1]:.1f})" for times in (nexts, saves))
    print("|", " | ".join([case, *cells]), "|", flush=True)


def measure_queue(store: Store, port: int, sizes: list[int], rounds: int) -> None:
    print("| Case | Next task, ms: median (95th percentile) | Save, ms |\n|---|---|---|")
    for before, size in zip([0, *sizes], sizes, strict=False):
        grow(store, range(before, size))
        for queue in get_args(Queue):
            measure(store, port, rounds, f"{size:,} tasks, {queue}", queue=queue)
    # The queue's worst case: each search passes every task that waits for this annotator's partner.
    with store.write() as session:
        session.execute(update(Annotation).where(Annotation.task_id <= LEAD).values(annotator="timed"))
    measure(store, port, rounds, f"The same, {LEAD:,} ahead of a partner", queue="in_order", overlap=2)
    save_collection(store, 1, {"overlap": 1})
    with store.write() as session:
        session.execute(update(Task).where(Task.id % 2 == 0).values(suggestion=None, confidence=None))
    save_collection(store, 1, {"queue": "least_confident"})
    time.sleep(2)
    measure(store, port, rounds, "The same, while the model works")


def fill_for_review(store: Store, size: int) -> int:
    def metadata(number: int) -> dict[str, object]:
        kinds = {"genre": f"genre {number % 12}", "year": 1990 + number % 30, "author": f"Author {number % 5000}"}
        return kinds | {"checked": number % 2 == 0, "source": f"https://example.org/trips/{number}"}

    def answers(task: int, length: int) -> Iterator[dict[str, Any]]:
        right = random.sample(range(length), length)
        for name in random.sample([f"annotator {number}" for number in range(8)], 3):
            order = right if random.random() < 0.75 else random.sample(right, length)
            also = [[order[1], order[0], *order[2:]]] if random.random() < 0.1 else []
            row = {"task_id": task, "annotator": name, "status": "corrected", "order": order, "shown": right}
            yield row | {"also": also, "seconds": round(random.uniform(5, 90), 1)}

    collection = save_collection(store, None, {"name": "Review", "overlap": 3, "paused": True})["id"]
    walks = ([f"On day {day} of walk {n} they went on to the hills." for day in range(4 + n % 5)] for n in range(size))
    store.add_tasks("Review", (NewTask(items, metadata=metadata(number)) for number, items in enumerate(walks)))
    with store.write() as session:
        tasks = session.execute(select(Task.id, Task.items).filter_by(collection_id=collection)).all()
        session.execute(insert(Annotation), [row for task, items in tasks for row in answers(task, len(items))])
        if not store.is_sqlite:
            session.execute(text("ANALYZE"))
        recount(session, Task.collection_id == collection)
    return collection


def measure_review(store: Store, port: int, size: int) -> None:
    """A page's time is that of all its requests. The CPU is the app's, without PostgreSQL's."""
    path = f"/api/review/collections/{fill_for_review(store, size)}"
    client, frame = Client(port), ["/api/review/collections", f"{path}?brief=true"]
    app = next(child for child in psutil.Process().children() if "serve" in child.cmdline())

    def row(case: str, paths: list[str], method: str = "GET") -> Any:
        walls, cpus = [], []
        for _ in range(5 if method == "GET" else 1):
            before = sum(app.cpu_times()[:2])
            answers, times = zip(*(client.timed(one, method) for one in paths), strict=True)
            walls.append(sum(times))
            cpus.append(1000 * (sum(app.cpu_times()[:2]) - before))
        print(f"| {case} | {median(walls):.0f} | {median(cpus):.0f} |", flush=True)
        return answers[-1]

    print(f"\n| /review, {size:,} tasks | Median, ms | CPU, ms |\n|---|---|---|")
    row("Progress", [frame[0], path])
    for asked in (*(f"view={view}" for view in get_args(View)), "search=walk+77", "where=genre%3Dgenre+3"):
        row(f"Tasks, {asked}", [*frame, f"{path}/tasks?{asked}"])
    two = "view=disputed&where=checked%3Dtrue&where=year%3D2000"
    task = row("Disputes, two filters", [*frame, f"{path}/tasks?{two}"])["tasks"][0]
    row("A filter's values", [f"{path}/metadata?name=author"])
    row("One task", [*frame, f"/api/review/tasks/{task['id']}"])
    settled = row("Settling by majority", [f"{path}/settlements"], "POST")
    row(f"Tasks, with {settled['tasks']:,} settled", [*frame, f"{path}/tasks?view=decided"])
    row("Undoing it", [f"{path}/settlements/{settled['id']}"], "DELETE")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--db")
    parser.add_argument("--sizes", type=int, nargs="*", default=[10_000, 100_000])
    parser.add_argument("--review", type=int, default=50_000)
    parser.add_argument("--rounds", type=int, default=200)
    options = parser.parse_args()
    random.seed(0)
    with tempfile.TemporaryDirectory() as folder:
        db = options.db or str(Path(folder, "benchmark.db"))
        store = Store(db)
        with store.read() as session:
            if session.scalar(select(Task.id).limit(1)):
                sys.exit(f"{store.name} has tasks. The benchmark needs an empty database.")
        store.add_tasks("Benchmark", [])
        with serving(db) as port:
            if options.sizes:
                measure_queue(store, port, options.sizes, options.rounds)
            if options.review:
                measure_review(store, port, options.review)


if __name__ == "__main__":
    main()
