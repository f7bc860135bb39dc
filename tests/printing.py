"""Small PDFs, written by hand. A page is a list of (left, baseline from the top, size, text), or its own commands."""

import textwrap

PICTURE = "q 500 0 0 700 50 50 cm BI /W 1 /H 1 /BPC 8 /CS /G ID a EI Q"


def pdf(pages, trailer=""):
    """In Courier, whose letters are all 0.6 of its size wide."""
    font = "<</Type/Font/Subtype/Type1/BaseFont/Courier/Encoding/WinAnsiEncoding>>"
    kids = " ".join(f"{4 + 2 * at} 0 R" for at in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>", font]
    for page in pages:
        drawn = page if isinstance(page, str) else "\n".join(shown(*line) for line in page)
        fonts, content = "/Resources<</Font<</F 3 0 R>>>>", f"/Contents {len(objects) + 2} 0 R"
        objects.append(f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]{fonts}{content}>>")
        objects.append(f"<</Length {len(drawn)}>>stream\n{drawn}\nendstream")
    text, places = "%PDF-1.4\n", ""
    for number, content in enumerate(objects, start=1):
        places += f"{len(text):010} 00000 n \n"
        text += f"{number} 0 obj\n{content}\nendobj\n"
    size = len(objects) + 1
    table = f"xref\n0 {size}\n0000000000 65535 f \n{places}trailer<</Size {size}/Root 1 0 R{trailer}>>"
    return f"{text}{table}\nstartxref\n{len(text)}\n%%EOF".encode()


def shown(left, baseline, size, text):
    return f"BT /F {size} Tf {left} {800 - baseline} Td <{text.encode('cp1252').hex()}> Tj ET"


def typeset(paragraphs, width=70, height=40, columns=1, indent=""):
    """Pages with a running head and a number. Without an `indent`, paragraphs have a gap between them."""
    lines = [line for text in paragraphs for line in [*textwrap.wrap(indent + text, width), *[""] * (not indent)]]
    pages = []
    for at, line in enumerate(lines):
        column, row = divmod(at, height)
        if not row and not column % columns:
            pages.append([(50, 30, 8, "A book for schools"), (290, 770, 10, str(len(pages) + 7))])
        left = 50 + 260 * (column % columns) + 6 * (len(line) - len(line.lstrip()))
        pages[-1] += [(left, 100 + 12 * row, 10, line.strip())] * bool(line)
    return pages
