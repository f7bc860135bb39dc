"""The routes that list, cancel and delete runs, and give their figures and documents."""

import io
from collections.abc import Sequence
from dataclasses import asdict
from functools import lru_cache
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Query, Response
from fastapi.responses import PlainTextResponse

from sentorder.errors import InputError, NotFoundError, check_choice
from sentorder.evaluation import report
from sentorder.evaluation.charts import charts
from sentorder.evaluation.metadata import as_text, choices
from sentorder.evaluation.paper import markup, tables
from sentorder.evaluation.runner import Runner
from sentorder.evaluation.runs import Run, RunFiles
from sentorder.evaluation.uncertainty import estimates
from sentorder.files.spreadsheets import Rows, write_csv
from sentorder.runtime.validation import StrictModel
from sentorder.text.corpus.extras import METADATA_PREFIX
from sentorder.web.services import Services

MAX_COLUMNS = 256

Where = Annotated[list[str] | None, Query()]


def add_routes(router: APIRouter, services: Services, runner: Runner, files: RunFiles) -> None:
    def check_exists(number: int) -> None:
        if number not in files.numbers():
            raise NotFoundError(f"There is no run {number}. It may have been deleted.")

    def load(number: int, where: Where = None) -> Run:
        check_exists(number)
        return files.load(number).narrowed(where or [])

    @lru_cache(maxsize=1000)
    def summary(number: int, _changed: int) -> dict[str, Any]:
        try:
            run = files.load(number)
        except InputError as error:
            return {"state": "unreadable", "problem": str(error), "done": 0}
        metrics = estimates([record.pair() for record in run.records]) if run.records else None
        found = {"done": len(run.records), "metrics": metrics, "several_right": run.several_right}
        return asdict(run.plan) | {"system": run.plan.system} | asdict(run.ending) | found

    @router.get("/runs")
    def runs() -> dict[str, Any]:
        numbers, jobs, listed = files.numbers(), runner.jobs(), []
        for number in numbers:
            if job := jobs.get(number):
                listed.append({"number": number, "system": job.plan.system} | asdict(job.plan) | job.progress())
            elif changed := files.changed(number):
                listed.append({"number": number} | summary(number, changed))
        return {"runs": listed, "models": services.active.version}

    @router.post("/runs/{number}/cancel", status_code=204)
    def cancel(number: int, _: StrictModel) -> None:
        check_exists(number)
        runner.cancel(number)

    @router.delete("/runs/{number}", status_code=204)
    def delete(number: int) -> None:
        check_exists(number)
        if number in runner.jobs():
            raise HTTPException(409, f"Run {number} has not ended. Cancel it first.")
        files.delete(number)

    @router.get("/runs/{number}/figures.json")
    def figures(number: int, where: Where = None, baseline: int | None = None) -> dict[str, Any]:
        run = load(number, where)
        return report.report(run) if baseline is None else report.compared(run, load(baseline), baseline)

    @router.get("/runs/{number}/view")
    def view(number: int, where: Where = None, baseline: int | None = None) -> dict[str, Any]:
        """All that the page shows above the documents."""
        found, filters = figures(number, where, baseline), choices(record.metadata for record in load(number).records)
        return {"figures": found, "charts": charts(found), "notes": tables.notes(found), "filters": filters}

    @router.get("/runs/{number}/figures.csv")
    def figures_table(number: int, where: Where = None, baseline: int | None = None) -> Response:
        return _csv(report.FIGURE_FIELDS, report.figure_rows(figures(number, where, baseline)))

    @router.get("/runs/{number}/tables.{kind}")
    def paper_tables(number: int, kind: str, where: Where = None, baseline: int | None = None) -> Response:
        check_choice("format", kind, markup.FORMATS)
        return PlainTextResponse(markup.FORMATS[kind](tables.tables(figures(number, where, baseline))))

    @router.get("/runs/{number}/charts/{key}.{kind}")
    def paper_figure(number: int, key: str, kind: str, where: Where = None, baseline: int | None = None) -> Response:
        from sentorder.evaluation.paper.figures import MEDIA_TYPES, render  # few visits need ReportLab

        check_choice("format", kind, MEDIA_TYPES)
        found = figures(number, where, baseline)
        drawn = {name: chart for name, chart in charts(found).items() if chart.series}
        check_choice("chart", key, drawn)
        return Response(render(drawn[key], kind, found), media_type=MEDIA_TYPES[kind])

    @router.get("/runs/{number}/documents.json")
    def documents(number: int, where: Where = None) -> dict[str, Any]:
        rows = [
            report.document_row(one)
            | {"items": one.items, "truth": one.nearest(), "order": one.order, "metadata": one.metadata}
            for one in load(number, where).records
        ]
        return {"format": report.FORMAT_VERSION, "documents": rows}

    @router.get("/runs/{number}/documents.csv")
    def documents_table(number: int, where: Where = None) -> Response:
        records = load(number, where).records
        columns = {name: METADATA_PREFIX + name for record in records for name in record.metadata}
        if len(columns) > MAX_COLUMNS:
            raise InputError(f"The metadata has more than {MAX_COLUMNS} fields. Download the documents as JSON.")
        rows = (
            report.document_row(one) | {column: _cell(one.metadata.get(name)) for name, column in columns.items()}
            for one in records
        )
        return _csv([*report.DOCUMENT_FIELDS, *columns.values()], rows)


def _cell(value: object) -> object:
    return as_text(value) if isinstance(value, dict | bool) else value


def _csv(fields: Sequence[str], rows: Rows) -> Response:
    write_csv(stream := io.BytesIO(), fields, rows)
    return Response(stream.getvalue(), media_type="text/csv")
