"""The routes behind the page."""

from dataclasses import asdict
from typing import Annotated, Any

import fastapi
from fastapi import APIRouter, Depends
from fastapi.responses import HTMLResponse, Response, StreamingResponse

from sentorder import options, systems
from sentorder.inspection import trace_file
from sentorder.inspection.example import EXAMPLE
from sentorder.inspection.report import report_html
from sentorder.inspection.request import KEYS, Request, read_request
from sentorder.inspection.run import Inspection, inspect, with_wider_beams
from sentorder.web.active_orderer import ActiveOrderer
from sentorder.web.json_routes import Body, as_http_errors, check_keys
from sentorder.web.services import Services
from sentorder.web.streams import Send, stream


async def _trace_bytes(request: fastapi.Request) -> bytearray:
    data = bytearray()
    async for chunk in request.stream():
        data += chunk
        with as_http_errors():
            trace_file.check_size(len(data))
    return data


TraceBytes = Annotated[bytearray, Depends(_trace_bytes)]  # a trace can be far larger than a `Body`


def routes(services: Services) -> APIRouter:
    router = APIRouter(prefix="/api/inspect")

    @router.get("/choices")
    async def choices() -> dict[str, Any]:
        return {
            "methods": list(systems.METHODS),
            "verifiers": list(systems.VERIFIERS),
            "efforts": options.EFFORTS,
            "terms": systems.term_names(),
            "max_beam_size": options.MAX_BEAM_SIZE,
            "defaults": asdict(options.Options()),
            "format": trace_file.FORMAT_VERSION,
            "example": EXAMPLE,
        }

    @router.post("/run")
    def run(body: Body) -> StreamingResponse:
        with as_http_errors():
            check_keys(body, KEYS)
            request = read_request(body)
        return stream(lambda send: _search(services.active, request, send))

    @router.post("/trace")
    def trace(data: TraceBytes) -> Response:
        with as_http_errors():
            return Response(trace_file.dumps(trace_file.loads(bytes(data))), media_type="application/json")

    @router.post("/report")
    def report(data: TraceBytes) -> HTMLResponse:
        with as_http_errors():
            page = report_html(trace_file.loads(bytes(data)))
        return HTMLResponse(page, headers={"Content-Disposition": 'attachment; filename="sentorder-report.html"'})

    return router


def _search(active: ActiveOrderer, request: Request, send: Send) -> None:
    passage, truth, chosen = request.passage, request.truth, asdict(request.options)

    def finish(run: Inspection) -> None:
        send(finished={key: value for key, value in run.to_dict().items() if key != "trace"})  # its steps were sent

    if not active.is_ready:
        send(progress="Loading the models")
    reading = active.orderer().read(passage)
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
