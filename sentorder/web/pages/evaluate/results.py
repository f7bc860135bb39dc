"""The routes that list, cancel and delete runs, and give their figures and documents."""

import io
from collections.abc import Sequence
from dataclasses import asdict
from functools import lru_cache
from typing import Any

from fastapi import APIRouter, HTTPException, Response

from sentorder.errors import InputError, NotFoundError
from sentorder.evaluation import report
from sentorder.evaluation.runner import Runner
from sentorder.evaluation.runs import Run, RunFiles
from sentorder.evaluation.uncertainty import estimates
from sentorder.files.spreadsheets import Rows, write_csv
from sentorder.runtime.validation import StrictModel
from sentorder.web.services import Services


def add_routes(router: APIRouter, services: Services, runner: Runner, files: RunFiles) -> None:
    def check_exists(number: int) -> None:
        if number not in files.numbers():
            raise NotFoundError(f"There is no run {number}. It may have been deleted.")

    def load(number: int) -> Run:
        check_exists(number)
        if not (run := files.load(number)).records:
            raise InputError(f"Run {number} has ordered no document, so it has no figures.")
        return run

    @lru_cache(maxsize=1000)
    def summary(number: int, _changed: int) -> dict[str, Any]:
        try:
            run = files.load(number)
        except InputError as error:
            return {"state": "unreadable", "problem": str(error), "done": 0}
        metrics = estimates([record.pair() for record in run.records]) if run.records else None
        return asdict(run.plan) | asdict(run.ending) | {"done": len(run.records), "metrics": metrics}

    @router.get("/runs")
    def runs() -> dict[str, Any]:
        numbers, jobs, listed = files.numbers(), runner.jobs(), []
        for number in numbers:
            if job := jobs.get(number):
                listed.append({"number": number} | asdict(job.plan) | job.progress())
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
    def figures(number: int, baseline: int | None = None) -> dict[str, Any]:
        run = load(number)
        if baseline is None:
            return report.report(run)
        return report.report(run) | {"comparison": {"baseline": baseline} | report.comparison(run, load(baseline))}

    @router.get("/runs/{number}/figures.csv")
    def figures_table(number: int, baseline: int | None = None) -> Response:
        return _csv(report.FIGURE_FIELDS, report.figure_rows(figures(number, baseline)))

    @router.get("/runs/{number}/documents.json")
    def documents(number: int) -> dict[str, Any]:
        rows = [
            report.document_row(record) | {"items": record.items, "truth": record.truth, "order": record.order}
            for record in load(number).records
        ]
        return {"format": report.FORMAT_VERSION, "documents": rows}

    @router.get("/runs/{number}/documents.csv")
    def documents_table(number: int) -> Response:
        return _csv(report.DOCUMENT_FIELDS, map(report.document_row, load(number).records))


def _csv(fields: Sequence[str], rows: Rows) -> Response:
    write_csv(stream := io.BytesIO(), fields, rows)
    return Response(stream.getvalue(), media_type="text/csv")
