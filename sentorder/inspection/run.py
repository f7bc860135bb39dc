"""One inspected search, with all that the views need, so that looking at it calls no model."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cache
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import WrapValidator

from sentorder.inspection.beams import OnTrying, try_beams
from sentorder.inspection.truth import checked_truth
from sentorder.inspection.verdict import Diagnosis, diagnose
from sentorder.options import MAX_BEAM_SIZE, Options
from sentorder.result import Result
from sentorder.search import Step, Trace
from sentorder.systems import is_own
from sentorder.systems.plugins import recorded

if TYPE_CHECKING:
    from sentorder.decoding.reading import Reading

# Beam size times the passage's characters. It bounds the time that CoVer spends on each wider search.
WIDER_BEAM_BUDGET = 30_000
# A trace has no field for doubts, so this note marks them. runs.js knows its words.
MISREAD = "The text may have been misread, so no confidence is shown."
MAX_NAME_CHARACTERS = 200


def _saved_options(fields: Any, validate: Callable[[Any], Options]) -> Options:
    """A trace opens without the plug-ins that made it, and never imports them."""
    if not isinstance(fields, dict):
        return validate(fields)
    names = {role: name for role in ("method", "verifier") if isinstance(name := fields.get(role), str)}
    own: dict[str, Any] = {
        role: recorded(name[:MAX_NAME_CHARACTERS], role) for role, name in names.items() if is_own(name)
    }
    options = validate({name: value for name, value in fields.items() if name not in (*own, "weights")})
    return replace(options, **own, weights=fields.get("weights"))


@dataclass(frozen=True)
class Inspection:
    items: list[str]
    labels: list[str] | None
    options: Annotated[Options, WrapValidator(_saved_options)]
    trace: Trace
    confidence: float
    notes: list[str]
    preferences: list[list[float]]  # the proposer's P(i before j)
    shares: dict[str, list[float]]  # by `share_key`: the graph logit's share of the paragraph node, then of each item
    diagnosis: Diagnosis | None
    meanings: dict[str, str] = field(default_factory=dict)  # of the terms, in words

    @property
    def result(self) -> Result:
        doubts = [MISREAD] * (MISREAD in self.notes)
        return Result(self.items, self.trace, self.confidence, self.labels, self.notes, self.options, doubts=doubts)

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {
            "options": asdict(self.options),
            "trace": self.trace.to_dict(),
            "diagnosis": self.diagnosis.to_dict() if self.diagnosis else None,
        }


def share_key(prefix: Sequence[int]) -> str:
    return " ".join(map(str, prefix))


def inspect(
    reading: "Reading",
    truth: Sequence[int] | None = None,
    *,
    on_progress: Callable[[float, str], object] | None = None,
    on_step: Callable[[Step], object] | None = None,
    **options: Any,
) -> Inspection:
    """Order the passage with the options of `Reading.order`. Given `truth`, as indices, also diagnose it."""
    if truth is not None:
        truth = checked_truth(truth, len(reading.items))
    options = vars(Options.of(**options))
    terms = cache(lambda: reading.explain(**options))  # not before the search, which tells how its reading goes
    result = reading.order(
        **options, on_progress=on_progress, on_step=on_step and (lambda step: on_step(terms().step_apart(step)))
    )
    diagnosis = None if truth is None else diagnose(reading, result, truth)
    candidates = [candidate for step in result.trace.steps for candidate in step.candidates]
    verified = {
        candidate.prefix for candidate in candidates + (diagnosis.path if diagnosis else []) if candidate.verified
    }
    verifier = result.options.verifier
    shares = reading.run(lambda: {share_key(one): reading.node_shares(one, verifier) for one in sorted(verified)})
    return Inspection(
        result.items,
        result.labels,
        result.options,
        Trace([*map(terms().step_apart, result.trace.steps)]),
        result.probability,
        list(dict.fromkeys([MISREAD] * bool(reading.doubts) + result.notes)),
        reading.preferences(result.options.method, result.options.effort).tolist(),
        {key: own for key, own in shares.items() if own},
        diagnosis,
        terms().meanings,
    )


def _wider_beams(run: Inspection) -> list[int]:
    """The sizes worth trying: powers of two, within the budget if CoVer must read them."""
    width = max(len(step.kept) for step in run.trace.steps)
    # An effort also cuts by a margin, so a plain beam of the same width may keep more.
    narrowest = width if run.options.verify and not run.options.beam_size else width + 1
    widest = WIDER_BEAM_BUDGET / sum(map(len, run.items)) if run.options.verify else MAX_BEAM_SIZE
    return [size for power in range(MAX_BEAM_SIZE.bit_length()) if narrowest <= (size := 2**power) <= widest]


def with_wider_beams(reading: "Reading", run: Inspection, on_trying: OnTrying | None = None) -> Iterator[Inspection]:
    """For a search error: `run` again after each wider beam that is tried, with the trials in its diagnosis."""
    if (diagnosis := run.diagnosis) and diagnosis.needs_wider_beam:
        for trial in try_beams(reading, run.options, diagnosis.truth, _wider_beams(run), on_trying):
            diagnosis = replace(diagnosis, beams=[*diagnosis.beams, trial])
            yield replace(run, diagnosis=diagnosis)
