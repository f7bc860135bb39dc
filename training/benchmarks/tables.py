"""Prints the docs' tables from what `records.py` has kept. It runs no model, and leaves out what has no records.

python training/benchmarks/tables.py CORPORA
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from statistics import fmean

import numpy as np
import typer

from sentorder.calibration import logistic
from sentorder.decoding.confidence import join_probability
from sentorder.decoding.plan import fitted
from sentorder.evaluation import analysis
from sentorder.evaluation.metrics import Pair
from sentorder.evaluation.records import Record
from sentorder.evaluation.uncertainty import estimates
from sentorder.models.model_set import ModelSet
from sentorder.search.topological import LOOK_AHEAD, LookAhead
from sentorder.systems import METHODS, VERIFIERS
from training.benchmarks.records import (
    GRAPHS,
    NO_RUNOFF,
    PARAGRAPHS,
    SINGLE_TERMS,
    Row,
    options_of,
    read_rows,
    record_file,
)
from training.benchmarks.variants import with_interval

PAIRINGS = [method + suffix for method in METHODS for suffix in ("", *(f"+{v}" for v in VERIFIERS))]
SYSTEMS = [*PAIRINGS, *SINGLE_TERMS, NO_RUNOFF, "joint+joint@fast", "joint+joint@best"]
SAMPLES = [(name, None) for name in ("roc", "sind", "nips", "acl_abstracts", "wikipedia", "onestop", "propara")]
LONG_SAMPLES = [("openstax", cut) for cut in (5, 10, 20, 50, PARAGRAPHS)]


@dataclass(frozen=True)
class Results:
    corpus: str
    system: str
    rows: Sequence[Row]

    @property
    def records(self) -> list[Record]:
        return [Record(**row["record"]) for row in self.rows]

    @property
    def pairs(self) -> list[Pair]:
        return [record.pair() for record in self.records]

    def confidences(self, models: ModelSet) -> list[float]:
        weights = fitted(models, options_of(self.system, models)).confidence
        return [logistic(weights, row["confidence_features"]) for row in self.rows]


def calibration_error(confidences: Sequence[float], right: Sequence[bool]) -> float:
    """Expected calibration error over ten equal bins."""
    bins = np.minimum(np.multiply(confidences, 10).astype(int), 9)
    return float(np.abs(np.bincount(bins, np.subtract(confidences, right))).sum() / len(bins))


def share(outcomes: Iterable[bool]) -> str:
    """A dash where there are no cases, as when no long passage has a rival."""
    cases = list(outcomes)
    return f"{fmean(cases):.0%}" if cases else "–"


def quality(run: Results, models: ModelSet) -> dict[str, str]:
    error = calibration_error(run.confidences(models), [record.is_right() for record in run.records])
    acc, tau, pmr = map(with_interval, estimates(run.pairs).values())
    joins = share(join in pairwise(truth) for order, truth in run.pairs for join in pairwise(order))
    return {"Acc": acc, "τ": tau, "PMR": pmr, "Right joins": joins, "Calibration error": f"{error:.3f}"}


def join_quality(run: Results, models: ModelSet) -> dict[str, str]:
    """Whether a join's confidence is honest, and how often a doubtful join or another one is the author's."""
    weights, confidences, right = models.calibration.joins_by_system[run.system], [], []
    for row, (order, truth), confidence in zip(run.rows, run.pairs, run.confidences(models), strict=True):
        confidences += [join_probability(weights, own, confidence) for own in row["join_features"]]
        right += [join in pairwise(truth) for join in pairwise(order)]
    is_doubtful, is_true = np.less(confidences, 0.5), np.array(right)
    return {
        "Joins": str(len(right)),
        "Calibration error": f"{calibration_error(confidences, right):.3f}",
        "Doubtful": share(is_doubtful),
        "Right if doubtful": share(is_true[is_doubtful]),
        "Right if not": share(is_true[~is_doubtful]),
    }


def rivals(run: Results) -> dict[str, str]:
    close = [(record, row["rival"]) for record, row in zip(run.records, run.rows, strict=True) if row["rival"]]
    return {
        "Has a rival": f"{len(close) / len(run.rows):.0%}",
        "Then the answer is right": share(record.is_right() for record, _ in close),
        "Then the rival is right": share(record.is_right(rival) for record, rival in close),
    }


def percentages(rates: Mapping[str, analysis.Rate]) -> dict[str, str]:
    return {name: f"{100 * rate.value:.1f}" for name, rate in rates.items()}


def by_length(run: Results) -> dict[str, str]:
    groups = analysis.by_length(run.pairs).items()
    return {name: f"τ {100 * m.tau:.1f}, PMR {100 * m.pmr:.1f} ({m.documents})" for name, m in groups}


def after_true_prefix(run: Results) -> dict[str, str]:
    """These choices need not form an order, so τ is not defined. All are right exactly when greedy decoding is."""
    hits = [np.equal(row["after_true_prefix"], row["record"]["truth"]) for row in run.rows]
    return {"Acc": f"{100 * np.concatenate(hits).mean():.1f}", "PMR": f"{100 * fmean(map(all, hits)):.1f}"}


def is_offered(record: Record) -> bool:
    """Whether Algorithm 1's look-ahead offers every step of the true order."""
    offers = LookAhead(np.log(np.array(record.preferences).clip(1e-9)), LOOK_AHEAD)
    return all(item in offers(tuple(record.truth[:place])) for place, item in enumerate(record.truth))


