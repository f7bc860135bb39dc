"""The routes behind /review."""

import codecs
import tempfile
from collections.abc import AsyncIterator, Iterator
from typing import IO, Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Query, Request
from fastapi.responses import StreamingResponse

from sentorder.errors import InputError
from sentorder.store import adjudication, collections, deleting, export, importing
from sentorder.store.checks import NotFoundError
from sentorder.store.progress import progress
from sentorder.store.task_lists import list_tasks
from sentorder.text.packed import MAX_UNPACKED_BYTES
from sentorder.text.task_files import Choices, read_tasks
from sentorder.text.task_files.found import MAX_TASKS, Passages
from sentorder.web.json_routes import Body, as_http_errors, check_keys
from sentorder.web.services import Services
from sentorder.web.uploads import BYTES, label, upload
from sentorder.web.visitor import visitor_name

MAX_UPLOAD_BYTES = 50_000_000


async def _errors_as_statuses() -> AsyncIterator[None]:
    with as_http_errors():
        try:
            yield
        except NotFoundError as error:
            raise HTTPException(404, str(error)) from None


def routes(services: Services) -> APIRouter:
    router, store = APIRouter(prefix="/api/review", dependencies=[Depends(_errors_as_statuses)]), services.store

    @router.get("/collections")
    def list_collections(request: Request) -> dict[str, Any]:
        return {
            "collections": collections.list_collections(store),
            "defaults": collections.default_settings(),
            "signed_in": bool(getattr(request.state, "account", None)),
            "limits": {"upload": MAX_UPLOAD_BYTES, "unpacked": MAX_UNPACKED_BYTES, "tasks": MAX_TASKS},
        }

    @router.post("/collections", status_code=201)
    def add_collection(body: Body) -> dict[str, Any]:
        return collections.save_collection(store, None, body)

    @router.get("/collections/{collection}")
    def collection_progress(collection: int, brief: bool = False) -> dict[str, Any]:
        return progress(store, collection, brief=brief)

    @router.patch("/collections/{collection}")
    def change_collection(collection: int, body: Body) -> dict[str, Any]:
        return collections.save_collection(store, collection, body)

    @router.delete("/collections/{collection}", status_code=204)
    def delete_collection(collection: int) -> None:
        deleting.delete_collection(store, collection)

    @router.delete("/collections/{collection}/annotations", status_code=204)
    def delete_answers(collection: int, annotator: str, task: int | None = None) -> None:
        deleting.delete_answers(store, collection, annotator, task)

    @router.get("/collections/{collection}/tasks")
    def tasks(collection: int, view: str = "all", search: str = "", page: int = 1, after: int = 0) -> dict[str, Any]:
        return list_tasks(store, collection, view, search, page, after)

    @router.get("/tasks/{task}")
    def task_details(task: int) -> dict[str, Any]:
        return adjudication.task_details(store, task)

    @router.delete("/tasks/{task}", status_code=204)
    def delete_task(task: int) -> None:
        deleting.delete_task(store, task)

    @router.put("/tasks/{task}/adjudication", status_code=204)
    def adjudicate(task: int, request: Request, body: Body) -> None:
        check_keys(body, ["adjudicator", "order", "comment", "gold"])
        if "order" not in body:
            raise InputError('Give "order": a list of indices, or null if there is no single right order.')
        name = visitor_name(request, body.get("adjudicator") or "admin")
        adjudication.adjudicate(store, task, name, body["order"], body.get("comment", ""), body.get("gold", False))

    @router.delete("/tasks/{task}/adjudication", status_code=204)
    def withdraw(task: int) -> None:
        adjudication.withdraw(store, task)

    @router.post("/import")
    def import_file(
        data: Annotated[bytes, Depends(upload(MAX_UPLOAD_BYTES))],
        collection: str,
        name: str = "The file",
        preview: bool = False,
        skip_unusable: bool = False,
        gold: bool = False,
        column: Annotated[list[str] | None, Query()] = None,
        passages: Passages = "auto",
        encoding: str | None = None,
    ) -> dict[str, Any]:
        name = label(name)  # also a hint of the format
        found = read_tasks(data, name, Choices(gold, tuple(column or ()), passages, encoding))
        if preview:
            return importing.preview(store, collection, found)
        importing.check_usable(found, name, skip_unusable=skip_unusable, remedy="give skip_unusable=true")
        return importing.import_tasks(store, collection, found)

    @router.get("/export")
    def download(format: str = "jsonl", collection: int | None = None, history: bool = False) -> StreamingResponse:
        export.check_format(format)
        file = tempfile.TemporaryFile()  # noqa: SIM115 (whole before the answer begins, so that an error can be told)
        try:
            file.write(codecs.BOM_UTF8 if format == "csv" else b"")
            export.export(store, file, format, collection, history=history)
        except BaseException:
            file.close()
            raise
        headers = {
            "Content-Disposition": f'attachment; filename="sentorder{export.FORMATS[format]}"',
            "Content-Length": str(file.tell()),
            "Cache-Control": "no-store",
        }
        return StreamingResponse(_chunks(file), media_type=BYTES, headers=headers)

    return router


def _chunks(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        file.seek(0)
        while chunk := file.read(1 << 20):
            yield chunk
