"""The launcher of each system: a desktop entry, an application bundle or a Windows shortcut."""

import os
import plistlib
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from platformdirs import user_applications_path, user_desktop_path

from sentorder.errors import InputError
from sentorder.runtime.paths import home

_ICON = Path(__file__).parents[1] / "web" / "icon.png"
_DESCRIPTION = "Put sentences in order, check a draft, make exercises"
_VARIABLES = re.compile("SENTORDER_(?!HOME).+|HF_(HOME|HUB_CACHE|HUB_OFFLINE)")  # a desktop does not read .bashrc
_MAC_SCRIPT = """#!/bin/sh
set -- {command}
if [ -x "$1" ] && [ -f "$3" ]; then
  # In the background, or macOS would ignore the next click.
  "$@" >/dev/null 2>&1 &
else
  osascript -e 'display alert "sentorder has been moved or removed" message "Run sentorder shortcut again."'
fi
"""
_WINDOWS_SCRIPT = (
    "$ErrorActionPreference = 'Stop'; "
    "$link = (New-Object -ComObject WScript.Shell).CreateShortcut($env:LINK_FILE); "
    "$link.TargetPath = $env:LINK_TARGET; $link.Arguments = $env:LINK_ARGUMENTS; "
    "$link.IconLocation = $env:LINK_ICON; $link.Description = $env:LINK_DESCRIPTION; $link.Save()"
)


def make(folder: Path | None = None, platform: str = sys.platform) -> list[Path]:
    """In `folder`, or else among the applications and on the desktop. An earlier launcher is replaced."""
    name, write = _kind(platform)
    paths = [place / name for place in _folders(folder)]
    for path in paths:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            write(path, _command())
        except OSError as error:
            raise InputError(f"Cannot write {path}: {error.strerror or error}. Choose another --folder.") from None
    return paths


def remove(folder: Path | None = None, platform: str = sys.platform) -> list[Path]:
    paths = [path for place in _folders(folder) if (path := place / _kind(platform)[0]).exists()]
    for path in paths:
        try:
            shutil.rmtree(path) if path.suffix == ".app" else path.unlink()
        except OSError as error:
            raise InputError(f"Cannot remove {path}: {error.strerror or error}.") from None
    return paths


def _kind(platform: str) -> tuple[str, Callable[[Path, list[str]], None]]:
    kinds = {"darwin": ("sentorder.app", _write_bundle), "win32": ("sentorder.lnk", _write_link)}
    return kinds.get(platform, ("sentorder.desktop", _write_entry))


def _folders(chosen: Path | None) -> list[Path]:
    if chosen:
        return [chosen.expanduser().absolute()]
    desktop = user_desktop_path()
    return [user_applications_path(), *([desktop] if desktop.is_dir() and desktop != Path.home() else [])]


def _command() -> list[str]:
    variables = {"SENTORDER_HOME": str(home().absolute())}
    variables |= {name: value for name, value in os.environ.items() if _VARIABLES.fullmatch(name)}
    start = Path(__file__).absolute().with_name("start.py")
    return [sys.executable, "-P", str(start), *(f"{name}={value}" for name, value in variables.items())]


def _write_entry(path: Path, command: list[str]) -> None:
    quoted = ['"{}"'.format(re.sub(r'["`$\\]', r"\\\g<0>", word).replace("%", "%%")) for word in command]
    fields = {
        "Type": "Application",
        "Name": "sentorder",
        "Comment": _DESCRIPTION,
        "Exec": " ".join(quoted),
        "Icon": str(_ICON),
        "Terminal": "false",
        "Categories": "Education;",
        "StartupWMClass": "sentorder",
    }
    lines = [f"{key}={value}".replace("\\", "\\\\").replace("\n", "\\n") for key, value in fields.items()]
    path.write_text("\n".join(["[Desktop Entry]", *lines, ""]), "utf-8")
    path.chmod(0o755)
    if shutil.which("gio"):  # or GNOME would ask the user to allow it
        subprocess.run(["gio", "set", path, "metadata::trusted", "true"], capture_output=True)


def _write_bundle(path: Path, command: list[str]) -> None:
    script = path / "Contents" / "MacOS" / "sentorder"
    script.parent.mkdir(parents=True, exist_ok=True)
    script.write_text(_MAC_SCRIPT.format(command=shlex.join(command)), "utf-8")
    script.chmod(0o755)
    _save_icon(path / "Contents" / "Resources" / "sentorder.icns")
    info = {
        "CFBundleName": "sentorder",
        "CFBundleIdentifier": "local.sentorder.launcher",
        "CFBundleExecutable": script.name,
        "CFBundleIconFile": "sentorder.icns",
        "CFBundlePackageType": "APPL",
        "LSArchitecturePriority": ["arm64", "x86_64"],  # or a script is run under Rosetta
    }
    (path / "Contents" / "Info.plist").write_bytes(plistlib.dumps(info))


def _write_link(path: Path, command: list[str]) -> None:
    python, *arguments = command
    _save_icon(icon := home().absolute() / "sentorder.ico")
    values = {  # as variables, which need no quoting
        "LINK_FILE": str(path),
        "LINK_TARGET": str(Path(python).with_name("pythonw.exe")),  # it has no console
        "LINK_ARGUMENTS": subprocess.list2cmdline(arguments),
        "LINK_ICON": str(icon),
        "LINK_DESCRIPTION": _DESCRIPTION,
    }
    powershell = ["powershell", "-NoProfile", "-NonInteractive", "-Command", _WINDOWS_SCRIPT]
    done = subprocess.run(powershell, env=os.environ | values, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise OSError(done.stderr.strip().partition("\n")[0].rstrip(".") or "PowerShell failed")


def _save_icon(path: Path) -> None:
    from PIL import Image

    path.parent.mkdir(parents=True, exist_ok=True)
    with Image.open(_ICON) as image:
        image.save(path)
