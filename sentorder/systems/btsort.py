"""B-TSort (Prabhumoye et al. 2020) as a proposer, and the CoVer paper's Algorithm 1."""

import numpy as np
from torch.nn.functional import logsigmoid

from sentorder.models.papers.pairwise import PairReadings, Pairwise
from sentorder.models.tokens import Tokenizer
from sentorder.runtime.devices import fast_inference, finite
from sentorder.search import LookAhead, PairProposer, Pins, Verifier
from sentorder.search.chain import Scores
from sentorder.search.topological import LOOK_AHEAD
from sentorder.systems.base import Proposal, ProposerModel, Ranking


class PairModel(ProposerModel):
    """A proposer on the pair classifier."""

    @property
    def classifier(self) -> Pairwise:
        return self.passes.models.get(Pairwise)

    @property
    def tokenizer(self) -> Tokenizer:
        return self.classifier.tokenizer

    def pairs(self) -> PairReadings:
        passes, classifier = self.passes, self.classifier
        with fast_inference(passes.models.device):
            return passes.once(classifier, lambda: classifier(classifier.encode(passes.items), passes.on_progress))

    def precedes(self) -> Scores:
        """(n, n) log-probabilities. The diagonal is 0."""
        return logsigmoid(finite(self.pairs().precedes()).cpu().double()).fill_diagonal_(0).numpy()

    def preferences(self) -> Scores:
        return np.exp(self.precedes())


class TopologicalSort(PairModel):
    def propose(self, pins: Pins, is_verified: bool) -> Proposal:
        precedes = self.precedes()
        offers = LookAhead(precedes, LOOK_AHEAD if is_verified else 1, pins)
        return Proposal(
            PairProposer(precedes), offers, meaning="the log-probability of the pairs that the prefix settles"
        )


def algorithm_1(verifier: Verifier, weight: float) -> Ranking:
    """CoVer alone ranks what the look-ahead offers."""
    return Ranking(0.0, verifier)
