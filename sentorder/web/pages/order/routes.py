"""/api/first-page/order: the order of what the split editor shows, streamed with its progress."""

from dataclasses import asdict, replace
from typing import Any

from fastapi import APIRouter
from fastapi.responses import StreamingResponse

from sentorder.options import Options
from sentorder.result import Result, separator
from sentorder.runtime.validation import StrictModel
from sentorder.text.paste import LEFT_OUT, Split
from sentorder.web.bodies import json_router
from sentorder.web.pages.order.split_view import SplitView, current_view, passage_of
from sentorder.web.services import Services
from sentorder.web.streams import Send, stream


class Held(StrictModel):
    """What the user holds fixed in the last result, and the passage that it was of."""

    passage: Any = None
    passed_on = ("pins", "together")


class PasteBody(StrictModel):
    text: str = ""
    view: SplitView | None = None
    split: Split = "auto"
    held: Held = Held()
    passed_on = ("effort", "method", "verifier")


def routes(services: Services) -> APIRouter:
    router = json_router("/api/first-page")

    @router.post("/order")
    def order(body: PasteBody) -> StreamingResponse:
        view = current_view(body.text, body.view, body.split)
        passage, chosen = passage_of(view), body.others
        identity = [passage.items, passage.first, passage.last]
        if body.held.passage == identity:  # its pins include the passage's ends
            passage, chosen = replace(passage, first=None, last=None), chosen | body.held.others
        Options(**chosen, first=passage.first, last=passage.last).check(passage.items)

        def work(send: Send) -> None:
            orderer = services.active.orderer()
            result = orderer.order(passage, **chosen, on_progress=lambda share, doing: send(share=share, doing=doing))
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
