"""The files that a worksheet becomes."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from sentorder.errors import check_choice
from sentorder.exercises.formats import h5p, pages, quizzes, word
from sentorder.exercises.formats.rendering import zipped
from sentorder.exercises.sets import set_file
from sentorder.exercises.worksheet import Worksheet


class Format(NamedTuple):
    write: Callable[[Worksheet], bytes | dict[str, bytes]]  # the file, or files by their names without the ending
    ending: str
    media_type: str
    notes: Callable[[Worksheet], Iterable[str]] = lambda sheet: sheet.notes
    count: Callable[[Worksheet], int] = lambda _: 1


ZIP = "application/zip"
FORMATS = {
    "html": Format(pages.printable, ".html", "text/html"),
    "docx": Format(word.document, ".docx", "application/vnd.openxmlformats-officedocument.wordprocessingml.document"),
    "moodle": Format(quizzes.moodle, ".xml", "application/xml", quizzes.moodle_notes),
    "qti": Format(quizzes.qti, ".zip", ZIP, quizzes.qti_notes),
    "practice": Format(pages.practice, ".html", "text/html"),
    "test": Format(pages.tests, ".html", "text/html", pages.test_notes, lambda sheet: sheet.versions),
    "h5p": Format(h5p.packages, ".h5p", ZIP, h5p.notes, lambda sheet: len(h5p.fitting(sheet))),
    "set": Format(set_file, ".json", "application/json"),
}


def export(worksheet: Worksheet, format: str) -> bytes:
    """The `worksheet` as a file: html, docx, practice, test, moodle, qti, h5p or set.

    Where a format needs several files, a test page a version or an H5P file an exercise, this is a zip file of them.
    """
    files = export_files(worksheet, format)
    return zipped(files) if len(files) > 1 else next(iter(files.values()))


def export_files(worksheet: Worksheet, format: str) -> dict[str, bytes]:
    """By their names."""
    check_choice("format", format, FORMATS)
    written = FORMATS[format].write(worksheet)
    files = written if isinstance(written, dict) else {"exercise": written}
    return {name + FORMATS[format].ending: content for name, content in files.items()}


def export_ending(worksheet: Worksheet, format: str) -> str:
    return ".zip" if FORMATS[format].count(worksheet) > 1 else FORMATS[format].ending


def export_notes(worksheet: Worksheet, format: str) -> list[str]:
    """What the teacher should know about that file, above all what its format cannot hold."""
    check_choice("format", format, FORMATS)
    notes = list(FORMATS[format].notes(worksheet))
    if worksheet.versions > 1 and format not in ("html", "docx", "test", "set"):
        notes.append("Only the worksheet and the test page have versions.")
    if worksheet.language != "en" and format != "set":
        notes.append(
            "The translated instructions, buttons and feedback are model-written. Read them before your pupils do."
        )
    return notes
