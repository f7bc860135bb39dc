"""`sentorder serve` without its models, forked from a process that has imported Gradio once."""

import multiprocessing
import os
import socket
import time

import httpx
import pytest

from sentorder.web.pages import PAGES

_PROCESSES = multiprocessing.get_context("spawn" if os.name == "nt" else "forkserver")
_PAGES = [f"sentorder.web.pages.{page.folder}.{part}" for page in PAGES for part in ("page", "routes")]
_PROCESSES.set_forkserver_preload(
    ["sentorder.web.app", "sentorder.web.server", *_PAGES, "sentorder.cli", "psycopg", "pytest"]
)


def _serve(db, port, log, model_delay):
    from sentorder.cli import main
    from sentorder.errors import ModelError
    from sentorder.web.active_orderer import ActiveOrderer

    def no_models(_):
        time.sleep(model_delay)
        raise ModelError("This test has no models.")

    os.dup2(os.open(log, os.O_WRONLY | os.O_CREAT | os.O_APPEND), 2)
    ActiveOrderer.orderer = no_models
    main(["serve", "--port", str(port), "--db", db])


class LightServer:
    """Whatever needs a model fails, after `model_delay` seconds."""

    def __init__(self, db, folder, model_delay=0):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        self.url = f"http://127.0.0.1:{port}/"
        self._log = folder / "server.log"
        self._arguments = (str(db), port, self._log, model_delay)

    def client(self, **options):
        return httpx.Client(base_url=self.url, trust_env=False, verify=False, timeout=60, **options)

    def start(self):
        self._process = _PROCESSES.Process(target=_serve, args=self._arguments)
        self._process.start()
        while True:
            assert self._process.is_alive(), self._log.read_text("utf-8")
            try:
                with self.client() as client:
                    client.get("api/health")
                return self
            except httpx.ConnectError:
                time.sleep(0.1)

    def kill(self):
        """With SIGKILL."""
        self._process.kill()
        self._process.join()

    def close(self):
        self.kill()
        assert "Traceback" not in self._log.read_text("utf-8"), self._log.read_text("utf-8")


@pytest.fixture
def serve(tmp_path):
    """Returns a function that starts a LightServer on a database."""
    servers = []

    def start(db, **options):
        servers.append(LightServer(db, tmp_path, **options).start())
        return servers[-1]

    yield start
    for server in servers:
        server.close()
