"""The GPU's answers beside those of fp32 on the CPU, and its speed beside the CoVer paper's pipeline.

python training/benchmarks/gpu.py agreement CORPORA joint+joint@fast joint+joint berson+encoder
python training/benchmarks/gpu.py speed CORPORA
"""

import os
from functools import partial
from pathlib import Path
from unittest.mock import patch

import sentorder  # noqa: F401  # it sets how PyTorch's threads wait, so it comes first

# isort: split
import torch
import typer

from sentorder import Orderer, Result
from sentorder.models.model_set import ModelSet
from sentorder.runtime.devices import PRECISION_VARIABLE
from training.benchmarks.records import options_of
from training.benchmarks.speed import seconds, time_baseline
from training.corpora import puzzles

WARM_UP = 20  # stories
commands = typer.Typer()


def stories_of(corpora: Path, count: int) -> list[list[str]]:
    return [puzzle.shuffled for puzzle in puzzles(corpora / "roc" / "test.jsonl.gz", count)]


def ordered(orderer: Orderer, stories: list[list[str]], system: str) -> list[Result]:
    return orderer.order_many(stories, **vars(options_of(system, orderer.models)))


@commands.command()
def agreement(corpora: Path, systems: list[str], stories: int = 50, device: str = "cuda") -> None:
    """Systems are named as for `records.py`."""
    sample, gpu, cpu = stories_of(corpora, stories), Orderer(device=device), Orderer(device="cpu")
    print(f"| System | The same order, of {stories} | Largest gap in confidence |\n|{'---|' * 3}")
    for system in systems:
        with patch.dict(os.environ, {PRECISION_VARIABLE: "fp32"}):
            expected = ordered(cpu, sample, system)
        pairs = list(zip(ordered(gpu, sample, system), expected, strict=True))
        same = sum(found.order == plain.order for found, plain in pairs)
        gap = max(abs(found.probability - plain.probability) for found, plain in pairs)
        print(f"| `{system}` | {same} | {gap:.3f} |", flush=True)


@commands.command()
def speed(corpora: Path, stories: int = 100, device: str = "cuda") -> None:
    """Of `order_many`, warm. The baseline is that of `speed.py`. Run it on an idle GPU."""
    sample = stories_of(corpora, WARM_UP + stories)
    orderer, papers = Orderer(device=device), ModelSet(device=device)
    times = [time_baseline(papers, story)["baseline"] for story in sample]
    baseline = stories / sum(times[WARM_UP:])
    print(f"{device if device == 'cpu' else torch.cuda.get_device_name(device)}, in {orderer.models.precision}\n")
    print(f"| System | Stories a second | Times as many |\n|{'---|' * 3}\n| The baseline | {baseline:.1f} | 1 |")
    for system in ("joint", "joint+joint@fast", "joint+joint", "joint+joint@best"):
        ordered(orderer, sample[:WARM_UP], system)
        rate = stories / seconds(partial(ordered, orderer, sample[WARM_UP:], system))
        print(f"| `{system}` | {rate:.1f} | {rate / baseline:.1f} |", flush=True)


if __name__ == "__main__":
    commands()
