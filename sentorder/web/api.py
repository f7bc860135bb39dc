"""The JSON routes. Bad input answers 4xx with {"detail": message}."""

import json
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import fields
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Request

from sentorder.errors import InputError, ModelError
from sentorder.options import Options
from sentorder.text.limits import MAX_CHARACTERS, checked_items
from sentorder.text.paste import Passage, parse
from sentorder.web.engine import Engine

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


def routes(engine: Engine) -> APIRouter:
    router = APIRouter(prefix="/api")

    @router.get("/health")
    async def health() -> dict[str, str]:
        if not engine.is_ready:
            raise HTTPException(503, engine.failure or "The models are loading.")
        return {"status": "ok"}

    @router.post("/order")
    def order(body: Body) -> dict[str, Any]:
        with _as_http_errors():
            _check_keys(body, ["text", "items", *(option.name for option in fields(Options))])
            given = {key: value for key, value in body.items() if value is not None}
            if ("text" in given) == ("items" in given):
                raise InputError('Give either "text", to be split, or "items", a list of strings.')
            passage = parse(given.pop("text")) if "text" in given else Passage(given.pop("items"))
            Options(**given).check_pins(checked_items(passage.items))  # refuse without waiting for the models
            return engine.orderer().order(passage, **given).to_dict()

    @router.post("/score")
    def score(body: Body) -> dict[str, float]:
        with _as_http_errors():
            _check_keys(body, ["items"])
            items = checked_items(body.get("items", []))
            return {"coherence": engine.orderer().score(items)}

    return router


def _check_keys(body: dict[str, Any], known: Collection[str]) -> None:
    for key in body:
        if key not in known:
            raise InputError(f"Unknown option {key[:40]!r}. Choose from: {', '.join(known)}.")


@contextmanager
def _as_http_errors() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise HTTPException(422, str(error)) from None
    except ModelError as error:
        raise HTTPException(503, str(error)) from None
