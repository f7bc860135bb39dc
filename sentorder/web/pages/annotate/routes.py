"""The routes that serve tasks and save annotations. Only /suggestion ever waits for a model."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, fields
from reprlib import repr as short
from typing import Any

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import JSONResponse

from sentorder.errors import InputError
from sentorder.store import annotations, queue
from sentorder.store.annotations import Answer
from sentorder.store.checks import MAX_ID, NotFoundError
from sentorder.store.own_progress import own_progress
from sentorder.store.saved_corrections import delete_correction, save_correction
from sentorder.store.tables import Annotation
from sentorder.web.json_routes import Body, as_http_errors, check_keys
from sentorder.web.pages.annotate.suggester import suggest
from sentorder.web.services import Services
from sentorder.web.threads import own_threads
from sentorder.web.visitor import visitor_name

MAX_HOLDING = 20
_ANSWER = [field.name for field in fields(Answer)]


def routes(services: Services) -> APIRouter:
    router = APIRouter(prefix="/api")
    active, store = services.active, services.store

    @router.post("/tasks/next")
    @own_threads
    def next_task(request: Request, body: Body) -> Response:
        with _asked_by(request, body, "collection", "holding") as annotator:
            holding = body.get("holding") or []
            if not (isinstance(holding, list) and len(holding) <= MAX_HOLDING and all(map(_is_id, holding))):
                raise InputError(f"holding must be a list of at most {MAX_HOLDING} task ids, not {short(holding)}.")
            return _served(queue.next_task(store, annotator, _id_in(body, "collection"), holding))

    @router.post("/tasks/previous")
    @own_threads
    def previous_task(request: Request, body: Body) -> Response:
        with _asked_by(request, body, "before") as annotator:
            return _served(queue.previous_task(store, annotator, _id_in(body, "before")))

    @router.post("/tasks/progress")
    @own_threads
    def progress(request: Request, body: Body) -> dict[str, Any]:
        with _asked_by(request, body) as annotator:
            return {"collections": [asdict(collection) for collection in own_progress(store, annotator)]}

    @router.post("/tasks/{task_id:int}/annotations", status_code=201)
    @own_threads
    def save(task_id: int, request: Request, body: Body) -> dict[str, int]:
        with _asked_by(request, body, *_ANSWER) as annotator:
            return _receipt(annotations.save(store, task_id, annotator, _answer_in(body)))

    @router.post("/tasks/{task_id:int}/draft", status_code=204)
    @own_threads
    def keep_draft(task_id: int, request: Request, body: Body) -> None:
        with _asked_by(request, body, "order", "shown", "comment", "seconds", "revision") as annotator:
            queue.keep_draft(store, task_id, annotator, _answer_in(body), body.get("revision", 0))

    @router.post("/tasks/{task_id:int}/suggestion")
    def with_suggestion(task_id: int, request: Request, body: Body) -> Response:
        with _asked_by(request, body) as annotator:
            task = queue.own_task(store, task_id, annotator)
            if not (task.blind or task.suggestion):
                suggest(active, store, task.id, task.items)
            return _served(queue.own_task(store, task_id, annotator))

    @router.post("/corrections", status_code=201)
    @own_threads
    def add_correction(request: Request, body: Body) -> dict[str, int]:
        with _asked_by(request, body, "items", "suggestion", "order", "seconds", "comment") as annotator:
            items, suggestion = body.get("items", []), body.get("suggestion")
            return _receipt(save_correction(store, annotator, items, _answer_in(body), suggestion, active.version))

    @router.post("/corrections/{task_id:int}/delete", status_code=204)
    @own_threads
    def remove_correction(task_id: int, request: Request, body: Body) -> None:
        with _asked_by(request, body) as annotator:
            delete_correction(store, task_id, annotator)

    return router


@contextmanager
def _asked_by(request: Request, body: dict[str, Any], *keys: str) -> Iterator[str]:
    """Gives the annotator, and answers 4xx for bad input in the block."""
    with as_http_errors():
        check_keys(body, ["annotator", *keys])
        try:
            yield visitor_name(request, body.get("annotator"))
        except NotFoundError as error:
            raise HTTPException(404, str(error)) from None


def _is_id(value: object) -> bool:
    return type(value) is int and 0 < value <= MAX_ID


def _id_in(body: dict[str, Any], key: str) -> int | None:
    if (value := body.get(key)) is not None and not _is_id(value):
        raise InputError(f"{key} must be an id, which is a whole number, not {short(value)}.")
    return value


def _answer_in(body: dict[str, Any]) -> Answer:
    return Answer(**{key: body[key] for key in _ANSWER if body.get(key) is not None})


def _served(task: queue.Assignment | None) -> Response:
    return JSONResponse(asdict(task)) if task else Response(status_code=204)


def _receipt(annotation: Annotation) -> dict[str, int]:
    """It has no status, which in blind mode would give the suggestion away."""
    return {"id": annotation.id, "task_id": annotation.task_id, "revision": annotation.revision}
