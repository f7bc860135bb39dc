"""Refits all that depends on Joint or on CoVer's graph, on the `valid` files, and writes it to the folder MODELS.

python training/refit.py CORPORA MODELS
"""

from pathlib import Path

import sentorder  # noqa: F401  # it sets how PyTorch's threads wait, so it comes first

# isort: split
import typer

from sentorder.models.model_set import DRAFTS, PAPER_SYSTEMS, ModelSet
from sentorder.models.versions import CALIBRATION
from training.calibration.default import calibrated, with_default
from training.calibration.drafts import draft_calibration
from training.calibration.joins import with_joins
from training.calibration.papers import paper_systems


def main(corpora: Path, models: Path, share: float = 1, papers: bool = False) -> None:
    """--share multiplies the samples. Add --papers after training one of the papers' models."""
    model_set = ModelSet(models)
    for fit in (calibrated, with_default, with_joins):
        model_set.calibration = fit(model_set, corpora, share)
        model_set.calibration.save(models / CALIBRATION)
    draft_calibration(model_set, corpora, share).save(models / DRAFTS)
    paper_systems(model_set, corpora, share, papers).save(models / PAPER_SYSTEMS)


if __name__ == "__main__":
    typer.run(main)
