"""The routes that belong to no one page: health, ordering, scoring, checking drafts, and saved corrections."""

from dataclasses import asdict, fields
from typing import Any

from fastapi import APIRouter, HTTPException, Request

from sentorder.documents.passages import new_sentence
from sentorder.errors import InputError
from sentorder.options import Options
from sentorder.runtime import downloads
from sentorder.runtime.model_queue import QUEUE
from sentorder.runtime.validation import StrictModel
from sentorder.store.saved_corrections import delete_correction, save_correction
from sentorder.text.limits import check_paragraphs, checked_items, checked_joins
from sentorder.text.paste import Passage, Split, as_split, parse
from sentorder.web.annotators import AnnotatorBody, AnswerBody, receipt, visitor_name
from sentorder.web.bodies import json_router
from sentorder.web.services import Services

OPTION_NAMES = [option.name for option in fields(Options)]


class PassageBody(StrictModel):
    text: str | None = None
    items: list[str] | None = None

    def passage(self, split: Split = "auto") -> Passage:
        if (self.text is None) == (self.items is None):
            raise InputError('Give either "text", to be split, or "items", a list of sentences.')
        passage = Passage(as_split(self.items or [], split)) if self.text is None else parse(self.text, split=split)
        checked_items(passage.items)
        return passage


class OrderBody(PassageBody):
    split: Split = "auto"
    passed_on = OPTION_NAMES


class CheckBody(PassageBody):
    are_paragraphs: bool = False
    passed_on = ("pins", "together")


class HomeBody(StrictModel):
    sentence: str
    paragraphs: list[list[str]]


class ExplainBody(StrictModel):
    items: list[str]
    joins: list[int] | None = None


class ScoreBody(StrictModel):
    items: list[str]
    passed_on = ("verifier",)


class PlaceBody(StrictModel):
    items: list[str]
    sentence: str


class CorrectionBody(AnswerBody):
    items: list[str]
    suggestion: list[int]


def routes(services: Services) -> APIRouter:
    """Each checks its input before it asks for the orderer, so that a refusal never waits for the models."""
    router, active, store = json_router("/api"), services.active, services.store

    @router.get("/health")
    async def health() -> dict[str, str]:
        if not active.is_ready:
            raise HTTPException(503, active.failure or "The models are loading.")
        return {"status": "ok"}

    @router.get("/waiting/{ticket}")
    async def waiting(ticket: str) -> dict[str, Any]:
        """What keeps the requests with this ticket waiting, and whether to ask again."""
        is_loading, is_admitted = not (active.is_ready or active.failure), QUEUE.is_admitted(ticket)
        message = None
        if download := downloads.progress():
            amount = " of ".join(map(downloads.in_megabytes, (download.done, download.total)))
            message = f"Downloading {download.name}: {amount}. This happens once."
        elif is_admitted and is_loading:
            message = "Loading the models."
        elif ahead := QUEUE.ahead_of(ticket):
            message = f"Waiting for the models: {ahead} {'request is' if ahead == 1 else 'requests are'} ahead."
        return {"message": message, "goes_on": is_loading or is_admitted}

    @router.post("/order")
    def order(body: OrderBody) -> dict[str, Any]:
        passage = body.passage(body.split)
        Options(**body.others).check(passage.items)
        return active.orderer().order(passage, **body.others).to_dict()

    @router.post("/score")
    def score(body: ScoreBody) -> dict[str, float]:
        items, verifier = checked_items(body.items), Options(**body.others).verifier
        return {"coherence": active.orderer().score(items, verifier=verifier)}

    @router.post("/check")
    def check(body: CheckBody) -> dict[str, Any]:
        items = body.passage().items
        Options(**body.others).check(items)
        return active.orderer().check(items, are_paragraphs=body.are_paragraphs, **body.others).to_dict()

    @router.post("/home")
    def home(body: HomeBody) -> dict[str, Any]:
        check_paragraphs(body.sentence, body.paragraphs)
        found = active.orderer().find_home(body.sentence, body.paragraphs)
        return {"home": found and asdict(found)}

    @router.post("/explain")
    def explain(body: ExplainBody) -> dict[str, Any]:
        joins = checked_joins(body.joins, len(checked_items(body.items)))
        return {"cues": [cue and asdict(cue) for cue in active.orderer().explain(body.items, joins)]}

    @router.post("/place")
    def place(body: PlaceBody) -> dict[str, Any]:
        *items, sentence = checked_items([*body.items, new_sentence(body.sentence)])
        placements = active.orderer().place(items, sentence)
        return {"sentence": sentence, "placements": [asdict(placement) for placement in placements]}

    @router.post("/corrections", status_code=201)
    def add_correction(request: Request, body: CorrectionBody) -> dict[str, int]:
        annotator = visitor_name(store, request, body.annotator)
        return receipt(save_correction(store, annotator, body.items, body.answer(), body.suggestion, active.version))

    @router.post("/corrections/{task_id}/delete", status_code=204)
    def remove_correction(task_id: int, request: Request, body: AnnotatorBody) -> None:
        delete_correction(store, task_id, visitor_name(store, request, body.annotator))

    return router
