"""From the models' scores to a search: the order in which they see items, and how wide the beam is."""

import hashlib
from collections.abc import Callable, Sequence
from typing import NamedTuple

from sentorder.calibration import Calibration, EvidenceFor
from sentorder.options import Options
from sentorder.search import Beam, ChainProposer, ChainScores, Pins, Step, Trace, beam_search

UNVERIFIED_BEAM = Beam(size=16)
NARROWEST_BEAM = 2


class Effort(NamedTuple):
    beam_size: int
    margin: float
    characters: int  # about how much text the verifier may read in all; a long passage narrows the beam to fit


EFFORT_LEVELS = {
    "fast": Effort(beam_size=3, margin=3.0, characters=5_000),
    "balanced": Effort(beam_size=8, margin=4.0, characters=18_000),
    "best": Effort(beam_size=16, margin=7.0, characters=80_000),
}


def canonical_order(items: Sequence[str], first: int | None = None, last: int | None = None) -> list[int]:
    """Indices in an order that depends only on the items' text, so that the paste order cannot leak."""
    return sorted(range(len(items)), key=lambda i: (hashlib.sha256(items[i].encode()).digest(), i == first, i == last))


def choose_beam(items: Sequence[str], options: Options) -> Beam:
    if options.beam_size:
        return Beam(options.beam_size, shortlist=options.beam_size)
    if not options.verify:
        return UNVERIFIED_BEAM
    effort = EFFORT_LEVELS[options.effort]
    size = max(NARROWEST_BEAM, min(effort.beam_size, effort.characters // sum(map(len, items))))
    return Beam(size, shortlist=size, margin=effort.margin)


def decode(
    items: Sequence[str],
    scores: ChainScores,
    evidence_for: EvidenceFor | None,
    calibration: Calibration,
    beam: Beam,
    pins: Pins | None = None,
    on_step: Callable[[Step], None] | None = None,
) -> Trace:
    proposer = ChainProposer(calibration.weigh(scores), pins)
    verifier = calibration.verifier(evidence_for, len(items)) if evidence_for else None
    return beam_search(items, proposer, beam, verifier=verifier, pins=pins, on_step=on_step)
