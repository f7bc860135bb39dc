"""A program of its own, from a PDF on standard input to each page's words and their places, as JSON.

PDFium is not thread-safe, and a small file can make it crash or use any amount of time and memory.
"""

import ctypes
import json
import math
import re
import sys
from collections import Counter
from collections.abc import Iterator
from typing import Any

import pypdfium2
from pypdfium2 import raw

MAX_MEMORY = 1_500_000_000

# PDFium writes a hyphen at a line's end as \x02, with no line break. A number may be raised, so it is measured apart.
_WORD = re.compile(r"(?:\d+|[^ \t\r\n\xa0\x02\d]+)\x02?|\x02")
_BOLD = re.compile(rb"(?i)bold|black|heavy|demi|-medi\b|cmbx|sfbx")
_MONOSPACED = re.compile(rb"(?i)mono(?!type)|courier|consol|menlo|monl|cm\w{0,2}tt|sftt")


def extract(data: bytes, max_pages: int, max_characters: int) -> dict[str, Any]:
    try:
        document = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        return {"fault": "locked" if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY) else "damaged"}
    if len(document) > max_pages:
        return {"fault": "long"}
    pages, characters = [], 0
    for page in document:
        text = page.get_textpage()
        if (characters := characters + text.count_chars()) > max_characters:
            return {"fault": "long"}
        found = list(_words(text.raw, page.get_height()))
        turns = Counter(turn for turn, _ in found)
        upright = max(turns, key=turns.__getitem__, default=0)  # the rest are watermarks, stamps and axes' labels
        has_picture = any(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
        words = [word for turn, word in found if turn == upright]
        pages.append({"words": words, "height": page.get_height(), "has_picture": has_picture})
        page.close()
    return {"pages": pages}


def _words(page: Any, height: float) -> Iterator[tuple[int, list[Any]]]:
    """In the order in which they are drawn: each one's direction, and the fields of a `Word`."""
    text = "".join(chr(min(raw.FPDFText_GetUnicode(page, at), 0x10FFFF)) for at in range(raw.FPDFText_CountChars(page)))
    matrix, box, font = raw.FS_MATRIX(), raw.FS_RECTF(), ctypes.create_string_buffer(128)
    x, y = ctypes.c_double(), ctypes.c_double()
    for word in _WORD.finditer(text):
        first, last = word.start(), word.end() - 1
        raw.FPDFText_GetMatrix(page, first, matrix)
        raw.FPDFText_GetCharOrigin(page, first, x, y)
        raw.FPDFText_GetLooseCharBox(page, last, box)
        font.value = b""
        raw.FPDFText_GetFontInfo(page, first, font, len(font), None)
        angle = round(math.atan2(matrix.b, matrix.a) / math.pi * 12) % 24  # in steps of 15°
        cos, sin = math.cos(angle * math.pi / 12), math.sin(angle * math.pi / 12)
        left, baseline = x.value * cos + y.value * sin, height + x.value * sin - y.value * cos
        right = max(box.left * cos, box.right * cos) + max(box.top * sin, box.bottom * sin)
        size = abs(raw.FPDFText_GetFontSize(page, first)) * math.hypot(matrix.a, matrix.b)
        if size < 2:  # a bitmap font has no size of its own
            size = abs(box.top - box.bottom)
        place = [round(value, 1) for value in (*sorted((left, right)), baseline, max(size, 1))]
        face = "code" if _MONOSPACED.search(font.value) else "bold" if _BOLD.search(font.value) else ""
        yield angle, [word[0], *place, face, text[first - 1 : first] in (" ", "\t", "\xa0")]


if __name__ == "__main__":
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY, MAX_MEMORY))
    sys.stdout.write(json.dumps(extract(sys.stdin.buffer.read(), *map(int, sys.argv[1:]))))
