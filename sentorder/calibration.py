"""The few numbers fitted on validation data: how the terms are weighed, and how scores become probabilities."""

import json
import math
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from sentorder.errors import ModelError
from sentorder.search import Prefix, Trace, Verdict, Verifier

FORMAT_VERSION = 1
MAX_LEAD = 8.0
REFERENCE_ITEMS = 12

EvidenceFor = Callable[[Sequence[Prefix]], Sequence[tuple[float, float]]]  # (likelihood, logit) for each prefix


@dataclass(frozen=True)
class Calibration:
    joint: Sequence[float]  # the weights of its "precedes", "follows", "first" and "last" terms
    likelihood: float
    graph: float
    coherence: Sequence[float]  # logistic weights for `coherence_features`
    confidence: Sequence[float]  # logistic weights for `confidence_features`
    unverified_confidence: Sequence[float]

    @classmethod
    def load(cls, path: Path) -> "Calibration":
        try:
            fields = json.loads(path.read_bytes())
            if (version := fields.pop("format")) > FORMAT_VERSION:
                raise ModelError(f"{path} was written by a newer sentorder (format {version}). Upgrade to read it.")
            return cls(**fields)
        except (OSError, ValueError, TypeError, KeyError, AttributeError) as error:
            raise ModelError(f"{path} is not a sentorder calibration file. Restore it, or fit it again.") from error

    def save(self, path: Path) -> None:
        path.write_text(json.dumps({"format": FORMAT_VERSION, **asdict(self)}, indent=2) + "\n", encoding="utf-8")

    def verifier(self, evidence_for: EvidenceFor, size: int) -> Verifier:
        """CoVer for a passage of `size` items in canonical order."""
        (reference,) = evidence_for([reference_order(size)])

        def verify(prefixes: Sequence[Prefix]) -> list[Verdict]:
            verdicts = []
            for prefix, (likelihood, logit) in zip(prefixes, evidence_for(prefixes), strict=True):
                terms = {"likelihood": self.likelihood * likelihood, "graph": self.graph * logit}
                features = coherence_features(sum(terms.values()), len(prefix), reference, size)
                verdicts.append(Verdict(terms, _logistic(self.coherence, features)))
            return verdicts

        return verify

    def probability_right(self, trace: Trace, free_items: int) -> float:
        if free_items < 2:
            return 1.0
        weights = self.confidence if trace.finalists[0].verified else self.unverified_confidence
        return _logistic(weights, confidence_features(trace, free_items))


def reference_order(size: int) -> Prefix:
    """An arbitrary order of the passage, or of part of it: canonical order is as good as a shuffle."""
    return tuple(range(min(size, REFERENCE_ITEMS)))


def coherence_features(verifier_total: float, length: int, reference: tuple[float, float], size: int) -> list[float]:
    """Among a passage's prefixes of one length, only the verifier's total varies: what is shown is what ranked.

    The reference takes out what the passage gains in any order, merely by keeping to one topic.
    """
    likelihood, logit = reference
    read = len(reference_order(size))
    return [1.0, verifier_total / length, 1 / length, likelihood / (read - 1) * (length - 1) / length, logit / read]


def confidence_features(trace: Trace, free_items: int) -> list[float]:
    """The winner's lead over all runners-up together, the proposer's belief in it, and the number of orders."""
    best, *others = trace.finalists
    belief = min(trace.proposer_log_probability(best.prefix), -1e-4)
    if others:
        lead = best.total - np.logaddexp.reduce([other.total for other in others])
    else:  # a beam of one has only the proposer's odds to go by
        lead = belief - math.log(-math.expm1(belief))
    return [1.0, float(np.clip(lead, -MAX_LEAD, MAX_LEAD)), belief, math.lgamma(free_items + 1)]


def _logistic(weights: Sequence[float], features: Sequence[float]) -> float:
    return float(np.exp(-np.logaddexp(0, -np.dot(weights, features))))
