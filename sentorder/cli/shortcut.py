"""sentorder shortcut"""

from pathlib import Path
from typing import Annotated

from typer import Option

from sentorder.cli import shared


def shortcut(
    folder: Annotated[Path | None, Option(help="By default, among the applications and on the desktop.")] = None,
    remove: Annotated[bool, Option("--remove", help="Remove the launcher.")] = False,
) -> None:
    """Make a launcher that starts the app in a window of its own."""
    from sentorder.desktop import launchers

    paths = launchers.remove(folder) if remove else launchers.make(folder)
    for path in paths:
        print(path, flush=True)
    if remove:
        shared.note("Removed. Your saved work stays." if paths else "There is no launcher to remove.")
    else:
        shared.note("The launcher is ready. Open sentorder as you would any other program.")
