"""Uploads whose body is the file itself, so that it never touches the disk."""

from collections.abc import Awaitable, Callable
from pathlib import PurePosixPath

from fastapi import HTTPException, Request

BYTES = "application/octet-stream"


def upload(limit: int) -> Callable[[Request], Awaitable[bytes]]:
    """A route's dependency, for a file of at most `limit` bytes."""

    async def read(request: Request) -> bytes:
        if request.headers.get("content-type") != BYTES:  # which another site's page cannot send unasked
            raise HTTPException(415, f"Send the file as the body, with the header Content-Type: {BYTES}.")
        too_large = HTTPException(413, f"The file is larger than the limit of {limit // 10**6} MB. Split it.")
        if int(request.headers.get("content-length", 0)) > limit:
            raise too_large
        data = bytearray()
        async for chunk in request.stream():
            data += chunk
            if len(data) > limit:
                raise too_large
        return bytes(data)

    return read


def label(name: str) -> str:
    """What messages call an uploaded file."""
    return PurePosixPath(name).name[-100:]
