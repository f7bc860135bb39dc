"""One passage and what the models have read of it, for asking several questions cheaply."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from reprlib import repr as short
from typing import Any

import numpy as np

from sentorder.calibration import probability_right
from sentorder.decoding.confidence import join_probabilities
from sentorder.decoding.plan import ProposerFor, canonical_order, plan
from sentorder.decoding.ranking import cover, system
from sentorder.errors import InputError
from sentorder.models.model_set import ModelSet
from sentorder.models.passes import read_together
from sentorder.models.tokens import long_items
from sentorder.options import AHEAD_CHARACTERS, Options, is_index_list
from sentorder.result import Result
from sentorder.runtime.batching import runs
from sentorder.search import Candidate, Pins, Prefix, Step, Trace, Verdict
from sentorder.search.chain import Scores
from sentorder.text.language import language_notes
from sentorder.text.limits import checked_items
from sentorder.text.paste import Passage

OnProgress = Callable[[float, str], object]  # the share that is done, and what is going on

_READING_SHARE = 0.5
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

        def report_step(step: Step) -> None:
            placed, size = len(step.kept[0].prefix), len(numbers)
            report(_READING_SHARE + (1 - _READING_SHARE) * placed / size, f"Placed {placed} of {size}")
            if on_step:
                on_step(step.renumbered(numbers))

        def find() -> Result:
            report(0, "Reading the sentences")
            self._passes.on_progress = lambda share: report(_READING_SHARE * share, "Reading the sentences")
            try:
                search = plan(self._passes, options, pins.renumbered(_inverse(numbers)), proposer)
            finally:
                self._passes.on_progress = None
            trace = search.run(report_step)
            notes = self.notes(options.method) + ([_OWN_PROPOSER] if proposer else [])
            confidence, joins = self._certainty(search.pins, trace, options, has_own_proposer=bool(proposer))
            labels = self._passage.labels if self._passage else None
            return Result(self.items, trace.renumbered(numbers), confidence, labels, notes, options, joins)

        return self._models.run(find)

    def follow(self, order: Sequence[int], *, proposer: ProposerFor | None = None, **choices: Any) -> list[Candidate]:
        """Each prefix of `order`, scored as the search scores its candidates, whether or not it reached them."""
        options, order = self._options(choices), self._checked(order)
        pins = options.constraints(self.items)
        allowed = [pins.allow_next(order[:position], item, len(self.items)) for position, item in enumerate(order)]
        pins = pins if all(allowed) else Pins()  # under its pins, a forbidden order has no score
        numbers = canonical_order(self.items, pins)
        places = _inverse(numbers)
        path = self._models.run(
            lambda: plan(self._passes, options, pins.renumbered(places), proposer).follow([places[i] for i in order])
        )
        return [
            replace(candidate.renumbered(numbers), proposed=candidate.proposed and is_allowed)
            for candidate, is_allowed in zip(path, allowed, strict=True)
        ]

    def preferences(self, method: str = "joint", effort: str = "balanced") -> Scores:
        """(n, n): the proposer's probability that i stands before j. The diagonal is a half."""
        options = Options(method, effort=effort)
        options.check(self.items)
        places = _inverse(self._numbers)
        probabilities = np.exp(self._models.run(lambda: self._passes.precedes(method, options.readings)))[
            np.ix_(places, places)
        ]
        np.fill_diagonal(probabilities, 0.5)
        return probabilities

    def score(self, order: Sequence[int], verifier: str = "lm") -> float:
        """The CoVer score of an order or a prefix, from 0 to 1."""
        return self._verdicts([order], Options(verifier=verifier).verifier)[0].coherence

    def joint_scores(self, orders: Sequence[Prefix]) -> list[float]:
        """Joint's log-probability of each complete order, give or take one constant. These are cheap."""
        places = _inverse(self._numbers)
        scores = self._models.run(self._passes.joint).weighted(*self._models.calibration.joint)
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
        self, pins: Pins, trace: Trace, options: Options, has_own_proposer: bool
    ) -> tuple[float, list[float]]:
        """The probability that the order is right, and each of its joins. Here indices are canonical."""
        bound = {*pins.item_at.values(), *pins.successors.values()}
        free_items = {text for index, text in enumerate(self._passes.items) if index not in bound}
        fitted = system(self._models, options)
        confidence = probability_right(fitted.confidence, trace, free_items)
        is_default = options.system == Options().system and not has_own_proposer
        follows = self._passes.joint(options.readings).follows if is_default else None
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


def read_ahead(models: ModelSet, passages: Iterable[Sequence[str] | Passage], options: Options) -> Iterator[Reading]:
    """A reading of each passage, for a search with these options. Joint reads several of them in one pass."""
    readings = (Reading(models, passage) for passage in passages)
    for some in runs(readings, lambda reading: sum(map(len, reading.items)), AHEAD_CHARACTERS):
        if options.method == "joint":
            models.run(partial(read_together, [reading._passes for reading in some], options.readings))
        while some:
            yield some.pop(0)  # so that each is forgotten, with all that CoVer has read of it


def _inverse(numbers: Sequence[int]) -> list[int]:
    return sorted(range(len(numbers)), key=numbers.__getitem__)
