"""Opening the app, and starting it first if need be. An app that was started for a window ends with that window."""

import os
import signal
import subprocess
import sys
import time
import webbrowser
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from sentorder.desktop.running import address
from sentorder.desktop.window import open_window
from sentorder.runtime.paths import home

START_SECONDS = 120
HAND_OVER_SECONDS = 5.0  # a browser that ends sooner has failed, or has passed the window to another process

_PAUSE = 0.2

Process = subprocess.Popen[bytes]


def launch() -> None:
    """Raises RuntimeError, with the cause, if the app fails."""
    app = None
    with FileLock(home() / "start.lock"):  # a second click waits for the app of the first
        if not (url := address()):
            app, url = _start()
    try:
        window = _show(url)
        while app and app.poll() is None and (window is None or window.poll() is None):
            time.sleep(_PAUSE)
        if app and app.poll() not in (None, 0, -signal.SIGTERM, -signal.SIGINT):
            raise _failure(app)
    finally:
        if app:
            app.terminate()
            app.wait()


def _start() -> tuple[Process, str]:
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    command = [sys.executable, "-P", "-m", "sentorder", "serve"]
    with _log().open("wb") as log:
        app = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, env=environment)
    deadline = time.monotonic() + START_SECONDS
    while not (url := address()):
        if app.poll() is not None:
            raise _failure(app)
        if time.monotonic() > deadline:
            app.kill()
            raise RuntimeError(f"The app did not start within {START_SECONDS} seconds. Its log is {_log()}")
        time.sleep(_PAUSE)
    return app, url


def _show(url: str) -> Process | None:
    """The window's process, if its end means that the user has closed it."""
    if window := open_window(url):
        with suppress(subprocess.TimeoutExpired):
            window.wait(HAND_OVER_SECONDS)
        if window.returncode is None:
            return window
        if window.returncode == 0:
            return None
    if not webbrowser.open(url):
        raise RuntimeError("No web browser would open. Install Chrome, Edge or Firefox, and try again.")
    return None


def _failure(app: Process) -> RuntimeError:
    lines = _log().read_text("utf-8", "replace").strip().splitlines()
    was_killed = app.returncode < 0 or not lines
    cause = "The system ended it. It may be short of memory." if was_killed else lines[-1].removeprefix("sentorder: ")
    return RuntimeError(f"{cause}\n\nThe app's log is {_log()}")


def _log() -> Path:
    return home() / "app.log"
