"""What a user waits for, and the memory that it takes: the start, the app, and large batches.

python training/benchmarks/app.py CORPORA

Run it on an idle machine. Everything runs in processes of its own, with an empty SENTORDER_HOME.
"""

import json
import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from urllib.request import Request, urlopen

import psutil
import typer

from training.corpora import puzzles

SENTORDER = [sys.executable, "-m", "sentorder"]
STORIES = 8
START_SECONDS = 300
REST = 3  # seconds


def run(command: Sequence[str]) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - start


def gigabytes(process: psutil.Popen, after_seconds: float = 0) -> float:
    time.sleep(after_seconds)
    return process.memory_info().rss / 1e9


def peak_gigabytes(process: psutil.Popen) -> float:
    """The most memory that the process holds until it ends, looked at 20 times a second."""
    peak = 0.0
    with suppress(psutil.NoSuchProcess):
        while process.poll() is None:
            peak = max(peak, gigabytes(process))
            time.sleep(0.05)
    return peak


def wait_for(address: str) -> None:
    for _ in range(20 * START_SECONDS):
        with suppress(OSError), urlopen(address):
            return
        time.sleep(0.05)
    raise TimeoutError(f"{address} does not answer.")


def order(address: str, items: Sequence[str]) -> float:
    start, body = time.perf_counter(), json.dumps({"items": items}).encode()
    with urlopen(Request(f"{address}/api/order", body, {"Content-Type": "application/json"})) as answer:
        assert sorted(json.load(answer)["sentences"]) == sorted(items)
    return time.perf_counter() - start


@contextmanager
def serving() -> Iterator[tuple[psutil.Popen, str]]:
    """The app's process, and the address at which it will answer."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    app = psutil.Popen([*SENTORDER, "serve", "--port", str(port)], stdout=subprocess.DEVNULL)
    try:
        yield app, f"http://127.0.0.1:{port}"
    finally:
        app.terminate()


def measure_app(stories: Sequence[Sequence[str]], long_passage: Sequence[str]) -> None:
    start = time.perf_counter()
    with ThreadPoolExecutor(2) as pool, serving() as (app, address):
        peak = pool.submit(peak_gigabytes, app)
        for name, path in {"The first page is served": "/", "The models are ready": "/api/health"}.items():
            wait_for(address + path)
            print(f"| {name} | {time.perf_counter() - start:.1f} s after the start |")
        for story in stories:
            order(address, story)
        print(
            f"| The app's memory after some stories; at rest | {gigabytes(app):.2f} GB; {gigabytes(app, REST):.2f} GB |"
        )
        order(address, long_passage)
        print(f"| At rest after {len(long_passage)} sentences | {gigabytes(app, REST):.2f} GB |")
    print(f"| Its peak, with the start and {len(long_passage)} sentences | {peak.result():.2f} GB |")


def measure_cold_start(story: Sequence[str], folder: Path) -> None:
    """The first run prepares the weights, if no earlier one has."""
    (file := folder / "story.txt").write_text("\n".join(story), "utf-8")
    commands = [*SENTORDER, "order", str(file)], [sys.executable, "-c", "import torch"]
    _, *rounds = ([run(command) for command in commands] for _ in range(6))
    own, torch = map(median, zip(*rounds, strict=True))
    print(f"| `sentorder order`, from a cold process | {own:.1f} s: {own / torch:.1f} times `import torch` |")


def measure_batch(stories: Sequence[Sequence[str]], count: int, folder: Path) -> None:
    file, start = folder / f"{count}.jsonl", time.perf_counter()
    file.write_text("".join(json.dumps({"sentences": story}) + "\n" for story in islice(cycle(stories), count)))
    batch = psutil.Popen([*SENTORDER, "batch", file, "--effort", "fast", "--output", file.with_suffix(".csv")])
    peak = peak_gigabytes(batch)
    if batch.returncode:
        raise subprocess.CalledProcessError(batch.returncode, batch.args)
    print(f"| `sentorder batch`, {count:,} stories at `fast` | {time.perf_counter() - start:.0f} s, {peak:.2f} GB |")


def main(corpora: Path, batch: list[int] | None = None, sentences: int = 5) -> None:
    """Give --batch once for each size, such as 1000 and 10000. Its stories are cut to `sentences`."""
    stories = [puzzle.shuffled for puzzle in puzzles(corpora / "roc" / "test.jsonl.gz", None)]
    (long,) = puzzles(corpora / "openstax" / "test.jsonl.gz", 1, length=50)
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # a user's Python compiles the package once
    print("| | Measured |\n|---|---|")
    quick = {"import sentorder": [sys.executable, "-c", "import sentorder"], "sentorder --help": [*SENTORDER, "--help"]}
    for name, command in quick.items():
        print(f"| `{name}` | {median(run(command) for _ in range(5)):.2f} s |")
    with TemporaryDirectory() as home:
        os.environ["SENTORDER_HOME"] = home
        measure_cold_start(stories[0], Path(home))
        measure_app(stories[:STORIES], long.shuffled)
        for count in batch or []:
            measure_batch([story[:sentences] for story in stories], count, Path(home))


if __name__ == "__main__":
    typer.run(main)
