"""What a launcher runs: `python start.py NAME=VALUE...`, with the variables of the shell that made the launcher.

There is no terminal, so a failure goes to a dialog. Up to there this needs only the standard library, which lets it
report a broken installation too.
"""

import ctypes
import os
import shutil
import subprocess
import sys
import tempfile
import textwrap
import webbrowser
from pathlib import Path

TITLE = "sentorder could not run"


def main(variables: list[str]) -> None:
    for variable in variables:
        name, _, value = variable.partition("=")
        os.environ[name] = value
    sys.path.append(str(Path(__file__).parents[2]))
    try:
        from sentorder.desktop.launch import launch

        launch()
    except Exception as error:
        advice = ". Install sentorder again." if isinstance(error, ImportError) else ""
        alert(f"{error}{advice}")
        raise


def alert(message: str) -> None:
    if sys.platform == "win32":
        ctypes.windll.user32.MessageBoxW(None, message, TITLE, 0x10)  # with the error icon
        return
    script = f'on run argv\ndisplay alert "{TITLE}" message (item 1 of argv) as critical\nend run'
    dialogs = [
        ["osascript", "-e", script, message],
        ["zenity", "--error", "--no-markup", f"--title={TITLE}", f"--text={message}"],
        ["kdialog", "--title", TITLE, "--error", message],
        ["xmessage", "-center", "-title", TITLE, "\n".join(textwrap.fill(line) for line in message.splitlines())],
    ]
    if dialog := next((dialog for dialog in dialogs if shutil.which(dialog[0])), None):
        subprocess.run(dialog)
        return
    with tempfile.NamedTemporaryFile("w", encoding="utf-8-sig", suffix=".txt", delete=False) as file:
        file.write(f"{TITLE}.\n\n{message}\n")
    webbrowser.open(Path(file.name).as_uri())


if __name__ == "__main__":
    main(sys.argv[1:])
