"""The record of a search: every candidate of every step."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

Prefix = tuple[int, ...]

PRECEDENCE = "precedence"  # the part of the proposer's term that is the search's doing. The inspector shows it apart


@dataclass(frozen=True)
class Candidate:
    prefix: Prefix
    terms: Mapping[str, float]  # "proposer", the verifier's if it read this prefix, and at the end a runoff's
    coherence: float | None = None  # the CoVer score, 0 to 1, or an own verifier's; None if not verified
    kept: bool = False
    promise: float = 0.0  # what the shortlist went by: the parent's trusted terms, and the proposer's step
    proposed: bool = True  # false only along a followed order, where the search would not be offered this step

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
            "promise": self.promise,
            "proposed": self.proposed,
        }

    @classmethod
    def from_dict(cls, fields: Mapping[str, Any]) -> "Candidate":
        return cls(tuple(fields["prefix"]), *(fields[k] for k in ("terms", "coherence", "kept", "promise", "proposed")))

    def renumbered(self, numbers: Sequence[int]) -> "Candidate":
        return replace(self, prefix=tuple(numbers[item] for item in self.prefix))


@dataclass(frozen=True)
class Step:
    """All prefixes of one length: the shortlisted ones by their total, then the rest."""

    candidates: Sequence[Candidate]

    @property
    def kept(self) -> list[Candidate]:
        return [candidate for candidate in self.candidates if candidate.kept]

    def renumbered(self, numbers: Sequence[int]) -> "Step":
        return Step([candidate.renumbered(numbers) for candidate in self.candidates])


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
        return Trace([step.renumbered(numbers) for step in self.steps])

    def to_dict(self) -> dict[str, Any]:
        return {"steps": [{"candidates": [c.to_dict() for c in step.candidates]} for step in self.steps]}

    @classmethod
    def from_dict(cls, fields: Mapping[str, Any]) -> "Trace":
        return cls([Step([Candidate.from_dict(c) for c in step["candidates"]]) for step in fields["steps"]])
