"""Given the true order: was the search or the model to blame?"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import TYPE_CHECKING, Any, Literal, get_args

from sentorder.inspection.beams import BeamTrial, try_beams
from sentorder.inspection.truth import as_searched, checked_truth, kept_path, with_same_text
from sentorder.result import Result
from sentorder.search import PRECEDENCE, REREAD, Candidate

if TYPE_CHECKING:
    from sentorder.decoding.reading import Reading

Kind = Literal["right", "search error", "model error", "never proposed"]
Cause = Literal["pruned", "not shortlisted", "not offered", "pinned out"]

KINDS: tuple[Kind, ...] = get_args(Kind)

_TIE = 1e-6
_UNREAD = "trails too far there to be reread"


@dataclass(frozen=True)
class Join:
    """An item that the output puts after the wrong one. None stands for the start of the passage.

    The join of the true first item also holds what the output's own first item adds.
    """

    item: int
    after: int | None
    truly_after: int | None
    terms: dict[str, float]  # what the item adds to the output, less what it adds to the true order


@dataclass(frozen=True)
class Diagnosis:
    kind: Kind
    truth: list[int]  # of equal items, the ones that the search used
    gap: float | None = (
        0.0  # the true order's total less the output's; None if the pins or the proposer leave it no score
    )
    step: int | None = None  # where the true prefix left the beam, from 1
    cause: Cause | None = None
    rival: list[int] | None = None  # the last prefix that made the cut there
    margin: float | None = None  # how far the true prefix was behind it: by total if pruned, else by promise
    unoffered_step: int | None = None  # the first step of the true order that the proposer or the pins rule out
    joins: list[Join] = field(default_factory=list)  # those that favour the output most come first
    beams: list[BeamTrial] = field(default_factory=list)
    path: list[Candidate] = field(default_factory=list, repr=False)  # each true prefix, as this search scores it
    models_gap: float | None = None  # `gap` without the precedence term, where there is one

    @property
    def needs_wider_beam(self) -> bool:
        return self.kind == "search error" and self.step is not None and (self.gap or 0) > _TIE

    @property
    def smallest_beam(self) -> int | None:
        return next((trial.beam_size for trial in self.beams if trial.keeps_truth), None)

    @property
    def summary(self) -> str:
        if self.kind == "right":
            return "The output is the true order."
        if self.cause == "pinned out":
            return "The pins or the forced prefix rule the true order out."
        standing = "The true order has no score." if self.gap is None else _standing(self.gap, self.models_gap)
        return " ".join(filter(None, [standing, self._loss(), self._remedy()]))

    def to_dict(self) -> dict[str, Any]:
        derived = {"smallest_beam": self.smallest_beam, "summary": self.summary}
        return asdict(self) | derived | {"path": [candidate.to_dict() for candidate in self.path]}

    def _loss(self) -> str:
        if self.margin is None:
            return "" if self.step else "It reached the last beam."
        fate = "was pruned" if self.cause == "pruned" else "missed the verifier’s shortlist"
        return f"It {fate} at step {self.step}, by {_amount(self.margin)}."

    def _remedy(self) -> str:
        if self.unoffered_step:
            return f"The proposer does not offer its step {self.unoffered_step}, so no beam size reaches it."
        if self.kind == "search error" and not self.needs_wider_beam:
            is_unread = self.models_gap is None
            return f"It {_UNREAD}." if is_unread else "While precedence counts, no beam size would choose it."
        if self.smallest_beam:
            return f"A beam of {self.smallest_beam} keeps it{_outcome(self.beams[-1])}."
        return f"A beam of {self.beams[-1].beam_size} still loses it." if self.beams else ""


def diagnose(reading: "Reading", result: Result, truth: Sequence[int], *, wider_beams: Iterable[int] = ()) -> Diagnosis:
    """`truth` holds indices into the items. A search error is searched again with each of `wider_beams`,
    smallest first, until one keeps the true order.

    An output that outscores the true order is a model error even if the search also lost it: no search would mend it.
    But if it does so only by the precedence term, or since the true order was not reread, that is the search's doing.
    """
    truth = as_searched(result, checked_truth(truth, len(result.items)))
    apart = reading.explain(**vars(result.options)).apart
    output = [*map(apart, kept_path(result, result.order))]
    if truth == result.order:
        return Diagnosis("right", truth, path=output)
    path = [*map(apart, kept_path(result, truth))]
    step = len(path) + 1 if len(path) < len(truth) else None
    if not result.options.constraints(result.items).allow_order(truth):
        return Diagnosis("never proposed", truth, None, step, "pinned out", path=path)
    if step or REREAD in output[-1].terms:
        known = (step or len(truth)) - 1
        path[known:] = map(apart, reading.follow(truth, **vars(result.options))[known:])
    unoffered_step = next((len(candidate.prefix) for candidate in path if not candidate.proposed), None)
    cause, rival, margin = _cut(result, truth[:step]) if step else (None, None, None)
    if not math.isfinite(gap := path[-1].total - output[-1].total):  # an own proposer can rule a step out
        scored = [candidate for candidate in path if math.isfinite(candidate.total)]
        return Diagnosis("never proposed", truth, None, step, cause, rival, margin, unoffered_step, path=scored)
    ours, theirs = (own[-1].terms.get(PRECEDENCE) for own in (path, output))
    models_gap = None if ours is None or theirs is None else gap - (ours - theirs)
    blamed: Kind = "search error" if max(gap, models_gap or 0) > _TIE else "model error"
    kind: Kind = "never proposed" if unoffered_step and gap > -_TIE else blamed
    joins = netted(_wrong_joins(result.items, output, path))
    found = Diagnosis(kind, truth, gap, step, cause, rival, margin, unoffered_step, joins, [], path, models_gap)
    sizes = wider_beams if found.needs_wider_beam else ()
    return replace(found, beams=list(try_beams(reading, result.options, truth, sizes)))


def netted(joins: Sequence[Join]) -> list[Join]:
    """A first item gains no likelihood from what came before. So a wrong start would show as one large gain, for the
    true first item, and one large loss. Those two become one join. The joins that favour the output most come first.
    """
    start = next((join.terms for join in joins if join.after is None), {})
    joins = [
        replace(join, terms={name: term + start.get(name, 0) for name, term in join.terms.items()})
        if join.truly_after is None
        else join
        for join in joins
        if join.after is not None
    ]
    return sorted(joins, key=lambda join: -math.fsum(join.terms.values()))


def _amount(points: float) -> str:
    return f"{points:.2f}" if points >= 0.005 else "under 0.01"


def _standing(gap: float, models_gap: float | None) -> str:
    def lead(points: float) -> str:
        return f"{_amount(abs(points))} {'more' if points > 0 else 'less'}"

    standing = "the same as the output" if abs(gap) <= _TIE else f"{lead(gap)} than the output"
    if models_gap is not None and (models_gap > _TIE) != (gap > _TIE):
        standing += f", but {lead(models_gap)} without the precedence term"
    return f"The true order scores {standing}."


def _outcome(trial: BeamTrial) -> str:
    if trial.behind is not None:
        return f", but another order then wins by {_amount(trial.behind)}, so the scores are wrong too"
    return {True: ", and it then wins", False: f", but it {_UNREAD}", None: ""}[trial.wins]


def _cut(result: Result, prefix: Sequence[int]) -> tuple[Cause, list[int] | None, float | None]:
    """Why `prefix` was not kept, the last candidate that made that cut, and the distance between the two."""
    step = result.trace.steps[len(prefix) - 1]
    lost = with_same_text(step.candidates, result.items, prefix)
    if lost is None:
        return "not offered", None, None
    if lost.verified or not result.options.verify:
        rival = min(reversed(step.kept), key=lambda other: other.total)
        return "pruned", list(rival.prefix), rival.total - lost.total
    rival = min((other for other in step.candidates if other.verified), key=lambda other: other.promise)
    return "not shortlisted", list(rival.prefix), rival.promise - lost.promise


def _wrong_joins(items: Sequence[str], output: Sequence[Candidate], truth: Sequence[Candidate]) -> list[Join]:
    def text(item: int | None) -> str | None:
        return None if item is None else items[item]

    true_gains = _gains(truth)
    joins = []
    for item, (after, gain) in _gains(output).items():
        truly_after, true_gain = true_gains[item]
        if text(after) != text(truly_after):
            joins.append(Join(item, after, truly_after, {name: gain[name] - true_gain[name] for name in gain}))
    return joins


def _gains(path: Sequence[Candidate]) -> dict[int, tuple[int | None, dict[str, float]]]:
    """For each item: the one before it, and what its step added to each term."""
    return {
        candidate.prefix[-1]: (
            parent.prefix[-1] if parent else None,
            {name: candidate.terms[name] - (parent.terms[name] if parent else 0) for name in path[0].terms},
        )
        for parent, candidate in zip([None, *path], path, strict=False)
    }
