"""The search's speed beside the CoVer paper's pipeline, warm and in one run. Run it on an idle machine.

python training/benchmark.py CORPORA

The baseline is B-TSort and Algorithm 1 on ALBERT in plain fp32: all pairs in one batch, then one batch a step.
"""

import os
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median
from unittest.mock import patch

import sentorder  # noqa: F401  # it sets how PyTorch's threads wait, so it comes first

# isort: split
import torch
import typer
from corpora import puzzles
from torch import Tensor, nn

from sentorder.evaluation.samples import Puzzle
from sentorder.models import encoder
from sentorder.models.devices import PRECISION_VARIABLE, fast_inference, precision
from sentorder.models.model_set import ModelSet
from sentorder.models.packing import Bf16Linear, Fp16Linear, Int8Linear, PrepackedLinear, pack_linear_layers
from sentorder.options import EFFORTS
from sentorder.reading import Reading

WARM_UP = ["This warms the models up.", "Then they are ready."]
PARAGRAPH_CORPORA = ("wikipedia", "openstax", "acl_abstracts")
PEAK_SIZE = 2048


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


def compare(baseline: ModelSet, models: ModelSet, name: str, sample: Sequence[Puzzle]) -> None:
    """Times are medians over the passages. So are the ratios, each taken on one passage."""
    times = defaultdict(list)
    for puzzle in sample:
        own = {effort: time_effort(models, puzzle.shuffled, effort) for effort in EFFORTS}
        for system, once in (time_baseline(baseline, puzzle.shuffled) | own).items():
            times[system].append(once)
    for system, taken in times.items():
        ratios = [median(b / t for b, t in zip(times[base], taken, strict=True)) for base in ("baseline", "pairs")]
        print(f"| {name} ({len(sample)}) | {system} | {median(taken):.2f} s |", *(f"{r:.1f} |" for r in ratios))


@contextmanager
def counted_operations() -> Iterator[list[int]]:
    """Of every linear layer that runs meanwhile."""
    counts = []

    def count(layer: nn.Module, inputs: tuple[Tensor, ...], output: Tensor) -> None:
        if isinstance(layer, nn.Linear | Bf16Linear | Fp16Linear | PrepackedLinear | Int8Linear):
            counts.append(2 * inputs[0].numel() * output.shape[-1])

    with nn.modules.module.register_module_forward_hook(count):
        yield counts


def peak_rate(device: torch.device) -> float:
    """Operations a second in one large multiplication, in the precision of the tuned path."""
    if precision(device) == "int8":
        matrix = torch.randint(-127, 128, (PEAK_SIZE, PEAK_SIZE), dtype=torch.int8)
        multiply: Callable[[], object] = partial(torch._int_mm, matrix, matrix.T)
    else:
        layer = nn.Sequential(nn.Linear(PEAK_SIZE, PEAK_SIZE))
        pack_linear_layers(layer, device)
        multiply = partial(layer, torch.randn(PEAK_SIZE, PEAK_SIZE))
    with fast_inference(device):
        return 2 * PEAK_SIZE**3 / min(seconds(multiply) for _ in range(10))


def alone(models: ModelSet, name: str, sample: Sequence[Puzzle], peak: float) -> None:
    times, operations = [], 0
    for puzzle in sample:
        Reading(models, WARM_UP).order()
        with counted_operations() as counts:
            times.append(seconds(Reading(models, puzzle.shuffled).order))
        operations += sum(counts)
    share = operations / sum(times) / peak
    print(f"| {name} ({len(sample)}) | {median(times):.2f} s | {max(times):.2f} s | {share:.0%} |")


def main(corpora: Path, threads: int = 2, stories: int = 15, paragraphs: int = 1, long_passages: int = 3) -> None:
    """`paragraphs` is for each of three corpora. The baseline takes about a minute over one."""
    torch.set_num_threads(threads)
    test = {name: corpora / name / "test.jsonl.gz" for name in ("roc", *PARAGRAPH_CORPORA)}
    twelves = [[p for p in puzzles(test[name], None) if len(p.truth) == 12][:paragraphs] for name in PARAGRAPH_CORPORA]
    short = {"5 sentences": puzzles(test["roc"], stories), "12 sentences": [p for own in twelves for p in own]}
    long = {f"{length} sentences": puzzles(test["openstax"], long_passages, length) for length in (20, 50)}
    baseline, models = ModelSet(device="cpu"), ModelSet(device="cpu")
    time_baseline(baseline, WARM_UP)
    Reading(models, WARM_UP).order(effort="best")  # loads the judge
    print(f"| Passages | System | Time | Times faster than the baseline | Than its pairs |\n|{'---|' * 5}")
    for name, sample in short.items():
        compare(baseline, models, name, sample)
    peak = peak_rate(models.device)
    print(f"\nThe default effort, in {models.precision}. The peak is {peak / 1e9:.0f} billion operations a second.")
    print(f"\n| Passages | Median | Slowest | Share of the peak |\n|{'---|' * 4}")
    for name, sample in (short | long).items():
        alone(models, name, sample, peak)


if __name__ == "__main__":
    typer.run(main)
