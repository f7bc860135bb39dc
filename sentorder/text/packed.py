"""Opening gzip and zip files, which may unpack to far more than their size."""

import gzip
import io
import zipfile
import zlib

from sentorder.errors import InputError

MAX_UNPACKED_BYTES = 100_000_000
MAX_PARTS = 10_000


def gunzip(data: bytes, name: str) -> bytes:
    try:
        unpacked = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_UNPACKED_BYTES + 1)
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise InputError(f"{name} is a damaged or cut-off gzip file. Copy it again.") from None
    if len(unpacked) > MAX_UNPACKED_BYTES:
        raise _too_large(name)
    return unpacked


def xml_parts(data: bytes, name: str) -> dict[str, bytes]:
    """The XML files in a zip file. Call this before a library opens it."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
        if len(parts) > MAX_PARTS or sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
            raise _too_large(name)
        found = {}
        for part in parts:
            if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise zipfile.BadZipFile  # the other methods unpack without bound
            # A part may understate its size. Reading just that much fails its checksum.
            with archive.open(part) as stream:
                content = stream.read(part.file_size + 1)
            if part.filename.endswith((".xml", ".rels")):
                if b"<!ENTITY" in content.replace(b"\0", b""):  # entities multiply text, and Office writes none
                    raise zipfile.BadZipFile
                found[part.filename] = content
        return found


def _too_large(name: str) -> InputError:
    return InputError(
        f"{name} unpacks to more than the limit of {MAX_UNPACKED_BYTES // 10**6} MB or {MAX_PARTS:,} parts. "
        "Split it, or remove its pictures."
    )
