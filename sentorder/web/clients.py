"""Ties each request's work to its client: it stops when they leave, and their page can ask how the wait goes."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from anyio import to_thread
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from sentorder.runtime.model_queue import MAX_CLIENTS, QUEUE, Abandoned, Client

TICKET_HEADER = "X-Ticket"


@asynccontextmanager
async def with_enough_threads(_: object) -> AsyncIterator[None]:
    """Each client that waits for the models holds a thread, and the pages need theirs all the same."""
    to_thread.current_default_thread_limiter().total_tokens += MAX_CLIENTS
    yield


class WatchingClients:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["method"] != "POST" or not scope["path"].startswith("/api/"):
            return await self._app(scope, receive, send)
        client, messages = Client(Headers(scope=scope).get(TICKET_HEADER)), asyncio.Queue[Message](1)

        async def listen() -> None:
            """A route hears of a disconnection only if it asks, and one that is working does not."""
            while (message := await receive())["type"] != "http.disconnect":
                await messages.put(message)
            QUEUE.drop(client)
            while True:
                await messages.put(message)

        listener = asyncio.create_task(listen())
        try:
            with QUEUE.serving(client), suppress(Abandoned):
                await self._app(scope, messages.get, send)
        finally:
            listener.cancel()
