"""/api/tasks: serving tasks to annotators, and saving their drafts and answers. Only /suggestion waits for a model."""

from dataclasses import asdict
from typing import Annotated, Any

from fastapi import APIRouter, Request, Response
from fastapi.responses import JSONResponse
from pydantic import Field

from sentorder.store import annotations, queue
from sentorder.store.drafts import Seen
from sentorder.store.own_progress import own_progress
from sentorder.store.tables import MAX_ID, Status
from sentorder.web.annotators import AnnotatorBody, AnswerBody, receipt, visitor_name
from sentorder.web.bodies import json_router
from sentorder.web.guidelines import markdown_tree
from sentorder.web.pages.annotate.suggester import suggest
from sentorder.web.services import Services

MAX_HOLDING = 20

Id = Annotated[int, Field(ge=1, le=MAX_ID)]


class NextBody(AnnotatorBody):
    collection: Id | None = None
    holding: list[Id] = Field([], max_length=MAX_HOLDING)


class PreviousBody(AnnotatorBody):
    before: Id | None = None


class WorkBody(AnswerBody):
    also: list[list[int]] = Field(default=[])
    shown: list[int] | None = None
    revision: int | None = None
    draft_revision: int | None = None
    tab: Id | None = None

    def seen(self) -> Seen:
        return Seen(self.revision, self.draft_revision, self.tab)


class AnnotationBody(WorkBody):
    status: Status | None = None
    request_id: str | None = None


class DraftBody(WorkBody):
    revision: int = 0
    abandoned: bool = False


def routes(services: Services) -> APIRouter:
    router, store = json_router("/api/tasks"), services.store

    @router.post("/next")
    def next_task(request: Request, body: NextBody) -> Response:
        return _served(
            queue.next_task(store, visitor_name(store, request, body.annotator), body.collection, body.holding)
        )

    @router.post("/previous")
    def previous_task(request: Request, body: PreviousBody) -> Response:
        return _served(queue.previous_task(store, visitor_name(store, request, body.annotator), body.before))

    @router.post("/progress")
    def progress(request: Request, body: AnnotatorBody) -> dict[str, Any]:
        served = own_progress(store, visitor_name(store, request, body.annotator))
        return {"collections": [asdict(each) | {"guidelines_tree": markdown_tree(each.guidelines)} for each in served]}

    @router.post("/{task_id}/annotations", status_code=201)
    def save(task_id: int, request: Request, body: AnnotationBody) -> dict[str, int]:
        annotator = visitor_name(store, request, body.annotator)
        return receipt(annotations.save(store, task_id, annotator, body.answer(), body.seen()))

    @router.post("/{task_id}/draft", status_code=204)
    def keep_draft(task_id: int, request: Request, body: DraftBody) -> None:
        annotator = visitor_name(store, request, body.annotator)
        queue.keep_draft(store, task_id, annotator, body.answer(), body.seen(), is_abandoned=body.abandoned)

    @router.post("/{task_id}")
    def own_task(task_id: int, request: Request, body: AnnotatorBody) -> Response:
        return _served(queue.own_task(store, task_id, visitor_name(store, request, body.annotator)))

    @router.post("/{task_id}/suggestion")
    def with_suggestion(task_id: int, request: Request, body: AnnotatorBody) -> Response:
        annotator = visitor_name(store, request, body.annotator)
        task = queue.own_task(store, task_id, annotator)
        if not (task.blind or task.suggestion):
            suggest(services.active, store, {task.id: task.items})
        return _served(queue.own_task(store, task_id, annotator))

    return router


def _served(task: queue.Assignment | None) -> Response:
    return JSONResponse(asdict(task)) if task else Response(status_code=204)
