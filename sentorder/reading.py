"""One passage and what the models have read of it, for asking several questions cheaply."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from reprlib import repr as short
from typing import Any

import numpy as np

from sentorder.calibration import probability_right
from sentorder.decoding import Plan, ProposerFor, canonical_order, plan
from sentorder.errors import InputError
from sentorder.joins import join_probabilities
from sentorder.judging import prepare_judge
from sentorder.long_passages import consensus_joins
from sentorder.models.model_set import ModelSet
from sentorder.models.tokens import long_items
from sentorder.options import Options, is_index_list
from sentorder.ranking import cover, system
from sentorder.result import Result
from sentorder.search import Candidate, Pins, Prefix, Step, Trace, Verdict
from sentorder.search.chain import Scores
from sentorder.text.language import language_notes
from sentorder.text.limits import checked_items
from sentorder.text.paste import Passage

OnProgress = Callable[[float, str], object]  # the share that is done, and what is going on

_READING_SHARE, _JOINS_SHARE = 0.3, 0.4
_OWN_PROPOSER = "The confidence was fitted for another proposer, so it is a rough guide only."
_ONE_LONG = "Item {} is very long, so it was shortened for the models, which read its start and end. It is whole here."
_SEVERAL_LONG = (
    "Items {} are very long, so they were shortened for the models, which read their starts and ends. "
    "They are whole here."
)


class Reading:
    """Every index refers to the items as they were given. The models see them in canonical order."""

    def __init__(self, models: ModelSet, items: Sequence[str] | Passage) -> None:
        self._passage = items if isinstance(items, Passage) else None
        self.items = checked_items(items.items if isinstance(items, Passage) else items)
        self._models = models
        self._numbers = canonical_order(self.items)
        self._passes = models.passes([self.items[number] for number in self._numbers])

    def order(
        self,
        *,
        proposer: ProposerFor | None = None,
        on_progress: OnProgress | None = None,
        on_step: Callable[[Step], object] | None = None,
        **choices: Any,
    ) -> Result:
        """As `Orderer.order`."""
        options = self._options(choices)
        pins = options.constraints(self.items)
        numbers = canonical_order(self.items, pins)
        report = (lambda *_: None) if on_progress is None else on_progress

        def report_step(search: Plan, step: Step) -> None:
            placed, size = len(step.kept[0].prefix), len(numbers)
            start = _READING_SHARE + (_JOINS_SHARE if search.consensus else 0)
            report(start + (1 - start) * placed / size, f"Placed {placed} of {size}")
            if on_step:
                on_step(step.renumbered(numbers))

        def report_joins(share: float) -> None:
            report(_READING_SHARE + _JOINS_SHARE * share, "Reading the joins")

        def find() -> Result:
            report(0, "Reading the sentences")
            self._passes.on_progress = lambda share: report(_READING_SHARE * share, "Reading the sentences")
            try:
                search = plan(self._passes, options, pins.renumbered(_inverse(numbers)), proposer, report_joins)
            finally:
                self._passes.on_progress = None
            trace = search.run(partial(report_step, search))
            notes = self.notes(options.method) + judge_notes + ([_OWN_PROPOSER] if proposer else [])
            confidence, joins = self._certainty(search, trace, options, has_own_proposer=bool(proposer))
            labels = self._passage.labels if self._passage else None
            return Result(self.items, trace.renumbered(numbers), confidence, labels, notes, options, joins)

        judge_notes = prepare_judge(self._passes, options, lambda stage: report(0, stage))
        return self._models.run(find)

    def follow(self, order: Sequence[int], *, proposer: ProposerFor | None = None, **choices: Any) -> list[Candidate]:
        """Each prefix of `order`, scored as the search scores its candidates, whether or not it reached them."""
        options, order = self._options(choices), self._checked(order)
        pins = options.constraints(self.items)
        allowed = [pins.allow_next(order[:position], item, len(self.items)) for position, item in enumerate(order)]
        pins = pins if all(allowed) else Pins()  # under its pins, a forbidden order has no score
        numbers = canonical_order(self.items, pins)
        places = _inverse(numbers)
        prepare_judge(self._passes, options)
        path = self._models.run(
            lambda: plan(self._passes, options, pins.renumbered(places), proposer).follow([places[i] for i in order])
        )
        return [
            replace(candidate.renumbered(numbers), proposed=candidate.proposed and is_allowed)
            for candidate, is_allowed in zip(path, allowed, strict=True)
        ]

    def preferences(self, method: str = "joint") -> Scores:
        """(n, n): the proposer's probability that i stands before j. The diagonal is a half."""
        Options(method).check(self.items)
        places = _inverse(self._numbers)
        probabilities = np.exp(self._models.run(lambda: self._passes.precedes(method)))[np.ix_(places, places)]
        np.fill_diagonal(probabilities, 0.5)
        return probabilities

    def score(self, order: Sequence[int], verifier: str = "lm") -> float:
        """The CoVer score of an order or a prefix, from 0 to 1."""
        return self._verdicts([order], Options(verifier=verifier).verifier)[0].coherence

    def joint_scores(self, orders: Sequence[Prefix]) -> list[float]:
        """Joint's log-probability of each complete order, give or take one constant. These are cheap."""
        places = _inverse(self._numbers)
        scores = self._models.run(lambda: self._passes.joint).weighted(*self._models.calibration.joint)
        return [scores.total(tuple(places[item] for item in order)) for order in orders]

    def terms(self, orders: Sequence[Prefix]) -> list[list[float]]:
        """Each complete order's Joint score, and CoVer's likelihood and graph terms."""
        verdicts = self._verdicts(orders, "lm")
        return [
            [own, *verdict.terms.values()] for own, verdict in zip(self.joint_scores(orders), verdicts, strict=True)
        ]

    def node_shares(self, prefix: Sequence[int], verifier: str = "lm") -> list[float]:
        """What the paragraph's node, and then each item's, adds to the graph's logit."""
        verifier, prefix = Options(verifier=verifier).verifier, self._canonical(prefix)
        return self._models.run(lambda: self._passes.witness(verifier).node_shares(prefix))

    def notes(self, method: str = "joint") -> list[str]:
        """What the user should know of how this passage is read."""
        passage = self._passage or Passage(self.items)
        names = passage.labels or range(1, len(self.items) + 1)
        long = [str(names[index]) for index in long_items(self._models.tokenizer(method), self.items)]
        shortened = [(_ONE_LONG if len(long) == 1 else _SEVERAL_LONG).format(", ".join(long))] if long else []
        return list(dict.fromkeys([*passage.notes, *language_notes(self.items), *shortened]))

    def _verdicts(self, prefixes: Sequence[Sequence[int]], verifier: str) -> Sequence[Verdict]:
        return self._models.run(lambda: cover(self._passes, verifier)([*map(self._canonical, prefixes)]))

    def _certainty(
        self, search: Plan, trace: Trace, options: Options, has_own_proposer: bool
    ) -> tuple[float, list[float]]:
        """The probability that the order is right, and each of its joins. Here indices are canonical."""
        pins = search.pins
        if search.consensus:
            joins = consensus_joins(search.consensus, trace.finalists[0].prefix, pins)
            return math.prod(joins), joins
        bound = {*pins.item_at.values(), *pins.successors.values()}
        free_items = {text for index, text in enumerate(self._passes.items) if index not in bound}
        fitted = search.judged_by or system(self._models, options)
        confidence = probability_right(fitted.confidence, trace, free_items)
        is_default = options.system == Options().system and not has_own_proposer
        follows = self._passes.joint.follows if is_default else None
        return confidence, join_probabilities(self._models.calibration, trace, confidence, pins, follows)

    def _options(self, choices: dict[str, Any]) -> Options:
        """A `Passage` brings its pins, unless they are overruled."""
        options = Options(**choices)
        for end in ("first", "last"):
            if self._passage and getattr(options, end) is None:
                options = replace(options, **{end: getattr(self._passage, end)})
        options.check(self.items)
        return options

    def _checked(self, prefix: Sequence[int]) -> Prefix:
        if not is_index_list(prefix, len(self.items)) or not len(prefix):
            raise InputError(f"An order lists different indices from 0 to {len(self.items) - 1}, not {short(prefix)}.")
        return tuple(map(int, prefix))

    def _canonical(self, prefix: Sequence[int]) -> Prefix:
        places = _inverse(self._numbers)
        return tuple(places[item] for item in self._checked(prefix))


def _inverse(numbers: Sequence[int]) -> list[int]:
    return sorted(range(len(numbers)), key=numbers.__getitem__)
