"""Knowing our own exports when they come back as passages. Their sentences are shuffled, and would make nonsense.

A worksheet carries no hidden copy of its set: a teacher who deletes the key's page must be rid of the answers.
"""

import re
from functools import cache

from sentorder.errors import InputError
from sentorder.exercises.languages import in_any_language
from sentorder.exercises.sets import is_set
from sentorder.files import archives
from sentorder.files.opening import opened
from sentorder.files.sheets import PRINTED_LINE

_READ_CHARACTERS = 200_000
_PAGE = re.compile(r"""(?is)\s*<!doctype html>.{0,600}content="default-src 'none'; .*<li\b""")
_QUIZ = re.compile(r'(?s)\s*<\?xml.{0,200}<question type="ordering">')
_FIRST_SENTENCE = re.compile(r"(?m)^\W*[A1]\s")


def refuse_own_files(data: bytes, name: str) -> None:
    if is_set(data):
        raise InputError(f"{name} is a saved set, not a text. Open it as a set, or in Python with open_set.")
    if data.startswith(archives.SIGNATURE):
        archive = archives.Archive(data, name)
        with archives.naming_damage(name):
            is_word = (archive.main_part or "").startswith("word/") and archive.main_part in archive.parts
            has_boxes = is_word and b'w:val="AnswerBox"' in archive.read(archive.main_part or "")
        if has_boxes or {"h5p.json", "imsmanifest.xml"} & {*archive.parts}:
            raise _exported(name)
        if len(archive.parts) > 1:
            return
    with opened(data, name) as content:
        if isinstance(content, list):
            printed = (row for sheet in content if sheet.unit == PRINTED_LINE for row in sheet.rows)
            text = "\n".join(" ".join(row.cells) or row.heading for row in printed)
        else:
            text = next(iter(content), "")
    refuse_worksheet_text(text[:_READ_CHARACTERS], name)


def refuse_worksheet_text(text: str, name: str) -> None:
    """For a page's source, or the text of a worksheet that was copied or printed to a file."""
    if _PAGE.match(text) or _QUIZ.match(text) or (_boxes().search(text) and _FIRST_SENTENCE.search(text)):
        raise _exported(name)


@cache
def _boxes() -> re.Pattern[str]:
    return re.compile(rf"(?m)^[ \t]*{in_any_language('right_order')}\s?:[ \tA-Z\d]*\r?$")


def _exported(name: str) -> InputError:
    return InputError(
        f"{name} is a finished worksheet or quiz, not passages in their true order. "
        "Open the set that you saved, or the passages that it was made from. To grade it, you can also type its key."
    )
