"""What the scripts that compare variants of a model share: training each once, and the table."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from sentorder.cli.shared import progress_bar
from sentorder.cli.training_progress import TrainingProgress
from sentorder.evaluation.metrics import Pair
from sentorder.evaluation.uncertainty import Estimate, differences, estimates
from sentorder.learning.recipe import Recipe
from sentorder.learning.trainer import train


def trained(recipe: Recipe, work: Path) -> Path:
    """The folder with this recipe's model. All variants train in `work`, so that they share its cached states."""
    folder = work / recipe.fingerprint()
    if not (folder / f"{recipe.model}.safetensors").exists():
        with progress_bar() as bar:
            weights = train(recipe, work, resume=True, on_progress=TrainingProgress(bar))
        folder.mkdir(exist_ok=True)
        weights.rename(folder / weights.name)
        weights.with_suffix(".checkpoint").unlink()
    return folder


def with_interval(estimate: Estimate) -> str:
    return f"{100 * estimate.value:.1f} ({100 * estimate.low:.0f}–{100 * estimate.high:.0f})"


def print_comparison(results: Mapping[str, Sequence[Pair]]) -> None:
    """Each variant's PMR is compared with the first's, on the same documents."""
    first = next(iter(results.values()))
    print(f"{len(first)} documents\n\n| Variant | Acc | τ | PMR | Change in PMR |\n|{'---|' * 5}")
    for name, pairs in results.items():
        change = differences(pairs, first)["pmr"]
        verdict = "" if pairs is first else f"{100 * change.value:+.1f}" + ", within the noise" * (change.p >= 0.05)
        print(f"| {name} |", *(f"{with_interval(own)} |" for own in estimates(pairs).values()), f"{verdict} |")
