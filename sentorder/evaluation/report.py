"""The figures of a run as plain JSON and as table rows, the same for the page and the command line."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any

from sentorder.evaluation import analysis
from sentorder.evaluation.analysis import Rate
from sentorder.evaluation.metrics import Pair, measure
from sentorder.evaluation.records import Record
from sentorder.evaluation.runs import Run
from sentorder.evaluation.uncertainty import differences, estimates
from sentorder.inspection.verdict import KINDS
from sentorder.search.orders import kendall_tau, true_positions

FORMAT_VERSION = 1
NEAREST = "Scored against the nearest right order"
LENGTHS = (2, 4, 6, 8, 12, 20)
FIGURE_FIELDS = ("figure", "series", "bucket", "value", "low", "high", "p", "count", "total")
DOCUMENT_FIELDS = ("id", "length", "tau", "verdict", "cover", "confidence", "places", "sentences", "also")


def report(run: Run) -> dict[str, Any]:
    """The series "verified" is with the verifier, "unverified" the proposer alone, and "predictions" a file's."""
    records, plan = run.records, run.plan
    pairs = [record.pair() for record in records]
    systems, beams = {plan.series: pairs}, {plan.series: _pmr_by_beam(records, "beams")}
    if plan.series == "verified":
        systems["unverified"] = [record.pair(record.unverified) for record in records]
        beams["unverified"] = _pmr_by_beam(records, "unverified_beams")
    charts: dict[str, dict[str, dict[str, Rate]]] = {}
    for series, its_pairs in systems.items():
        for name, rates in (_analyses(its_pairs) | {"pmr_by_beam_size": beams[series]}).items():
            charts.setdefault(name, {})[series] = rates
    charts["error_by_distance"]["preferences"] = analysis.preference_error_by_distance(records)
    charts["confidence_by_distance"] = {"preferences": analysis.confidence_by_distance(records)}
    charts["verdicts"] = {plan.series: {} if plan.predictions else _verdicts(records)}
    return {
        "format": FORMAT_VERSION,
        **asdict(plan),
        **asdict(measure(pairs)),
        "system": plan.system,
        "series": plan.series,
        "verifier": plan.verifier,
        "several_right": run.several_right,
        "notes": notes(run),
        "intervals": {series: _plain(estimates(its_pairs)) for series, its_pairs in systems.items()},
        "cover_gain": _plain(differences(*systems.values())) if len(systems) > 1 else None,
        "analyses": {
            name: {series: _rates(rates) for series, rates in chart.items()} for name, chart in charts.items()
        },
    }


def compared(run: Run, baseline: Run, number: int) -> dict[str, Any]:
    """The report of `run`, with a "comparison" that holds the baseline's too. That is cut down to a filtered run."""
    gain = comparison(run, baseline)
    if run.plan.where and gain["documents"]:
        shared = [theirs for _, theirs in _shared(run, baseline)]
        baseline = replace(baseline, plan=replace(baseline.plan, where=run.plan.where), records=shared)
    return report(run) | {"comparison": {"baseline": number, **gain, "figures": report(baseline)}}


def comparison(run: Run, baseline: Run) -> dict[str, Any]:
    """`run` minus `baseline` on the documents that both have ordered."""
    shared = [(ours.pair(), theirs.pair()) for ours, theirs in _shared(run, baseline)]
    return {"documents": len(shared), "gain": _plain(differences(*zip(*shared, strict=True))) if shared else None}


def notes(run: Run) -> list[str]:
    """What must be said wherever the run's figures are shown."""
    plan = run.plan
    left_out = {
        "of one sentence or none": plan.too_short,
        "past the limits": plan.too_long,
        "that the model was retrained on": plan.learned,
        "on which annotators are tied": plan.disputed,
        "without a usable prediction": plan.unusable,
    }
    counts = ", ".join(f"{_documents(count)} {cause}" for cause, count in left_out.items() if count)
    filtered = [f"Only documents with {', '.join(plan.where)}."] if plan.where else []
    return filtered + nearest_note(run.records) + ([f"Left out: {counts}."] if counts else [])


