"""Where the exact order is out of reach, CoVer reads the likeliest joins, and the search follows a consensus.

The constants were chosen on `valid` passages of 10, 20 and 50 sentences.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from sentorder.joins import is_fixed
from sentorder.options import Options
from sentorder.search import Beam, ChainProposer, Consensus, Pins, beam_search
from sentorder.search.chain import MAX_EXACT_ITEMS, Scores

if TYPE_CHECKING:
    from sentorder.models.passes import Passes

FEWEST_FREE_ITEMS = 10
OUT_OF_REACH = 0.001  # Joint's probability for its favourite order

SHARPNESS = 2  # Joint's weights are fitted on paragraphs, and too cautious for sampling
LIKELIHOOD_SHARE, GRAPH_SHARE = 0.4, 0.27  # of the weights that these terms have for complete orders
TOPIC_SHARE = 0.8  # of an item's mean gain after any other, which says nothing of its place
UNREAD = -0.3
ITEMS_AT_ONCE = 4

JOIN_WEIGHT = 0.1  # more gives more right joins, and a worse overall order
SCALE = 20  # brings the consensus to about the size of CoVer's terms
JOIN_TRUST = 0.85  # the sampled orders are somewhat too sure of their joins


def is_out_of_reach(passes: "Passes", pins: Pins) -> bool:
    size = len(passes.items)
    if size - len(pins.item_at) - len(pins.successors) < FEWEST_FREE_ITEMS:
        return False
    if size > MAX_EXACT_ITEMS:
        return True
    proposer = ChainProposer(passes.joint.weighted(*passes.models.calibration.joint), pins)
    (favourite,) = beam_search(range(size), proposer, Beam(1), pins=pins).finalists
    return favourite.total < math.log(OUT_OF_REACH)


def find_consensus(
    passes: "Passes",
    options: Options,
    pins: Pins,
    successors: int,
    on_progress: Callable[[float], object] | None = None,
) -> Consensus:
    """CoVer reads each item before its likeliest `successors`."""
    scores = passes.joint.weighted(*np.multiply(SHARPNESS, passes.models.calibration.joint))
    if successors:
        scores = replace(scores, follows=scores.follows + _join_evidence(passes, options, successors, on_progress))
    return Consensus.of(scores, pins)


def consensus_proposer(consensus: Consensus, pins: Pins) -> ChainProposer:
    return ChainProposer(consensus.scores(SCALE, SCALE * JOIN_WEIGHT), pins, best_only=True)


def consensus_joins(consensus: Consensus, order: Sequence[int], pins: Pins) -> list[float]:
    """The probability that each join is right."""
    return [1.0 if is_fixed(join, pins) else JOIN_TRUST * float(consensus.follows[join]) for join in pairwise(order)]


def _join_evidence(
    passes: "Passes", options: Options, successors: int, on_progress: Callable[[float], object] | None
) -> Scores:
    """(n, n): how much better j reads after i than i's other likely successors do."""
    size, calibration, witness = len(passes.items), passes.models.calibration, passes.witness("lm")
    likeliest = np.argsort(np.where(np.eye(size), np.inf, -passes.joint.follows), axis=1)[:, :successors]
    evidence = np.ma.masked_all((size, size, 2))
    for start in range(0, size, ITEMS_AT_ONCE):
        if on_progress:
            on_progress(start / size)
        joins = [(item, int(after)) for item in range(size)[start:][:ITEMS_AT_ONCE] for after in likeliest[item]]
        evidence[tuple(np.transpose(joins))] = witness(joins)
    likelihoods, logits = evidence[..., 0], evidence[..., 1]
    gains = likelihoods - TOPIC_SHARE * likelihoods.mean(axis=0)
    totals = gains * LIKELIHOOD_SHARE * calibration.likelihood * options.weight("likelihood")
    totals += logits * GRAPH_SHARE * calibration.graph * options.weight("graph")
    return (totals - totals.mean(axis=1, keepdims=True)).filled(UNREAD)
