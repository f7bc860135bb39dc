"""The few numbers fitted on validation data: how the terms are weighed, and how scores become probabilities."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Self

import numpy as np
from pydantic import Field, FiniteFloat, TypeAdapter
from pydantic.dataclasses import dataclass

from sentorder.errors import ModelError

FORMAT_VERSION = 1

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
class System:
    """A method with one verifier, or with none."""

    weight: FiniteFloat  # of the verifier's terms beside the proposer's
    confidence: Five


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
    draft: Five  # weights for the features of a `draft.Variant`

    @property
    def systems(self) -> Mapping[str, System]:
        return {"joint": System(1.0, self.unverified_confidence), "joint+lm": System(1.0, self.confidence)}


@dataclass(frozen=True)
class PaperSystems(_JsonFile):
    """Of the other methods, and of CoVer on an encoder."""

    encoder_coherence: Five
    systems: Mapping[str, System]  # by `Options.system`


def logistic(weights: Sequence[float], features: Sequence[float]) -> float:
    return float(np.exp(-np.logaddexp(0, -np.dot(weights, features))))
