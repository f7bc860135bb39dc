"""Running the app."""

import os
import socket
import sys
import webbrowser
from pathlib import Path
from threading import Thread

import uvicorn

from sentorder.errors import InputError
from sentorder.store import Store
from sentorder.web.engine import Engine
from sentorder.web.services import Services

DEFAULT_PORTS = range(7860, 7880)


def serve(
    host: str, port: int | None, *, open_browser: bool, models: Path | None, device: str | None, db: str | None
) -> None:
    store = Store(db)
    listener = _listen(host, port)
    name = {"0.0.0.0": "127.0.0.1", "::": "[::1]"}.get(host, f"[{host}]" if ":" in host else host)
    url = f"http://{name}:{listener.getsockname()[1]}/"

    from sentorder.web.app import create_app  # slow, so only once the port is ours

    engine = Engine(models, device)
    server = uvicorn.Server(
        uvicorn.Config(create_app(Services(engine, store)), log_level="warning", timeout_graceful_shutdown=2)
    )
    engine.start()
    print(f"sentorder is at {url} (Ctrl+C stops it)", file=sys.stderr, flush=True)
    if open_browser:
        Thread(target=webbrowser.open, args=[url], daemon=True).start()  # a text browser would block
    server.run([listener])


def _listen(host: str, port: int | None) -> socket.socket:
    """Listening before the app is built lets an early browser wait, where it would be refused."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for candidate in DEFAULT_PORTS if port is None else [port]:
        try:
            return socket.create_server((host, candidate), family=family)
        except OSError as error:
            cause = os.strerror(error.errno).lower() if error.errno and error.errno > 0 else "unknown host"
    raise InputError(f"Cannot listen on {host} port {candidate}: {cause}. Choose another --host or --port.")
