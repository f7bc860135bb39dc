"""Time, peak memory and τ of the default search, warm. Run it on an idle machine.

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
from sentorder.evaluation.metrics import measure


def peak_gigabytes() -> float:
    if sys.platform == "win32":
        return psutil.Process().memory_info().peak_wset / 1e9
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e9 if sys.platform == "darwin" else 1e9 / 1024)


def main(corpora: Path, threads: int = 2, long_passages: int = 4) -> None:
    torch.set_num_threads(threads)
    workloads = {
        "5 short sentences": puzzles(corpora / "roc" / "test.jsonl.gz", 30),
        "20 sentences": puzzles(corpora / "openstax" / "test.jsonl.gz", long_passages, length=20),
        "50 sentences": puzzles(corpora / "openstax" / "test.jsonl.gz", long_passages, length=50),
    }
    orderer = Orderer(device="cpu")
    orderer.order(["This warms the models up.", "Then they are ready."])
    print(f"| Passage | Passages | Median | Slowest | Peak memory | τ |\n|{'---|' * 6}")
    for name, sample in workloads.items():
        seconds, orders = [], []
        for puzzle in sample:
            start = time.perf_counter()
            orders.append((orderer.order(puzzle.shuffled).sentences, puzzle.truth))
            seconds.append(time.perf_counter() - start)
        times = f"{median(seconds):.2f} s | {max(seconds):.2f} s"
        print(
            f"| {name} | {len(sample)} | {times} | {peak_gigabytes():.2f} GB | {measure(orders).tau:.2f} |", flush=True
        )


if __name__ == "__main__":
    typer.run(main)
