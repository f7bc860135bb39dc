"""The real search over random scores, so that the inspector can be tested on many cases, and without models."""

import math
from types import SimpleNamespace

import numpy as np

from sentorder.options import Options
from sentorder.result import Result
from sentorder.search import Beam, Search, Verdict


class ToyReading:
    """Stands in for `Reading`. With `offered`, the proposer offers only that many items, as Algorithm 1 does."""

    doubts = ()

    def __init__(self, items, seed=0, offered=None, runoff=None):
        self.items, self._offered, self._runoff = list(items), offered, runoff
        size, rng = len(items), np.random.default_rng(seed)
        texts = [self.items.index(item) for item in items]  # equal items score alike
        self._joins = rng.normal(size=(3, size + 1, size))[:, [*texts, -1]][:, :, texts]
        logits = np.triu(rng.normal(size=(size, size)), 1)
        self._preferences = 1 / (1 + np.exp(logits.T - logits))

    def order(self, on_progress=None, on_step=None, **choices):
        options = Options(**choices | {"verifier": "lm"})  # whose terms it has
        return Result(self.items, self._search(options).run(on_step), 0.5, options=options)

    def run(self, work):
        return work()

    def follow(self, order, **choices):
        return self._search(Options(**choices)).follow(order)

    def explain(self, **choices):
        return SimpleNamespace(meanings={}, apart=lambda candidate: candidate, step_apart=lambda step: step)

    def preferences(self, method, effort="balanced"):
        return self._preferences

    def node_shares(self, prefix, verifier):
        return [0.0, *self._along(2, prefix)]

    def _along(self, term, prefix):
        return self._joins[term, [-1, *prefix[:-1]], list(prefix)].tolist()

    def _propose(self, prefix):
        scores = self._joins[0, prefix[-1] if prefix else -1].tolist()
        return {item: score for item, score in enumerate(scores) if item not in prefix}

    def _verify(self, prefixes):
        terms = [{"likelihood": sum(self._along(1, one)), "graph": sum(self._along(2, one))} for one in prefixes]
        return [Verdict(each, 1 / (1 + math.exp(-sum(each.values()) / 5))) for each in terms]

    def _offers(self, prefix):
        scores = self._propose(prefix)
        return sorted(scores, key=scores.get, reverse=True)[: self._offered]

    def _search(self, options):
        size = options.beam_size or 2
        beam = Beam(size, shortlist=size + 1)  # so that a prefix can fall out in both ways
        verifier = self._verify if options.verify else None
        pins = options.constraints(self.items)
        return Search(self.items, self._propose, beam, verifier, pins, self._offers, self._runoff)
