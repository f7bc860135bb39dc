"""Time and peak memory of the default search, warm. Run it on an idle machine.

python training/benchmark.py CORPORA
"""

import sys
import time
from pathlib import Path
from statistics import median

import psutil
import torch
import typer
from corpora import puzzles

from sentorder import Orderer


def peak_gigabytes() -> float:
    if sys.platform == "win32":
        return psutil.Process().memory_info().peak_wset / 1e9
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e9 if sys.platform == "darwin" else 1e9 / 1024)


def main(corpora: Path, threads: int = 2) -> None:
    torch.set_num_threads(threads)
    workloads = {
        "5 short sentences": puzzles(corpora / "roc" / "valid.jsonl.gz", 30),
        "12 sentences": puzzles(corpora / "openstax" / "valid.jsonl.gz", 3, length=12),
        "50 sentences": puzzles(corpora / "openstax" / "valid.jsonl.gz", 3, length=50),
    }
    orderer = Orderer(device="cpu")
    orderer.order(["This warms the models up.", "Then they are ready."])
    print(f"| Passage | Runs | Median | Slowest | Peak memory |\n|{'---|' * 5}")
    for name, sample in workloads.items():
        seconds = []
        for puzzle in sample:
            start = time.perf_counter()
            orderer.order(puzzle.shuffled)
            seconds.append(time.perf_counter() - start)
        print(
            f"| {name} | {len(seconds)} | {median(seconds):.2f} s | {max(seconds):.2f} s | {peak_gigabytes():.2f} GB |"
        )


if __name__ == "__main__":
    typer.run(main)
