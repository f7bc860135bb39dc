"""Tasks from JSON Lines, or from one JSON list."""

import json
import re
from collections.abc import Iterator

from sentorder.errors import InputError
from sentorder.text.task_files.found import Found
from sentorder.text.task_files.names import item_rank, plain_name, role_of

_ROW = '{"id": "a1", "sentences": ["First.", "Second."]}'
_GAP = re.compile(r"[\s,\x1e]*")


def looks_like_json(text: str) -> bool:
    return bool(re.match(r'\s*(?:\[\s*)*(?:\{\s*"|\[\s*")', text))


def add_records(found: Found, text: str, name: str) -> None:
    for place, value in _values(text, name):
        if isinstance(value, dict) and not _content(value):  # {"data": [...]}
            value = next((inner for inner in value.values() if _is_list_of_rows(inner)), value)
        if _is_list_of_rows(value):
            assert isinstance(value, list)
            for number, record in enumerate(value, start=1):
                _add(found, f"entry {number}", record)
        else:
            _add(found, place, value)


def _values(text: str, name: str) -> Iterator[tuple[str, object]]:
    """A value may span lines, as after pretty-printing."""
    decoder, end, counted, line = json.JSONDecoder(), 0, 0, 1
    line_end = "\n" if "\n" in text else "\r"
    while (gap := _GAP.match(text, end)) and (start := gap.end()) < len(text):
        line, counted = line + text.count(line_end, counted, start), start
        try:
            value, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            line = getattr(error, "lineno", line) if text[start] == "[" else line
            raise InputError(f"{name}, line {line}: not JSON. Each line should read like {_ROW}.") from None
        yield f"line {line}", value


def _is_list_of_rows(value: object) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict | list)


def _content(record: dict[str, object]) -> object:
    fields = {plain_name(name): value for name, value in record.items() if role_of(name) == "text" and value}
    items = [record[name] for name in sorted(record, key=item_rank) if role_of(name) == "item" and record[name]]
    return fields.get("sentences") or fields.get("items") or items or next(iter(fields.values()), None)


def _add(found: Found, place: str, record: object) -> None:
    if isinstance(record, list):
        found.add(place, record)
    elif not isinstance(record, dict) or not (content := _content(record)):
        found.refuse(place, f'It has no "sentences" or "text". It should read like {_ROW}.')
    else:
        # Where several fields have one role, the shortest name wins: "id" over "doc_id".
        fields = {role_of(name): record[name] for name in sorted(record, key=len, reverse=True)}
        key = fields.get("key")
        found.add(place, content, "" if key is None else str(key), fields.get("gold"))
