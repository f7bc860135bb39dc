"""A Hugging Face hub on loopback, which serves one folder under every model's name."""

import hashlib
import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from huggingface_hub import constants

from sentorder.runtime import downloads

WEIGHTS = "model.safetensors"


class Hub(ThreadingHTTPServer):
    status = 200
    stalls_at = None  # so many bytes into the weights, until `released`

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files = {path.name: path.read_bytes() for path in Path(folder).iterdir()}
        self.requests = []
        self.released = threading.Event()

    def fetched(self):
        return [Path(path).name for method, path, _ in self.requests if method == "GET" and "/resolve/" in path]

    def checksum(self, name):
        data = self.files[name]
        return hashlib.sha1(b"blob %d\0" % len(data) + data).hexdigest()

    def listing(self, path):
        files = [
            {"type": "file", "path": name, "size": len(data), "oid": self.checksum(name)}
            for name, data in self.files.items()
        ]
        names = [{"rfilename": name} for name in self.files]  # without sizes, as some mirrors list them
        return json.dumps(files if "/tree/" in path else {"id": "any", "sha": commit(path), "siblings": names}).encode()


def commit(path):
    return next((part for part in path.split("/") if len(part) == 40), "a" * 40)


class Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        hub, path = self.server, self.path.partition("?")[0]
        name = Path(path).name
        hub.requests.append((self.command, path, self.headers))
        body = hub.files[name] if "/resolve/" in path else hub.listing(path)
        self.send_response(hub.status)
        self.send_header("Content-Length", len(body))
        if "/resolve/" in path:
            self.send_header("ETag", hub.checksum(name))
            self.send_header("X-Repo-Commit", commit(path))
        self.end_headers()
        return name, body

    def do_GET(self):
        hub, (name, body) = self.server, self.do_HEAD()
        pause = hub.stalls_at if name == WEIGHTS and hub.stalls_at else len(body)
        with suppress(ConnectionError):
            self.wfile.write(body[:pause])
            if body[pause:]:
                hub.released.wait()
                self.wfile.write(body[pause:])

    def log_message(self, *_):
        pass


@contextmanager
def serving(folder, home, monkeypatch):
    """This process and its children use the hub, and a cache under `home`."""
    with Hub(folder) as hub:
        hub.cache = home / "hub"
        for name in (downloads.FOLDER_VARIABLE, "HF_HUB_OFFLINE", "HF_HUB_DISABLE_TELEMETRY", "HF_TOKEN"):
            monkeypatch.delenv(name, raising=False)
        for name, value in {"HF_ENDPOINT": hub.url, "HF_HOME": home, "HF_HUB_CACHE": hub.cache}.items():
            monkeypatch.setenv(name, str(value))
        monkeypatch.setattr("huggingface_hub.hf_api.api.endpoint", hub.url)
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, hub.url)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(hub.cache))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
        threading.Thread(target=hub.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield hub
        finally:
            hub.released.set()
            hub.shutdown()
