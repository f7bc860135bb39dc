"""JSON Lines, a JSON list of the same rows, and SIND's story-in-sequence file."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any

from sentorder.text.corpus_forms.rows import BadRow, Document, Lines, document, too_long, whole

_ROW = '{"sentences": ["First.", "Second."]}'
_PLACE = "worker_arranged_photo_order"


def reader_for(head: list[str]) -> Callable[[Lines], Iterator[Document | BadRow]] | None:
    start = "".join(head).lstrip()
    if re.match(r'\[\s*(?:[{"]|\]\s*$|\[\s*")', start):  # but "[male] went home." and "[ ] Stir." are prose
        return read_lines if len(head) > 1 and _parsed(head[0]) is not None else read_list
    if not start.startswith("{"):
        # JSON further down shows that the first line is a bad row, and no prose.
        return read_lines if re.search(r'(?m)^[ \t]*\{\s*"\w+"\s*:', start) else None
    if isinstance(first := _parsed(head[0]), dict):
        return read_sind if "annotations" in first and "sentences" not in first else read_lines
    return read_lines if re.search(r'"sentences"\s*:', start) else read_sind


def read_lines(lines: Lines) -> Iterator[Document | BadRow]:
    for line in whole(lines):
        if line.is_cut:
            yield too_long(line)
        elif (row := _parsed(line.text)) is not None:
            yield _document(line.number, row)
        elif line.text.strip():
            yield BadRow(line.number, f"not JSON. Each line should read like {_ROW}.")


def read_list(lines: Lines) -> Iterator[Document | BadRow]:
    for number, (line, row) in enumerate(_stream(lines, "item"), start=1):
        yield _document(line, row, f"document {number}")


def read_sind(lines: Lines) -> Iterator[Document | BadRow]:
    """A story's sentences may lie anywhere in the file, so they are kept until its end. Nothing else of it is."""
    stories: dict[str, dict[int, str]] = defaultdict(dict)
    spoilt: dict[str, BadRow] = {}  # a story that lacks a sentence is not passed off as whole
    line = 1
    for number, (line, entry) in enumerate(_stream(lines, "annotations.item"), start=1):
        for annotation in entry if isinstance(entry, list) else [entry]:
            named = annotation.get("story_id") if isinstance(annotation, dict) else None
            story = str(named) if isinstance(named, str | int) else None
            sentence = _sentence(annotation)
            if story is None or sentence is None:
                fault = f'annotation {number} needs a "story_id", a whole number as "{_PLACE}", and some "text".'
            elif sentence[0] in stories[story]:
                fault = f"annotation {number} is a second sentence {sentence[0]} of story {story}. Remove one."
            else:
                stories[story][sentence[0]] = sentence[1]
                continue
            spoilt.setdefault(story or f"annotation {number}", BadRow(line, fault))
    if not stories and not spoilt:
        raise BadRow(line, f'this JSON has no "annotations", as SIND has. Or give a line a document, like {_ROW}.')
    yield from spoilt.values()
    for story, sentences in stories.items():
        if story not in spoilt:
            yield document(line, [sentences[place] for place in sorted(sentences)], story)


def _sentence(annotation: Any) -> tuple[int, str] | None:
    """Its place and its text."""
    try:
        place, text = float(annotation[_PLACE]), annotation["text"].strip()
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError):
        return None
    return (int(place), text) if text and place.is_integer() else None


def _document(line: int, row: object, unnamed: str | None = None) -> Document | BadRow:
    fields = row if isinstance(row, dict) else {}
    sentences = fields.get("sentences")
    if not isinstance(sentences, list) or not all(isinstance(s, str) and s.strip() for s in sentences):
        return BadRow(line, f'"sentences" must be a list of non-empty strings, as in {_ROW}.')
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
