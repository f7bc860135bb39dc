"""What each chart of a report shows, for the page and for a paper."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any


@dataclass(frozen=True)
class Series:
    look: str  # a report's name for it, or "confidence" or "baseline"
    name: str
    rates: list[dict[str, Any]]


@dataclass(frozen=True)
class Chart:
    title: str
    x: str
    y: str
    unit: str
    lines: bool = False  # or else bars
    is_mean: bool = False  # or else a share
    empty: str = ""  # why a run of the models may have nothing to show
    series: list[Series] = field(default_factory=list)
    buckets: list[str] = field(default_factory=list)


CHARTS = {
    "error_by_distance": Chart(
        "Error by distance", "Distance in the true order", "Pairs the wrong way round", "pairs", lines=True
    ),
    "error_by_position": Chart("Error by position", "True position", "Sentences misplaced", "sentences", lines=True),
    "first_and_last": Chart("First and last sentence", "Sentence", "Right", "documents"),
    "pmr_by_length": Chart("PMR by length", "Sentences in the document", "PMR", "documents"),
    "tau_by_length": Chart("τ by length", "Sentences in the document", "Mean τ", "documents", is_mean=True),
    "verdicts": Chart(
        "Search and model errors", "Verdict", "Share of failures", "failures", empty="No document is wrong."
    ),
    "pmr_by_beam_size": Chart(
        "PMR by beam size",
        "Beam size",
        "PMR",
        "documents",
        lines=True,
        empty="Only one beam was tried. For this chart, start a run with “Also try beams”.",
    ),
}


def charts(figures: Mapping[str, Any]) -> dict[str, Chart]:
    """Of a report, with its baseline if it has one. Predictions have no search, so they lack the charts of one."""
    other = figures.get("comparison", {}).get("figures")
    is_verified = figures["series"] == "verified"
    names = {
        "verified": figures["system"] if other else f"With {figures['verifier']}",
        "unverified": f"Without {figures['verifier']}" if is_verified else figures["system"],
        "predictions": figures["system"],
        "preferences": "Proposer’s pairs",
    }
    found = {}
    for key, chart in CHARTS.items():
        series = [Series(look, names[look], rates) for look, rates in figures["analyses"][key].items()]
        if key == "error_by_distance":
            rates = figures["analyses"]["confidence_by_distance"]["preferences"]
            series.append(Series("confidence", "Proposer’s confidence", rates))
        if other:
            series.append(Series("baseline", baseline_name(figures), other["analyses"][key][other["series"]]))
        series = [one for one in series if one.rates]
        buckets = dict.fromkeys(rate["bucket"] for one in series for rate in one.rates)
        if not (chart.empty and figures["predictions"]):
            found[key] = replace(chart, series=series, buckets=sorted(buckets, key=_start))
    return found


def baseline_name(figures: Mapping[str, Any]) -> str:
    """Its system's, with its number where that would not tell the two apart."""
    name, number = figures["comparison"]["figures"]["system"], figures["comparison"]["baseline"]
    return f"{name} (run {number})" if name == figures["system"] else name


def _start(bucket: str) -> int:
    """Of "3–4" or "7+". Named buckets keep their order."""
    return int(bucket.rstrip("+").split("–")[0]) if bucket[0].isdecimal() else 0
