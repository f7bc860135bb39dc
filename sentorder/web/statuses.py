"""The status that each of our errors answers with. The body is {"detail": one sentence}."""

import sys
from typing import Any

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from sqlalchemy.exc import OperationalError

from sentorder.errors import BusyError, ConflictError, InputError, ModelError, NotFoundError
from sentorder.runtime.validation import sentence
from sentorder.store.database import cause_of

RETRY_SECONDS = 15


def database_failure(error: Exception) -> Response:
    print(f"sentorder: the database failed: {cause_of(error)}", file=sys.stderr, flush=True)
    return _answer(503, "The database failed. Try again, or see the app's log.")


def _answer(status: int, message: object, headers: dict[str, str] | None = None) -> Response:
    return JSONResponse({"detail": str(message).encode(errors="backslashreplace").decode()}, status, headers)


async def _handle(_: Request, error: Exception) -> Response:
    match error:
        case RequestValidationError():
            first = error.errors()[0]
            return _answer(422, sentence(first | {"loc": first["loc"][1:]}))  # without "body", "query" or "path"
        case NotFoundError():
            return _answer(404, error)
        case ConflictError():
            return _answer(409, error)
        case InputError():
            return _answer(422, error)
        case BusyError():
            return _answer(503, error, {"Retry-After": str(RETRY_SECONDS)})
        case ModelError():
            return _answer(503, error)
    return database_failure(error)


EXCEPTION_HANDLERS: dict[Any, Any] = dict.fromkeys(
    [RequestValidationError, InputError, ModelError, OperationalError], _handle
)
