"""From the models' passes to a search: what proposes, what ranks, and how wide the beam is."""

import hashlib
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from sentorder.decoding.ranking import ranking
from sentorder.options import PAIRWISE_METHODS, Options
from sentorder.search import (
    Beam,
    ChainProposer,
    ChainScores,
    LookAhead,
    NearestNeighbour,
    PairProposer,
    Pins,
    Prefix,
    Proposer,
    Search,
    Verdict,
    Verifier,
    beam_search,
)
from sentorder.search.beam import ALWAYS_SHORTLISTED
from sentorder.search.chain import MAX_EXACT_ITEMS

if TYPE_CHECKING:
    from sentorder.models.passes import Passes

UNVERIFIED_BEAM = Beam(size=16)
NARROWEST_BEAM = 2
FULL_BEAM_CHARACTERS = 450  # a longer passage narrows the beam, by the root of its length
LOOK_AHEAD = 2  # Algorithm 1's t

# Likelihoods rank complete orders well, but mislead between prefixes that hold different items.
PREFIX_TRUST = {"likelihood": 0.0, "graph": 0.5}
NO_TRUST = dict.fromkeys(PREFIX_TRUST, 0.0)  # the proposer alone makes the shortlists, so CoVer can read ahead
STEPS_AHEAD = 5

# Where the exact order is out of reach, the likeliest one strings good joins into runs and puts those anywhere.
# Joint's view of the overall order then leads.
OUT_OF_REACH = 0.001  # Joint's probability for its favourite order
FEWEST_OUT_OF_REACH = 10  # items
LEADING_PRECEDES = 1.0  # the weight of that term
OUT_OF_REACH_SHARE = 0.25  # of the effort's beam

ProposerFor = Callable[[list[str]], Proposer]  # reads a passage's items


class Effort(NamedTuple):
    beam_size: int
    margin: float
    paper_beam_size: int  # for Algorithm 1 and Equation 2
    trust: Mapping[str, float] = PREFIX_TRUST
    fewest: int = ALWAYS_SHORTLISTED


EFFORT_LEVELS: Mapping[str, Effort] = {
    "fast": Effort(4, margin=1.5, paper_beam_size=4, trust=NO_TRUST, fewest=2),
    "balanced": Effort(8, margin=2.5, paper_beam_size=16, trust=NO_TRUST, fewest=2),
    "best": Effort(16, margin=5.0, paper_beam_size=32),
}


def canonical_order(items: Sequence[str], pins: Pins | None = None) -> list[int]:
    """Indices in an order that depends only on the items' text, so that the paste order cannot leak."""
    pins, digests = pins or Pins(), [hashlib.sha256(item.encode()).digest() for item in items]
    places = {item: position for position, item in pins.item_at.items()}
    runs = {item: ([digests[i] for i in run], place) for run in pins.runs for place, item in enumerate(run)}
    return sorted(range(len(items)), key=lambda i: (digests[i], places.get(i, -1), runs.get(i, ([], 0))))


def plan(passes: "Passes", options: Options, pins: Pins, own_proposer: ProposerFor | None = None) -> Search:
    """The search that `options` ask for, over items in canonical order."""
    proposer_weight, verifier = ranking(passes, options)
    is_in_reach = True
    if own_proposer:
        proposer = own_proposer(list(passes.items))
    elif options.method == "joint":
        proposer, is_in_reach = _joint_proposer(passes, options, pins)
    else:
        proposer = _paper_proposer(passes, options.method, pins)
    tied = {item for run in pins.runs for item in run}  # unlike other items, these cannot stand in for their equals
    search = Search(
        [(text, index) if index in tied else text for index, text in enumerate(passes.items)],
        lambda prefix: {item: proposer_weight * score for item, score in proposer(prefix).items()},
        choose_beam(passes.items, options, is_in_reach),
        verifier,
        pins,
        None if own_proposer else _offers(passes, options, pins),
    )
    if verifier and search.beam.trust == NO_TRUST:
        return replace(search, verifier=_reading_ahead(search, verifier, passes.witness(options.verifier).prepare))
    return search


def choose_beam(items: Sequence[str], options: Options, is_in_reach: bool = True) -> Beam:
    effort = EFFORT_LEVELS[options.effort]
    if options.verify and options.verifier == "encoder" and options.method in PAIRWISE_METHODS:
        size = options.beam_size or effort.paper_beam_size
        return Beam(size, shortlist=LOOK_AHEAD * size)
    if options.beam_size:
        return Beam(options.beam_size, shortlist=options.beam_size, trust=PREFIX_TRUST)
    if not options.verify:
        return UNVERIFIED_BEAM
    narrowing = min(1.0, FULL_BEAM_CHARACTERS / sum(map(len, items))) ** 0.5 if is_in_reach else OUT_OF_REACH_SHARE
    size = max(NARROWEST_BEAM, round(effort.beam_size * narrowing))
    if options.method != "joint":  # their scores are not calibrated, so no margin suits them, and CoVer must steer
        return Beam(size, shortlist=size, trust=NO_TRUST if options.effort == "fast" else PREFIX_TRUST)
    return Beam(size, shortlist=size, margin=effort.margin, trust=effort.trust, fewest=effort.fewest)


def _reading_ahead(search: Search, verifier: Verifier, prepare: Callable[[list[Prefix]], None]) -> Verifier:
    """A short pass costs nearly as much as a long one, so several steps' shortlists share one."""
    rehearsal = cache(replace(search, verifier=None).run)

    def verify(prefixes: Sequence[Prefix]) -> Sequence[Verdict]:
        if (position := len(prefixes[0]) - 1) % STEPS_AHEAD == 0:
            prepare([one.prefix for step in rehearsal().steps[position:][:STEPS_AHEAD] for one in step.kept])
        return verifier(prefixes)

    return verify


def _paper_proposer(passes: "Passes", method: str, pins: Pins) -> Proposer:
    size = len(passes.items)
    if method == "btsort":
        return PairProposer(passes.precedes(method))
    if method == "berson":
        return passes.pointer
    scores = ChainScores(np.zeros((size, size)), passes.successors, np.zeros(size), np.zeros(size))
    return ChainProposer(scores, pins, best_only=True)


def _joint_proposer(passes: "Passes", options: Options, pins: Pins) -> tuple[Proposer, bool]:
    """And whether the exact order is within reach."""
    size, scores, weights = len(passes.items), passes.joint(options.readings), passes.models.calibration.joint
    if size <= MAX_EXACT_ITEMS:
        proposer = ChainProposer(scores.weighted(*weights), pins)
        if size < FEWEST_OUT_OF_REACH or _favourite(proposer, size, pins) >= np.log(OUT_OF_REACH):
            return proposer, True
    return ChainProposer(scores.weighted(LEADING_PRECEDES, *weights[1:]), pins), False


def _favourite(proposer: Proposer, size: int, pins: Pins) -> float:
    """The log-probability of the order that the proposer would choose step by step."""
    return beam_search(range(size), proposer, Beam(1), pins=pins).finalists[0].total


def _offers(passes: "Passes", options: Options, pins: Pins) -> Callable[[Prefix], Collection[int]] | None:
    if options.method == "btsort":
        return LookAhead(passes.precedes("btsort"), LOOK_AHEAD if options.verify else 1, pins)
    if options.method == "slm" and passes.models.slm.settings["search"] == "greedy":
        return NearestNeighbour(passes.successors, pins)
    return None
