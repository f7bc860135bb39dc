"""Uploaded files, which are on disk only while their request lasts."""

import shutil
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from fastapi import Request

from sentorder.errors import InputError
from sentorder.web.bodies import BodyReader

MAX_UPLOAD_BYTES = 500_000_000


@asynccontextmanager
async def received(request: Request, first_bytes: int | None = None) -> AsyncIterator[tuple[Path, Path]]:
    """The body as two files: its `first_bytes`, or all of it, and the rest."""
    reader = BodyReader(MAX_UPLOAD_BYTES, f"The limit for an upload is {MAX_UPLOAD_BYTES // 10**6} MB. Gzip the file.")
    folder = Path(tempfile.mkdtemp(prefix="sentorder-"))
    try:
        with (folder / "first").open("wb") as first, (folder / "rest").open("wb") as rest:
            async for chunk in reader.chunks(request):
                cut = len(chunk) if first_bytes is None else max(0, first_bytes - first.tell())
                first.write(chunk[:cut])
                rest.write(chunk[cut:])
            if first_bytes not in (None, first.tell()):
                raise InputError(
                    f"corpus_bytes must be the corpus's size, and the body has {first.tell() + rest.tell():,}."
                )
        yield folder / "first", folder / "rest"
    finally:
        shutil.rmtree(folder, ignore_errors=True)  # Windows cannot remove a file that a reader left open
