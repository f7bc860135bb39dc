"""A window without tabs or an address bar, which Chrome and its relatives can give."""

import os
import shutil
import subprocess

from sentorder.runtime.paths import home

_COMMANDS = ["google-chrome", "google-chrome-stable", "chromium", "chromium-browser", "microsoft-edge", "brave-browser"]
_MAC_APPS = ["Google Chrome", "Microsoft Edge", "Chromium", "Brave Browser"]
_WINDOWS_PROGRAMS = [r"Google\Chrome\Application\chrome.exe", r"Microsoft\Edge\Application\msedge.exe"]


def open_window(url: str) -> subprocess.Popen[bytes] | None:
    """With a profile of its own, the browser's process lasts until its last window closes."""
    if not (browser := _find_browser()):
        return None
    flags = [f"--app={url}", f"--user-data-dir={home() / 'window'}", "--class=sentorder"]
    quiet = ["--no-first-run", "--no-default-browser-check", "--disable-background-networking", "--disable-sync"]
    nowhere = subprocess.DEVNULL
    return subprocess.Popen([browser, *flags, *quiet], stdin=nowhere, stdout=nowhere, stderr=nowhere)


def _find_browser() -> str | None:
    roots = filter(None, map(os.environ.get, ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")))
    places = [
        os.environ.get("SENTORDER_BROWSER"),
        *_COMMANDS,
        *(f"/Applications/{name}.app/Contents/MacOS/{name}" for name in _MAC_APPS),
        *(rf"{root}\{program}" for root in roots for program in _WINDOWS_PROGRAMS),
    ]
    return next(filter(None, (shutil.which(place) for place in places if place)), None)
