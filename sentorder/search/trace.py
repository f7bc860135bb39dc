"""The record of a search: every candidate of every step."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

Prefix = tuple[int, ...]


@dataclass(frozen=True)
class Candidate:
    prefix: Prefix
    terms: Mapping[str, float]  # "proposer", and the verifier's terms if it read this prefix
    coherence: float | None = None  # the CoVer score, 0 to 1; None if not verified
    kept: bool = False

    @property
    def total(self) -> float:
        return sum(self.terms.values())

    @property
    def verified(self) -> bool:
        return self.coherence is not None

    def to_dict(self) -> dict[str, Any]:
        return {
            "prefix": list(self.prefix),
            "terms": dict(self.terms),
            "total": self.total,
            "coherence": self.coherence,
            "verified": self.verified,
            "kept": self.kept,
        }


@dataclass(frozen=True)
class Step:
    """All prefixes of one length: the shortlisted ones by their total, then the rest."""

    candidates: Sequence[Candidate]

    @property
    def kept(self) -> list[Candidate]:
        return [candidate for candidate in self.candidates if candidate.kept]


@dataclass(frozen=True)
class Trace:
    steps: Sequence[Step]

    @property
    def finalists(self) -> list[Candidate]:
        """The complete orders that were kept, best first."""
        return self.steps[-1].kept

    def proposer_log_probability(self, order: Prefix) -> float:
        """Of an order that the search reached: at each step, its share among the extensions of its own prefix."""
        total = 0.0
        for length, step in enumerate(self.steps, start=1):
            scores = {c.prefix: c.terms["proposer"] for c in step.candidates if c.prefix[:-1] == order[: length - 1]}
            total += scores[order[:length]] - np.logaddexp.reduce(list(scores.values()))
        return float(total)

    def renumbered(self, numbers: Sequence[int]) -> "Trace":
        """The same search with item i called `numbers[i]`."""
        return Trace(
            [
                Step([replace(c, prefix=tuple(numbers[i] for i in c.prefix)) for c in step.candidates])
                for step in self.steps
            ]
        )

    def to_dict(self) -> dict[str, Any]:
        return {"steps": [{"candidates": [c.to_dict() for c in step.candidates]} for step in self.steps]}
