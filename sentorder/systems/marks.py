"""Joint's reading of a passage with its marks: strays, paragraph openings, and whether anything needs to move."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import torch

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
            return cls.of(models, models.marking_joint.read_in_order(items, is_draft=is_draft))

    @classmethod
    @torch.inference_mode()
    def of(cls, models: ModelSet, states: torch.Tensor) -> "Marked":
        heads, states = models.marking_joint.heads, states.to(models.device)
        with fast_inference(models.device):
            chain, marks = heads(states).log_probabilities().weighted(*models.calibration.joint), heads.mark(states)
        return cls(chain, marks.stray.tolist(), marks.opens.tolist(), marks.as_written.item())


def written(passes: Passes, draft: Sequence[str]) -> Marked:
    """Of the items in the order of this draft."""
    return passes.once((Marked, *draft), partial(Marked.read, passes.models, draft, is_draft=True))
