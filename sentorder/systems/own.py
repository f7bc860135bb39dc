"""Asking a user's own proposer or verifier, and checking what it answers."""

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from typing import Any

from sentorder.errors import ModelError, is_index_list, is_list, shown
from sentorder.search import Pins, Prefix, Proposer, Verdict
from sentorder.systems import OWN_TERM
from sentorder.systems.base import Passes, Proposal, ProposerModel, VerifierModel
from sentorder.systems.plugins import Reader, blamed

MAX_SCORE = 1e100  # so that sums stay finite


class OwnProposer(ProposerModel):
    def __init__(self, name: str, read: Reader, passes: Passes, readings: int) -> None:
        super().__init__(passes, readings)
        self._name, self._read = name, read

    def propose(self, pins: Pins, is_verified: bool) -> Proposal:
        return Proposal(
            self.passes.once(self._read, self._checked), meaning=f"the sum of the steps’ scores by {self._name}"
        )

    def _checked(self) -> Proposer:
        who, size = f"The proposer {self._name}", len(self.passes.items)
        ask = _asker(who, self._read, self.passes.items)

        def propose(prefix: Prefix) -> dict[int, float]:
            answer = ask(prefix)
            if not isinstance(answer, Mapping) or not is_index_list([*answer], size):
                given = f"the keys {shown([*answer])}" if isinstance(answer, Mapping) else shown(answer)
                raise ModelError(f"{who} must return {{index from 0 to {size - 1}: log-probability}}, not {given}.")
            left = {int(item): score for item, score in answer.items() if item not in prefix}
            scores = {item: _number(who, score, may_rule_out=True) for item, score in left.items()}
            return {item: score for item, score in scores.items() if score > -math.inf}

        return cache(propose)


class OwnVerifier(VerifierModel):
    """Its score is its one term, and stands where the CoVer score would."""

    def __init__(self, name: str, read: Reader, passes: Passes) -> None:
        self._who = f"The verifier {name}"
        self._ask = _asker(self._who, read, passes.items)
        self.meanings = {OWN_TERM: (1.0, f"the prefix’s score by {name}")}

    def __call__(self, prefixes: Sequence[Prefix], /) -> list[Verdict]:
        answer = self._ask(list(prefixes))
        if not is_list(answer) or len(answer) != len(prefixes):
            raise ModelError(f"{self._who} must return a list with a score for each prefix, not {shown(answer)}.")
        scores = [_number(self._who, score) for score in answer]
        return [Verdict({OWN_TERM: score}, score) for score in scores]


def _asker(who: str, read: Reader, items: Sequence[str]) -> Callable[[Any], Any]:
    with blamed(who):
        function = read(list(items))
    if not callable(function):
        raise ModelError(f"{who} must take the items and return a function, not {shown(function)}.")

    def ask(question: Any) -> Any:
        with blamed(who):
            return function(question)

    return ask


def _number(who: str, score: Any, *, may_rule_out: bool = False) -> float:
    """Python's, NumPy's or torch's."""
    with suppress(TypeError, OverflowError):
        if not is_list(score) and (math.fabs(score) < MAX_SCORE or (may_rule_out and score == -math.inf)):
            return float(score)
    raise ModelError(f"{who} gave the score {shown(score)}, which is not a finite number.")
