"""One passage and what the models have read of it, for asking several questions cheaply."""

from collections.abc import Callable, Iterable, Iterator, MutableMapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

import numpy as np
from torch import Tensor

from sentorder.decoding.confidence import join_probabilities, probability_right, unfitted_probability
from sentorder.decoding.multiple_choice import among
from sentorder.decoding.odd_one_out import Parted, parted, stray_marks, with_stray
from sentorder.decoding.plan import canonical_order, fitted, plan
from sentorder.decoding.sharing import characters, read_together, run_job, waiting_alike
from sentorder.decoding.terms import Terms
from sentorder.errors import InputError, is_index_list, shown
from sentorder.models.model_set import ModelSet
from sentorder.models.tokens import long_items
from sentorder.options import AHEAD_CHARACTERS, Options
from sentorder.result import Result
from sentorder.runtime.batching import runs
from sentorder.runtime.model_queue import QUEUE
from sentorder.search import Candidate, Pins, Prefix, Step, Trace
from sentorder.search.chain import Scores
from sentorder.systems import AUTO, load, method_row
from sentorder.systems.base import Passes, ProposerModel
from sentorder.systems.joint import JointProposer
from sentorder.systems.plugins import Reader
from sentorder.text.language import language_notes
from sentorder.text.limits import checked_items
from sentorder.text.naming import item_names
from sentorder.text.numbering import without_labels
from sentorder.text.paste import Passage

OnProgress = Callable[[float, str], object]  # the share that is done, and what is going on
InUse = MutableMapping[tuple[str, ...], Passes]
T = TypeVar("T")

_DEFAULTS = Options()
_READING_SHARE = 0.5
_UNFITTED = "The confidence was fitted for another proposer or verifier, so it is a rough guide only."
_OWN = "The confidence is what the scores of {} give this order. It was not fitted, so it may be far off."
_ONE_LONG = "Item {} is very long, so it was shortened for the models, which read its start and end. It is whole here."
_SEVERAL_LONG = (
    "Items {} are very long, so they were shortened for the models, which read their starts and ends. "
    "They are whole here."
)


