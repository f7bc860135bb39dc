"""JSON: a record a line, a list of records, and SIND's story-in-sequence file."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any

from sentorder.errors import InputError
from sentorder.files.sheets import TOO_LONG, TextLine, whole
from sentorder.text.corpus.entries import HEAD_CHARACTERS, Entry, Scan, refused
from sentorder.text.corpus.groups import Part, position_of, read_groups
from sentorder.text.corpus.names import columns_by_role, role_of

_ROW = '{"id": "a1", "sentences": ["First.", "Second."]}'
_SIND = "annotations.item"
_POSITION = "worker_arranged_photo_order"


def is_json(head: list[TextLine]) -> bool:
    """But "[male] went home." is prose. A record further down shows that the first line is a bad row."""
    start = "".join(line.text[:100] for line in head[:5])
    return bool(re.match(r'\s*(?:\{|(?:\[\s*)+[{"]|\[\s*\]\s*$)', start)) or _has_a_record(head)


def read_records(lines: Iterable[TextLine], head: list[TextLine], name: str, scan: Scan) -> Iterator[Entry]:
    first = head[0].text.strip()
    path = _path_of_records("\n".join(line.text[:HEAD_CHARACTERS] for line in head))
    is_whole = _parsed(first) is not None and (len(head) > 1 or not path)
    is_bad_row = len(head) > 1 and not first.endswith(("[", "{", ",")) and not head[0].is_cut and _has_a_record(head)
    if is_whole or is_bad_row:
        return _read_lines(lines, scan)
    records = _stream(lines, path, name)
    if path == _SIND:
        return read_groups((part for place, one in records for part in _annotations(place, one)), scan)
    return (_entry(place, record, scan) for place, record in records)


def _read_lines(lines: Iterable[TextLine], scan: Scan) -> Iterator[Entry]:
    for number, text, is_cut in whole(lines):
        if is_cut:
            yield refused(f"line {number}", TOO_LONG)
        elif (record := _parsed(text)) is not None:
            yield _entry(f"line {number}", record, scan)
        elif text.strip():
            yield refused(f"line {number}", f"not JSON. Each line should read like {_ROW}.")


def _entry(place: str, record: Any, scan: Scan) -> Entry:
    if isinstance(record, list):
        return scan.entry(place, record)
    fields = record if isinstance(record, dict) else {}
    if isinstance(fields.get("data"), dict):  # Label Studio's
        fields = fields["data"] | fields
    sentences, key, gold = _fields(tuple(fields))
    if not sentences:
        return refused(place, f'It has no "sentences" or "text". It should read like {_ROW}.')
    content = [fields[name] for name in sentences]
    while len(content) > 1 and not content[-1]:
        content.pop()
    name = "" if fields.get(key) is None else str(fields[key])
    return scan.entry(place, content if len(sentences) > 1 else content[0], name, fields.get(gold))


@lru_cache(64)
def _fields(names: tuple[str, ...]) -> tuple[list[str], str | None, str | None]:
    """The names of the sentences, the id and the gold order. A record is a passage, so its "line" is no sentence."""
    listed = [at for at, name in enumerate(names) if name == "sentences"]
    sentences, roles = columns_by_role([name if role_of(name) != "sentence" else "" for name in names], listed)
    named = {role: names[at] for role, at in roles.items()}
    return [names[at] for at in sentences], named.get("key"), named.get("gold")


def _annotations(place: str, value: Any) -> Iterator[Part]:
    for annotation in value if isinstance(value, list) else [value]:
        fields = annotation if isinstance(annotation, dict) else {}
        story, text, position = fields.get("story_id"), fields.get("text"), str(fields.get(_POSITION))
        if story is not None and isinstance(text, str) and position_of(position) is not None:
            yield Part(place, str(story), text.strip(), position)
        else:
            problem = f'an annotation needs a "story_id", a number as "{_POSITION}", and some "text".'
            yield Part(place, str(story), "", problem=problem)


def _has_a_record(head: list[TextLine]) -> bool:
    return any(re.match(r'\{\s*"', line.text) and _parsed(line.text) for line in head)


def _parsed(text: str) -> Any:
    try:
        return json.loads(text.strip().removesuffix(","))
    except (ValueError, RecursionError):
        return None


def _path_of_records(start: str) -> str:
    """In ijson's terms: "item" in a list, "data.item" in {"data": [...]}, and "" if they stand by themselves."""
    import ijson

    with suppress(ijson.JSONError, UnicodeError):
        for path, event, value in ijson.parse(start.encode(errors="replace"), buf_size=64):
            if path == "" and value in ("images", "albums", "annotations"):
                return _SIND
            if path == "" and event == "map_key" and role_of(value) in ("text", "item"):
                break
            if re.fullmatch(r"(?:[^.]+\.)?item", path) and event in ("start_map", "start_array"):
                return str(path)
    return ""


def _stream(lines: Iterable[TextLine], path: str, name: str) -> Iterator[tuple[str, Any]]:
    """The values under `path`, each with the line on which it ends. Nothing else of the file is kept."""
    import ijson

    found = ijson.sendable_list()
    parser = ijson.items_coro(found, path, use_float=True, multiple_values=True)
    number, count = 1, 0
    try:
        for number, text, is_cut in lines:
            parser.send((text if is_cut else text + "\n").encode(errors="surrogateescape"))
            for value in found:
                count += 1
                yield f"line {number}, entry {count}" if path else f"line {number}", value
            found.clear()
        parser.close()
    except (ijson.JSONError, UnicodeError):
        raise InputError(
            f"{name}, line {number}: the JSON is broken or cut off here. Mend it, or copy the file again."
        ) from None
