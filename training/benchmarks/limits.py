"""Seconds of CPU and peak memory for small files that unpack to a great deal, through every way in.

python training/benchmarks/limits.py [--only NAME ...] [--large]

Each reading has a process of its own. --large takes the largest files that people bring instead, which must be read.
"""

import argparse
import bz2
import gzip
import io
import os
import random
import resource
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable
from pathlib import Path

MB = 1_000_000
Maker = Callable[[], bytes]


def repacked(document: object, changes: dict[str, tuple[bytes, bytes]]) -> bytes:
    """An Office file in which each named part has a text inserted after a mark."""
    document.save(plain := io.BytesIO())  # type: ignore[attr-defined]
    with zipfile.ZipFile(plain) as old, zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as new:
        for part in old.namelist():
            mark, text = changes.get(part, (b"", b""))
            new.writestr(part, old.read(part).replace(mark, mark + text, 1))
    return packed.getvalue()


def word(text: bytes, part: str = "word/document.xml", mark: bytes = b"<w:body>") -> bytes:
    import docx

    return repacked(docx.Document(), {part: (mark, text)})


def excel(rows: bytes = b"", strings: bytes = b"", styles: bytes = b"") -> bytes:
    import openpyxl

    content_type = b"application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"
    table = b'<Override PartName="/strings.xml" ContentType="%s"/>' % content_type
    changes = {
        "xl/worksheets/sheet1.xml": (b"<sheetData>", rows),
        "xl/styles.xml": (b'<cellXfs count="1">', styles),
        "[Content_Types].xml": (b'content-types">', table),
    }
    with zipfile.ZipFile(file := io.BytesIO(repacked(openpyxl.Workbook(), changes)), "a", zipfile.ZIP_DEFLATED) as book:
        book.writestr(
            "strings.xml", b'<sst xmlns="%s">%s</sst>' % (openpyxl.xml.constants.SHEET_MAIN_NS.encode(), strings)
        )
    return file.getvalue()


def zipped(content: bytes, copies: int = 1) -> bytes:
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for number in range(copies):
            archive.writestr(str(number), content)
    return file.getvalue()


