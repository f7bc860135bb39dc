"""The few numbers fitted on validation data: how the terms are weighed, and how scores become probabilities."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Self

import numpy as np
from pydantic import AfterValidator, Field, FiniteFloat, TypeAdapter
from pydantic.dataclasses import dataclass

from sentorder.errors import ModelError
from sentorder.runtime.json_files import read_json, write_json

Two = Annotated[Sequence[FiniteFloat], Field(min_length=2, max_length=2)]
Three = Annotated[Sequence[FiniteFloat], Field(min_length=3, max_length=3)]
Four = Annotated[Sequence[FiniteFloat], Field(min_length=4, max_length=4)]
Five = Annotated[Sequence[FiniteFloat], Field(min_length=5, max_length=5)]
Seven = Annotated[Sequence[FiniteFloat], Field(min_length=7, max_length=7)]
# A confidence that was fitted on its first five features gives the other two no weight.
Confidence = Seven | Annotated[Five, AfterValidator(lambda weights: [*weights, 0.0, 0.0])]


class _JsonFile:
    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            return cls(**read_json(path))
        except (ValueError, TypeError) as error:
            raise ModelError(f"{path} is not a sentorder calibration file. Restore it, or fit it again.") from error

    def save(self, path: Path) -> None:
        write_json(path, TypeAdapter(type(self)).dump_python(self, mode="json"))


@dataclass(frozen=True)
class System:
    """A method with one verifier, or with none."""

    weight: FiniteFloat  # of the verifier's terms beside the proposer's
    confidence: Confidence


@dataclass(frozen=True)
class OnJoint:
    """As the fields of these names in `Calibration`, but for CoVer on Joint's states."""

    graph: FiniteFloat
    coherence: Five
    confidence: Confidence
    joins: Five


@dataclass(frozen=True)
class Calibration(_JsonFile):
    """Of Joint, alone and with CoVer. Outside `on_joint`, that is CoVer on the language model."""

    joint: Four  # the weights of its "precedes", "follows", "first" and "last" terms
    likelihood: FiniteFloat
    graph: FiniteFloat
    coherence: Five  # logistic weights for `coherence_features`
    confidence: Confidence  # logistic weights for `confidence_features`
    unverified_confidence: Confidence
    joins: Five  # logistic weights for `join_features`
    other_joins: Three  # the same for every other system, from the trace alone
    on_joint: OnJoint | None = None

    @property
    def systems(self) -> Mapping[str, System]:
        systems = {"joint": System(1.0, self.unverified_confidence), "joint+lm": System(1.0, self.confidence)}
        return systems | ({"joint+joint": System(1.0, self.on_joint.confidence)} if self.on_joint else {})

    @property
    def joins_by_system(self) -> Mapping[str, Sequence[float]]:
        return {"joint+lm": self.joins} | ({"joint+joint": self.on_joint.joins} if self.on_joint else {})

    def shifted(self, verified: float, unverified: float) -> Self:
        """With these added to the logits of the confidence."""

        def moved(weights: Sequence[float], shift: float) -> list[float]:
            return [weights[0] + shift, *weights[1:]]

        return replace(
            self,
            confidence=moved(self.confidence, verified),
            unverified_confidence=moved(self.unverified_confidence, unverified),
            on_joint=self.on_joint and replace(self.on_joint, confidence=moved(self.on_joint.confidence, verified)),
        )


@dataclass(frozen=True)
class Detector:
    """One kind of finding."""

    weights: Sequence[FiniteFloat]  # for its features in `decoding.draft_evidence` or `decoding.homes`
    threshold: FiniteFloat  # the least probability at which it is shown


def _weighing(count: int) -> AfterValidator:
    def checked(detector: Detector) -> Detector:
        if len(detector.weights) != count:
            raise ValueError(f"There must be {count} weights.")
        return detector

    return AfterValidator(checked)


@dataclass(frozen=True)
class DraftCalibration(_JsonFile):
    moves: Annotated[Detector, _weighing(5)]
    paragraph_moves: Annotated[Detector, _weighing(5)]
    strays: Annotated[Detector, _weighing(7)]
    breaks: Annotated[Detector, _weighing(3)]
    homes: Annotated[Detector, _weighing(5)]
    places: Two  # weights for the terms of a new sentence's places
    odd_one_out: FiniteFloat  # the weight of Joint's mark


@dataclass(frozen=True)
class PaperSystems(_JsonFile):
    """Of the other methods, and of CoVer on an encoder."""

    encoder_coherence: Five
    systems: Mapping[str, System]  # by `Options.system`


def logistic(weights: Sequence[float], features: Sequence[float]) -> float:
    return float(np.exp(-np.logaddexp(0, -np.dot(weights, features))))


def softmax(weights: Sequence[float], features: Sequence[Sequence[float]]) -> list[float]:
    logits = np.asarray(features) @ np.asarray(weights)
    return np.exp(logits - np.logaddexp.reduce(logits)).tolist()
