"""/api/review: collections and their progress, tasks and adjudications, deleting, import and export."""

import tempfile
from collections.abc import Iterator
from typing import IO, Annotated, Any

from fastapi import APIRouter, Depends, Query, Request
from fastapi.responses import StreamingResponse
from pydantic import Field

from sentorder.files.opening import MAX_UNPACKED_TEXT_BYTES
from sentorder.runtime.validation import StrictModel
from sentorder.store import adjudication, collections, deleting, export, importing, majority, metadata
from sentorder.store.progress import progress
from sentorder.store.task_lists import View, list_tasks
from sentorder.text.corpus import MAX_TASKS, Choices, Passages, read_tasks
from sentorder.web.annotators import account_name
from sentorder.web.bodies import BYTES, file_label, json_router, upload
from sentorder.web.guidelines import Node, markdown_tree
from sentorder.web.services import Services

MAX_UPLOAD_BYTES = 50_000_000


class DecidingBody(StrictModel):
    adjudicator: str = ""

    def name(self, request: Request) -> str:
        return account_name(request, self.adjudicator) or self.adjudicator or "admin"


class AdjudicationBody(DecidingBody):
    order: list[int] | None  # null: there is no single right order
    comment: str = ""
    also: list[list[int]] = Field(default=[])
    gold: bool = False
    revision: int | None = None


def routes(services: Services) -> APIRouter:
    router, store = json_router("/api/review"), services.store

    @router.get("/collections")
    def list_collections() -> dict[str, Any]:
        return {
            "collections": collections.list_collections(store),
            "defaults": collections.CollectionSettings().model_dump(exclude={"name"}),
            "limits": {"upload": MAX_UPLOAD_BYTES, "unpacked": MAX_UNPACKED_TEXT_BYTES, "tasks": MAX_TASKS},
        }

    @router.post("/collections", status_code=201)
    def add_collection(body: collections.CollectionSettings) -> dict[str, Any]:
        return collections.save_collection(store, None, body.changes)

    @router.get("/collections/{collection}")
    def collection_progress(collection: int, brief: bool = False) -> dict[str, Any]:
        return progress(store, collection, brief=brief)

    @router.patch("/collections/{collection}")
    def change_collection(collection: int, body: collections.CollectionSettings) -> dict[str, Any]:
        return collections.save_collection(store, collection, body.changes)

    @router.delete("/collections/{collection}", status_code=204)
    def delete_collection(collection: int) -> None:
        deleting.delete_collection(store, collection)

    @router.delete("/collections/{collection}/annotations", status_code=204)
    def delete_answers(collection: int, annotator: str, task: int | None = None) -> None:
        deleting.delete_answers(store, collection, annotator, task)

    @router.get("/collections/{collection}/tasks")
    def tasks(
        collection: int,
        view: View = "all",
        search: str = "",
        page: int = 1,
        after: int = 0,
        where: Annotated[list[str] | None, Query()] = None,
    ) -> dict[str, Any]:
        return list_tasks(store, collection, view, search, page, after, where or ())

    @router.get("/collections/{collection}/metadata")
    def metadata_values(collection: int, name: str) -> dict[str, Any]:
        return {"values": metadata.common_values(store, collection, name)}

    @router.post("/collections/{collection}/settlements")
    def settle(collection: int, request: Request, body: DecidingBody) -> dict[str, Any]:
        return majority.settle(store, collection, body.name(request))

    @router.delete("/collections/{collection}/settlements/{settlement}")
    def undo_settlement(collection: int, settlement: str) -> dict[str, int]:
        return {"tasks": majority.undo(store, collection, settlement)}

    @router.post("/guidelines")
    def preview_guidelines(body: collections.CollectionSettings) -> dict[str, list[Node]]:
        return {"tree": markdown_tree(body.guidelines)}

    @router.get("/tasks/{task}")
    def task_details(task: int) -> dict[str, Any]:
        return adjudication.task_details(store, task)

    @router.delete("/tasks/{task}", status_code=204)
    def delete_task(task: int) -> None:
        deleting.delete_task(store, task)

    @router.put("/tasks/{task}/adjudication", status_code=204)
    def adjudicate(task: int, request: Request, body: AdjudicationBody) -> None:
        options = body.model_dump(exclude={"adjudicator"})
        adjudication.adjudicate(store, task, body.name(request), **options)

    @router.delete("/tasks/{task}/adjudication", status_code=204)
    def withdraw(task: int, revision: int | None = None) -> None:
        adjudication.withdraw(store, task, revision)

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
        overlap: int | None = None,
    ) -> dict[str, Any]:
        settings = collections.CollectionSettings.checked({} if overlap is None else {"overlap": overlap}).changes
        name = file_label(name)  # also a hint of the format
        found = read_tasks(data, name, Choices(gold, tuple(column or ()), passages, encoding))
        if preview:
            return importing.preview(store, collection, found)
        importing.check_usable(found, name, skip_unusable=skip_unusable, remedy="give skip_unusable=true")
        return importing.import_tasks(store, collection, found, settings)

    @router.get("/export")
    def download(format: str = "jsonl", collection: int | None = None, history: bool = False) -> StreamingResponse:
        file = tempfile.TemporaryFile()  # noqa: SIM115 (whole before the answer begins, so that an error can be told)
        try:
            exported = export.export(store, file, format, collection, history=history)
        except BaseException:
            file.close()
            raise
        headers = {
            "Content-Disposition": f'attachment; filename="sentorder{export.FORMATS[format]}"',
            "Content-Length": str(file.tell()),
            "X-Disputed": str(exported.disputed),
            "Cache-Control": "no-store",
        }
        return StreamingResponse(_chunks(file), media_type=BYTES, headers=headers)

    return router


def _chunks(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        file.seek(0)
        while chunk := file.read(1 << 20):
            yield chunk
