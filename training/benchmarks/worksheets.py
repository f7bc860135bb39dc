"""Seconds of CPU to shuffle a set of 100 passages in 10 versions, to write it in each format, and to open it.

python training/benchmarks/worksheets.py [--sizes 5 25 50]
"""

import argparse
import time
from collections.abc import Callable
from functools import partial

from sentorder.exercises import Exercise, Worksheet, export, open_set
from sentorder.exercises.exercise import MAX_VERSIONS
from sentorder.exercises.formats import FORMATS
from sentorder.exercises.worksheet import MAX_EXERCISES


def worksheet(size: int) -> Worksheet:
    passages = ([f"On day {day} of trip {trip} we ran." for day in range(size)] for trip in range(MAX_EXERCISES))
    return Worksheet([Exercise(sentences, "A trip", given=[0]) for sentences in passages], versions=MAX_VERSIONS)


def open_and_save(file: bytes) -> bytes:
    return export(open_set(file), "set")


def seconds(work: Callable[[], object]) -> str:
    start = time.process_time()
    work()
    return f"{time.process_time() - start:.2f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--sizes", type=int, nargs="+", default=[5, 25, 50], help="sentences a passage")
    sizes = parser.parse_args().sizes
    print("| Sentences a passage | Shuffling |", " | ".join(FORMATS), "| Opening the set and saving it |")
    print("|---" * (len(FORMATS) + 3) + "|")
    for sheet, size in zip(map(worksheet, sizes), sizes, strict=True):
        steps = [partial(getattr, sheet, "puzzles"), *(partial(export, sheet, format) for format in FORMATS)]
        times = [*map(seconds, steps), seconds(partial(open_and_save, export(sheet, "set")))]
        print(f"| {size} |", " | ".join(times), "|", flush=True)


if __name__ == "__main__":
    main()
