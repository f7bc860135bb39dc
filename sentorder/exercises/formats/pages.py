"""HTML files that need nothing else: the worksheet to print, and the page on which pupils practise."""

from pathlib import Path

from sentorder.exercises.formats.rendering import render
from sentorder.exercises.worksheet import Worksheet
from sentorder.files.inline_modules import inline_modules

_PRACTICE = Path(__file__).parent / "templates" / "practice.js"


def printable(sheet: Worksheet) -> bytes:
    return render("worksheet.html", sheet=sheet)


def practice(sheet: Worksheet) -> bytes:
    return render("practice.html", sheet=sheet, scripts=inline_modules(_PRACTICE))
