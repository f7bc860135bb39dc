"""What `sentorder evaluate` prints and writes."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from sentorder.cli import shared
from sentorder.errors import InputError

if TYPE_CHECKING:
    from sentorder.evaluation.runs import Run

TableFormat = Literal["latex", "markdown"]


class Output:
    """Made before the run, so that a bad flag costs no work."""

    def __init__(
        self, as_json: bool, details: bool, table: TableFormat | None, export: Path | None, baseline: int | None
    ) -> None:
        from sentorder.evaluation.runs import RunFiles

        if table and (as_json or details):
            raise InputError("Print either --table or JSON. For both, use --export.")
        self._as_json, self._details, self._table, self._export = as_json, details, table, export
        self._baseline = None if baseline is None else (RunFiles().load(baseline).narrowed([]), baseline)
        self.needs_analyses = bool(details or table or export or self._baseline)
        if export:
            make_empty_folder(export, "--export")

    def write(self, run: "Run") -> None:
        from sentorder.evaluation import report
        from sentorder.evaluation.metrics import measure
        from sentorder.evaluation.paper import markup, tables

        figures: dict[str, Any] = {"notes": report.notes(run)}
        if self.needs_analyses:
            figures = report.compared(run, *self._baseline) if self._baseline else report.report(run)
        for note in tables.notes(figures):
            shared.note(note)
        metrics = measure([record.pair() for record in run.records])
        if self._details:
            print(json.dumps(figures))
        elif self._as_json:
            print(json.dumps(asdict(metrics) | _counts(run, figures)))
        elif self._table:
            print((markup.latex if self._table == "latex" else markup.markdown)([tables.scores(figures)]), end="")
        elif self._baseline:
            print(markup.plain(tables.scores(figures).rows))
        else:
            documents = shared.counted(metrics.documents, "document")
            print(f"Acc {metrics.acc:.1%}  τ {metrics.tau:.3f}  PMR {metrics.pmr:.1%}  ({documents})")
        if self._export:
            _export(figures, self._export)


def make_empty_folder(folder: Path, flag: str) -> None:
    """So that nothing of the user's is replaced."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if any(folder.iterdir()):
            raise InputError(f"{folder} is not empty, so it is left as it is. Give {flag} a new folder.")
    except OSError as error:
        raise InputError(f"Cannot make {folder}: {str(error.strerror).lower()}. Choose another {flag}.") from None


def _counts(run: "Run", figures: dict[str, Any]) -> dict[str, Any]:
    plan, comparison = run.plan, figures.get("comparison")
    optional = {
        "several_right": run.several_right,
        "unusable": plan.unusable,
        "comparison": comparison and {name: value for name, value in comparison.items() if name != "figures"},
    }
    counts = {"too_short": plan.too_short, "too_long": plan.too_long, "seed": plan.seed}
    return counts | {name: value for name, value in optional.items() if value}


def _export(figures: dict[str, Any], folder: Path) -> None:
    from sentorder.evaluation.charts import charts
    from sentorder.evaluation.paper import markup, tables
    from sentorder.evaluation.paper.figures import MEDIA_TYPES, render

    files = {f"tables.{kind}": write(tables.tables(figures)).encode() for kind, write in markup.FORMATS.items()}
    for key, chart in charts(figures).items():
        files |= {f"{key}.{kind}": render(chart, kind, figures) for kind in MEDIA_TYPES if chart.series}
    try:
        for name, data in files.items():
            (folder / name).write_bytes(data)
    except OSError as error:
        raise InputError(f"Cannot write to {folder}: {str(error.strerror).lower()}. Choose another --export.") from None
    shared.note(f"The tables and figures are in {folder}.")
