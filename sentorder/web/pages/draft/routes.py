"""/api/draft: opening a document, and saving it in its new order. Checking and placing are in web/api.py."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends
from fastapi.responses import PlainTextResponse, Response

from sentorder.documents import Document, read_document
from sentorder.documents.limits import MAX_BYTES
from sentorder.web.bodies import BYTES, MAX_JSON_BYTES, file_label, json_router, parsed_json, upload
from sentorder.web.pages.draft.layout import Layout, view
from sentorder.web.services import Services

Original = Annotated[bytes, Depends(upload(MAX_BYTES))]
Changed = Annotated[bytes, Depends(upload(MAX_BYTES + MAX_JSON_BYTES))]


def routes(services: Services) -> APIRouter:
    router = json_router("/api/draft")

    @router.post("/open")
    def open_(data: Original, name: str = "") -> dict[str, Any]:
        return view(_read(data, name))

    @router.post("/save")
    def save(data: Changed, name: str = "", form: Literal["file", "text", "tracked"] = "file") -> Response:
        """The body is a `Layout` as a line of JSON, and then the original file."""
        line, _, original = data.partition(b"\n")
        layout, document = Layout.checked(parsed_json(line)), _read(original, name)
        proposals = layout.apply(document)
        if form == "text":
            return PlainTextResponse(document.text)
        return Response(
            document.to_bytes() if form == "file" else document.to_tracked_bytes(proposals), media_type=BYTES
        )

    return router


def _read(data: bytes, name: str) -> Document:
    return read_document(data, file_label(name) or "The text")
