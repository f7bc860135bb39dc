"""From the models' passes to a search: what proposes, what ranks, and how wide the beam is."""

import hashlib
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from sentorder.calibration import JudgeCalibration
from sentorder.judging import choose_judge
from sentorder.long_passages import consensus_proposer, find_consensus, is_out_of_reach
from sentorder.options import PAIRWISE_METHODS, Options
from sentorder.ranking import ranking
from sentorder.search import (
    Beam,
    ChainProposer,
    ChainScores,
    Consensus,
    LookAhead,
    NearestNeighbour,
    PairProposer,
    Pins,
    Prefix,
    Proposer,
    Search,
    Verdict,
    Verifier,
)
from sentorder.search.beam import ALWAYS_SHORTLISTED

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

# In a long passage a narrow beam strings good joins into misplaced runs, unless Joint's overall order leads.
LONG_PASSAGE_ITEMS = 16
LONG_PRECEDES_BOOST = 10

ProposerFor = Callable[[list[str]], Proposer]  # reads a passage's items


class Effort(NamedTuple):
    beam_size: int
    margin: float
    paper_beam_size: int  # for Algorithm 1 and Equation 2
    trust: Mapping[str, float] = PREFIX_TRUST
    joins_read: int = 0  # for each item, before a consensus
    fewest: int = ALWAYS_SHORTLISTED


EFFORT_LEVELS: Mapping[str, Effort] = {
    "fast": Effort(4, margin=1.5, paper_beam_size=4, trust=NO_TRUST, fewest=2),
    "balanced": Effort(8, margin=2.5, paper_beam_size=16, joins_read=3),
    "best": Effort(16, margin=5.0, paper_beam_size=32, joins_read=5),
}


@dataclass(frozen=True)
class Plan(Search):
    consensus: Consensus | None = None  # what the proposer follows, if the exact order is out of reach
    judged_by: JudgeCalibration | None = None


def canonical_order(items: Sequence[str], pins: Pins | None = None) -> list[int]:
    """Indices in an order that depends only on the items' text, so that the paste order cannot leak."""
    pins, digests = pins or Pins(), [hashlib.sha256(item.encode()).digest() for item in items]
    places = {item: position for position, item in pins.item_at.items()}
    runs = {item: ([digests[i] for i in run], place) for run in pins.runs for place, item in enumerate(run)}
    return sorted(range(len(items)), key=lambda i: (digests[i], places.get(i, -1), runs.get(i, ([], 0))))


def plan(
    passes: "Passes",
    options: Options,
    pins: Pins,
    own_proposer: ProposerFor | None = None,
    on_joins_read: Callable[[float], object] | None = None,
) -> Plan:
    """The search that `options` ask for, over items in canonical order."""
    proposer_weight, verifier = ranking(passes, options)
    consensus = None
    if own_proposer:
        proposer = own_proposer(list(passes.items))
    elif options.system == "joint+lm" and is_out_of_reach(passes, pins):
        consensus = find_consensus(passes, options, pins, EFFORT_LEVELS[options.effort].joins_read, on_joins_read)
        proposer = consensus_proposer(consensus, pins)
    else:
        proposer = _proposer(passes, options.method, pins)
    tied = {item for run in pins.runs for item in run}  # unlike other items, these cannot stand in for their equals
    judge, judged_by = choose_judge(passes, options)
    search = Plan(
        [(text, index) if index in tied else text for index, text in enumerate(passes.items)],
        lambda prefix: {item: proposer_weight * score for item, score in proposer(prefix).items()},
        _consensus_beam(options) if consensus else choose_beam(passes.items, options),
        verifier,
        pins,
        None if own_proposer else _offers(passes, options, pins),
        judge,
        consensus,
        judged_by,
    )
    if verifier and search.beam.trust == NO_TRUST:
        return replace(search, verifier=_reading_ahead(search, verifier, passes.witness(options.verifier).prepare))
    return search


def choose_beam(items: Sequence[str], options: Options) -> Beam:
    effort = EFFORT_LEVELS[options.effort]
    if options.verify and options.verifier == "encoder" and options.method in PAIRWISE_METHODS:
        size = options.beam_size or effort.paper_beam_size
        return Beam(size, shortlist=LOOK_AHEAD * size)
    if options.beam_size:
        return Beam(options.beam_size, shortlist=options.beam_size, trust=PREFIX_TRUST)
    if not options.verify:
        return UNVERIFIED_BEAM
    narrowing = min(1.0, FULL_BEAM_CHARACTERS / sum(map(len, items))) ** 0.5
    size = max(NARROWEST_BEAM, round(effort.beam_size * narrowing))
    margin = effort.margin if options.method == "joint" else np.inf  # the others' scores are not calibrated
    return Beam(size, shortlist=size, margin=margin, trust=effort.trust, fewest=effort.fewest)


def _consensus_beam(options: Options) -> Beam:
    """The consensus has CoVer's view of the joins already, so CoVer only decides among the complete orders."""
    size = options.beam_size or max(NARROWEST_BEAM, EFFORT_LEVELS[options.effort].beam_size // 4)
    return Beam(size, shortlist=size, trust=NO_TRUST)


def _reading_ahead(search: Search, verifier: Verifier, prepare: Callable[[list[Prefix]], None]) -> Verifier:
    """A short pass costs nearly as much as a long one, so several steps' shortlists share one."""
    rehearsal = cache(replace(search, verifier=None, judge=None).run)

    def verify(prefixes: Sequence[Prefix]) -> Sequence[Verdict]:
        if (position := len(prefixes[0]) - 1) % STEPS_AHEAD == 0:
            prepare([one.prefix for step in rehearsal().steps[position:][:STEPS_AHEAD] for one in step.kept])
        return verifier(prefixes)

    return verify


def _proposer(passes: "Passes", method: str, pins: Pins) -> Proposer:
    size = len(passes.items)
    if method == "btsort":
        return PairProposer(passes.precedes(method))
    if method == "berson":
        return passes.pointer
    if method == "slm":
        scores = ChainScores(np.zeros((size, size)), passes.successors, np.zeros(size), np.zeros(size))
        return ChainProposer(scores, pins, best_only=True)
    precedes, *others = passes.models.calibration.joint
    boost = LONG_PRECEDES_BOOST if size >= LONG_PASSAGE_ITEMS else 1
    return ChainProposer(passes.joint.weighted(boost * precedes, *others), pins)


def _offers(passes: "Passes", options: Options, pins: Pins) -> Callable[[Prefix], Collection[int]] | None:
    if options.method == "btsort":
        return LookAhead(passes.precedes("btsort"), LOOK_AHEAD if options.verify else 1, pins)
    if options.method == "slm" and passes.models.slm.settings["search"] == "greedy":
        return NearestNeighbour(passes.successors, pins)
    return None
