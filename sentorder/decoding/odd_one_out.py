"""The one item that does not belong with the others, when a question says that there is one."""

from sentorder.calibration import softmax
from sentorder.decoding.draft_evidence import DraftEvidence, Marked
from sentorder.decoding.reading import Reading


def stray_marks(reading: Reading) -> list[float]:
    """Joint's logit for each item, over a shuffle and its reverse."""
    evidence = DraftEvidence(reading)
    backwards = Marked.read(reading.passes.models, reading.passes.items[::-1], is_draft=False).stray[::-1]
    return [(evidence.shuffled.stray[place] + backwards[place]) / 2 for place in evidence.places]


def odd_one_out(reading: Reading) -> list[float]:
    """For each item, the probability that it is the one."""
    marks = reading.run(lambda: stray_marks(reading))
    return softmax([reading.passes.models.drafts.odd_one_out], [[mark] for mark in marks])
