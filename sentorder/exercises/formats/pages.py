"""HTML files that need nothing else: the worksheet to print, and the page on which pupils practise."""

from pathlib import Path

from sentorder.exercises.formats.rendering import render
from sentorder.exercises.worksheet import Worksheet

_SORTABLE = Path(__file__).parents[2] / "web" / "components" / "sortable.js"  # importing `web` would load Gradio


def printable(sheet: Worksheet) -> bytes:
    return render("worksheet.html", sheet=sheet)


def practice(sheet: Worksheet) -> bytes:
    return render("practice.html", sheet=sheet, sortable=_SORTABLE.read_text("utf-8"))