def packed(unit: bytes, start: bytes = b"", compress: Callable[[bytes], bytes] = gzip.compress) -> bytes:
    """400 MB of `unit`."""
    return compress(start) + compress(unit * (MB // len(unit))) * 400


def sentence() -> bytes:
    return b"Tom " + b" ".join(b"w%x" % random.getrandbits(12) for _ in range(9)) + b"."


def thesis() -> bytes:
    look = b'<w:rPr><w:rFonts w:ascii="A" w:hAnsi="A" w:cs="A"/><w:sz w:val="24"/><w:lang w:val="en-GB"/></w:rPr>'
    run = b'<w:r w:rsidR="00A1" w:rsidRPr="00B2">' + look + b'<w:t xml:space="preserve">%s </w:t></w:r>'
    text = b"".join(b"<w:p>%s</w:p>" % b"".join(run % sentence() for _ in range(10)) for _ in range(5000))
    with zipfile.ZipFile(file := io.BytesIO(word(text)), "a") as archive:
        for number in range(90):
            archive.writestr(f"word/media/{number}.png", os.urandom(MB // 2))
    return file.getvalue()


def stories() -> bytes:
    cell = b'<c r="%c%d" s="0" t="s"><v>%d</v></c>'
    rows = (b"".join(cell % (65 + at, row + 1, 5 * row + at) for at in range(5)) for row in range(200_000))
    strings = b"".join(b"<si><t>%s</t></si>" % sentence() for _ in range(5 * 200_000))
    return excel(b"".join(b"<row>%s</row>" % row for row in rows), strings)


SMALL: dict[str, Maker] = {
    "paragraphs.docx": lambda: word(b"<w:p/>" * 16 * MB),
    "fewer-paragraphs.docx": lambda: word(b"<w:p/>" * 99_000),
    "attributes.docx": lambda: word(b'<w:p w:rsidR="%s"/>' % (b"0" * 9 * MB) * 5),
    "nested.docx": lambda: word(b"<w:sdt>" * 50_000 + b"</w:sdt>" * 50_000),
    "styles.docx": lambda: word(b"<w:style/>" * 4 * MB, "word/styles.xml", b"</w:docDefaults>"),
    "cells.xlsx": lambda: excel(b"<row>%s</row>" % (b"<c/>" * 200) * 120_000),
    "strings.xlsx": lambda: excel(strings=b"<si><t/></si>" * 7 * MB),
    "one-string.xlsx": lambda: excel(b'<row><c t="s"><v>0</v></c></row>' * 9000, b"<si><t>%s</t></si>" % (b"a " * MB)),
    "styles.xlsx": lambda: excel(styles=b"<xf/>" * 9 * MB),
    "far-cell.xlsx": lambda: excel(b'<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>'),
    "lists.json.gz": lambda: packed(b"[],", b'[{"text": "It grew. It fell."},'),
    "one-entry.json.gz": lambda: packed(b"[],", b'{"sentences": ['),
    "nested.json.gz": lambda: packed(b"[", b'{"sentences": '),
    "lists.jsonl.gz": lambda: packed(b"[]\n", b'{"text": "It grew. It fell."}\n'),
    "bare-lists.json.gz": lambda: packed(b"[],", b"["),
    "blank.txt.gz": lambda: packed(b"\n"),
    "blank.txt.bz2": lambda: packed(b"\r\n", compress=bz2.compress),
    "commas.csv.gz": lambda: packed(b","),
    "rows.csv.bz2": lambda: packed(b",,,\n", b"id,text\n", bz2.compress),
    "titles.txt.gz": lambda: packed(b"a\n\n\n"),
    "one-line.txt.gz": lambda: packed(b"a"),
    "one-passage.txt.gz": lambda: packed(b"a\n"),
    "nested.zip": lambda: zipped(zipped(b"\n" * 99 * MB)),
    "nested.gz": lambda: gzip.compress(packed(b"\n")),
    "parts.zip.gz": lambda: gzip.compress(zipped(b"", 100_000)),
    "trace.json": lambda: b'{"format":2,"runs":[' + b"[]," * 26 * MB + b"[]]}",
    "objects-trace.json": lambda: b'{"format":2,"runs":[' + b'{"a":[]},' * 700_000 + b"[]]}",
    "blank.md": lambda: b"It grew. It fell." + b"\n" * 990_000,
    "bullets.md": lambda: b"-\n" * 490_000,
    "brackets.md": lambda: b"It grew. " + b"[*" * 490_000,
    "one-word.txt": lambda: b"It grew. " + b"a" * 990_000,
    "table.md": lambda: b"|" * 9000 + b"\n" + b"|-" * 8999 + b"|\n" + b"|\n" * 9000,
}
LARGE: dict[str, Maker] = {"thesis.docx": thesis, "stories.xlsx": stories}


def ways_in() -> dict[str, Callable[[Path], object]]:
    """What each command and its page calls, up to where a model would be loaded."""
    import sentorder
    from sentorder.batch import _entries
    from sentorder.exercises import read_passages
    from sentorder.exercises.answers import answers_in_file
    from sentorder.options import Options
    from sentorder.text.corpus import read_corpus, read_passage, read_tasks

    def trace(path: Path) -> object:
        from sentorder.inspection import trace_file

        return trace_file.loads(path.read_bytes(), path.name)

    return {
        "order": lambda path: read_passage(path.open("rb"), path.name),
        "batch": lambda path: sum(1 for _ in _entries(path, path.name, "auto", lambda _: Options())),
        "evaluate": lambda path: sum(1 for _ in read_corpus(path, path.name)),
        "import": lambda path: len(read_tasks(path.read_bytes(), path.name).entries),
        "exercise": lambda path: read_passages(path.read_bytes(), path.name),
        "grade": lambda path: answers_in_file(path.read_bytes(), path.name),
        "score": lambda path: sentorder.open_document(path).passages(),
        "inspect": trace,
    }


def measure(path: Path, ways: list[str]) -> None:
    from sentorder import InputError

    for name, read in ways_in().items():
        if name in ways and not os.fork():
            try:
                outcome = f"read: {read(path)!r}"
            except InputError as error:
                outcome = str(error).removeprefix(path.name)
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024  # as Linux counts it
            print(f"| {path.name} | {name} | {time.process_time():.1f} | {peak:.0f} | {outcome[:70]} |", flush=True)
            os._exit(0)
        elif name in ways:
            os.wait()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", nargs="+", choices=[*SMALL, *LARGE], metavar="NAME")
    parser.add_argument("--large", action="store_true")
    parser.add_argument("--measure", type=Path, help=argparse.SUPPRESS)
    given = parser.parse_args()
    if path := given.measure:
        ways = ["import"] if path.name in LARGE else ["inspect"] if "trace" in path.name else [*ways_in()][:-1]
        measure(path, ways)
        return
    print("| File | Way in | Seconds | MB | Outcome |\n|---|---|---|---|---|", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        for name in given.only or (LARGE if given.large else SMALL):
            (path := Path(folder, name)).write_bytes((SMALL | LARGE)[name]())
            subprocess.run([sys.executable, __file__, "--measure", str(path)], check=True)


if __name__ == "__main__":
    main()
