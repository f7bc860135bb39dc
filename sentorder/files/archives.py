"""Zip files, which may unpack to far more than their size."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager

from sentorder.errors import InputError

SIGNATURE = b"PK\x03\x04"
MAX_UNPACKED_BYTES = 100_000_000
MAX_PARTS = 10_000


def check_size(size: int, name: str, parts: int = 1) -> None:
    if size > MAX_UNPACKED_BYTES or parts > MAX_PARTS:
        raise InputError(
            f"{name} unpacks to more than the limit of {MAX_UNPACKED_BYTES // 10**6} MB or {MAX_PARTS:,} parts. "
            "Split it, or remove its pictures."
        )


@contextmanager
def naming_damage(name: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception:  # the libraries raise a dozen kinds of error for a damaged file
        raise InputError(
            f"{name} is damaged or cut off. Open it in the program that made it and save it again."
        ) from None


def checked_parts(data: bytes, name: str) -> dict[str, bytes]:
    """The files in a zip file. Call this before a library opens it."""
    check_size(len(data), name)
    with naming_damage(name), zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
        check_size(sum(part.file_size for part in parts), name, len(parts))
        found = {}
        for part in parts:
            if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise zipfile.BadZipFile  # the other methods unpack without bound
            # A part may understate its size. Reading just that much fails its checksum.
            with archive.open(part) as stream:
                content = stream.read(part.file_size + 1)
            if part.filename.endswith((".xml", ".rels")) and b"<!ENTITY" in content.replace(b"\0", b""):
                raise zipfile.BadZipFile  # entities multiply text, and Office writes none
            if not (part.is_dir() or part.filename.startswith("__MACOSX/")):
                found[part.filename] = content
        return found
