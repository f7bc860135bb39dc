"""The routes behind the page."""

from dataclasses import asdict, replace
from typing import Any

from fastapi import APIRouter
from fastapi.responses import StreamingResponse

from sentorder.options import Options
from sentorder.result import Result, separator
from sentorder.text.paste import LEFT_OUT
from sentorder.web.json_routes import Body, as_http_errors, check_keys
from sentorder.web.pages.order.split_view import SplitView, current_view, passage_of
from sentorder.web.services import Services
from sentorder.web.streams import Send, stream


def routes(services: Services) -> APIRouter:
    router = APIRouter(prefix="/api/first-page")

    @router.post("/order")
    def order(body: Body) -> StreamingResponse:
        with as_http_errors():
            check_keys(body, ["text", "view", "split", "held", "effort", "method", "verifier"])
            view = current_view(body.pop("text", ""), body.pop("view", None), body.pop("split", "auto"))
            passage = passage_of(view)
            identity = [passage.items, passage.first, passage.last]
            held = body.pop("held", None)
            if isinstance(held, dict) and held.get("passage") == identity:  # its pins include the passage's ends
                passage = replace(passage, first=None, last=None)
                body |= {"pins": held.get("pins"), "together": held.get("together")}
            options = Options(**body, first=passage.first, last=passage.last)
            options.check(passage.items)

        def work(send: Send) -> None:
            if not services.active.is_ready:
                send(doing="Loading the models. The first time, this downloads 1.9 GB and takes some minutes.")
            orderer = services.active.orderer()
            result = orderer.order(passage, **body, on_progress=lambda share, doing: send(share=share, doing=doing))
            send(result=_shown(result, view or {}) | {"passage": identity})

        return stream(work)

    return router


def _shown(result: Result, view: SplitView) -> dict[str, Any]:
    return result.to_dict() | {
        "separator": separator(result.items),
        "original": (view.get("original") or {}).get("items"),
        "notes": [note for note in result.notes if not note.startswith(LEFT_OUT)],  # the split shows those
        "options": asdict(result.options),
    }
