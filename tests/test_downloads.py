import errno
import shutil
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from huggingface_hub import constants
from mock_hub import WEIGHTS, serving

from sentorder import ModelError
from sentorder.cli.shared import progress_bar
from sentorder.runtime import downloads

NAME = "maker/model"
CHUNK = constants.DOWNLOAD_CHUNK_SIZE
SIZE = CHUNK + 2_000_000


@pytest.fixture
def hub(tmp_path, monkeypatch):
    (folder := tmp_path / "model").mkdir()
    (folder / WEIGHTS).write_bytes(bytes(SIZE))
    for name in ("config.json", "tokenizer.json", "tokenizer_config.json"):
        (folder / name).write_text(f'"{name}"')
    with serving(folder, tmp_path / "home", monkeypatch) as hub:
        yield hub


def parts(hub):
    return list(hub.cache.rglob("*.incomplete"))


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_a_model_is_fetched_once_into_the_usual_cache(hub):
    assert contents(downloads.locate(NAME)) == hub.files
    assert hub.fetched()[-1] == WEIGHTS
    hub.requests.clear()
    assert (contents(downloads.locate(NAME)), hub.requests) == (hub.files, [])


def test_a_folder_of_base_models_needs_no_network(hub, tmp_path, monkeypatch):
    monkeypatch.setenv(downloads.FOLDER_VARIABLE, str(tmp_path))
    assert (downloads.locate(NAME), hub.requests) == (tmp_path / "model", [])


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
@pytest.mark.parametrize(("stop", "left"), [("SIGINT", 0), ("SIGKILL", 1)])
def test_a_stopped_download_ends_and_leaves_nothing_for_good(hub, stop, left):
    hub.stalls_at = 1000
    program = f"""
import signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)
from sentorder.runtime import downloads
assert downloads.progress() is None and not {{"torch", "huggingface_hub"}} & set(sys.modules)
import huggingface_hub.constants
downloads.locate("{NAME}")
"""
    process = subprocess.Popen([sys.executable, "-c", program])
    try:
        wait_until(lambda: WEIGHTS in hub.fetched())
        process.send_signal(signal.Signals[stop])
        assert process.wait(60) == -signal.Signals[stop]
    finally:
        process.kill()
    assert all(NAME in path and "torch" not in sent["User-Agent"] for _, path, sent in hub.requests)  # no telemetry
    assert len(parts(hub)) == left
    hub.stalls_at = None
    hub.requests.clear()
    assert contents(downloads.locate(NAME)) == hub.files
    assert (hub.fetched(), parts(hub)) == ([WEIGHTS], [])


def test_progress_counts_bytes_and_a_second_caller_leaves_the_download_alone(hub):
    hub.stalls_at = CHUNK
    total = sum(map(len, hub.files.values()))
    with ThreadPoolExecutor() as threads:
        try:
            first = threads.submit(downloads.locate, NAME)
            wait_until(lambda: downloads.progress() == (NAME, total - SIZE + CHUNK, total))
            bar = progress_bar()
            with bar.console.capture() as shown:
                bar.console.print(bar.get_renderable())
            hub.requests.clear()
            second = threads.submit(downloads.locate, NAME)
            wait_until(lambda: hub.requests)
        finally:
            hub.released.set()
        assert contents(first.result()) == contents(second.result()) == hub.files
    assert "11 MB of 13 MB" in shown.get()
    assert (hub.fetched(), downloads.progress()) == ([], None)


def test_a_full_disk_is_noticed_before_the_download(hub, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=SIZE))
    with pytest.raises(ModelError, match=r"is full\. Make room for 13 MB") as failure:
        downloads.locate(NAME)
    assert (str(hub.cache) in str(failure.value), hub.fetched()) == (True, [])


@pytest.mark.parametrize(("number", "message"), [(errno.ENOSPC, "is full"), (errno.EACCES, "permission")])
def test_a_failed_write_is_not_blamed_on_the_network(hub, monkeypatch, number, message):
    def fail(*_, **__):
        raise OSError(number, "No")

    monkeypatch.setattr("huggingface_hub.file_download.http_get", fail)
    with pytest.raises(ModelError, match=f"{message}.*HF_HUB_CACHE"):
        downloads.locate(NAME)
    assert (downloads.progress(), parts(hub)) == (None, [])


def test_only_a_network_failure_says_to_connect(hub, monkeypatch):
    def message(name=NAME):
        with pytest.raises(ModelError) as failure:
            downloads.locate(name)
        return str(failure.value)

    assert "neither a folder" in message("/no/such/folder")
    hub.status = 404
    assert "Check its name" in message()
    hub.status = 503
    assert "Try again later" in message()
    hub.status = 200
    monkeypatch.setattr(hub, "listing", lambda _: b"<html>Sign in to the school's network")
    assert "Connect to the internet" in message()
    monkeypatch.setattr(hub, "finish_request", lambda request, _: request.shutdown(socket.SHUT_RDWR))
    assert "Connect to the internet" in message()
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    assert "Unset HF_HUB_OFFLINE" in message()


def test_ctrl_c_ends_a_server_whose_requests_wait_for_a_download(hub):
    hub.stalls_at = 1000
    program = f"""
import sys, threading, time, types
from sentorder.cli import main
from sentorder.runtime import downloads

def serve(*_, **__):
    threading.Thread(target=downloads.locate, args=["{NAME}"]).start()
    threading.Thread(target=threading.Event().wait).start()
    while not downloads.progress():
        time.sleep(0.01)
    raise KeyboardInterrupt

sys.modules["sentorder.web.server"] = types.SimpleNamespace(serve=serve)
main(["serve"])
"""
    assert subprocess.run([sys.executable, "-c", program], timeout=60).returncode == 130
