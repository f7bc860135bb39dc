"""Reading and writing the files that a command names."""

import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from sentorder.errors import InputError
from sentorder.files.opening import open_binary


def read_bytes(file: Path, limit: int) -> bytes:
    """The name - stands for standard input."""
    with sys.stdin.buffer if str(file) == "-" else open_binary(file) as stream:
        data = stream.read(limit + 1)
    if len(data) > limit:
        raise InputError(f"{file} is larger than the limit of {limit // 10**6} MB. Split it.")
    return data


@contextmanager
def writing(output: Path | None) -> Iterator[IO[bytes]]:
    """An earlier file stays until the new one is whole."""
    if output is None:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    try:
        if output.exists() and not output.is_file():  # a pipe or a device must not be replaced
            with output.open("wb") as stream:
                yield stream
            return
        with tempfile.TemporaryDirectory(dir=output.resolve().parent, prefix=".export-") as folder:
            with (unfinished := Path(folder, output.name)).open("wb") as stream:
                yield stream
            unfinished.replace(output.resolve())
    except OSError as error:
        raise InputError(f"Cannot write {output}: {str(error.strerror).lower()}. Choose another --output.") from None
