"""The worksheet as a Word document. Its looks are styles, so that a teacher can change them in one place."""

import io
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

from sentorder.exercises.formats.rendering import render
from sentorder.exercises.worksheet import Worksheet

if TYPE_CHECKING:
    from docx.document import Document

_MM, _POINT = 36_000, 12_700  # in Word's units
_PAPERS = {"a4": (210, 297), "letter": (215.9, 279.4)}
# Size, space before and space after, in points.
_STYLES = {
    "Normal": (12, 0, 6),
    "Heading 1": (20, 0, 8),
    "Heading 2": (13, 16, 6),
    "Name Line": (12, 10, 14),
    "Sentence": (12, 0, 6),
    "Answer Box": (14, 7, 7),
    "Answer Text": (10.5, 0, 4),
}


def document(sheet: Worksheet) -> bytes:
    """The text comes from a template, because python-docx searches the whole file for each paragraph that it adds."""
    from docx.oxml import parse_xml

    file = _blank(sheet)
    file.element.body[:0] = parse_xml(render("word_body.xml", sheet))
    stream = io.BytesIO()
    file.save(stream)
    return stream.getvalue()


def _blank(sheet: Worksheet) -> "Document":
    import docx
    from docx.enum.style import WD_STYLE_TYPE
    from docx.enum.text import WD_ALIGN_PARAGRAPH
    from docx.shared import RGBColor

    file: Any = docx.Document()
    about, page = file.core_properties, file.sections[0]
    about.title, about.author, about.comments = sheet.title, "", ""
    about.created = about.modified = datetime.now(UTC)
    page.page_width, page.page_height = (round(side * _MM) for side in _PAPERS[sheet.paper])
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = 20 * _MM
    for name, (size, before, after) in _STYLES.items():
        if name not in file.styles:
            file.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH).base_style = file.styles["Normal"]
        style = file.styles[name]
        style.font.size, style.font.color.rgb = round(size * _POINT), RGBColor(0, 0, 0)
        style.paragraph_format.space_before, style.paragraph_format.space_after = before * _POINT, after * _POINT
    file.styles["Normal"].font.name = "Calibri"
    sentence, box = file.styles["Sentence"].paragraph_format, file.styles["Answer Box"].paragraph_format
    sentence.left_indent, sentence.first_line_indent = 9 * _MM, -9 * _MM
    sentence.keep_with_next = sentence.keep_together = True  # an exercise stays on one page
    box.alignment, box.line_spacing = WD_ALIGN_PARAGRAPH.CENTER, 1
    return file
