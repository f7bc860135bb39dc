"""Answers that arrive while the work goes on, a JSON object a line."""

import asyncio
import json
import threading
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from contextvars import copy_context
from typing import Any

from fastapi.responses import StreamingResponse

from sentorder.errors import InputError, ModelError
from sentorder.runtime.model_queue import QUEUE, Abandoned

Send = Callable[..., None]  # each call's keywords are one line of the answer


def stream(work: Callable[[Send], None]) -> StreamingResponse:
    """The last line is {"done": true} or {"problem": message}."""
    QUEUE.admit()
    return StreamingResponse(_json_lines(work), media_type="application/x-ndjson", headers={"X-Accel-Buffering": "no"})


async def _json_lines(work: Callable[[Send], None]) -> AsyncIterator[str]:
    """What `work` sends from a thread of its own."""
    loop, lines = asyncio.get_running_loop(), asyncio.Queue[str]()

    def send(**event: Any) -> None:
        loop.call_soon_threadsafe(lines.put_nowait, json.dumps(event, allow_nan=False) + "\n")

    def run() -> None:
        with suppress(Abandoned):
            try:
                work(send)
                send(done=True)
            except (InputError, ModelError) as error:
                send(problem=str(error))
            finally:
                loop.call_soon_threadsafe(lines.put_nowait, "")

    threading.Thread(target=copy_context().run, args=[run], daemon=True).start()
    while line := await lines.get():
        yield line
