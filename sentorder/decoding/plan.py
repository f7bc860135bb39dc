"""From the models' passes to a search: what proposes, what ranks, and how wide the beam is."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from sentorder.calibration import System
from sentorder.models.model_set import ModelSet
from sentorder.options import Options
from sentorder.search import REREAD, Beam, Pins, Prefix, Runoff, Search, Verdict, Verifier
from sentorder.search.beam import ALWAYS_SHORTLISTED
from sentorder.search.topological import LOOK_AHEAD
from sentorder.systems import Method, is_own, load, method_row
from sentorder.systems.base import Passes, Proposal, Ranking

UNVERIFIED_BEAM = Beam(size=16)
NARROWEST_BEAM = 2
FULL_BEAM_CHARACTERS = 450  # a longer passage narrows the beam by the root of its length, if CoVer must read it
OUT_OF_REACH_SHARE = 0.25  # of the effort's beam, where the exact order is out of reach

# Likelihoods rank complete orders well, but mislead between prefixes that hold different items.
PREFIX_TRUST = {"likelihood": 0.0, "graph": 0.5}
NO_TRUST = dict.fromkeys(PREFIX_TRUST, 0.0)  # the proposer alone makes the shortlists, so CoVer can read ahead
STEPS_AHEAD = 5


class Effort(NamedTuple):
    beam_size: int
    margin: float
    paper_beam_size: int  # for Algorithm 1 and Equation 2
    runoff_margin: float = 0.0
    trust: Mapping[str, float] = PREFIX_TRUST
    fewest: int = ALWAYS_SHORTLISTED


EFFORT_LEVELS: Mapping[str, Effort] = {
    "fast": Effort(4, margin=1.5, paper_beam_size=4, trust=NO_TRUST, fewest=2),
    "balanced": Effort(8, margin=2.5, paper_beam_size=16, runoff_margin=0.75, trust=NO_TRUST, fewest=2),
    "best": Effort(16, margin=5.0, paper_beam_size=32, runoff_margin=2.5),
}


def canonical_order(items: Sequence[str], pins: Pins | None = None) -> list[int]:
    """Indices in an order that depends only on the items' text, so that the paste order cannot leak."""
    pins, digests = pins or Pins(), [hashlib.sha256(item.encode()).digest() for item in items]
    places = {item: position for position, item in pins.item_at.items()}
    runs = {item: ([digests[i] for i in run], place) for run in pins.runs for place, item in enumerate(run)}
    return sorted(range(len(items)), key=lambda i: (digests[i], places.get(i, -1), runs.get(i, ([], 0))))


def plan(passes: Passes, options: Options, pins: Pins) -> Search:
    """The search that settled `options` ask for, over items in canonical order."""
    method = method_row(options.method)
    proposal = load(method.code)(passes, options.readings).propose(pins, options.verify)
    ranking = ranking_of(passes, options, method) if options.verify else None
    weight = options.weight("proposer") * (ranking.proposer_weight if ranking else 1)
    tied = {item for run in pins.runs for item in run}  # unlike other items, these cannot stand in for their equals
    search = Search(
        [(text, index) if index in tied else text for index, text in enumerate(passes.items)],
        lambda prefix: {item: weight * score for item, score in proposal.proposer(prefix).items()},
        _beam(passes.items, options, method, proposal.is_in_reach),
        _weighed(ranking, options) if ranking else None,
        pins,
        proposal.offers,
        runoff_of(proposal, options),
    )
    if search.verifier and search.beam.trust == NO_TRUST:
        prepare = passes.verifier(options.verifier).prepare
        return replace(search, verifier=_reading_ahead(search, search.verifier, prepare))
    return search


def fitted(models: ModelSet, options: Options) -> System:
    """What was fitted for this system. A new one borrows another method's, and a new verifier the language model's."""
    like = replace(options, method=method_row(options.method).like)
    found = models.fitted(options.system) or models.fitted(like.system)
    return found or models.calibration.systems["joint+lm" if options.verify else "joint"]


def ranking_of(passes: Passes, options: Options, method: Method) -> Ranking:
    verifier = passes.verifier(options.verifier)
    weight = 1.0 if is_own(options.verifier) else fitted(passes.models, options).weight
    papers = method.rankings.get(options.verifier)
    return load(papers)(verifier, weight) if papers else Ranking(1.0, verifier, weight)


def runoff_of(proposal: Proposal, options: Options) -> Runoff | None:
    reread, weight, margin = proposal.reread, options.weight(REREAD), EFFORT_LEVELS[options.effort].runoff_margin
    if reread and weight and REREAD in options.terms:
        return Runoff(lambda order: weight * reread(order), margin)
    return None


def _weighed(ranking: Ranking, options: Options) -> Verifier:
    weight = ranking.verifier_weight
    return lambda prefixes: [
        Verdict({name: weight * options.weight(name) * term for name, term in terms.items()}, coherence)
        for terms, coherence in ranking.verifier(prefixes)
    ]


def _beam(items: Sequence[str], options: Options, method: Method, is_in_reach: bool) -> Beam:
    effort = EFFORT_LEVELS[options.effort]
    if options.verify and options.verifier in method.rankings:
        size = options.beam_size or effort.paper_beam_size
        return Beam(size, shortlist=LOOK_AHEAD * size)
    if options.beam_size:
        return Beam(options.beam_size, shortlist=options.beam_size, trust=PREFIX_TRUST)
    if not options.verify:
        return UNVERIFIED_BEAM
    cost = 1.0 if options.verifier == "joint" else max(1.0, sum(map(len, items)) / FULL_BEAM_CHARACTERS)
    narrowing = cost**-0.5 if is_in_reach else OUT_OF_REACH_SHARE
    size = max(NARROWEST_BEAM, round(effort.beam_size * narrowing))
    if not method.is_calibrated or options.is_own:  # no margin suits its scores, and the verifier must steer
        return Beam(size, shortlist=size, trust=NO_TRUST if options.effort == "fast" else PREFIX_TRUST)
    return Beam(size, shortlist=size, margin=effort.margin, trust=effort.trust, fewest=effort.fewest)


def _reading_ahead(search: Search, verifier: Verifier, prepare: Callable[[list[Prefix]], None]) -> Verifier:
    """A short pass costs nearly as much as a long one, so several steps' shortlists share one."""
    rehearsal = cache(replace(search, verifier=None, runoff=None).run)

    def verify(prefixes: Sequence[Prefix]) -> Sequence[Verdict]:
        if (position := len(prefixes[0]) - 1) % STEPS_AHEAD == 0:
            prepare([one.prefix for step in rehearsal().steps[position:][:STEPS_AHEAD] for one in step.kept])
        return verifier(prefixes)

    return verify
