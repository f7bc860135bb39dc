"""JSON: a record a line or a list of them, as annotation tools write them too, and SIND's story-in-sequence file."""

import json
import re
from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from sys import intern
from typing import Any

from sentorder.errors import InputError
from sentorder.files.sheets import MAX_LINE_CHARACTERS, TOO_LONG, TextLine, whole
from sentorder.text.corpus.entries import HEAD_CHARACTERS, Entry, Scan, peek, refused
from sentorder.text.corpus.extras import filled
from sentorder.text.corpus.groups import Part, read_groups
from sentorder.text.corpus.names import columns_by_role, position_of, role_of, with_positions
from sentorder.text.corpus.prose import are_single_sentences

_ROW = '{"id": "a1", "sentences": ["First.", "Second."]}'
_WRAPPERS = ("data", "fields", "inputs", "row")  # Label Studio's, Argilla's two, and Hugging Face's
_SLICE = 4096  # bytes that are parsed before their depth is checked
_LONGEST_PATH = 1000
_SIND = "annotations.item"
_FEATURES = "features.item"  # Hugging Face describes the columns before the rows
_POSITION = "worker_arranged_photo_order"


def is_json(head: list[TextLine]) -> bool:
    """But "[male] went home." is prose. A record further down shows that the first line is a bad row."""
    start = "".join(line.text[:100] for line in head[:5])
    return (
        bool(re.match(r'\s*(?:\{|(?:\[\s*)+[{"]|\[\s*\]\s*$|\[\s*\[\s*\])', start))
        or _has_a_record(head)
        or any(line.text.startswith('[{"') for line in head[:5])
    )


def read_records(lines: Iterable[TextLine], head: list[TextLine], name: str, scan: Scan) -> Iterator[Entry]:
    first = head[0].text.strip()
    path = _path_of_records("\n".join(line.text[:HEAD_CHARACTERS] for line in head))
    is_whole = (one := _parsed(first)) is not None and (len(head) > 1 or not path or _is_task(one))
    is_bad_row = len(head) > 1 and not first.endswith(("[", "{", ",")) and not head[0].is_cut and _has_a_record(head)
    if is_whole or is_bad_row:
        return _entries(_read_lines(lines), scan)
    records = _stream(lines, path, name)
    if path == _SIND:
        return read_groups((part for place, one in records for part in _annotations(place, one)), scan)
    return _entries(records, scan)


def _read_lines(lines: Iterable[TextLine]) -> Iterator[tuple[str, Any]]:
    for number, text, is_cut in whole(lines):
        if is_cut:
            yield f"line {number}", InputError(TOO_LONG)
        elif (record := _parsed(text)) is not None:
            yield f"line {number}", record
        elif text.strip():
            yield f"line {number}", InputError(f"not JSON. Each line should read like {_ROW}.")


def _entries(records: Iterable[tuple[str, Any]], scan: Scan) -> Iterator[Entry]:
    head, records = peek(((place, _unwrapped(one)) for place, one in records), lambda one: len(str(one[1])))
    if names := _sentence_fields([one for _, one in head if isinstance(one, dict)], scan):
        return read_groups((_part(place, record, names) for place, record in records), scan)
    return (_entry(place, record, scan) for place, record in records)


def _sentence_fields(rows: list[dict[str, Any]], scan: Scan) -> list[str | None]:
    """The names of the id, the sentence, the position and the gold, if each record is one sentence."""
    names = list(dict.fromkeys(name for row in rows for name in row))[:100]
    cells = [[_cell(row.get(name)) for name in names] for row in rows]
    found, roles = columns_by_role(plain := with_positions(names, cells))
    language = scan.learn_language(row[at] for row in cells for at in found)
    texts = [*found, roles["text"]] if "text" in roles else found
    if len(found) != 1 or not all(are_single_sentences([row[at] for row in cells], language) for at in texts):
        return []
    is_named = role_of(plain[found[0]]) == "sentence"
    key = roles.get("key", roles.get("text") if is_named else None)
    is_grouped = key is not None and len({row[key] for row in cells}) <= len(rows) / 2
    columns = (key, found[0], roles.get("position"), roles.get("gold"))
    return (
        [None if at is None else names[at] for at in columns] if is_named or is_grouped or "position" in roles else []
    )


