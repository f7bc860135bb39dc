import json
import os
import re
import subprocess
import sys
import time
import urllib.error
import urllib.request
from contextlib import contextmanager

import pytest
from hypothesis import settings

os.environ.setdefault("OMP_NUM_THREADS", "1")  # the tests run side by side

pytest_plugins = ["browsing", "databases", "light_server", "queueing"]

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=150, database=None)
settings.load_profile("seeded")

SLOW_FILES = {"test_retraining_page", "test_train", "test_page", "test_store_crash", "test_joint"}


def pytest_collection_modifyitems(items):
    """Slow files start first, so that no process is left alone with one at the end."""
    items.sort(key=lambda item: item.path.stem not in SLOW_FILES)


@pytest.fixture(scope="session", autouse=True)
def home(tmp_path_factory, pytestconfig):
    """Keep the tests out of the user's own data. Prepared weights stay in pytest's cache, for the next run."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SENTORDER_HOME", str(tmp_path_factory.mktemp("home")))
        patch.setenv("SENTORDER_CACHE", str(pytestconfig.cache.mkdir("sentorder")))
        yield


@pytest.fixture(scope="session")
def orderer():
    """The shipped models."""
    from sentorder import Orderer

    return Orderer()


@pytest.fixture
def fresh_orderer(orderer):
    """For counting the models' passes: it knows no passage that another test still holds."""
    from sentorder.runtime.paths import SHIPPED_MODELS

    return orderer.with_models(SHIPPED_MODELS)


@pytest.fixture(scope="session")
def tiny_bases(tmp_path_factory):
    from tiny_models import save_tiny_bases

    return save_tiny_bases(tmp_path_factory.mktemp("bases"))


class Server:
    def __init__(self, url):
        self.url = url
        self._opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def call(self, path, body=None, content_type="application/json"):
        data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        try:
            response = self._opener.open(urllib.request.Request(self.url + path, data, {"Content-Type": content_type}))
        except urllib.error.HTTPError as error:
            response = error
        with response:
            return response.status, json.load(response)

    def settled_health(self):
        for _ in range(1800):
            if (health := self.call("api/health"))[1].get("detail") != "The models are loading.":
                return health
            time.sleep(0.5)
        raise TimeoutError("The models never loaded.")


@pytest.fixture(scope="session")
def start_server(tmp_path_factory):
    @contextmanager
    def start(*options):
        log = tmp_path_factory.mktemp("server") / "log.txt"
        command = [sys.executable, "-m", "sentorder", "serve", "--port", "0", *map(str, options)]
        with log.open("wb") as output, subprocess.Popen(command, stderr=output, env=os.environ) as process:
            try:
                while not (address := re.search(r"http://\S+/ ", log.read_text("utf-8"))):
                    assert process.poll() is None, log.read_text("utf-8")
                    time.sleep(0.2)
                yield Server(address[0].strip())
            finally:
                process.terminate()
        assert "Traceback" not in log.read_text("utf-8"), log.read_text("utf-8")

    return start


@pytest.fixture(scope="session")
def server(start_server):
    """`sentorder serve` with the shipped models."""
    with start_server() as running:
        assert running.settled_health() == (200, {"status": "ok"})
        yield running
