"""/api/inspect: a search streamed step by step, and a saved trace checked or made into a report."""

from dataclasses import asdict
from itertools import product, starmap
from typing import Annotated, Any

from fastapi import APIRouter, Depends
from fastapi.responses import HTMLResponse, Response, StreamingResponse

from sentorder import options, systems
from sentorder.inspection import trace_file
from sentorder.inspection.example import EXAMPLE
from sentorder.inspection.report import report_html
from sentorder.inspection.run import Inspection, inspect, with_wider_beams
from sentorder.web.active_orderer import ActiveOrderer
from sentorder.web.bodies import BodyReader, json_router
from sentorder.web.pages.inspect.request import Question, SearchBody
from sentorder.web.services import Services
from sentorder.web.streams import Send, stream

_TOO_LARGE = f"The file is larger than the limit of {trace_file.MAX_BYTES // 10**6} MB for a trace."
TraceBytes = Annotated[bytes, Depends(BodyReader(trace_file.MAX_BYTES, _TOO_LARGE, None, too_large_status=422))]


def routes(services: Services) -> APIRouter:
    router = json_router("/api/inspect")

    @router.get("/choices")
    async def choices() -> dict[str, Any]:
        return {
            "methods": list(systems.methods()),
            "verifiers": list(systems.verifier_titles()),
            "efforts": options.EFFORTS,
            "terms": systems.term_names(),
            "terms_of": _terms_of_each_choice(),
            "max_beam_size": options.MAX_BEAM_SIZE,
            "defaults": asdict(options.Options()),
            "format": trace_file.FORMAT_VERSION,
            "example": EXAMPLE,
        }

    @router.post("/run")
    def run(body: SearchBody) -> StreamingResponse:
        search = body.search()
        return stream(lambda send: _search(services.active, search, send))

    @router.post("/trace")
    def trace(data: TraceBytes) -> Response:
        return Response(trace_file.dumps(trace_file.loads(data)), media_type="application/json")

    @router.post("/report")
    def report(data: TraceBytes) -> HTMLResponse:
        page = report_html(trace_file.loads(data))
        return HTMLResponse(page, headers={"Content-Disposition": 'attachment; filename="sentorder-report.html"'})

    return router


def _terms_of_each_choice() -> dict[str, list[str]]:
    """By a name such as "joint+lm@fast"."""
    every = product(systems.methods(), (True, False), systems.verifiers(), options.EFFORTS)
    return {f"{one.system}@{one.effort}": one.terms for one in starmap(options.Options, every)}


def _search(active: ActiveOrderer, search: Question, send: Send) -> None:
    orderer, passage, truth = active.orderer(), search.passage, search.truth
    chosen = asdict(search.options.settled(orderer.models))

    def finish(run: Inspection) -> None:
        send(finished={key: value for key, value in run.to_dict().items() if key != "trace"})  # its steps were sent

    reading = orderer.read(passage)
    send(started={"items": passage.items, "labels": passage.labels, "truth": truth, "options": chosen})
    run = inspect(
        reading,
        truth,
        **chosen,
        on_progress=lambda _, doing: send(progress=doing),
        on_step=lambda step: send(step={"candidates": [candidate.to_dict() for candidate in step.candidates]}),
    )
    finish(run)
    for widened in with_wider_beams(reading, run, lambda size: send(progress=f"Trying a beam of {size}")):
        finish(widened)
