"""The one beam search. A proposer extends prefixes; a verifier may rescore the most promising."""

import math
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Protocol

from sentorder.errors import InputError, ModelError
from sentorder.search.constraints import Pins
from sentorder.search.runoff import Runoff
from sentorder.search.trace import Candidate, Prefix, Step, Trace

ALWAYS_SHORTLISTED = 3  # so that there are runners-up to show


class Proposer(Protocol):
    def __call__(self, prefix: Prefix, /) -> Mapping[int, float]:
        """The items that may follow `prefix`, each with its log-probability."""


class Verdict(NamedTuple):
    terms: Mapping[str, float]  # for the whole prefix; they are added to the proposer's score
    coherence: float  # CoVer's is from 0 to 1


class Verifier(Protocol):
    def __call__(self, prefixes: Sequence[Prefix], /) -> Sequence[Verdict]:
        """A verdict for each prefix."""


@dataclass(frozen=True)
class Beam:
    size: int  # prefixes kept after a step
    shortlist: int | None = None  # most candidates that the verifier reads in a step; None: all
    margin: float = math.inf  # a candidate this far behind the most promising one is not shortlisted
    trust: Mapping[str, float] = field(default_factory=dict)  # how far a term counts towards the shortlist, if not 1
    fewest: int = ALWAYS_SHORTLISTED  # are shortlisted, whatever the margin


_START = Candidate((), {"proposer": 0.0})


@dataclass(frozen=True)
class Search:
    items: Sequence[Hashable]  # equal ones are interchangeable
    proposer: Proposer
    beam: Beam
    verifier: Verifier | None = None
    pins: Pins = field(default_factory=Pins)
    offers: Callable[[Prefix], Collection[int]] | None = None  # which of the proposer's items are tried; by default all
    runoff: Runoff | None = None

    def run(self, on_step: Callable[[Step], object] | None = None) -> Trace:
        """The trace's first finalist is the answer."""
        steps: list[Step] = []
        kept = [_START]
        for position in range(len(self.items)):
            extensions = [child for parent in kept for child in self._extend(parent) if child.proposed]
            if not extensions:
                raise InputError(f"The proposer offers no item that the pins allow at position {position}.")
            shortlist, rest = self._shortlist(sorted(extensions, key=lambda candidate: -candidate.promise))
            shortlist = sorted(self._verified(shortlist), key=lambda candidate: -candidate.total)
            if self.runoff and position == len(self.items) - 1:
                shortlist = self.runoff.decided(shortlist)
            kept = [replace(candidate, kept=True) for candidate in shortlist[: self.beam.size]]
            steps.append(Step(kept + shortlist[len(kept) :] + rest))
            if on_step:
                on_step(steps[-1])
        return Trace(steps)

    def follow(self, order: Sequence[int]) -> list[Candidate]:
        """Each prefix of `order`, scored as `run` would score it if it read every candidate."""
        prefixes = [tuple(order[:end]) for end in range(1, len(order) + 1)]
        verdicts = self.verifier(prefixes) if self.verifier else None
        path = [_START]
        for position, prefix in enumerate(prefixes):
            unscored = Candidate(prefix, {"proposer": -math.inf}, promise=-math.inf, proposed=False)
            child = next((child for child in self._extend(path[-1]) if child.prefix == prefix), unscored)
            path.append(_with_verdict(child, verdicts[position]) if verdicts else child)
        if self.runoff and len(order) == len(self.items):
            path[-1] = self.runoff.scored(path[-1], replace(self, runoff=None).run().finalists[0])
        return path[1:]

    def _extend(self, parent: Candidate) -> Iterator[Candidate]:
        prefix = parent.prefix
        promise = sum(self.beam.trust.get(name, 1.0) * term for name, term in parent.terms.items())
        offered = self.offers(prefix) if self.offers else range(len(self.items))
        for item, score in self.proposer(prefix).items():
            if not score < math.inf:  # minus infinity rules an item out
                raise ModelError(f"The proposer gave an item the score {score}, which is no log-probability.")
            if item not in prefix:
                terms = {"proposer": parent.terms["proposer"] + score}
                is_proposed = item in offered and self.pins.allow_next(prefix, item, len(self.items))
                yield Candidate((*prefix, item), terms, promise=promise + score, proposed=is_proposed)

    def _shortlist(self, ranked: Sequence[Candidate]) -> tuple[list[Candidate], list[Candidate]]:
        """Split extensions into those worth reading and the rest. Of two that read alike, one is enough."""
        chosen: dict[tuple[Hashable, ...], Candidate] = {}
        rest = []
        for candidate in ranked:
            has_room = self.beam.shortlist is None or len(chosen) < self.beam.shortlist
            is_close = len(chosen) < self.beam.fewest or candidate.promise >= ranked[0].promise - self.beam.margin
            if has_room and is_close and (text := tuple(self.items[i] for i in candidate.prefix)) not in chosen:
                chosen[text] = candidate
            else:
                rest.append(candidate)
        return list(chosen.values()), rest

    def _verified(self, candidates: list[Candidate]) -> list[Candidate]:
        if not self.verifier:
            return candidates
        verdicts = self.verifier([candidate.prefix for candidate in candidates])
        return [_with_verdict(candidate, verdict) for candidate, verdict in zip(candidates, verdicts, strict=True)]


def _with_verdict(candidate: Candidate, verdict: Verdict) -> Candidate:
    if not all(map(math.isfinite, [*verdict.terms.values(), verdict.coherence])):
        raise ModelError("The verifier gave a score that is not a number.")
    return replace(candidate, terms={**candidate.terms, **verdict.terms}, coherence=verdict.coherence)
