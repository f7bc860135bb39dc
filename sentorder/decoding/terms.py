"""What each term of a search's totals is, for the inspector to say."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from sentorder.decoding.plan import ranking_of, runoff_of
from sentorder.options import Options
from sentorder.search import PRECEDENCE, REREAD, Candidate, Pins, Prefix, Step
from sentorder.systems import load, method_row
from sentorder.systems.base import Passes

_PRECEDENCE = "what the search adds in a long passage, by counting Joint’s “i before j” for more than was fitted"
_REREAD = (
    "how much better Joint finds an order than the one that led by the other terms, when it reads both as drafts. "
    "It reads up to two close rivals, and the others get 0"
)


class Terms:
    """`pins` are canonical, as the passes are. `places` gives the canonical index of each item as it was given."""

    def __init__(self, passes: Passes, options: Options, pins: Pins, places: Sequence[int]) -> None:
        method = method_row(options.method)
        proposal = load(method.code)(passes, options.readings).propose(pins, options.verify)
        ranking = ranking_of(passes, options, method) if options.verify else None
        self._weight = options.weight("proposer") * (ranking.proposer_weight if ranking else 1)
        self._fitted, self._places = proposal.fitted and cache(proposal.fitted), places
        self.meanings = {"proposer": _times(self._weight, proposal.meaning)}
        if self._fitted:
            self.meanings[PRECEDENCE] = _times(self._weight, _PRECEDENCE)
        if ranking:
            for name, (weight, meaning) in (ranking.meanings or passes.verifier(options.verifier).meanings).items():
                self.meanings[name] = _times(weight * ranking.verifier_weight * options.weight(name), meaning)
        if runoff_of(proposal, options):
            self.meanings[REREAD] = _times(options.weight(REREAD), _REREAD)

    def apart(self, candidate: Candidate) -> Candidate:
        """With the same total, but with the model's own score alone under "proposer"."""
        if not (fitted := self._fitted) or PRECEDENCE in candidate.terms:
            return candidate
        prefix: Prefix = tuple(self._places[item] for item in candidate.prefix)
        own = self._weight * sum(fitted(prefix[:place])[item] for place, item in enumerate(prefix))
        others = {name: term for name, term in candidate.terms.items() if name != "proposer"}
        return replace(candidate, terms={"proposer": own, PRECEDENCE: candidate.terms["proposer"] - own, **others})

    def step_apart(self, step: Step) -> Step:
        return Step([*map(self.apart, step.candidates)])


def _times(weight: float, meaning: str) -> str:
    return meaning if weight == 1 else f"{weight:.3g} × {meaning}"
