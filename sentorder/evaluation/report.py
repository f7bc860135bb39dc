"""The figures of a run as plain JSON and as table rows, the same for the page and the command line."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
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
LENGTHS = (2, 4, 6, 8, 12, 20)
FIGURE_FIELDS = ("figure", "series", "bucket", "value", "low", "high", "p", "count", "total")
DOCUMENT_FIELDS = ("id", "length", "tau", "verdict", "cover", "confidence", "places", "sentences")


def report(run: Run) -> dict[str, Any]:
    """The series "verified" is with CoVer, and "unverified" the proposer alone."""
    records, plan = run.records, run.plan
    pairs = [record.pair() for record in records]
    systems, beams = {"unverified": pairs}, {"unverified": _pmr_by_beam(records, "beams")}
    if plan.options["verify"]:
        systems = {"verified": pairs, "unverified": [record.pair(record.unverified) for record in records]}
        beams = {"verified": beams["unverified"], "unverified": _pmr_by_beam(records, "unverified_beams")}
    charts: dict[str, dict[str, dict[str, Rate]]] = {}
    for series, its_pairs in systems.items():
        for name, rates in (_analyses(its_pairs) | {"pmr_by_beam_size": beams[series]}).items():
            charts.setdefault(name, {})[series] = rates
    charts["error_by_distance"]["preferences"] = analysis.preference_error_by_distance(records)
    charts["confidence_by_distance"] = {"preferences": analysis.confidence_by_distance(records)}
    charts["verdicts"] = {next(iter(systems)): _verdicts(records)}
    return {
        "format": FORMAT_VERSION,
        **asdict(plan),
        **asdict(measure(pairs)),
        "intervals": {series: _plain(estimates(its_pairs)) for series, its_pairs in systems.items()},
        "cover_gain": _plain(differences(*systems.values())) if len(systems) > 1 else None,
        "analyses": {
            name: {series: _rates(rates) for series, rates in chart.items()} for name, chart in charts.items()
        },
    }


def comparison(run: Run, baseline: Run) -> dict[str, Any]:
    """`run` minus `baseline` on the documents that both have ordered, which are matched by their text."""
    theirs: dict[tuple[Any, ...], list[Pair]] = {}
    for record in reversed(baseline.records):
        theirs.setdefault(tuple(record.pair()[1]), []).append(record.pair())
    ours = [record.pair() for record in run.records]
    shared = [(pair, matches.pop()) for pair in ours if (matches := theirs.get(tuple(pair[1])))]
    return {"documents": len(shared), "gain": _plain(differences(*zip(*shared, strict=True))) if shared else None}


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
    for name, chart in figures["analyses"].items():
        for series, rates in chart.items():
            yield from (blank | rate | {"figure": name, "series": series} for rate in rates)


def document_row(record: Record) -> dict[str, Any]:
    """DOCUMENT_FIELDS. `places` has the true position, from 1, of each sentence of the output."""
    predicted, truth = record.pair()
    return {
        "id": record.id,
        "length": len(truth),
        "tau": kendall_tau(predicted, truth),
        "verdict": record.verdict,
        "cover": record.cover_effect,
        "confidence": record.confidence,
        "places": [place + 1 for place in true_positions(predicted, truth)],
        "sentences": truth,
    }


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
