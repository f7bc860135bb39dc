"""HTML files that need nothing else: the worksheet to print, the page for practice, and the page for a test."""

from collections.abc import Iterator
from pathlib import Path

from sentorder.exercises import codes
from sentorder.exercises.formats.rendering import render
from sentorder.exercises.worksheet import Worksheet
from sentorder.files.inline_modules import inline_modules

_TEMPLATES = Path(__file__).parent / "templates"


def printable(sheet: Worksheet) -> bytes:
    return render("worksheet.html", sheet)


def practice(sheet: Worksheet) -> bytes:
    return render("practice.html", sheet, version=1, scripts=inline_modules(_TEMPLATES / "practice.js"))


def tests(sheet: Worksheet) -> dict[str, bytes]:
    """A file a version: no shuffle is the answer, so several in one file would narrow it down."""
    scripts, length = inline_modules(_TEMPLATES / "test.js"), codes.CodeReader(sheet).length

    def page(version: int) -> bytes:
        test = {"head": codes.head(sheet, version), "length": length, "id": codes.digest(sheet, version)[:16]}
        return render("test.html", sheet, version=version, scripts=scripts, test=test)

    return {f"version-{version}": page(version) for version in range(1, sheet.versions + 1)}


def test_notes(sheet: Worksheet) -> Iterator[str]:
    yield from sheet.notes
    yield "Save the set too: the pupils' codes are graded with it."
    if sheet.versions > 1:
        yield "Each version is a page of its own. Send each pupil just one."