class Reading:
    """Every index refers to the items as they were given. The models see them in canonical order, unlabelled."""

    def __init__(self, models: ModelSet, items: Sequence[str] | Passage, in_use: InUse | None = None) -> None:
        """Readings that are given the same `in_use` share their passes over the same items, in any order."""
        self.items = checked_items(items.items if isinstance(items, Passage) else items)
        self._models, self._passage = models, items if isinstance(items, Passage) else Passage(self.items)
        self._texts = without_labels(self.items)
        self._numbers = canonical_order(self._texts)
        key = tuple(self._texts[number] for number in self._numbers)
        self.passes = ({} if in_use is None else in_use).setdefault(key, Passes(models, list(key)))

    @property
    def doubts(self) -> list[str]:
        return self._passage.doubts

    def run(self, work: Callable[[], T], options: Options = _DEFAULTS) -> T:
        """Do work that asks the models about this passage, as one job in a server's queue."""
        return run_job(self.passes, work, options)

    def order(
        self,
        *,
        on_progress: OnProgress | None = None,
        on_step: Callable[[Step], object] | None = None,
        **given: Any,
    ) -> Result:
        """As `Orderer.order`, but it ignores the options that an exam offers."""
        options = self._options(given)
        pins = options.constraints(self.items)
        numbers = canonical_order(self._texts, pins)
        report = (lambda *_: None) if on_progress is None else on_progress

        def report_step(step: Step) -> None:
            QUEUE.checkpoint()
            placed, size = len(step.kept[0].prefix), len(numbers)
            report(_READING_SHARE + (1 - _READING_SHARE) * placed / size, f"Placed {placed} of {size}")
            if on_step:
                on_step(step.renumbered(numbers))

        def find() -> Result:
            report(0, "Reading the sentences")
            self.passes.on_progress = lambda share: report(_READING_SHARE * share, "Reading the sentences")
            try:
                self._proposer(options).read_with(waiting_alike(self.passes, options))
                search = plan(self.passes, options, pins.renumbered(_inverse(numbers)))
            finally:
                self.passes.on_progress = None
            trace = search.run(report_step)
            notes = self._notes(options)
            if not self._models.fitted(options.system):
                notes.append(_OWN.format(options.system) if options.is_own else _UNFITTED)
            confidence, joins = self._certainty(search.pins, trace, options)
            labels = self._passage.labels
            return Result(self.items, trace.renumbered(numbers), confidence, labels, notes, options, joins)

        return self.run(find, options)

    def solve(self, **given: Any) -> Result:
        """`order`, with all that a `Passage` knows: an exam's options or odd one out, and doubts about its reading."""
        options = self._options({name: given[name] for name in given if not name.startswith("on_")})

        def find() -> Result:
            if self._passage.has_stray:
                return self._solve_without_stray(options, given.get("on_progress"), given.get("on_step"))
            result = self.order(**given)
            if choices := self._passage.choices:
                result = among(choices, result, partial(self.follow, **vars(result.options)))
            return replace(result, joins=[], doubts=self.doubts) if self.doubts else result

        return self.run(find, options)

    def without_stray(self, options: Options = _DEFAULTS) -> Parted:
        """The item that is likeliest not to belong, given that one does not, and the rest."""
        marks = np.take(self.run(partial(stray_marks, self.passes)), _inverse(self._numbers)).tolist()
        return parted(self._passage, self._options(vars(options)), marks, self._models.drafts.odd_one_out)

    def follow(self, order: Sequence[int], **given: Any) -> list[Candidate]:
        """Each prefix of `order`, scored as the search scores its candidates, whether or not it reached them.

        `order` holds indices into the items. The other arguments are those of `Orderer.order`.
        """
        options, order = self._options(given), self._checked(order)
        pins = options.constraints(self.items)
        allowed = [pins.allow_next(order[:position], item, len(self.items)) for position, item in enumerate(order)]
        pins = pins if all(allowed) else Pins()  # under its pins, a forbidden order has no score
        numbers = canonical_order(self._texts, pins)
        places = _inverse(numbers)
        path = self.run(lambda: plan(self.passes, options, pins.renumbered(places)).follow([places[i] for i in order]))
        return [
            replace(candidate.renumbered(numbers), proposed=candidate.proposed and is_allowed)
            for candidate, is_allowed in zip(path, allowed, strict=True)
        ]

    def explain(self, **given: Any) -> Terms:
        """What the terms of a search with these options are."""
        options = self._options(given)
        pins = options.constraints(self.items)
        places = _inverse(canonical_order(self._texts, pins))
        return self.run(lambda: Terms(self.passes, options, pins.renumbered(places), places), options)

    def preferences(self, method: str = "joint", effort: str = "balanced") -> Scores:
        """(n, n): the probability that i stands before j, by this `method` at this `effort`. The diagonal is a half."""
        options = Options(method, effort=effort)
        options.check(self.items)
        places = _inverse(self._numbers)
        probabilities = self.run(self._proposer(options).preferences, options)[np.ix_(places, places)]
        np.fill_diagonal(probabilities, 0.5)
        return probabilities

    def score(self, order: Sequence[int], verifier: str | Reader = AUTO) -> float:
        """The CoVer score of an order or a prefix, given as indices, from 0 to 1, or the score of an own `verifier`."""
        name, prefix = self._verifier(verifier), self._canonical(order)
        return self.run(lambda: self.passes.verifier(name)([prefix]))[0].coherence

    def joint_states(self) -> Tensor:
        """(n, size): what Joint's heads, and CoVer on Joint, are given of each item."""
        return self.run(JointProposer(self.passes).states)[_inverse(self._numbers)]

    def joint_scores(self, orders: Sequence[Prefix]) -> list[float]:
        """Joint's log-probability of each complete order, give or take one constant. These are cheap."""
        places = _inverse(self._numbers)
        scores = self.run(JointProposer(self.passes).scores).weighted(*self._models.calibration.joint)
        return [scores.total(tuple(places[item] for item in order)) for order in orders]

    def node_shares(self, prefix: Sequence[int], verifier: str = AUTO) -> list[float]:
        """What the paragraph's node, and then each item's, adds to the graph's logit."""
        verifier, prefix = self._verifier(verifier), self._canonical(prefix)
        return self.run(lambda: self.passes.verifier(verifier).node_shares(prefix))

    def notes(self) -> list[str]:
        """What the user should know of how the default system reads this passage."""
        return self.run(lambda: self._notes(_DEFAULTS))

    def _solve_without_stray(
        self, options: Options, on_progress: OnProgress | None, on_step: Callable[[Step], object] | None
    ) -> Result:
        stray, rest, own = self.without_stray(options)
        numbers = [item for item in range(len(self.items)) if item != stray.item]
        report = on_step and (lambda step: on_step(step.renumbered(numbers)))
        result = Reading(self._models, rest).solve(**vars(own), on_progress=on_progress, on_step=report)
        return with_stray(result, stray, self._passage, options)

    def _notes(self, options: Options) -> list[str]:
        passage, tokenizer = self._passage, self._proposer(options).tokenizer
        if not tokenizer and options.verify:
            tokenizer = self.passes.verifier(options.verifier).tokenizer
        names = item_names(len(self.items), passage.labels)
        long = [str(names[index]) for index in long_items(tokenizer, self.items)] if tokenizer else []
        shortened = [(_ONE_LONG if len(long) == 1 else _SEVERAL_LONG).format(", ".join(long))] if long else []
        notes = [*passage.doubts, *passage.notes, *language_notes(self.items), *shortened, self._models.device_note]
        return [note for note in dict.fromkeys(notes) if note]

    def _proposer(self, options: Options) -> ProposerModel:
        return load(method_row(options.method).code)(self.passes, options.readings)

    def _verifier(self, given: str | Reader) -> str:
        return Options.of(verifier=given).settled(self._models).verifier

    def _certainty(self, pins: Pins, trace: Trace, options: Options) -> tuple[float, list[float]]:
        """The probability that the order is right, and each of its joins. Here indices are canonical."""
        if options.is_own:
            return unfitted_probability(trace), []
        bound = {*pins.item_at.values(), *pins.successors.values()}
        free_items = {text for index, text in enumerate(self.passes.items) if index not in bound}
        confidence = probability_right(fitted(self._models, options).confidence, trace, free_items)
        if weights := self._models.calibration.joins_by_system.get(options.system):
            return confidence, join_probabilities(weights, trace, confidence, pins, self._proposer(options).follows())
        return confidence, join_probabilities(self._models.calibration.other_joins, trace, confidence, pins)

    def _options(self, given: dict[str, Any]) -> Options:
        """A `Passage` brings its pins, unless they are overruled."""
        options = Options.of(**given).settled(self._models)
        for end in ("first", "last"):
            if getattr(options, end) is None:
                options = replace(options, **{end: getattr(self._passage, end)})
        options.check(self.items)
        return options

    def _checked(self, prefix: Sequence[int]) -> Prefix:
        if not is_index_list(prefix, len(self.items)) or not len(prefix):
            raise InputError(f"An order lists different indices from 0 to {len(self.items) - 1}, not {shown(prefix)}.")
        return tuple(map(int, prefix))

    def _canonical(self, prefix: Sequence[int]) -> Prefix:
        places = _inverse(self._numbers)
        return tuple(places[item] for item in self._checked(prefix))


def read_ahead(models: ModelSet, passages: Iterable[Sequence[str] | Passage], options: Options) -> Iterator[Reading]:
    """A reading of each passage, for a search with these options. Joint reads several of them in one pass."""
    readings = (Reading(models, passage) for passage in passages)
    for some in runs(readings, lambda reading: characters(reading.passes), AHEAD_CHARACTERS):
        read_together([reading.passes for reading in some], options)
        while some:
            yield some.pop(0)  # so that each is forgotten, with all that CoVer has read of it


def _inverse(numbers: Sequence[int]) -> list[int]:
    return sorted(range(len(numbers)), key=numbers.__getitem__)
