"""The search's speed beside the CoVer paper's pipeline, warm and in one run. Run it on an idle machine.

python training/benchmarks/speed.py CORPORA

The baseline is B-TSort and Algorithm 1 on ALBERT in plain fp32: all pairs in one batch, then one batch a step.
"""

import os
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import median
from unittest.mock import patch

import sentorder  # noqa: F401  # it sets how PyTorch's threads wait, so it comes first

# isort: split
import torch
import typer

from sentorder.decoding.reading import Reading
from sentorder.evaluation.samples import CorpusPuzzle
from sentorder.models import encoder
from sentorder.models.model_set import ModelSet
from sentorder.options import EFFORTS
from sentorder.runtime.devices import PRECISION_VARIABLE
from training.corpora import puzzles

WARM_UP = ["This warms the models up.", "Then they are ready."]
PARAGRAPH_CORPORA = ("wikipedia", "openstax", "acl_abstracts")


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def time_baseline(models: ModelSet, items: Sequence[str]) -> dict[str, float]:
    with patch.dict(os.environ, {PRECISION_VARIABLE: "fp32"}), patch.object(encoder, "PASS_TOKENS", sys.maxsize):
        reading = Reading(models, items)
        pairs = seconds(partial(reading.preferences, "btsort"))
        return {
            "pairs": pairs,
            "baseline": pairs + seconds(partial(reading.order, method="btsort", verifier="encoder")),
        }


def time_effort(models: ModelSet, items: Sequence[str], effort: str) -> float:
    Reading(models, WARM_UP).order()  # so that the models forget what they have read of these items
    return seconds(lambda: Reading(models, items).order(effort=effort))


def compare(baseline: ModelSet, models: ModelSet, name: str, sample: Sequence[CorpusPuzzle]) -> float:
    """Times are medians over the passages. So are the ratios, each taken on one passage. Returns the pairs' time."""
    times = defaultdict(list)
    for puzzle in sample:
        own = {effort: time_effort(models, puzzle.shuffled, effort) for effort in EFFORTS}
        for system, once in (time_baseline(baseline, puzzle.shuffled) | own).items():
            times[system].append(once)
    for system, taken in times.items():
        ratios = [median(b / t for b, t in zip(times[base], taken, strict=True)) for base in ("baseline", "pairs")]
        print(f"| {name} ({len(sample)}) | {system} | {median(taken):.2f} s |", *(f"{r:.1f} |" for r in ratios))
    return median(times["pairs"])


def main(corpora: Path, threads: int = 2, stories: int = 15, paragraphs: int = 1, long_passages: int = 3) -> None:
    """`paragraphs` is for each of three corpora. The baseline takes about a minute over one."""
    torch.set_num_threads(threads)
    test = {name: corpora / name / "test.jsonl.gz" for name in ("roc", *PARAGRAPH_CORPORA)}
    twelves = [[p for p in puzzles(test[name], None) if len(p.truth) == 12][:paragraphs] for name in PARAGRAPH_CORPORA]
    short = {"5 sentences": puzzles(test["roc"], stories), "12 sentences": [p for own in twelves for p in own]}
    long = {f"{length} sentences": puzzles(test["openstax"], long_passages, length) for length in (20, 50)}
    baseline, models = ModelSet(device="cpu"), ModelSet(device="cpu")
    time_baseline(baseline, WARM_UP)
    print(f"The arithmetic is {models.precision}.\n")
    print(f"| Passages | System | Time | Times faster than the baseline | Than its pairs |\n|{'---|' * 5}")
    *_, pairs_of_twelve = (compare(baseline, models, name, sample) for name, sample in short.items())
    print(f"\n| Passages, at the default effort | Median | Slowest | Times as long as the pairs of 12 |\n|{'---|' * 4}")
    for name, sample in long.items():
        times = [time_effort(models, puzzle.shuffled, "balanced") for puzzle in sample]
        usual = median(times)
        print(f"| {name} ({len(sample)}) | {usual:.2f} s | {max(times):.2f} s | {usual / pairs_of_twelve:.2f} |")


if __name__ == "__main__":
    typer.run(main)
