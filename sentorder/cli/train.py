"""sentorder train"""

import shlex
from dataclasses import asdict
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from sentorder.cli import shared
from sentorder.cli.evaluation_output import make_empty_folder
from sentorder.cli.training_progress import TrainingProgress
from sentorder.errors import InputError
from sentorder.models import versions
from sentorder.runtime.paths import home
from sentorder.text.corpus import read_corpus

if TYPE_CHECKING:
    from sentorder.evaluation.records import Record


def train(
    recipe: Annotated[Path | None, Argument(help="A TOML recipe, such as training/recipes/joint.toml.")] = None,
    corpus: Annotated[Path | None, Option(help=f"Fine-tune Joint on this file. {shared.FILE_FORMS}")] = None,
    limit: Annotated[int | None, Option(min=1, help="Use a random sample of this many of its documents.")] = None,
    models: shared.Models = None,
    device: shared.Device = None,
    data: Annotated[Path | None, Option(help="The folder of a recipe's corpora. By default, its own.")] = None,
    output: Annotated[Path | None, Option(help="For checkpoints and weights. By default, in SENTORDER_HOME.")] = None,
    resume: Annotated[bool, Option("--resume", help="Go on from a recipe's last checkpoint.")] = False,
) -> None:
    """Fine-tune Joint on a corpus and print its scores, or train a recipe's model and print the path of its weights."""
    if corpus and not (recipe or data or resume):
        _fine_tune(corpus, limit, models, device, output)
    elif recipe and not (corpus or limit or models or device):
        _follow_recipe(recipe, data, output, resume)
    else:
        raise InputError(
            "Give either --corpus FILE, which takes --limit, --models and --device, "
            "or a recipe, which takes --data and --resume."
        )


def _follow_recipe(recipe: Path, data: Path | None, output: Path | None, resume: bool) -> None:
    from sentorder.learning.recipe import Recipe

    loaded = Recipe.load(recipe, data)
    folder = output or home() / "runs" / recipe.stem
    shared.note(f"Checkpoints go to {folder}. After an interruption, add --resume.")

    from sentorder.learning import trainer

    with shared.progress_bar() as bar:
        weights = trainer.train(loaded, folder, resume=resume, on_progress=TrainingProgress(bar))
    print(weights)


def _fine_tune(corpus: Path, limit: int | None, models: Path | None, device: str | None, output: Path | None) -> None:
    from sentorder.learning.corpus_split import split

    parts = split(read_corpus(corpus), str(corpus), limit)
    folders = (home() / "runs" / f"tuned-{number}" for number in count(1))
    make_empty_folder(folder := output or next(one for one in folders if not one.exists()), "--output")
    shared.note(
        f"Learning from {len(parts.learned):,} documents, and scoring on {len(parts.held_out):,} held-out ones."
    )
    if parts.repeats or parts.unorderable:
        shared.note(f"Left out: {parts.repeats:,} copies and near copies, {parts.unorderable:,} too short or too long.")

    from sentorder.learning.fine_tuning import fine_tune

    with shared.progress_bar() as bar:
        before, after = fine_tune(parts, models or versions.active_folder(), folder, device, TrainingProgress(bar))
    _print_scores(before, after)
    print(f"To use the model, add --models {shlex.quote(str(folder))} to order, batch, evaluate or serve.")


def _print_scores(before: list["Record"], after: list["Record"]) -> None:
    from sentorder.evaluation.paper import markup, tables
    from sentorder.evaluation.report import nearest_note
    from sentorder.evaluation.uncertainty import differences, estimates
    from sentorder.learning.retraining.gate import SIGNIFICANCE

    old, new = ([record.pair() for record in records] for records in (before, after))
    gain = {name: asdict(found) for name, found in differences(new, old).items()}
    rows = [tables.HEADER]
    for title, pairs in (("Before", old), ("After", new)):
        rows.append(tables.score_row(title, len(pairs), {name: asdict(e) for name, e in estimates(pairs).items()}))
    print("Joint + CoVer on the held-out documents, with 95% intervals.", *nearest_note(after))
    print(markup.plain(rows + tables.gain_rows(len(new), gain)))
    if gain["tau"]["p"] >= SIGNIFICANCE:
        print("By τ, the change could be chance.")
    else:
        print(f"By τ, the tuned model is clearly {'better' if gain['tau']['value'] > 0 else 'worse'} on this corpus.")