def nearest_note(records: Sequence[Record]) -> list[str]:
    several = sum(bool(record.also) for record in records)
    return [f"{NEAREST}: {several:,} of {_documents(len(records))} had several."] if several else []


def figure_rows(figures: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    """A report as one long table of FIGURE_FIELDS. A "comparison" in it is included."""
    blank, total = dict.fromkeys(FIGURE_FIELDS), figures["documents"]
    metrics = [(series, values, total) for series, values in figures["intervals"].items()]
    metrics.append(("cover_gain", figures["cover_gain"], total))
    if compared := figures.get("comparison"):
        metrics.append((f"gain_over_run_{compared['baseline']}", compared["gain"], compared["documents"]))
    for series, values, documents in metrics:
        for name, estimate in (values or {}).items():
            yield blank | estimate | {"figure": name, "series": series, "total": documents}
    if figures["several_right"]:
        yield blank | {"figure": "several_right", "count": figures["several_right"], "total": total}
    for name, chart in figures["analyses"].items():
        for series, rates in chart.items():
            yield from (blank | rate | {"figure": name, "series": series} for rate in rates)


def document_row(record: Record) -> dict[str, Any]:
    """DOCUMENT_FIELDS. `sentences` is the nearest right order, and `also` has the others, as indices into it.

    `places` has the true position, from 1, of each sentence of the output.
    """
    (predicted, truth), nearest = record.pair(), record.nearest()
    return {
        "id": record.id,
        "length": len(truth),
        "tau": kendall_tau(predicted, truth),
        "verdict": record.verdict or ("right" if predicted == truth else "wrong"),
        "cover": record.cover_effect,
        "confidence": record.confidence,
        "places": [place + 1 for place in true_positions(predicted, truth)],
        "sentences": truth,
        "also": [[nearest.index(item) for item in right] for right in record.right_orders if right != nearest],
    }


def _documents(count: int) -> str:
    return f"{count:,} document{'s' * (count != 1)}"


def _shared(run: Run, baseline: Run) -> Iterator[tuple[Record, Record]]:
    """Matched by their text. An order that either run takes for right is right for both."""
    unmatched: dict[tuple[str, ...], list[Record]] = {}
    for record in reversed(baseline.records):
        unmatched.setdefault(tuple(record.texts(record.truth)), []).append(record)
    for ours in run.records:
        if matches := unmatched.get(tuple(ours.texts(ours.truth))):
            theirs = matches.pop(next((at for at, one in enumerate(matches) if one.id == ours.id), -1))
            yield _accepting(ours, theirs), _accepting(theirs, ours)


def _accepting(record: Record, other: Record) -> Record:
    known = [record.texts(order) for order in record.also]
    added = [true_positions(texts, record.items) for order in other.also if (texts := other.texts(order)) not in known]
    return replace(record, also=record.also + added) if added else record


def _analyses(pairs: Sequence[Pair]) -> dict[str, dict[str, Rate]]:
    lengths = analysis.by_length(pairs, LENGTHS).items()
    return {
        "error_by_distance": analysis.error_by_distance(pairs),
        "error_by_position": analysis.error_by_position(pairs),
        "first_and_last": analysis.first_and_last(pairs),
        "pmr_by_length": {name: Rate(round(m.pmr * m.documents), m.documents) for name, m in lengths},
        "tau_by_length": {name: Rate(m.tau * m.documents, m.documents) for name, m in lengths},
    }


def _pmr_by_beam(records: Sequence[Record], field: str) -> dict[str, Rate]:
    return {
        size: Rate(sum(record.is_right(getattr(record, field)[size]) for record in records), len(records))
        for size in getattr(records[0], field)
    }


def _verdicts(records: Sequence[Record]) -> dict[str, Rate]:
    failures = Counter(record.verdict for record in records if not record.is_right())
    return {kind: Rate(failures[kind], failures.total()) for kind in KINDS if failures and kind != "right"}


def _rates(rates: Mapping[str, Rate]) -> list[dict[str, Any]]:
    return [{"bucket": name, "value": rate.value, **asdict(rate)} for name, rate in rates.items()]


def _plain(values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: asdict(value) for name, value in values.items()}
