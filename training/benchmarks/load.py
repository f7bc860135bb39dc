"""What visitors wait for when they share the app. Run it on an idle machine.

python training/benchmarks/load.py CORPORA
"""

import os
import time
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
import psutil
import typer

from sentorder.runtime.model_queue import MAX_CLIENTS
from sentorder.store import Store
from sentorder.store.accounts import Accounts
from training.benchmarks.app import order, serving, wait_for
from training.corpora import puzzles

CLASS, CHECKS, SIGN_INS = 30, 41, 36
PASSWORD = "a long password"

Items = Sequence[str]


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def post(address: str, route: str, items: Items, timeout: float = 300) -> int:
    return httpx.post(f"{address}/api/{route}", json={"items": items}, timeout=timeout, trust_env=False).status_code


def beside_a_long_job(address: str, pool: ThreadPoolExecutor, long: Items, stories: Sequence[Items]) -> None:
    running, waits = pool.submit(order, address, long), []
    for story in stories:
        time.sleep(1)
        if not running.done():
            waits.append(order(address, story))
    print(f"| Five sentences while someone orders 50 | At most {max(waits):.1f} s, of {len(waits)} tries |")
    running.result()


def after_leaving(app: psutil.Popen, address: str, long: Items) -> None:
    with suppress(httpx.TimeoutException):
        post(address, "order", long, timeout=1)
    before = app.cpu_times().user
    time.sleep(5)
    print(f"| A client leaves 50 sentences | {app.cpu_times().user - before:.1f} s more of CPU |")


def a_class(address: str, pool: ThreadPoolExecutor, name: str, stories: Sequence[Items]) -> None:
    alone = sum(order(address, story) for story in stories)
    together = seconds(lambda: list(pool.map(partial(order, address), stories)))
    print(f"| {name} at once | The last after {together:.1f} s: {together / alone:.2f} of {alone:.1f} s one by one |")


def a_full_queue(address: str, pool: ThreadPoolExecutor, stories: Sequence[Items]) -> None:
    checks = [pool.submit(post, address, "check", story) for story in stories[:CHECKS]]
    time.sleep(1)
    slowest = max(seconds(partial(httpx.get, address + page, trust_env=False)) for page in ("/", "/draft", "/review"))
    print(f"| A page, behind {CHECKS} draft checks | At most {slowest:.2f} s |")
    checks += [pool.submit(post, address, "check", story) for story in stories[CHECKS:]]
    print(f"| The statuses of {len(checks)} draft checks | {dict(Counter(check.result() for check in checks))} |")


def signing_in(address: str, pool: ThreadPoolExecutor) -> None:
    accounts, names = Accounts(Store()), [f"Pupil {number}" for number in range(SIGN_INS)]
    for name in names:
        accounts.add(name, "annotator", PASSWORD)

    def status(name: str) -> int:
        form = {"name": name, "password": PASSWORD}
        return httpx.post(f"{address}/login", data=form, timeout=60, trust_env=False).status_code

    print(f"| {SIGN_INS} right passwords at once | {list(pool.map(status, names)).count(303)} are signed in |")


def main(corpora: Path) -> None:
    stories = [puzzle.shuffled for puzzle in puzzles(corpora / "roc" / "test.jsonl.gz", MAX_CLIENTS + CLASS)]
    long = [puzzle.shuffled for puzzle in puzzles(corpora / "openstax" / "test.jsonl.gz", 2, length=50)]
    print("| Tried | Measured |\n|---|---|")
    with TemporaryDirectory() as home, ThreadPoolExecutor(len(stories)) as pool:
        os.environ["SENTORDER_HOME"] = home
        with serving() as (app, address):
            wait_for(f"{address}/api/health")
            beside_a_long_job(address, pool, long[0], stories[:CLASS])
            after_leaving(app, address, long[1])
            a_class(address, pool, f"{CLASS} different stories", stories[:CLASS])
            a_class(address, pool, f"{CLASS} copies of five stories", stories[:5] * (CLASS // 5))
            a_full_queue(address, pool, stories)
            signing_in(address, pool)


if __name__ == "__main__":
    typer.run(main)
