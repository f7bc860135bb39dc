"""The one beam search. A proposer extends prefixes; a verifier may rescore the most promising."""

import math
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Protocol

from sentorder.search.constraints import Pins
from sentorder.search.trace import Candidate, Prefix, Step, Trace

ALWAYS_SHORTLISTED = 3  # whatever the margin, so that there are runners-up to show


class Proposer(Protocol):
    def __call__(self, prefix: Prefix, /) -> Mapping[int, float]:
        """The items that may follow `prefix`, each with its log-probability."""


class Verdict(NamedTuple):
    terms: Mapping[str, float]  # for the whole prefix; they are added to the proposer's score
    coherence: float  # 0 to 1


class Verifier(Protocol):
    def __call__(self, prefixes: Sequence[Prefix], /) -> Sequence[Verdict]:
        """A verdict for each prefix."""


@dataclass(frozen=True)
class Beam:
    size: int  # prefixes kept after a step
    shortlist: int | None = None  # most candidates that the verifier reads in a step; None: all
    margin: float = math.inf  # a candidate this far behind the most promising one is not shortlisted
    trust: Mapping[str, float] = field(
        default_factory=dict
    )  # how far a term counts towards the shortlist; by default 1


def beam_search(
    items: Sequence[Hashable],
    proposer: Proposer,
    beam: Beam,
    *,
    verifier: Verifier | None = None,
    pins: Pins | None = None,
    on_step: Callable[[Step], None] | None = None,
) -> Trace:
    """Order `items`, of which equal ones are interchangeable. The trace's first finalist is the answer."""
    steps: list[Step] = []
    kept = [Candidate((), {"proposer": 0.0})]
    for position in range(len(items)):
        extensions = sorted(_extend(kept, proposer, pins or Pins(), beam), key=lambda extension: -extension.promise)
        if not extensions:
            raise ValueError(f"The proposer offers no item that the pins allow at position {position}.")
        shortlist, rest = _shortlist(extensions, items, beam)
        if verifier:
            verdicts = verifier([candidate.prefix for candidate in shortlist])
            shortlist = [
                Candidate(candidate.prefix, {**candidate.terms, **verdict.terms}, verdict.coherence)
                for candidate, verdict in zip(shortlist, verdicts, strict=True)
            ]
        shortlist.sort(key=lambda candidate: -candidate.total)
        kept = [replace(candidate, kept=True) for candidate in shortlist[: beam.size]]
        steps.append(Step(kept + shortlist[beam.size :] + rest))
        if on_step:
            on_step(steps[-1])
    return Trace(steps)


class _Extension(NamedTuple):
    candidate: Candidate
    promise: float  # the parent's trusted terms, plus the proposer's score for the new item


def _extend(parents: Sequence[Candidate], proposer: Proposer, pins: Pins, beam: Beam) -> Iterator[_Extension]:
    for parent in parents:
        promise = sum(beam.trust.get(name, 1.0) * term for name, term in parent.terms.items())
        for item, score in proposer(parent.prefix).items():
            if item not in parent.prefix and pins.allow(len(parent.prefix), item):
                candidate = Candidate((*parent.prefix, item), {"proposer": parent.terms["proposer"] + score})
                yield _Extension(candidate, promise + score)


def _shortlist(
    extensions: Sequence[_Extension], items: Sequence[Hashable], beam: Beam
) -> tuple[list[Candidate], list[Candidate]]:
    """Split ranked extensions into those worth reading and the rest. Of two that read alike, one is enough."""
    chosen: dict[tuple[Hashable, ...], Candidate] = {}
    rest = []
    for candidate, promise in extensions:
        has_room = beam.shortlist is None or len(chosen) < beam.shortlist
        is_close = len(chosen) < ALWAYS_SHORTLISTED or promise >= extensions[0].promise - beam.margin
        if has_room and is_close and (text := tuple(items[i] for i in candidate.prefix)) not in chosen:
            chosen[text] = candidate
        else:
            rest.append(candidate)
    return list(chosen.values()), rest
