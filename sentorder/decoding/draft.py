"""A text whose order is probably right: what should move, go or open a paragraph, and where a new sentence fits."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from itertools import pairwise
from typing import Any

from sentorder.calibration import Detector, logistic, softmax
from sentorder.decoding.cues import Cue, find_cue
from sentorder.decoding.draft_evidence import SHORTEST_PART, DraftEvidence, Features, Variant, moved
from sentorder.decoding.reading import Reading
from sentorder.search import Candidate, Pins, Runoff

SHOWN_MOVES = 3
LEAST_ALTERNATIVE = 0.1  # probability
AT_HOME = 0.1  # the probability of being a stray
SHOWN_PLACES = 8
CLOSE_PLACES = 2.5  # in Joint's score


@dataclass(frozen=True)
class Move:
    item: int
    to: int  # its position afterwards
    order: list[int]
    probability: float  # among the draft and the moves that were weighed
    cue: Cue | None = None  # for one of the item's new joins


@dataclass(frozen=True)
class DraftCheck:
    """It has strays, or else moves, or else breaks: each of these faults looks like the later ones."""

    items: list[str]
    coherence: float
    joins: list[float]  # joins[k]: the probability that item k + 1 should stay directly after item k
    moves: list[Move]  # alternatives, best first. Each is likelier than the draft
    notes: list[str] = field(default_factory=list)
    strays: list[int] = field(default_factory=list)  # sentences that do not belong here, likeliest first
    breaks: list[int] = field(default_factory=list)  # sentences that should open a new paragraph, likeliest first
    stray_probabilities: list[float] = field(default_factory=list)  # of every item
    break_probabilities: list[float] = field(default_factory=list)

    @property
    def weak_joins(self) -> list[int]:
        """Those that the best move would break, and other doubtful ones. A draft that needs no move has none."""
        if not self.moves:
            return []
        kept = set(pairwise(self.moves[0].order))
        return [k for k, probability in enumerate(self.joins) if probability < 0.5 or (k, k + 1) not in kept]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"weak_joins": self.weak_joins}


@dataclass(frozen=True)
class Placement:
    position: int  # the number of sentences before the new one
    probability: float


def check(reading: Reading, pins: Pins, *, are_paragraphs: bool) -> DraftCheck:
    fitted, evidence, size = reading.passes.models.drafts, DraftEvidence(reading), len(reading.items)
    variants = evidence.variants(pins)
    moves, joins = weighed_moves(variants, fitted.paragraph_moves if are_paragraphs else fitted.moves)
    strays, stray_odds = detected({} if are_paragraphs else evidence.strays(pins), fitted.strays, size)
    if strays and moves:
        stray_odds = _unless_mended(stray_odds, DraftEvidence(reading, moves[0].order), moves[0], fitted.strays)
        strays = [item for item in strays if stray_odds[item] > AT_HOME]
    breaks, break_odds = detected({} if are_paragraphs else evidence.breaks(pins), fitted.breaks, size)
    moves = [] if strays else moves if are_paragraphs else [_with_cue(reading, move) for move in moves]
    breaks = [] if strays or moves else _well_apart(breaks)
    coherence = reading.score(range(size))
    return DraftCheck(reading.items, coherence, joins, moves, reading.notes(), strays, breaks, stray_odds, break_odds)


def weighed_moves(variants: Sequence[Variant], detector: Detector) -> tuple[list[Move], list[float]]:
    """The moves to show, and the probability of each of the draft's joins."""
    weighed = list(zip(variants, softmax(detector.weights, [one.features for one in variants]), strict=True))
    (draft, stay), *others = weighed
    joins = [min(1.0, sum(p for o, p in weighed if join in pairwise(o.order))) for join in pairwise(draft.order)]
    least = max(stay, LEAST_ALTERNATIVE)
    moves = [Move(o.item, o.to, list(o.order), p) for o, p in sorted(others, key=lambda pair: -pair[1]) if p > least]
    return moves[:SHOWN_MOVES] if moves and moves[0].probability >= detector.threshold else [], joins


def detected(features: Mapping[int, Features], detector: Detector, size: int) -> tuple[list[int], list[float]]:
    """The items to show, and the probability of every item."""
    odds = [logistic(detector.weights, features[item]) if item in features else 0.0 for item in range(size)]
    return sorted((item for item in features if odds[item] >= detector.threshold), key=lambda item: -odds[item]), odds


def place(reading: Reading) -> list[Placement]:
    """The likeliest places for the last item among the others."""
    terms = place_terms(reading)
    placements = map(Placement, terms, softmax(reading.passes.models.drafts.places, list(terms.values())))
    return sorted(placements, key=lambda placement: -placement.probability)


def place_terms(reading: Reading) -> dict[int, Features]:
    """Joint's score of each likely place, and what it gains in a close finish when Joint rereads it as a draft."""
    size = len(reading.items)
    orders = [moved(size, size - 1, to) for to in likely_places(reading)[:SHOWN_PLACES]]
    scored = [*map(Candidate, orders, ({"proposer": score} for score in reading.joint_scores(orders)))]
    runoff = Runoff(lambda order: DraftEvidence(reading, order).written.as_written, CLOSE_PLACES)
    return {one.prefix.index(size - 1): [*one.terms.values()] for one in runoff.decided(scored)}


def likely_places(reading: Reading) -> list[int]:
    """All places for the last item, as Joint ranks them."""
    size = len(reading.items)
    scores = reading.joint_scores([moved(size, size - 1, position) for position in range(size)])
    return sorted(range(size), key=lambda position: -scores[position])


def _unless_mended(odds: Sequence[float], mended: DraftEvidence, move: Move, detector: Detector) -> list[float]:
    """A sentence that is plainly at home after the move was only misplaced."""
    after = dict(zip(move.order, detected(mended.strays(Pins()), detector, len(odds))[1], strict=True))
    return [min(own, after[item]) if after[item] <= AT_HOME else own for item, own in enumerate(odds)]


def _with_cue(reading: Reading, move: Move) -> Move:
    joins = (join for join in pairwise(move.order) if move.item in join)
    cues = (find_cue(reading.passes.models, reading.items, *join) for join in joins)
    return replace(move, cue=next(filter(None, cues), None))


def _well_apart(breaks: Sequence[int]) -> list[int]:
    kept: list[int] = []
    for item in breaks:
        if all(abs(item - other) >= SHORTEST_PART for other in kept):
            kept.append(item)
    return kept
