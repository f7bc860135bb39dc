"""/api/first-page: opening a file, splitting a paste, and ordering the mended split. Nothing is kept."""

import json
from dataclasses import asdict, replace
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request
from fastapi.responses import StreamingResponse
from pydantic import Field

from sentorder.errors import InputError
from sentorder.options import EFFORTS, Options
from sentorder.result import separator
from sentorder.runtime.paths import ASSETS
from sentorder.runtime.validation import StrictModel
from sentorder.systems import METHODS, is_own, titles, verifier_titles
from sentorder.text.corpus.uses import MAX_PASSAGE_BYTES
from sentorder.text.limits import MAX_ITEMS, MIN_ITEMS, checked_items
from sentorder.text.passage import Choice
from sentorder.text.paste import Passage, Split, as_split, parse
from sentorder.web.bodies import file_label, json_router, upload
from sentorder.web.pages.order.opening import open_file
from sentorder.web.services import Services
from sentorder.web.streams import Send, stream


class PasteBody(StrictModel):
    text: str
    unit: Split = "auto"
    keep: list[str] = Field(default_factory=list)


class ChoiceBody(StrictModel):
    label: str
    text: str
    order: list[int]


class SplitBody(StrictModel):
    items: list[str]
    unit: Split = "auto"
    labels: list[str] | None = None
    choices: list[ChoiceBody] = Field(default_factory=list)
    doubts: list[str] = Field(default_factory=list)
    has_stray: bool = False
    passed_on = ("effort", "method", "verifier", "first", "last", "pins", "together")

    def passage(self) -> Passage:
        items = checked_items(as_split(self.items, self.unit))
        choices = [Choice(**choice.model_dump()) for choice in self.choices]
        are_orders = all(sorted(choice.order) == list(range(len(items))) for choice in choices)
        if not are_orders or len(self.labels or items) != len(items):
            raise InputError("The split does not match the items. Paste the text again.")
        return Passage(
            items, self.labels, choices=choices, doubts=self.doubts, has_stray=self.has_stray and len(items) > MIN_ITEMS
        )


def routes(services: Services) -> APIRouter:
    router = json_router("/api/first-page")
    examples = json.loads((ASSETS / "examples" / "examples.json").read_text("utf-8"))
    options = {
        "effort": {name: name.title() for name in EFFORTS},
        "method": titles(METHODS),
        "verifier": {name: title for name, title in verifier_titles().items() if not is_own(name)},
    }

    @router.get("/setup")
    async def setup(request: Request) -> dict[str, Any]:
        return {
            "examples": examples,
            "options": options,
            "defaults": {name: getattr(Options, name) for name in options},
            "limits": {"fewest": MIN_ITEMS, "most": MAX_ITEMS, "bytes": MAX_PASSAGE_BYTES},
            "is_local": request.state.account is None,  # without a login, no other computer is answered
        }

    @router.post("/open")
    def open_(
        data: Annotated[bytes, Depends(upload(MAX_PASSAGE_BYTES))], name: str = "", unit: Split = "auto"
    ) -> dict[str, Any]:
        return open_file(data, file_label(name) or "The file", unit)

    @router.post("/split")
    def split(body: PasteBody) -> dict[str, Any]:
        passage = parse(body.text, split=body.unit, keep=body.keep)
        if len(passage.items) > MAX_ITEMS:  # too few can still be mended
            checked_items(passage.items)
        return asdict(passage)

    @router.post("/order")
    def order(body: SplitBody) -> StreamingResponse:
        passage = body.passage()
        Options(**body.others).check(passage.items)

        def work(send: Send) -> None:
            orderer = services.active.orderer()
            result = orderer.order(
                passage, **body.others, on_progress=lambda share, doing: send(share=share, doing=doing)
            )
            offered = [
                {"order": choice.order, "answer": replace(result, choice=choice).written_answer}
                for choice in passage.choices
            ]
            more = {"separator": separator(result.items), "options": asdict(result.options), "offered": offered}
            send(result=_with_stray_last(result.to_dict()) | more)

        return stream(work)

    return router


def _with_stray_last(result: dict[str, Any]) -> dict[str, Any]:
    """The page lists every item, and takes the last for the odd one out."""
    if stray := result["stray"]:
        for found in filter(None, [result, result["rival"], *result["alternatives"]]):
            found["order"].append(stray["item"])
        result["notes"] = result["notes"][:-1]  # that one names it
    return result
