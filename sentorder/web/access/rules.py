"""The role that each request needs. What is not named here is refused."""

import json
import re
from dataclasses import dataclass
from typing import Any

from fastapi import APIRouter, HTTPException, Request
from starlette.routing import Match

ANYONE = "anyone"
MAX_GRADIO_BYTES = 5 * 2**20  # for an upload or an event
_FORM_BYTES = 10_000  # room for the form around a file of the largest size

_OPEN = re.compile(r"/api/health|/(assets|static|svelte)/.+|/theme\.css|/favicon\.ico|/manifest\.json|/pwa_icon(/\d+)?")
_EVENT = re.compile(r"/gradio_api/(queue/join|run/predict|cancel)")
# What events and uploads need. Gradio's routes that serve files stay closed.
_PLUMBING = re.compile(r"/gradio_api/(queue/data|heartbeat/\w+|upload|upload_progress|reset|app_id|info)")


@dataclass(frozen=True)
class Rules:
    pages: dict[str, str]  # the role by path
    routers: list[tuple[APIRouter, str]]  # in the order that the app tries them
    events: dict[int, str]  # the role by Gradio's fn_index

    def role_for(self, request: Request) -> str:
        path = request.scope["path"]
        if _OPEN.fullmatch(path):
            return ANYONE
        matches = [(route.matches(request.scope)[0], role) for router, role in self.routers for route in router.routes]
        if role := next((role for match, role in matches if match == Match.FULL), None):
            return role
        if self.is_page(path) or path == "/config":
            # Both "/" and "/config" give out the layout of whichever page the query names.
            page = request.query_params.get("page") if path in ("/", "/config") else None
            return self.pages.get(_tidy(path if page is None else f"/{page}"), "admin")
        if _EVENT.fullmatch(path) or _PLUMBING.fullmatch(path):
            return "annotator"
        if any(match == Match.PARTIAL for match, _ in matches):
            raise HTTPException(405, f"This route does not take {request.method}.")
        raise HTTPException(404, "There is nothing at this address.")

    def is_page(self, path: str) -> bool:
        return _tidy(path) in self.pages

    def role_for_event(self, body: bytes) -> str:
        """That of the page which the event belongs to."""
        try:
            index = json.loads(body, object_hook=_without_url)["fn_index"]
        except (ValueError, KeyError, TypeError, RecursionError):
            index = None
        if type(index) is not int or index not in self.events:
            raise HTTPException(404, "There is no such event. Reload the page.")
        return self.events[index]


def is_event(request: Request) -> bool:
    return bool(_EVENT.fullmatch(request.scope["path"]))


def check_size(request: Request) -> None:
    """Gradio limits each file, but not a request. Our own routes have their own limits."""
    if request.method == "POST" and request.scope["path"].startswith("/gradio_api/"):
        if "transfer-encoding" in request.headers:
            raise HTTPException(411, "Send the header Content-Length.")
        if int(request.headers.get("content-length", 0)) > MAX_GRADIO_BYTES + _FORM_BYTES:
            raise HTTPException(413, f"The upload is too large. The limit is {MAX_GRADIO_BYTES >> 20} MB.")


def _tidy(path: str) -> str:
    return path.removesuffix("/") or "/"


def _without_url(value: dict[str, Any]) -> dict[str, Any]:
    """Gradio would download a file whose path is a URL."""
    if "://" in str(value.get("path")):
        raise HTTPException(403, "A file must be uploaded, not named by its address.")
    return value
