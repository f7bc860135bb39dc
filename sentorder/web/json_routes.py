"""What JSON routes share. Bad input answers 4xx with {"detail": message}."""

import json
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Annotated, Any

from fastapi import Depends, HTTPException, Request

from sentorder.errors import InputError, ModelError
from sentorder.text.limits import MAX_CHARACTERS

MAX_BODY_BYTES = 1_000_000  # room for the longest text with every character escaped


async def _json_object(request: Request) -> dict[str, Any]:
    # A page of another site cannot send this type without the browser asking us first.
    if request.headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
        raise HTTPException(415, "Send a JSON body, with the header Content-Type: application/json.")
    data = b""
    async for chunk in request.stream():
        data += chunk
        if len(data) > MAX_BODY_BYTES:
            raise HTTPException(413, f"The request is too large. The limit is {MAX_CHARACTERS:,} characters of text.")
    try:
        body = json.loads(data)
    except (ValueError, RecursionError):
        body = None
    if not isinstance(body, dict):
        raise HTTPException(400, 'The body must be a JSON object, such as {"text": "It grew. She sowed a seed."}.')
    return body


Body = Annotated[dict[str, Any], Depends(_json_object)]


def check_keys(body: dict[str, Any], known: Collection[str]) -> None:
    for key in body:
        if key not in known:
            raise InputError(f"Unknown option {key[:40]!r}. Choose from: {', '.join(known)}.")


@contextmanager
def as_http_errors() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise HTTPException(422, str(error)) from None
    except ModelError as error:
        raise HTTPException(503, str(error)) from None
