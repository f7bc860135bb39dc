"""The files that a worksheet becomes."""

from collections.abc import Callable
from reprlib import repr as short
from typing import NamedTuple

from sentorder.errors import InputError
from sentorder.exercises.formats import pages, quizzes, word
from sentorder.exercises.worksheet import Worksheet


class Format(NamedTuple):
    write: Callable[[Worksheet], bytes]
    ending: str
    media_type: str


FORMATS = {
    "html": Format(pages.printable, ".html", "text/html"),
    "docx": Format(word.document, ".docx", "application/vnd.openxmlformats-officedocument.wordprocessingml.document"),
    "moodle": Format(quizzes.moodle, ".xml", "application/xml"),
    "qti": Format(quizzes.qti, ".zip", "application/zip"),
    "practice": Format(pages.practice, ".html", "text/html"),
}


def export(worksheet: Worksheet, format: str) -> bytes:
    """The `worksheet` as a file. `format` is html or docx, which have its versions, or practice, moodle or qti."""
    if not isinstance(format, str) or format not in FORMATS:
        raise InputError(f"Unknown format {short(format)}. Choose from: {', '.join(FORMATS)}.")
    return FORMATS[format].write(worksheet)
