"""Writing the file that a command names. It replaces only an earlier one of its kind, which is told by its content."""

import re
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from sentorder.errors import InputError

_READ_BYTES = 2_000_000
_TELLING_PARTS = ("xl/workbook.xml", "word/styles.xml", "imsmanifest.xml", "h5p.json")
_PAGE = r"<!doctype html>.{0,300}content=\"default-src 'none'; "
_STARTS = {  # by command and format
    "export jsonl": r'\{"task_id": \d+, "source_id": ',
    "export csv": "task_id,source_id,collection,annotator,",
    "export xlsx": r'xl/.*name="Annotations".*name="Settled orders"',
    "export corpus": r'\{"id": [^\n]*"task_id": \d+, "settled_by": ',
    "batch jsonl": r'\{"id": [^\n]*?, "error": ',
    "batch json": r'\[\n\{"id": [^\n]*?, "error": ',
    "batch csv": "id,answer,confidence,text,",
    "grade csv": "Name,Percent,Scored by,|name,line,version,exercise,written,",
    "grade xlsx": r'xl/.*name="Pupils".*name="Missed joins"',
    "exercise html": _PAGE + "style-src.*@page",
    "exercise practice": _PAGE + 'script-src.*<button class="again">',
    "exercise test": _PAGE + r'script-src.*<div id="hand-in"|PK.{,40}version-1\.html',
    "exercise h5p": r"h5p\.json.*Made with sentorder|PK.{,40}exercise-\d+\.h5p",
    "exercise set": r'\{\s*"sentorder_set"',
    "exercise docx": r'word/.*"Answer Box"',
    "exercise moodle": r'<\?xml[^>]*>\s*<quiz>\s*<question type="ordering">',
    "exercise qti": r'imsmanifest.*"sentorder-',
}


@contextmanager
def writing(output: Path | None, kind: str, *, in_place: bool = False, opening: str = "") -> Iterator[IO[bytes]]:
    """Unless `in_place`, an earlier file stays until the new one is whole.

    Plain text shows no kind, so there the earlier file must begin with the words of `opening`, in any order.
    """
    if output is None:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    try:
        if output.is_file() and output.stat().st_size and not _is_of_kind(_start_of(output), kind, opening):
            raise InputError(
                f"{output} holds something other than this command writes, so it is left as it is. "
                "Choose another --output, or delete it first."
            )
        if in_place or (output.exists() and not output.is_file()):  # a pipe or a device must not be replaced
            with output.open("wb") as stream:
                yield stream
            return
        with tempfile.TemporaryDirectory(dir=output.resolve().parent, prefix=".export-") as folder:
            with (unfinished := Path(folder, output.name)).open("wb") as stream:
                yield stream
            unfinished.replace(output.resolve())
    except OSError as error:
        raise InputError(f"Cannot write {output}: {str(error.strerror).lower()}. Choose another --output.") from None


def _is_of_kind(start: str, kind: str, opening: str) -> bool:
    if words := opening.split():
        return sorted(start.split()[: len(words)]) == sorted(words)
    return bool(re.match(_STARTS[kind], start, re.DOTALL))


def _start_of(path: Path) -> str:
    """Of an archive, the name and the start of the part that tells what it is."""
    with suppress(zipfile.BadZipFile, zlib.error, RuntimeError), zipfile.ZipFile(path) as archive:
        for name in set(_TELLING_PARTS) & set(archive.namelist()):
            with archive.open(name) as part:
                return name + part.read(_READ_BYTES).decode(errors="replace")
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        return file.read(_READ_BYTES)
