"""Reading the files that a command names."""

import os
import stat
import sys
from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import Path
from typing import BinaryIO

from sentorder.cli import shared
from sentorder.errors import InputError
from sentorder.files.opening import open_binary

STDIN = Path("-")  # standard input


def name_of(file: Path) -> str:
    return "The input" if file == STDIN else str(file)


def reading(file: Path, what: str = "the text") -> AbstractContextManager[BinaryIO]:
    if file != STDIN:
        return open_binary(file)
    if sys.stdin.isatty():
        shared.note(f"Paste {what}, then press {'Ctrl+Z and Enter' if sys.platform == 'win32' else 'Ctrl+D'}.")
    return nullcontext(sys.stdin.buffer)


def read_bytes(file: Path, limit: int) -> bytes:
    with reading(file) as stream:
        data = stream.read(limit + 1)
    if len(data) > limit:
        raise InputError(f"{name_of(file)} is larger than the limit of {limit // 10**6} MB. Split it.")
    return data


def refuse_to_overwrite(source: Path, output: Path | None) -> None:
    """Under any name: a link, or a shell's redirection."""
    with suppress(OSError):  # one of them is no file
        read = os.fstat(sys.stdin.fileno()) if source == STDIN else source.stat()
        written = output.stat() if output else os.fstat(sys.stdout.fileno())
        if stat.S_ISREG(read.st_mode) and os.path.samestat(read, written):
            raise InputError(f"{output or 'The output'} is being read, and is never overwritten. Choose another file.")
