"""What "Open…" makes of a file: a text to paste, or passages to choose from, or both."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from sentorder.errors import InputError
from sentorder.exercises.chapter import Chapter, read_chapter
from sentorder.files.opening import opened
from sentorder.text.corpus.reader import is_paste
from sentorder.text.limits import MAX_CHARACTERS, MAX_ITEMS, MIN_ITEMS
from sentorder.text.paste import Split, parse


def open_file(data: bytes, name: str, unit: Split) -> dict[str, Any]:
    """`text` is the whole, or None if that is too much to order. `passages` is empty if there is nothing to choose."""
    typed = _typed_text(data, name)
    if typed is not None and unit == "paragraphs" and _fits(typed, unit):
        return {"text": typed, "passages": [], "notes": []}
    try:
        chapter = read_chapter(data, name, unit)
    except InputError:
        if typed is None:
            raise
        chapter = Chapter([], [])  # the paste box shows best what is wrong
    in_order = sorted(chapter.passages, key=lambda passage: passage.number)
    whole = "\n\n".join(passage.text for passage in in_order) if typed is None else typed
    offered = [one for one in chapter.passages if MIN_ITEMS <= len(one.sentences) <= MAX_ITEMS]
    is_one = len(offered) < 2 or (typed is not None and _is_one_exercise(typed, chapter))
    if not offered or (is_one and (_fits(whole, unit) or len(in_order) == 1)):
        if len(whole) > MAX_CHARACTERS:
            raise InputError(f"{name} is longer than the limit of {MAX_CHARACTERS:,} characters. Order it in parts.")
        return {"text": whole, "passages": [], "notes": chapter.notes if typed is None else []}
    if unit == "paragraphs":  # the ranking and its reasons are about sentences
        offered = [replace(passage, reason="") for passage in in_order if passage in offered]
    passages = [
        {"text": one.text, "heading": one.heading, "place": one.place, "size": len(one.sentences), "reason": one.reason}
        for one in offered
    ]
    return {"text": whole if _fits(whole, unit) else None, "passages": passages, "notes": chapter.notes}


def _typed_text(data: bytes, name: str) -> str | None:
    """The file's text, if it is plain and could be pasted."""
    with opened(data, name) as content:
        text = None if isinstance(content, list) else content.read(MAX_CHARACTERS)
    return (
        "\n".join(text.splitlines())
        if text is not None and len(text) <= MAX_CHARACTERS and is_paste(text, name)
        else None
    )


def _fits(text: str, unit: Split) -> bool:
    with suppress(InputError):
        return len(parse(text, split=unit).items) <= MAX_ITEMS
    return False


def _is_one_exercise(text: str, chapter: Chapter) -> bool:
    """An exam question may have blank lines between its parts, and the rest of its parts are no prose."""
    with suppress(InputError):
        return bool(parse(text).labels) and sum(not passage.reason for passage in chapter.passages) < 2
    return False
