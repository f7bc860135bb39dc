"""Where this user's app is running, if it is. The app holds a lock, which the system frees however it ends."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from filelock import FileLock, Timeout

from sentorder.runtime.paths import home


@contextmanager
def announcing(url: str) -> Iterator[None]:
    """Of two apps, the first is the one that launchers open."""
    with ExitStack() as held:
        with suppress(OSError):  # a Timeout is one too
            held.enter_context(FileLock(home() / "app.lock", timeout=0.2))
            (home() / "app.address").write_text(url, "utf-8")
        yield


def address() -> str | None:
    file = home() / "app.address"
    try:
        with FileLock(home() / "app.lock", timeout=0):
            file.unlink(missing_ok=True)
            return None
    except Timeout:
        return file.read_text("utf-8") if file.exists() else None
