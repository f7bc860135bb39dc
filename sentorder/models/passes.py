"""What the models say of one passage. Each pass runs when it is first needed, and once."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import torch
from torch.nn.functional import logsigmoid

from sentorder.models.cover.evidence import EncoderReading, Witness
from sentorder.models.joint.network import JointLogits
from sentorder.models.papers.berson import PointerProposer
from sentorder.models.papers.pairwise import PairReadings, Pairwise
from sentorder.runtime.devices import fast_inference
from sentorder.search import ChainScores, Proposer
from sentorder.search.chain import Scores

if TYPE_CHECKING:
    from sentorder.models.model_set import ModelSet


class Passes:
    def __init__(self, models: "ModelSet", items: list[str]) -> None:
        self.models, self.items = models, items
        self.on_progress: Callable[[float], object] | None = None  # hears how far a long pass has come
        self._witnesses: dict[str, Witness] = {}
        self._pairs: dict[Pairwise, PairReadings] = {}
        self.readings: list[JointLogits] = []  # Joint's, each of another shuffle

    def joint(self, readings: int = 1) -> ChainScores:
        """From the mean of Joint's logits over its first `readings`."""
        read_together([self], readings, self.on_progress)
        return JointLogits(
            *(torch.stack(own).mean(0) for own in zip(*self.readings[:readings], strict=True))
        ).log_probabilities()

    @cached_property
    def pointer(self) -> Proposer:
        berson = self.models.berson
        pairs = self._read_pairs("berson")
        with torch.inference_mode():
            return PointerProposer(berson, berson.read(pairs))

    @cached_property
    def successors(self) -> Scores:
        """SLM's (n, n) scores for j directly after i."""
        slm = self.models.slm
        with fast_inference(self.models.device):
            return slm([slm.embed(slm.encode(self.items))])[0].cpu().double().numpy()

    def precedes(self, method: str, readings: int = 1) -> Scores:
        """(n, n) log-probabilities that i stands before j. The diagonal is 0."""
        if method == "joint":
            return self.joint(readings).precedes
        if method == "slm":  # it knows neighbours only: j directly after i, against i directly after j
            logits = torch.from_numpy(self.successors - self.successors.T)
        else:
            logits = self._read_pairs(method).precedes().cpu().double()
        return logsigmoid(logits).numpy() * (1 - np.eye(len(self.items)))

    def witness(self, verifier: str) -> Witness:
        if verifier not in self._witnesses:
            self._witnesses[verifier] = (
                self.models.cover.read(self.items)
                if verifier == "lm"
                else EncoderReading(self.models.encoder_cover, self.items)
            )
        return self._witnesses[verifier]

    def _read_pairs(self, method: str) -> PairReadings:
        pairwise = self.models.pair_encoder(method)
        if pairwise not in self._pairs:
            with fast_inference(self.models.device):
                self._pairs[pairwise] = pairwise(pairwise.encode(self.items), self.on_progress)
        return self._pairs[pairwise]


def read_together(
    passages: Sequence[Passes], readings: int, on_progress: Callable[[float], object] | None = None
) -> None:
    """Have Joint read each passage so often, in as few passes as may be. All must be of one set of models."""
    if wanted := [(one, number) for one in dict.fromkeys(passages) for number in range(len(one.readings), readings)]:
        joint = passages[0].models.joint
        with fast_inference(passages[0].models.device):
            found = joint.read([(one.items, number) for one, number in wanted], on_progress)
        for (one, _), logits in zip(wanted, found, strict=True):
            one.readings.append(logits)
