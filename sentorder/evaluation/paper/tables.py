"""The tables of a report, as text that `markup` can set."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from sentorder.evaluation.charts import Chart, baseline_name, charts
from sentorder.evaluation.uncertainty import METRICS

HEADER = ["System", "Documents", "Acc, %", "τ", "PMR, %"]

Figures = Mapping[str, Any]


class Table(NamedTuple):
    key: str
    caption: str
    rows: list[list[str]]  # the first is the header


def tables(figures: Figures) -> list[Table]:
    """The scores, and then a table for each chart."""
    drawn = {key: chart for key, chart in charts(figures).items() if chart.series}
    return [scores(figures), *(_of_chart(key, chart, figures) for key, chart in drawn.items())]


def scores(figures: Figures) -> Table:
    """The baseline is another run if one is compared, or else the same run without its verifier."""
    rows = [HEADER, score_row(figures["system"], figures["documents"], figures["intervals"][figures["series"]])]
    gain, paired = figures["cover_gain"], figures["documents"]
    if comparison := figures.get("comparison"):
        other, gain, paired = comparison["figures"], comparison["gain"], comparison["documents"]
        rows.append(score_row(baseline_name(figures), other["documents"], other["intervals"][other["series"]]))
    elif gain:
        rows.append(score_row(f"Without {figures['verifier']}", paired, figures["intervals"]["unverified"]))
    caption = " ".join([f"Results on {figures['corpus']}, with 95% intervals.", *notes(figures)])
    return Table("scores", caption, rows + (gain_rows(paired, gain) if gain else []))


def score_row(title: str, documents: int, estimates: Mapping[str, Any], sign: str = "") -> list[str]:
    return [title, f"{documents:,}", *(_estimate(name, estimates[name], sign) for name in METRICS)]


def gain_rows(documents: int, gain: Mapping[str, Any]) -> list[list[str]]:
    tests = ("< 0.001" if gain[name]["p"] < 0.001 else f"{gain[name]['p']:.3f}" for name in METRICS)
    return [score_row("Difference", documents, gain, "+"), ["Paired test, p", f"{documents:,}", *tests]]


def notes(figures: Figures) -> list[str]:
    """The run's, and those of its baseline that differ."""
    if not (comparison := figures.get("comparison")):
        return figures["notes"]
    theirs = [f"{baseline_name(figures)}: {note}" for note in comparison["figures"]["notes"]]
    own = [] if comparison["figures"]["notes"] == figures["notes"] else theirs
    return figures["notes"] + own + ["The runs have no document in common."] * (not comparison["gain"])


def _of_chart(key: str, chart: Chart, figures: Figures) -> Table:
    def cell(rates: list[dict[str, Any]], bucket: str) -> str:
        found = (f"{_number(r['value'], chart.is_mean)} ({r['total']:,})" for r in rates if r["bucket"] == bucket)
        return next(found, "–")

    rows = [[one.name, *(cell(one.rates, bucket) for bucket in chart.buckets)] for one in chart.series]
    measure = chart.y if chart.is_mean else f"{chart.y}, %"
    caption = f"{chart.title} on {figures['corpus']}. {measure}, with the number of {chart.unit} in brackets."
    if any(one.look == "confidence" for one in chart.series):
        caption += " Confidence is instead the mean probability of the direction that the proposer prefers."
    return Table(key, " ".join([caption, *notes(figures)]), [[chart.x, *map(str.capitalize, chart.buckets)], *rows])


def _estimate(name: str, estimate: Mapping[str, float], sign: str) -> str:
    low, high = (_number(estimate[end], name == "tau") for end in ("low", "high"))
    return f"{_number(estimate['value'], name == 'tau', sign)} [{low}, {high}]"


def _number(value: float, is_mean: bool, sign: str = "") -> str:
    return (f"{value:{sign}z.3f}" if is_mean else f"{100 * value:{sign}z.1f}").replace("-", "−")
