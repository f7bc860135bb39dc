"""The role that each request needs. What is not named here is refused, such as all of Gradio's API."""

import re
from dataclasses import dataclass

from fastapi import APIRouter, HTTPException, Request
from starlette.routing import Match

ANYONE = "anyone"

_OPEN = re.compile(r"/api/health|/(assets|static|svelte)/.+|/theme\.css|/favicon\.ico|/manifest\.json|/pwa_icon(/\d+)?")


@dataclass(frozen=True)
class Rules:
    pages: dict[str, str]  # the role by path
    routers: list[tuple[APIRouter, str]]  # in the order that the app tries them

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
        if any(match == Match.PARTIAL for match, _ in matches):
            raise HTTPException(405, f"This route does not take {request.method}.")
        raise HTTPException(404, "There is nothing at this address.")

    def is_page(self, path: str) -> bool:
        return _tidy(path) in self.pages


def _tidy(path: str) -> str:
    return path.removesuffix("/") or "/"
