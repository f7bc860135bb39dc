"""The record of a search: every candidate of every step."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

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
