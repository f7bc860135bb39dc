"""Running the app."""

import os
import socket
import sys
import webbrowser
from contextlib import nullcontext
from pathlib import Path
from threading import Thread

import uvicorn

from sentorder.desktop.running import announcing
from sentorder.errors import InputError
from sentorder.runtime.heap import lasting_objects
from sentorder.runtime.model_queue import QUEUE
from sentorder.store import Store
from sentorder.store.accounts import Accounts
from sentorder.web.access.origins import is_loopback
from sentorder.web.active_orderer import ActiveOrderer
from sentorder.web.pages.annotate.suggester import suggesting
from sentorder.web.services import Services

DEFAULT_PORTS = range(7860, 7880)


def serve(
    host: str, port: int | None, *, open_browser: bool, models: Path | None, device: str | None, db: str | None
) -> None:
    store = Store(db)
    public = not is_loopback(host)
    if public and not Accounts(store).all():
        raise InputError(
            f"{host} is not a loopback address, so it needs accounts. Add one: sentorder users add NAME --role admin"
        )
    listener = _listen(host, port)
    name = {"0.0.0.0": "127.0.0.1", "::": "[::1]"}.get(host, f"[{host}]" if ":" in host else host)
    url = f"http://{name}:{listener.getsockname()[1]}/"
    with announcing(url) if db is None else nullcontext():  # a launcher is for the user's own database
        with lasting_objects():
            from sentorder.web.app import create_app  # slow, so only once the port is ours

            active = ActiveOrderer(models, device)
            app = create_app(Services(active, store), public=public)
        server = uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=2))
        sys.setswitchinterval(0.0005)  # or a save waits 5 ms at each query while the model's thread runs Python
        QUEUE.start()
        active.start()
        print(f"sentorder is at {url} (Ctrl+C stops it)", file=sys.stderr, flush=True)
        if open_browser:
            Thread(target=webbrowser.open, args=[url], daemon=True).start()  # a text browser would block
        with suggesting(active, store):
            server.run([listener])


def _listen(host: str, port: int | None) -> socket.socket:
    """Listening before the app is built lets an early browser wait, where it would be refused."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for candidate in DEFAULT_PORTS if port is None else [port]:
        try:
            listener = socket.create_server((host, candidate), family=family)
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each answer's body waits 40 ms
            return listener
        except OSError as error:
            cause = os.strerror(error.errno).lower() if error.errno and error.errno > 0 else "unknown host"
    raise InputError(f"Cannot listen on {host} port {candidate}: {cause}. Choose another --host or --port.")
