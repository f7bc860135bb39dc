"""The few numbers fitted on validation data: how the terms are weighed, and how scores become probabilities."""

import json
import math
from collections.abc import Mapping, Sequence, Set
from pathlib import Path
from typing import Annotated, Self

import numpy as np
from pydantic import Field, FiniteFloat, TypeAdapter
from pydantic.dataclasses import dataclass

from sentorder.errors import ModelError
from sentorder.search import Trace

FORMAT_VERSION = 1
MAX_LEAD = 8.0

Three = Annotated[Sequence[FiniteFloat], Field(min_length=3, max_length=3)]
Four = Annotated[Sequence[FiniteFloat], Field(min_length=4, max_length=4)]
Five = Annotated[Sequence[FiniteFloat], Field(min_length=5, max_length=5)]


class _JsonFile:
    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            fields = json.loads(path.read_bytes())
            if (version := fields.pop("format")) > FORMAT_VERSION:
                raise ModelError(f"{path} was written by a newer sentorder (format {version}). Upgrade to read it.")
            return cls(**fields)
        except (OSError, ValueError, TypeError, KeyError, AttributeError) as error:
            raise ModelError(f"{path} is not a sentorder calibration file. Restore it, or fit it again.") from error

    def save(self, path: Path) -> None:
        fields = TypeAdapter(type(self)).dump_python(self, mode="json")
        path.write_text(json.dumps({"format": FORMAT_VERSION, **fields}, indent=2) + "\n", encoding="utf-8")


@dataclass(frozen=True)
class Calibration(_JsonFile):
    """Of the default models: Joint, and CoVer on the language model."""

    joint: Four  # the weights of its "precedes", "follows", "first" and "last" terms
    likelihood: FiniteFloat
    graph: FiniteFloat
    coherence: Five  # logistic weights for `coherence_features`
    confidence: Five  # logistic weights for `confidence_features`
    unverified_confidence: Five
    joins: Five  # logistic weights for `join_features`
    other_joins: Three  # the same for every other system, from the trace alone
    draft: Five  # weights for the features of a `draft.Option`


@dataclass(frozen=True)
class System:
    """A method with one verifier, or with none."""

    weight: FiniteFloat  # of the verifier's terms beside the proposer's
    confidence: Five


@dataclass(frozen=True)
class PaperSystems(_JsonFile):
    """Of the other methods, and of CoVer on an encoder."""

    encoder_coherence: Five
    systems: Mapping[str, System]  # by `Options.system`


def coherence_features(verifier_total: float, length: int, baseline: tuple[float, float]) -> list[float]:
    """Among a passage's prefixes of one length, only the verifier's total varies: what is shown is what ranked.

    The baseline takes out what the passage gains in any order, merely by keeping to one topic.
    """
    likelihood, logit = baseline
    return [1.0, verifier_total / length, 1 / length, likelihood * (length - 1) / length, logit]


def probability_right(weights: Sequence[float], trace: Trace, free_items: Set[str]) -> float:
    return logistic(weights, confidence_features(trace, free_items)) if len(free_items) > 1 else 1.0


def confidence_features(trace: Trace, free_items: Set[str]) -> list[float]:
    """The winner's lead over all runners-up, the proposer's belief in it, and the items' number and length."""
    best, *others = trace.finalists
    had_choice = any(len(step.candidates) > 1 for step in trace.steps)  # a topological sort has none
    belief = min(trace.proposer_log_probability(best.prefix) if had_choice else best.terms["proposer"], -1e-4)
    if others:
        lead = best.total - np.logaddexp.reduce([other.total for other in others])
    else:  # a beam of one has only the proposer's odds to go by
        lead = belief - math.log(-math.expm1(belief))
    length = sum(map(len, free_items)) / len(free_items)  # long sentences give large leads, right or wrong
    return [
        1.0,
        float(np.clip(lead, -MAX_LEAD, MAX_LEAD)),
        belief,
        math.lgamma(len(free_items) + 1),
        math.log(length / 100),
    ]


def logistic(weights: Sequence[float], features: Sequence[float]) -> float:
    return float(np.exp(-np.logaddexp(0, -np.dot(weights, features))))