def show(title: str, rows: Iterable[tuple[Results, Mapping[str, str]]]) -> None:
    table = [
        {"Corpus": f"`{r.corpus}`", "System": f"`{r.system}`", "Documents": len(r.rows), **cells} for r, cells in rows
    ]
    if columns := list(dict.fromkeys(name for row in table for name in row)):
        lines: list[Sequence[object]] = [
            columns,
            ["---"] * len(columns),
            *([row.get(name, "–") for name in columns] for row in table),
        ]
        print(f"\n## {title}\n", *(f"| {' | '.join(map(str, line))} |" for line in lines), sep="\n")


def main(corpora: Path, models: Path | None = None, split: str = "test") -> None:
    model_set = ModelSet(models)
    runs = [
        Results(f"{name}, {cut}" if cut else name, system, rows)
        for name, cut in SAMPLES + LONG_SAMPLES
        for system in SYSTEMS
        if (rows := read_rows(record_file(model_set, corpora / name / f"{split}.jsonl.gz", system, cut)))
    ]
    abstracts = [run for run in runs if run.corpus in ("nips", "acl_abstracts")]
    nips = [run for run in runs if run.corpus == "nips"]
    proposers = [run for run in nips if "+" not in run.system]
    show("Acc, τ and PMR in percent, with 95% intervals", ((run, quality(run, model_set)) for run in runs))
    defaults = [run for run in runs if all("rival" in row for row in run.rows)]
    show("Joins and rivals", ((run, join_quality(run, model_set) | rivals(run)) for run in defaults))
    show("Error by distance", ((r, percentages(analysis.error_by_distance(r.pairs))) for r in nips))
    show(
        "The pairs' error by distance",
        ((r, percentages(analysis.preference_error_by_distance(r.records))) for r in proposers),
    )
    show(
        "The pairs' confidence by distance",
        ((r, percentages(analysis.confidence_by_distance(r.records))) for r in proposers),
    )
    show("Decoding after a true prefix", ((r, after_true_prefix(r)) for r in runs if r.system == "berson"))
    show(
        "The look-ahead offers the true order",
        ((r, {"Share": share(map(is_offered, r.records))}) for r in runs if r.system == "btsort"),
    )
    show("Error by position", ((r, percentages(analysis.error_by_position(r.pairs))) for r in nips))
    show("First and last sentence", ((r, percentages(analysis.first_and_last(r.pairs))) for r in runs))
    show("Short and long texts", ((r, by_length(r)) for r in abstracts))
    show(
        "The graph's logit prefers the true order to a shuffle",
        (
            (r, {"Share": f"{fmean(row['graph_prefers_truth'] for row in r.rows):.1%}"})
            for r in runs
            if r.system in GRAPHS
        ),
    )


if __name__ == "__main__":
    typer.run(main)
