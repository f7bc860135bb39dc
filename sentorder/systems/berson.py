"""BERSON (Cui et al. 2020) as a proposer, and the CoVer paper's Equation 2."""

import math
from collections.abc import Sequence

import torch

from sentorder.errors import ModelError
from sentorder.models.papers.berson import Berson, PointerProposer
from sentorder.models.papers.pairwise import Pairwise
from sentorder.runtime.paths import digest
from sentorder.search import Pins, Prefix, Verdict, Verifier
from sentorder.systems.base import Proposal, Ranking
from sentorder.systems.btsort import PairModel


class PointerDecoder(PairModel):
    @property
    def classifier(self) -> Pairwise:
        models = self.passes.models
        berson, path = models.get(Berson), models.path(Pairwise.kind)
        if not berson.pairwise and berson.settings["encoder"] != self.passes.once(path, lambda: digest(path)):
            raise ModelError(f"BERSON was trained on another pair classifier than {path}. Train it again on this.")
        return berson.pairwise or models.get(Pairwise)

    def propose(self, pins: Pins, is_verified: bool) -> Proposal:
        berson, pairs = self.passes.models.get(Berson), self.pairs()
        with torch.inference_mode():
            return Proposal(self.passes.once(berson, lambda: PointerProposer(berson, berson.read(pairs))))


def equation_2(verifier: Verifier, alpha: float) -> Ranking:
    """α times the decoder's log-probability. Every step adds the sigmoid of its prefix's logit to that."""

    def verify(prefixes: Sequence[Prefix]) -> list[Verdict]:
        paths = [[prefix[:end] for end in range(1, len(prefix) + 1)] for prefix in prefixes]
        nodes = list(dict.fromkeys(node for path in paths for node in path))
        verdicts = dict(zip(nodes, verifier(nodes), strict=True))
        sigmoids = {node: (1 + math.tanh(verdict.terms["graph"] / 2)) / 2 for node, verdict in verdicts.items()}
        return [
            Verdict({"graph": sum(sigmoids[node] for node in path)}, verdicts[path[-1]].coherence) for path in paths
        ]

    return Ranking(alpha, verify, meanings={"graph": (1.0, "the sum of each step’s sigmoid of the graph’s logit")})
