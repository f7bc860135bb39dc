"""Joint's reading of a passage with its marks: strays, paragraph openings, and whether anything needs to move."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from sentorder.models.model_set import ModelSet
from sentorder.runtime.devices import fast_inference
from sentorder.search import ChainScores
from sentorder.systems.base import Passes


class Marked(NamedTuple):
    """What Joint says in one pass. Indices are those of the items as it saw them."""

    chain: ChainScores
    stray: list[float]
    opens: list[float]
    as_written: float

    @classmethod
    def read(cls, models: ModelSet, items: Sequence[str], *, is_draft: bool) -> "Marked":
        with fast_inference(models.device):
            logits, marks = models.marking_joint.read_marks(items, is_draft=is_draft)
            chain = logits.log_probabilities().weighted(*models.calibration.joint)
        return cls(chain, marks.stray.tolist(), marks.opens.tolist(), marks.as_written.item())


def shuffled(passes: Passes) -> Marked:
    """Of the items in canonical order."""
    return passes.once(Marked, partial(Marked.read, passes.models, passes.items, is_draft=False))


def written(passes: Passes, draft: Sequence[str]) -> Marked:
    """Of the items in the order of this draft."""
    return passes.once((Marked, *draft), partial(Marked.read, passes.models, draft, is_draft=True))
