"""SLM (Golestani et al. 2021) as a proposer: Equation 3's best chain of successors, or the greedy one."""

import numpy as np

from sentorder.models.papers.slm import Slm
from sentorder.models.tokens import Tokenizer
from sentorder.runtime.devices import fast_inference, finite
from sentorder.search import ChainProposer, ChainScores, NearestNeighbour, Pins
from sentorder.search.chain import Scores
from sentorder.systems.base import Proposal, ProposerModel


class SuccessorSearch(ProposerModel):
    @property
    def tokenizer(self) -> Tokenizer:
        return self.passes.models.get(Slm).tokenizer

    def propose(self, pins: Pins, is_verified: bool) -> Proposal:
        successors = self.successors()
        ends = np.zeros(len(successors))
        chain = ChainProposer(ChainScores(np.zeros_like(successors), successors, ends, ends), pins, best_only=True)
        is_greedy = self.passes.models.get(Slm).settings["search"] == "greedy"
        offers = NearestNeighbour(successors, pins) if is_greedy else None
        return Proposal(
            chain, offers, meaning="what the prefix loses in SLM’s successor scores, against the best choices"
        )

    def successors(self) -> Scores:
        """(n, n) scores for j directly after i."""
        passes, slm = self.passes, self.passes.models.get(Slm)
        with fast_inference(passes.models.device):
            (scores,) = passes.once(slm, lambda: slm(slm.embed(slm.encode(passes.items))[None]))
        return finite(scores).cpu().double().numpy()

    def preferences(self) -> Scores:
        """It knows neighbours only: j directly after i, against i directly after j."""
        successors = self.successors()
        return np.exp(successors - np.logaddexp(successors, successors.T))
