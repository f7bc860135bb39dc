"""Sets sentorder up in .venv, and runs it. Needs only the standard library.

python3 run.py [serve's options]      start the app and open it
python3 run.py test [pytest's options]
python3 run.py install                set up for development, and stop
"""

from __future__ import annotations

import hashlib
import os
import platform
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
SUPPORTED = [(3, 13), (3, 12), (3, 11), (3, 14)]


def succeeds(*command: str | Path, quiet: bool = False) -> bool:
    try:
        return subprocess.run(command, cwd=ROOT, capture_output=quiet).returncode == 0
    except OSError:
        return False


def unmet_need() -> str | None:
    """The pinned torch has wheels for macosx_14_0_arm64, manylinux_2_28 on x86_64 and aarch64, and win_amd64."""
    system = platform.system()
    if system == "Darwin" and platform.machine() != "arm64":
        return "a Mac with Apple silicon, and a Python made for it. PyTorch is no longer made for Intel Macs"
    if system == "Darwin" and int(platform.release().split(".")[0]) < 23:  # some Pythons take every macOS for 10.16
        return "macOS 14 or later, as PyTorch does"
    if sysconfig.get_platform() == "win-arm64":
        return "the x64 Python from python.org, which Windows 11 on ARM can run. PyPI has no PyTorch for the ARM64 one"
    if sys.maxsize < 2**32:
        return "a 64-bit Python, as PyTorch does"
    if system == "Linux":
        library, version = platform.libc_ver()
        if library != "glibc" or [int(part) for part in version.split(".")[:2]] < [2, 28]:
            return "a Linux with glibc 2.28 or later (Debian 10, Ubuntu 20.04, RHEL 8), as PyTorch does"
    return None


def suitable_python() -> str:
    if sys.version_info[:2] in SUPPORTED:
        return sys.executable
    for major, minor in SUPPORTED:
        found = shutil.which(f"python{major}.{minor}")
        if found and succeeds(found, "--version", quiet=True):
            return found
    sys.exit(f"sentorder needs Python 3.11 to 3.14, and this is {sys.version.split()[0]}. Install one from python.org.")


def install(requirements: str) -> None:
    """Does nothing if this folder's present requirements were installed before."""
    sources = [ROOT / name for name in ("pyproject.toml", "requirements.txt", requirements)]
    state = hashlib.sha256(os.fsencode(ROOT) + b"".join(path.read_bytes() for path in sources)).hexdigest()
    stamp = VENV / f"installed-{requirements}"
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == state:
        return
    if unmet_need():
        sys.exit(f"sentorder needs {unmet_need()}. Nothing was installed.")
    print("Installing sentorder into .venv. This takes a few minutes, once.", file=sys.stderr)
    has_pip = succeeds(PYTHON, "-m", "pip", "--version", quiet=True)
    if not has_pip and not succeeds(suitable_python(), "-m", "venv", "--clear", VENV):
        sys.exit("Could not make .venv. On Debian or Ubuntu, install the package python3-venv and try again.")
    if not succeeds(PYTHON, "-m", "pip", "install", "--disable-pip-version-check", "-r", requirements, "-e", "."):
        sys.exit("The installation failed, for the reason above.")
    stamp.write_text(state)


def find_browser() -> str | None:
    """The system's Chromium or Chrome. SENTORDER_BROWSER names another."""
    windows_roots = [os.environ.get(name) for name in ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")]
    places = [
        os.environ.get("SENTORDER_BROWSER"),
        *("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"),
        *(f"/Applications/{name}.app/Contents/MacOS/{name}" for name in ("Google Chrome", "Chromium")),
        *(rf"{root}\Google\Chrome\Application\chrome.exe" for root in windows_roots if root),
    ]
    return next((found for found in (shutil.which(place) for place in places if place) if found), None)


def ensure_browser() -> None:
    if find_browser():
        return
    can_use_apt = shutil.which("apt-get") and hasattr(os, "geteuid") and os.geteuid() == 0
    if can_use_apt and succeeds("apt-get", "update") and succeeds("apt-get", "install", "-y", "chromium"):
        return
    print("Looking for Playwright's Chromium, and fetching it if need be.", file=sys.stderr)
    if not succeeds(PYTHON, "-m", "playwright", "install", "chromium", quiet=True):
        sys.exit("The browser tests need Chromium or Google Chrome. Install one, or set SENTORDER_BROWSER to its path.")


def hand_over(*arguments: str | Path) -> None:
    command = [str(PYTHON), *map(str, arguments)]
    if os.name != "nt":
        os.execv(PYTHON, command)  # so that Ctrl+C and other signals reach the program itself
    try:
        sys.exit(subprocess.call(command))
    except KeyboardInterrupt:
        sys.exit(130)


def main(arguments: list[str]) -> None:
    command = arguments[0] if arguments else ""
    if command in ("-h", "--help"):
        print(__doc__)
    elif command == "install":
        install("requirements-dev.txt")
    elif command == "test":
        install("requirements-dev.txt")
        ensure_browser()
        os.chdir(ROOT)
        hand_over("-m", "pytest", *arguments[1:])
    else:
        install("requirements.txt")
        hand_over(ROOT / "app.py", *arguments)


if __name__ == "__main__":
    main(sys.argv[1:])
