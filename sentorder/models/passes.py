"""What the models say of one passage. Each pass runs when it is first needed, and once."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import torch
from torch.nn.functional import logsigmoid

from sentorder.models.berson import PointerProposer
from sentorder.models.cover import EncoderReading, Witness
from sentorder.models.devices import fast_inference
from sentorder.models.judge import MAX_TOKENS, SMALL_JUDGE_ITEMS, SMALL_JUDGE_TOKENS, TOO_LONG, JudgeReading
from sentorder.models.pairwise import PairReadings, Pairwise
from sentorder.models.tokens import token_count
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

    @cached_property
    def joint(self) -> ChainScores:
        joint = self.models.joint
        with fast_inference(self.models.device):
            return joint.read(self.items, self.on_progress)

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

    @cached_property
    def judge_obstacle(self) -> str | None:
        """Why the judge cannot read this passage. Asked without the lock, a download keeps no one else waiting."""
        return TOO_LONG if self._tokens > MAX_TOKENS else self.models.judge_obstacle

    @cached_property
    def suits_small_judge(self) -> bool:
        return len(self.items) <= SMALL_JUDGE_ITEMS and self._tokens <= SMALL_JUDGE_TOKENS

    @cached_property
    def judge(self) -> JudgeReading:
        return self.models.run(lambda: self.models.judge_reading(self.models.judge, self.items))

    @cached_property
    def small_judge(self) -> JudgeReading:
        return self.models.run(lambda: self.models.judge_reading(self.models.small_judge, self.items))

    def precedes(self, method: str) -> Scores:
        """(n, n) log-probabilities that i stands before j. The diagonal is 0."""
        if method == "joint":
            return self.joint.precedes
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

    @cached_property
    def _tokens(self) -> int:
        return self.models.run(lambda: token_count(self.models.cover.language_model.encode(self.items)))

    def _read_pairs(self, method: str) -> PairReadings:
        pairwise = self.models.pair_encoder(method)
        if pairwise not in self._pairs:
            with fast_inference(self.models.device):
                self._pairs[pairwise] = pairwise(pairwise.encode(self.items), self.on_progress)
        return self._pairs[pairwise]
