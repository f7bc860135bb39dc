"""Seconds of CPU to shuffle a worksheet of 100 passages in 10 versions, and to write it in each format.

python training/benchmarks/worksheets.py [--sizes 5 25 50]
"""

import argparse
import time
from collections.abc import Callable
from functools import partial

from sentorder.exercises import Exercise, Worksheet, export
from sentorder.exercises.formats import FORMATS
from sentorder.exercises.worksheet import MAX_EXERCISES, MAX_VERSIONS


def worksheet(size: int) -> Worksheet:
    passages = ([f"On day {day} of trip {trip} we ran." for day in range(size)] for trip in range(MAX_EXERCISES))
    return Worksheet([Exercise(sentences, "A trip", given=[0]) for sentences in passages], versions=MAX_VERSIONS)


def seconds(work: Callable[[], object]) -> str:
    start = time.process_time()
    work()
    return f"{time.process_time() - start:.2f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--sizes", type=int, nargs="+", default=[5, 25, 50], help="sentences a passage")
    sizes = parser.parse_args().sizes
    print("| Sentences a passage | Shuffling |", " | ".join(FORMATS), "|")
    print("|---" * (len(FORMATS) + 2) + "|")
    for sheet, size in zip(map(worksheet, sizes), sizes, strict=True):
        steps = [partial(getattr, sheet, "puzzles"), *(partial(export, sheet, format) for format in FORMATS)]
        print(f"| {size} |", " | ".join(map(seconds, steps)), "|", flush=True)


if __name__ == "__main__":
    main()
