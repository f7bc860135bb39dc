"""The launchers, and what a click on one does. Small scripts stand in for the browser and the system's dialogs."""

import json
import os
import plistlib
import re
import shlex
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from configparser import RawConfigParser
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from PIL import Image

from sentorder import InputError
from sentorder.cli import main
from sentorder.desktop import launch, launchers, running

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="The stand-ins are for Linux.")


@pytest.fixture(autouse=True)
def data(tmp_path, monkeypatch):
    """A user whose data folder has a name that needs every kind of quoting, and who has no programs."""
    (tmp_path / "bin").mkdir()
    for name, value in {"HOME": "", "PATH": "bin", "SENTORDER_HOME": 'Zoë\'s "100%" $HOME `a`\\b'}.items():
        monkeypatch.setenv(name, str(tmp_path / value))
    for name in ("XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_DESKTOP_DIR", "SENTORDER_BROWSER"):
        monkeypatch.delenv(name, raising=False)
    return Path(os.environ["SENTORDER_HOME"])


@pytest.fixture
def program(tmp_path):
    """Installs a stand-in that then runs `code`. Returns a function that waits for its arguments and variables."""

    def install(name, code=""):
        record, script = tmp_path / f"{name}.json", tmp_path / "bin" / name
        script.write_text(
            f"#!{sys.executable} -S\nimport json, os, sys, time\n"
            f"open({str(record)!r}, 'w').write(json.dumps([sys.argv[1:], dict(os.environ)]))\n{code}"
        )
        script.chmod(0o755)

        def called():
            for _ in range(1200):
                if record.exists() and (text := record.read_text()):
                    return json.loads(text)
                time.sleep(0.05)
            raise TimeoutError(f"{name} was never run.")

        return called

    return install


def command_of(entry):
    """As the Desktop Entry Specification reads Exec."""
    (fields := RawConfigParser()).read(entry, "utf-8")
    assert fields["Desktop Entry"]["Terminal"] == "false"
    words = re.findall(r'"((?:\\.|[^"\\])*)"', fields["Desktop Entry"]["Exec"].replace("\\\\", "\\"))
    return [re.sub(r"\\(.)", r"\1", word).replace("%%", "%") for word in words]


def test_the_command_makes_and_removes_launchers(tmp_path, data, capsys):
    def run(*arguments):
        with pytest.raises(SystemExit) as ended:
            main(["shortcut", *arguments])
        return ended.value.code or 0, capsys.readouterr().out.splitlines()

    (tmp_path / "Desktop").mkdir()
    made = [str(tmp_path / folder / "sentorder.desktop") for folder in (".local/share/applications", "Desktop")]
    assert run() == run() == (0, made)
    assert os.access(made[1], os.X_OK)
    assert f"SENTORDER_HOME={data}" in command_of(made[1])
    assert run("--folder", made[0]) == (2, [])
    assert run("--remove") == (0, made)
    assert run("--remove") == (0, [])


def test_the_mac_bundle_runs_python_or_says_that_it_is_gone(tmp_path, data, program, monkeypatch):
    python, osascript = program("my python"), program("osascript")
    monkeypatch.setattr(sys, "executable", str(tmp_path / "bin" / "my python"))
    contents = launchers.make(tmp_path, "darwin")[0] / "Contents"
    info = plistlib.loads((contents / "Info.plist").read_bytes())
    with Image.open(contents / "Resources" / info["CFBundleIconFile"]) as icon:
        assert icon.format == "ICNS"
    subprocess.run(contents / "MacOS" / info["CFBundleExecutable"], check=True)
    assert python()[0][1:3] == [str(Path(launch.__file__).with_name("start.py")), f"SENTORDER_HOME={data}"]
    Path(sys.executable).unlink()
    subprocess.run(contents / "MacOS" / info["CFBundleExecutable"], check=True)
    assert "moved or removed" in osascript()[0][1]
    assert launchers.remove(tmp_path, "darwin") and not contents.exists()


def test_windows_is_asked_for_a_link_without_a_console(tmp_path, program, monkeypatch):
    monkeypatch.setenv("SENTORDER_HOME", str(tmp_path / "My Data"))
    powershell = program("powershell")
    launchers.make(tmp_path, "win32")
    arguments, variables = powershell()
    link = {name: variables[name] for name in re.findall(r"\$env:(\w+)", arguments[-1])}
    assert link["LINK_FILE"] == str(tmp_path / "sentorder.lnk")
    assert Path(link["LINK_TARGET"]).name == "pythonw.exe"
    assert shlex.split(link["LINK_ARGUMENTS"])[2] == f"SENTORDER_HOME={tmp_path}/My Data"
    with Image.open(link["LINK_ICON"]) as icon:
        assert icon.format == "ICO"
    program("powershell", "sys.exit('Unable to save shortcut.')")
    with pytest.raises(InputError, match="Unable to save shortcut"):
        launchers.make(tmp_path, "win32")


def test_the_app_starts_for_a_window_and_ends_with_it(tmp_path, program, monkeypatch):
    monkeypatch.setattr(launch, "HAND_OVER_SECONDS", 0)
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    closed = tmp_path / "closed"
    chromium = program("chromium", f"while not os.path.exists({str(closed)!r}): time.sleep(0.1)")
    with ThreadPoolExecutor() as threads:
        launched = threads.submit(launch.launch)
        try:
            url = chromium()[0][0].removeprefix("--app=")
            assert url == running.address()
            socket.create_connection((urlsplit(url).hostname, urlsplit(url).port)).close()
        finally:
            closed.touch()
        launched.result()
    assert running.address() is None


@pytest.mark.parametrize("browser", ["works", "fails", "is missing"])
def test_a_running_app_is_opened_and_no_second_one_starts(data, program, monkeypatch, browser):
    tabs, url = [], "http://sentorder.invalid/"
    monkeypatch.setattr(launch.webbrowser, "open", lambda url: tabs.append(url) or True)
    if browser != "is missing":
        chromium = program("chromium", f"sys.exit({browser == 'fails'})")
    with running.announcing(url), running.announcing("http://second.invalid/"):
        launch.launch()
    assert tabs == ([] if browser == "works" else [url])
    assert browser == "is missing" or f"--app={url}" in chromium()[0]
    assert not (data / "app.log").exists()
    assert running.address() is None


def test_a_start_that_fails_says_why(tmp_path, data, program):
    from sentorder.store import Store

    zenity = program("zenity")
    database = Path(Store().url.database)
    for file in data.iterdir():
        file.unlink()
    database.write_text("This is no database. " * 50)
    assert subprocess.run(command_of(launchers.make(tmp_path)[0]), capture_output=True).returncode == 1
    assert re.search(rf"{database.name}.*not a database.*app\.log", zenity()[0][-1], re.DOTALL)


def test_a_broken_installation_says_so(tmp_path, program):
    zenity = program("zenity")
    python, *arguments = command_of(launchers.make(tmp_path)[0])
    subprocess.run([python, "-S", *arguments], capture_output=True)  # without site-packages
    assert re.search("No module named .* Install sentorder again", zenity()[0][-1])
