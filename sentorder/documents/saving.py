"""Writing a copy, and never over the original."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sentorder.errors import InputError


def check_target(path: Path, original: Path | None, *, overwrite: bool) -> None:
    with _naming_failure(path):
        exists, has_folder = path.exists(), path.parent.is_dir()
    if exists and original and original.exists() and path.samefile(original):
        raise InputError(f"{path} is the original, which is never overwritten. Choose another name.")
    if exists and not overwrite:
        raise InputError(f"{path} exists already. Choose another name.")
    if not has_folder:
        raise InputError(f"Cannot write {path}: there is no folder {path.parent}.")


def write_copy(path: str | Path, data: bytes, *, overwrite: bool) -> None:
    with _naming_failure(path), Path(path).expanduser().open("wb" if overwrite else "xb") as stream:
        stream.write(data)


@contextmanager
def _naming_failure(path: str | Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot write {path}: {(error.strerror or 'unknown cause').lower()}.") from None
