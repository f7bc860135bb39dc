"""sentorder train"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from sentorder.cli import shared
from sentorder.cli.training_progress import TrainingProgress
from sentorder.runtime.paths import home


def train(
    recipe: Annotated[Path, Argument(help="A TOML recipe, such as training/recipes/joint.toml.")],
    data: Annotated[Path | None, Option(help="The corpora's folder. By default, the recipe's own.")] = None,
    output: Annotated[Path | None, Option(help="For checkpoints and weights. By default, in SENTORDER_HOME.")] = None,
    resume: Annotated[bool, Option("--resume", help="Go on from the last checkpoint.")] = False,
) -> None:
    """Train a model, and print the path of its weights."""
    from sentorder.learning.recipe import Recipe

    loaded = Recipe.load(recipe, data)
    folder = output or home() / "runs" / recipe.stem
    shared.note(f"Checkpoints go to {folder}. After an interruption, add --resume.")

    from sentorder.learning import trainer

    with shared.progress_bar() as bar:
        weights = trainer.train(loaded, folder, resume=resume, on_progress=TrainingProgress(bar))
    print(weights)
