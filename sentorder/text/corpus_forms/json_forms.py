"""JSON Lines, a JSON list of the same rows, and SIND's story-in-sequence file."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any

from sentorder.text.corpus_forms.rows import BadRow, Document, Lines, document, filled

_ROW = '{"sentences": ["First.", "Second."]}'
_PLACE = "worker_arranged_photo_order"


def reader_for(head: list[str]) -> Callable[[Lines], Iterator[Document]] | None:
    start = "".join(head).lstrip()
    if re.match(r'\[\s*(?:[{"\]]|\[\s*")', start):  # but "[male] went home." is prose
        return read_lines if len(head) > 1 and _parsed(head[0]) is not None else read_list
    if not start.startswith("{"):
        # JSON further down shows that the first line is a bad row, and no prose.
        return read_lines if re.search(r'(?m)^[ \t]*\{\s*"\w+"\s*:', start) else None
    if isinstance(first := _parsed(head[0]), dict):
        return read_sind if "annotations" in first and "sentences" not in first else read_lines
    return read_lines if re.search(r'"sentences"\s*:', start) else read_sind


def read_lines(lines: Lines) -> Iterator[Document]:
    for line in filled(lines):
        if (row := _parsed(line.text)) is None:
            raise BadRow(line.number, f"not JSON. Each line should read like {_ROW}.")
        yield _document(line.number, row)


def read_list(lines: Lines) -> Iterator[Document]:
    for number, (line, row) in enumerate(_stream(lines, "item"), start=1):
        yield _document(line, row, f"document {number}")


def read_sind(lines: Lines) -> Iterator[Document]:
    """A story's sentences may lie anywhere in the file, so they are kept until its end. Nothing else of it is."""
    stories: dict[str, dict[int, str]] = defaultdict(dict)
    line = 1
    for number, (line, entry) in enumerate(_stream(lines, "annotations.item"), start=1):
        for annotation in entry if isinstance(entry, list) else [entry]:
            story, place, text = _annotation(annotation, line, number)
            if place in stories[story]:
                raise BadRow(line, f"annotation {number} is a second sentence {place} of story {story}. Remove one.")
            stories[story][place] = text
    if not stories:
        raise BadRow(line, f'this JSON has no "annotations", as SIND has. Or give a line a document, like {_ROW}.')
    for story, sentences in stories.items():
        yield document(line, [sentences[place] for place in sorted(sentences)], story)


def _annotation(fields: Any, line: int, number: int) -> tuple[str, int, str]:
    try:
        story, place, text = fields["story_id"], float(fields[_PLACE]), fields["text"].strip()
        if text and place.is_integer() and isinstance(story, str | int):
            return str(story), int(place), text
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError):
        pass
    raise BadRow(line, f'annotation {number} needs a "story_id", a whole number as "{_PLACE}", and some "text".')


def _document(line: int, row: object, unnamed: str | None = None) -> Document:
    fields = row if isinstance(row, dict) else {}
    sentences = fields.get("sentences")
    if not isinstance(sentences, list) or not all(isinstance(s, str) and s.strip() for s in sentences):
        raise BadRow(line, f'"sentences" must be a list of non-empty strings, as in {_ROW}.')
    return document(line, sentences, fields.get("id", unnamed))


def _parsed(text: str) -> Any:
    try:
        return json.loads(text.strip())
    except (ValueError, RecursionError):
        return None


def _stream(lines: Lines, prefix: str) -> Iterator[tuple[int, Any]]:
    """The values under `prefix`, each with the line on which it ends."""
    import ijson

    found = ijson.sendable_list()
    parser = ijson.items_coro(found, prefix, use_float=True)
    number = 1
    try:
        for number, text, _ in lines:
            if text:  # to the parser, nothing means the end
                parser.send(text.encode())
            yield from ((number, value) for value in found)
            found.clear()
        parser.close()
    except (ijson.JSONError, UnicodeError):
        raise BadRow(number, "the JSON is broken or cut off here. Mend it, or copy the file again.") from None
