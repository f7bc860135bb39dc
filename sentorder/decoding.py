"""From the models' scores to a search: the order in which they see items, and how wide the beam is."""

import hashlib
from collections.abc import Callable, Sequence
from typing import NamedTuple

from sentorder.calibration import Calibration, EvidenceFor
from sentorder.options import Options
from sentorder.search import Beam, ChainProposer, ChainScores, Pins, Step, Trace, beam_search

UNVERIFIED_BEAM = Beam(size=16)
NARROWEST_BEAM = 2
FULL_BEAM_CHARACTERS = 450  # a longer passage narrows the beam, by the root of its length

# Likelihoods rank complete orders well, but mislead between prefixes that hold different items.
PREFIX_TRUST = {"likelihood": 0.0, "graph": 0.5}

# In a long passage a narrow beam strings good joins into misplaced runs, unless Joint's overall order leads.
LONG_PASSAGE_ITEMS = 16
LONG_PRECEDES_BOOST = 10


class Effort(NamedTuple):
    beam_size: int
    margin: float


EFFORT_LEVELS = {"fast": Effort(4, margin=2.0), "balanced": Effort(8, margin=3.0), "best": Effort(24, margin=6.0)}


def canonical_order(items: Sequence[str], first: int | None = None, last: int | None = None) -> list[int]:
    """Indices in an order that depends only on the items' text, so that the paste order cannot leak."""
    return sorted(range(len(items)), key=lambda i: (hashlib.sha256(items[i].encode()).digest(), i == first, i == last))


def choose_beam(items: Sequence[str], options: Options) -> Beam:
    if options.beam_size:
        return Beam(options.beam_size, shortlist=options.beam_size, trust=PREFIX_TRUST)
    if not options.verify:
        return UNVERIFIED_BEAM
    effort = EFFORT_LEVELS[options.effort]
    narrowing = min(1.0, FULL_BEAM_CHARACTERS / sum(map(len, items))) ** 0.5
    size = max(NARROWEST_BEAM, round(effort.beam_size * narrowing))
    return Beam(size, shortlist=size, margin=effort.margin, trust=PREFIX_TRUST)


def decode(
    items: Sequence[str],
    scores: ChainScores,
    evidence_for: EvidenceFor | None,
    calibration: Calibration,
    beam: Beam,
    pins: Pins | None = None,
    on_step: Callable[[Step], None] | None = None,
) -> Trace:
    precedes, *others = calibration.joint
    boost = LONG_PRECEDES_BOOST if len(items) >= LONG_PASSAGE_ITEMS else 1
    proposer = ChainProposer(scores.weighted(boost * precedes, *others), pins)
    verifier = calibration.verifier(evidence_for, len(items)) if evidence_for else None
    return beam_search(items, proposer, beam, verifier=verifier, pins=pins, on_step=on_step)
