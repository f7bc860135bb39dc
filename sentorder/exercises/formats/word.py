"""The worksheet as a Word document. Its looks are styles, so that a teacher can change them in one place."""

import io
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

from sentorder.exercises.worksheet import Puzzle, Worksheet

if TYPE_CHECKING:
    from docx.document import Document

_MM, _POINT = 36_000, 12_700  # in Word's units
_PAPERS = {"a4": (210, 297), "letter": (215.9, 279.4)}
_BOXES_A_ROW = 13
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
    file = _blank(sheet)
    versions = [f"Version {number}" if sheet.versions > 1 else "" for number in range(1, sheet.versions + 1)]
    for version, puzzles in zip(versions, sheet.puzzles, strict=True):
        _start_page(file, f"{sheet.title} ({version})" if version else sheet.title)
        file.add_paragraph(f"Name: {'_' * 34}    Date: {'_' * 16}", "Name Line")
        file.add_paragraph(sheet.instruction).paragraph_format.keep_with_next = True
        for number, puzzle in enumerate(puzzles, start=1):
            _add_puzzle(file, sheet.heading(number), puzzle)
    if sheet.answer_key:
        _add_key(file, sheet, versions)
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


def _start_page(file: "Document", title: str) -> None:
    is_first = not file.paragraphs
    file.add_paragraph(title, "Heading 1").paragraph_format.page_break_before = not is_first


def _add_puzzle(file: "Document", heading: str, puzzle: Puzzle) -> None:
    from docx.oxml import OxmlElement
    from docx.oxml.ns import qn

    if heading:
        file.add_paragraph(heading, "Heading 2")
    for line in puzzle.shown:
        paragraph = file.add_paragraph(style="Sentence")
        paragraph.add_run(f"{line.label}\t").bold = True
        paragraph.add_run(line.text)
        if line.given:
            paragraph.add_run(" (given)").italic = True
    file.add_paragraph("The right order:").paragraph_format.keep_with_next = True
    width = min(len(puzzle.key), _BOXES_A_ROW)
    table = file.add_table(-(-len(puzzle.key) // width), width, "Table Grid")
    table.autofit = False
    for column in table.columns:
        column.width = 12 * _MM
    cells = [cell for row in table.rows for cell in row.cells]
    for place, cell in enumerate(cells):
        cell.width = 12 * _MM
        cell.paragraphs[0].style = "Answer Box"
        if place in puzzle.exercise.given:
            cell.paragraphs[0].add_run(puzzle.key[place]).bold = True
        elif place >= len(puzzle.key):
            cell._tc.getparent().remove(cell._tc)  # the last row is shorter
    if unused := len(cells) - len(puzzle.key):
        table.rows[-1]._tr.get_or_add_trPr().append(OxmlElement("w:gridAfter", {qn("w:val"): str(unused)}))


def _add_key(file: "Document", sheet: Worksheet, versions: list[str]) -> None:
    _start_page(file, f"Answer key: {sheet.title}")
    file.add_paragraph(f"Shuffle number {sheet.seed}", "Answer Text")
    for number, puzzles in enumerate(zip(*sheet.puzzles, strict=True), start=1):
        if heading := sheet.heading(number):
            file.add_paragraph(heading, "Heading 2")
        for version, puzzle in zip(versions, puzzles, strict=True):
            paragraph = file.add_paragraph(f"{version}: " if version else "")
            paragraph.paragraph_format.keep_with_next = True
            paragraph.add_run(puzzle.answer).bold = True
            for twins in puzzle.twins:
                paragraph.add_run(f"    ({twins} may swap)").italic = True
        file.add_paragraph(" ".join(puzzles[0].exercise.sentences), "Answer Text")