def _part(place: str, record: Any, names: list[str | None]) -> Part:
    if not isinstance(record, dict):
        raise InputError(f"The file, {place}: this row is not like the others, so a passage may lack a sentence.")
    key, sentence, position, gold = (_cell(record.get(name)) for name in names)
    return Part(place, key or 0, sentence, position, gold, others=_others(record, names))


def _others(record: dict[str, Any], used: Container[str | None]) -> dict[str, Any]:
    return filled((intern(name), value) for name, value in record.items() if name not in used)


def _cell(value: object) -> str:
    return "" if value is None else str(value).strip()


def _unwrapped(record: Any) -> Any:
    for name in _WRAPPERS if isinstance(record, dict) else ():
        if isinstance(inner := record.get(name), dict):
            return inner | {name: value for name, value in record.items() if value is not None and value is not inner}
        if isinstance(inner, str) and name == "data":  # doccano's
            return {"text": inner} | _others(record, ["data"])
    return record


def _is_task(record: Any) -> bool:
    """Rather than a wrapper of tasks."""
    return isinstance(record, dict) and any(role_of(name) == "text" for name in _unwrapped(record))


def _entry(place: str, record: Any, scan: Scan) -> Entry:
    if isinstance(record, InputError):
        return refused(place, str(record))
    if isinstance(record, list):
        return scan.entry(place, record)
    fields = record if isinstance(record, dict) else {}
    sentences, key, gold = _fields(tuple(fields))
    if not sentences:
        return refused(place, f'It has no "sentences" or "text". It should read like {_ROW}.')
    content = [fields[name] for name in sentences]
    while len(content) > 1 and not content[-1]:
        content.pop()
    name = "" if fields.get(key) is None else str(fields[key])
    others = _others(fields, [*sentences, key, gold])
    return scan.entry(place, content if len(sentences) > 1 else content[0], name, fields.get(gold), fields, others)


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
            yield Part(
                place, str(story), text.strip(), position, others=_others(fields, ["story_id", "text", _POSITION])
            )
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
            if len(path) > _LONGEST_PATH:
                break
            if re.fullmatch(r"(?:[^.]+\.)?item", path) and event in ("start_map", "start_array") and path != _FEATURES:
                return str(path)
    return ""


def _stream(lines: Iterable[TextLine], path: str, name: str) -> Iterator[tuple[str, Any]]:
    """The values under `path`, each with the line on which it ends. Nothing else of the file is kept."""
    import ijson

    events, found = ijson.sendable_list(), ijson.sendable_list()
    parser = ijson.parse_coro(events, use_float=True, multiple_values=True)
    builder = ijson.get_backend(ijson.backend).items_basecoro(found, path)
    number, count, held = 1, 0, 0
    try:
        for number, text, is_cut in lines:
            data = (text if is_cut else text + "\n").encode(errors="surrogateescape")
            for start in range(0, len(data), _SLICE):
                parser.send(piece := data[start : start + _SLICE])
                for event in events:
                    builder.send(event)
                at = events[-1][0] if events else path
                held = 0 if found or not at.startswith(path) else held + len(piece)
                if held > MAX_LINE_CHARACTERS or len(at) > _LONGEST_PATH:
                    raise InputError(
                        f"{name}, line {number}: this entry is nested too deeply, or is longer than the limit of "
                        f"{MAX_LINE_CHARACTERS:,} characters. Give each passage its own entry."
                    )
                for value in found:
                    count += 1
                    yield f"line {number}, entry {count}" if path else f"line {number}", value
                events.clear()
                found.clear()
        parser.close()
    except (ijson.JSONError, UnicodeError):
        raise InputError(
            f"{name}, line {number}: the JSON is broken or cut off here. Mend it, or copy the file again."
        ) from None
