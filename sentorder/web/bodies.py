"""Reading the body of a request: JSON for a route's pydantic model, or a file."""

import json
from collections.abc import AsyncIterator, Callable, Coroutine
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.routing import APIRoute
from starlette.requests import ClientDisconnect

from sentorder.text.limits import MAX_CHARACTERS

BYTES = "application/octet-stream"
MAX_JSON_BYTES = 1_000_000  # room for the longest text with every character escaped


@dataclass(frozen=True)
class BodyReader:
    """Also a route's dependency. Starlette's `max_body_size` would answer in plain text, and name no limit."""

    limit: int
    too_large: str
    media_type: str | None = BYTES  # one that a page of another site cannot send without the browser asking us first
    too_large_status: int = 413

    async def __call__(self, request: Request) -> bytes:
        return b"".join([chunk async for chunk in self.chunks(request)])

    async def chunks(self, request: Request) -> AsyncIterator[bytes]:
        if self.media_type not in (None, request.headers.get("content-type", "").partition(";")[0].strip().lower()):
            what = "the file as the body" if self.media_type == BYTES else "a JSON body"
            raise HTTPException(415, f"Send {what}, with the header Content-Type: {self.media_type}.")
        if self.media_type == BYTES:  # a small body is read first, or a script that is still sending misses the answer
            self._check_size(int(request.headers.get("content-length", 0)))
        size = 0
        try:
            async for chunk in request.stream():
                self._check_size(size := size + len(chunk))
                yield chunk
        except ClientDisconnect:
            raise HTTPException(400, "The request broke off. Send it again.") from None

    def _check_size(self, size: int) -> None:
        if size > self.limit:
            raise HTTPException(self.too_large_status, self.too_large)


def upload(limit: int) -> BodyReader:
    """For a body that is the file itself, so that it never touches the disk."""
    return BodyReader(limit, f"The file is larger than the limit of {limit // 10**6} MB. Split it.")


def file_label(name: str) -> str:
    """What messages call an uploaded file."""
    return PurePosixPath(name).name[-100:]


def parsed_json(data: bytes | str) -> object:
    """None if it is not JSON."""
    try:
        return json.loads(data)
    except (ValueError, RecursionError):
        return None


def json_router(prefix: str) -> APIRouter:
    """Its routes read their models from a JSON object of limited size."""
    return APIRouter(prefix=prefix, route_class=_JsonRoute)


_read_json = BodyReader(
    MAX_JSON_BYTES, f"The request is too large. The limit is {MAX_CHARACTERS:,} characters of text.", "application/json"
)


class _JsonRequest(Request):
    """FastAPI calls `body` and then `json`, for a route that takes a model."""

    async def body(self) -> bytes:
        data = await _read_json(self)
        self._object = parsed_json(data)
        if not isinstance(self._object, dict):
            raise HTTPException(400, 'The body must be a JSON object, such as {"text": "It grew. She sowed a seed."}.')
        return data

    async def json(self) -> object:
        return self._object


class _JsonRoute(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_json(request: Request) -> Response:
            return await handle(_JsonRequest(request.scope, request.receive))

        return handle_json
