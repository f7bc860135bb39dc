"""The rows of a file of predictions: JSON, a table, lines of indices, or any form that a corpus may have."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from sentorder.errors import InputError, shown
from sentorder.evaluation.metadata import as_text, is_prediction
from sentorder.files.opening import opened
from sentorder.files.sheets import Sheet, SheetRow, TextLine, best_separator, bounded, delimited, text_lines
from sentorder.text.corpus import Scan, read_entries
from sentorder.text.corpus.names import columns_by_role, plain_name

EXAMPLE = '{"id": "a1", "order": [2, 0, 1]}'

_HEAD_ROWS = 30
_NOT_OUTPUT = ("sentences", "items", "gold", "also", "suggestion", "labels", "shuffled")
_NUMBER = r"-?\d{1,9}"
_NUMBERS = re.compile(rf"[\s\[(]*+(?:{_NUMBER}(?!\d)[\s,;]*+)++[\s\])]*+")

Fields = dict[str, Any]  # of "id", "prediction", "order", "items", "sentences" and "unread", or else a "problem"


class Row(NamedTuple):
    """With an `order`, `sentences` are what the system was given, if the row has that. Without, they are its output."""

    place: str
    id: str = ""
    sentences: list[str] | None = None
    order: list[int] | None = None
    problem: str = ""
    is_unclear: bool = False  # whether `sentences`, beside an `order`, could be the input or the output
    unread: str = ""  # beside `sentences` alone, a field that could be the real output


def read_rows(path: Path, name: str, *, is_bounded: bool = False) -> list[Row]:
    """Once some rows have a prediction beside their sentences, the sentences of the others are no prediction."""
    found = list(bounded(_read_fields(path, name, is_bounded)))
    if not found:
        raise InputError(f"{name} has no predictions. Each line should read like {EXAMPLE}.")
    needed = "order" if any({"order", "sentences"} <= fields.keys() for _, fields in found) else ""
    needed = "prediction" if any("prediction" in fields for _, fields in found) else needed
    rows, scan = [], Scan()
    for place, fields in found:
        row = Row(place, as_text(fields["id"]) if "id" in fields else "")
        try:
            rows.append(_filled(row, fields, needed, scan))
        except InputError as error:
            rows.append(row._replace(problem=str(error)))
    return rows


def _filled(row: Row, fields: Fields, needed: str, scan: Scan) -> Row:
    def sentences(value: object) -> list[str] | None:
        if (entry := scan.entry(row.place, value or [])).problem:
            raise InputError(entry.problem)
        return entry.sentences or None

    if "problem" in fields:
        raise InputError(fields["problem"])
    if needed and needed not in fields:
        raise InputError(f'it has no "{needed}".')
    answer = fields.get("prediction", fields.get("order"))
    if answer is None and "sentences" not in fields:
        raise InputError(f'it has no "order" or "sentences". It should read like {EXAMPLE}.')
    if (order := _indices(answer)) is None:
        if answer is not None and "prediction" not in fields:
            raise InputError(f'"order" must list whole numbers, as in [2, 0, 1], not {shown(answer)}.')
        unread = "" if answer else fields.get("unread", "")
        return row._replace(sentences=sentences(answer or fields.get("sentences")) or [], unread=unread)
    given = sentences(fields.get("items", fields.get("sentences")))
    return row._replace(sentences=given, order=order, is_unclear=not {"items", "prediction"} & fields.keys())


def _indices(value: object) -> list[int] | None:
    """Of [2, 0, 1], [2.0, 0.0, 1.0], ["2", "0", "1"] or "2 0 1"."""
    text = " ".join(map(as_text, value)) if isinstance(value, list) else as_text(value)
    return [int(number) for number in re.findall(_NUMBER, text)] if _NUMBERS.fullmatch(text) else None


def _read_fields(path: Path, name: str, is_bounded: bool) -> Iterator[tuple[str, Fields]]:
    with opened(path, name, is_bounded=is_bounded) as content:
        sheets = content if isinstance(content, list) else []
        if not isinstance(content, list):
            lines = [line for line in bounded(text_lines(content)) if line.text.strip()]
            if all(_NUMBERS.fullmatch(line.text) for line in lines):
                yield from ((f"line {line.number}", {"order": line.text}) for line in lines)
                return
            if any(re.match(r'\s*(?:\[\s*)*(?:\{|\[\s*["\d])', line.text) for line in lines[:5]):
                yield from ((place, _named(value)) for place, value in _json_values(lines))
                return
            head = lines[:_HEAD_ROWS]
            separator = best_separator(head, lambda rows: (len(header.cells) if (header := _header(rows)) else 0,))
            sheets = [Sheet(list(delimited(lines, separator, head)), unit="line")]
        if tables := [(sheet, header) for sheet in sheets if (header := _header(list(sheet.rows)))]:
            yield from (row for table in tables for row in _table(*table))
            return
    for entry in read_entries(path, name, Scan(), is_bounded=is_bounded):
        fields = _named(entry.metadata) | _named({"id": entry.key, "sentences": entry.sentences})
        yield entry.place, {"problem": entry.problem} if entry.problem else fields


def _json_values(lines: list[TextLine]) -> Iterator[tuple[str, object]]:
    """Of a list of rows, of one row that is spread over lines, or of JSON Lines."""
    whole = _parsed("".join(line.text for line in lines))
    if isinstance(whole, list) and all(isinstance(value, dict | list) for value in whole):
        return ((f"entry {number}", value) for number, value in enumerate(whole, start=1))
    if whole is not None:
        return iter([(f"line {lines[0].number}", whole)])
    return ((f"line {line.number}", _parsed(line.text.strip().removesuffix(","))) for line in lines)


def _parsed(text: str) -> object:
    with suppress(ValueError, RecursionError):
        return json.loads(text)
    return None


def _header(rows: list[SheetRow]) -> SheetRow | None:
    """Of a table that has orders and no sentences."""
    named = (row for row in rows[:_HEAD_ROWS] if {"order", "prediction"} & _named(dict.fromkeys(row.cells, 1)).keys())
    return header if (header := next(named, None)) and not columns_by_role(header.cells)[0] else None


def _table(sheet: Sheet, header: SheetRow) -> Iterator[tuple[str, Fields]]:
    for row in sheet.rows:
        if row.number > header.number and row.cells != header.cells and (row.cells or row.problem):
            problem = row.problem or "it has more cells than the header." * (len(row.cells) > len(header.cells))
            fields = _named(dict(zip(header.cells, row.cells, strict=False)))
            if "id" in fields:
                fields["id"] = re.sub(r"^(\d+)\.0$", r"\1", fields["id"])  # as in a corpus
            yield sheet.place(row), fields | ({"problem": problem} if problem else {})


def _named(value: object) -> Fields:
    """The filled fields that we know, under our names. A bare list is an order, or the sentences."""
    if isinstance(value, list):
        return {"sentences" if _indices(value) is None else "order": value}
    if not isinstance(value, dict):
        return {"problem": f"not a JSON object. Each line should read like {EXAMPLE}."}
    filled = {name: one for name, one in value.items() if one not in (None, "", [])}
    names = ["prediction" if is_prediction(name) else plain_name(name) for name in filled]
    fields = dict(zip(names, filled.values(), strict=True))
    if names.count("prediction") > 1:
        return {"problem": "it has several fields of predictions. Keep one."}
    known: Fields = {name: fields[name] for name in ("prediction", "order", "items", "sentences") if name in fields}
    if "text" in fields:
        known.setdefault("sentences", fields["text"])
    size = len(known["sentences"]) if isinstance(known.get("sentences"), list) else 0
    for name, one in fields.items():
        if name not in _NOT_OUTPUT and isinstance(one, list) and len(one) == size:
            known["unread"] = name
    key = columns_by_role(list(filled))[1].get("key")
    return known if key is None else known | {"id": [*filled.values()][key]}
