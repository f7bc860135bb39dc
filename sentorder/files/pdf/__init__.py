"""A PDF as a sheet of its printed lines. Paragraphs, headings and tables are told from the layout."""

import json
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sentorder.errors import InputError
from sentorder.files.pdf.furniture import without_furniture
from sentorder.files.pdf.lines import Word, lines_of
from sentorder.files.pdf.paragraphs import rows_of
from sentorder.files.sheets import PRINTED_LINE, Sheet, SheetRow

SIGNATURE = b"%PDF-"
MAX_BYTES = 100_000_000
MAX_PAGES = 500
MAX_CHARACTERS = 2_000_000
MAX_SECONDS = 30

_FEWEST_CHARACTERS = 80  # a scanner may stamp a few words on a page
_UNREADABLE = re.compile("[\ufffd\ue000-\uf8ff]")
_OCR = "Run text recognition (OCR) on it first, or paste its text."
_PART = "Print the pages that you need to a new PDF."
_FAULTS = {
    "locked": "is a PDF with a password. Open it with the password, and save or print a copy without one.",
    "damaged": "is a PDF that is damaged or cut off. Download or save it again.",
    "large": f"is larger than the limit of {MAX_BYTES // 10**6} MB. {_PART}",
    "long": f"has more than the limit of {MAX_PAGES} pages or {MAX_CHARACTERS:,} characters. {_PART}",
    "slow": f"takes longer than the limit of {MAX_SECONDS} seconds to read. {_PART}",
    "crash": f"is a PDF that is damaged, or too intricate to read. {_PART}",
    "scan": f"has no text, only pictures, as a scan does. {_OCR}",
    "empty": "is a PDF with no text. Paste the text instead.",
    "garbled": f"is a PDF whose fonts do not say which letters they show. {_OCR}",
}


def read_pdf(data: bytes, name: str) -> Sheet:
    """Nothing is read until the rows are. A page that is only a picture is a row with a `problem`."""
    return Sheet(_rows(data, name), unit=PRINTED_LINE)


def _rows(data: bytes, name: str) -> Iterator[SheetRow]:
    found = _extracted(data)
    if fault := found.get("fault"):
        raise InputError(f"{name} {_FAULTS[fault]}")
    pages = found["pages"]
    printed = [lines_of([Word(*word) for word in page["words"]], number) for number, page in enumerate(pages, start=1)]
    printed = without_furniture(printed, [page["height"] for page in pages])
    texts = ["".join(line.text for line in lines) for lines in printed]
    pictures = [at for at, page in enumerate(pages) if page["has_picture"] and len(texts[at]) < _FEWEST_CHARACTERS]
    text = "".join(texts)
    if not text or (len(pictures) == len(pages) and "." not in text):
        raise InputError(f"{name} {_FAULTS['scan' if pictures else 'empty']}")
    if len(_UNREADABLE.findall(text)) > len(text) / 10:
        raise InputError(f"{name} {_FAULTS['garbled']}")
    yield from (SheetRow(0, [], problem="a picture", page=at + 1) for at in pictures)
    yield from rows_of([line for lines in printed for line in lines])


def _extracted(data: bytes) -> dict[str, Any]:
    if len(data) > MAX_BYTES:
        return {"fault": "large"}
    program = Path(__file__).with_name("extractor.py")
    command = [sys.executable, "-P", str(program), str(MAX_PAGES), str(MAX_CHARACTERS)]
    try:
        done = subprocess.run(command, input=data, capture_output=True, timeout=MAX_SECONDS, check=True)
    except subprocess.TimeoutExpired:
        return {"fault": "slow"}
    except subprocess.CalledProcessError as error:
        if b"ModuleNotFoundError" in error.stderr:
            raise ModuleNotFoundError("No module named 'pypdfium2'") from None
        return {"fault": "crash"}
    return json.loads(done.stdout)
