"""The one item that does not belong with the others, when a question says that there is one."""

from functools import partial

import numpy as np

from sentorder.calibration import softmax
from sentorder.decoding.plan import canonical_order
from sentorder.decoding.reading import Reading
from sentorder.runtime.devices import fast_inference
from sentorder.text.numbering import without_labels


def stray_marks(reading: Reading) -> list[float]:
    """Joint's logit for each item, over a reading in each direction."""
    passes = reading.passes
    with fast_inference(passes.models.device):
        read = partial(passes.models.marking_joint.read_marks, is_draft=False)
        marks = (read(passes.items)[1].stray + read(passes.items[::-1])[1].stray.flip(0)) / 2
        return marks.cpu().numpy()[np.argsort(canonical_order(without_labels(reading.items)))].tolist()


def odd_one_out(reading: Reading) -> list[float]:
    """For each item, the probability that it is the one."""
    marks = reading.run(lambda: stray_marks(reading))
    return softmax([reading.passes.models.drafts.odd_one_out], [[mark] for mark in marks])
