"""A worksheet as JSON, with the very shuffles that it prints. The file, the routes and the page share this shape."""

import json
import re
from dataclasses import fields
from typing import Any

from sentorder.errors import InputError, check_format, shown
from sentorder.exercises.exercise import CueNote, Exercise
from sentorder.exercises.worksheet import MAX_EXERCISES, Standard, Worksheet, check_number
from sentorder.files.decoding import decoded

MARK = "sentorder_set"  # its value is the format's number
FORMAT = 1
MAX_SET_BYTES = 5_000_000

_NUMBERS = re.compile(r"\[\n[\s\d,]+\]")


def is_set(data: bytes) -> bool:
    """Also one that is damaged, or was saved again as UTF-16."""
    return bool(re.search(rf'"{MARK}"\s*:'.encode(), data[:MAX_SET_BYTES].replace(b"\0", b"")))


def open_set(data: bytes, name: str = "The file") -> Worksheet:
    """From the bytes of a file called `name`, as `export(worksheet, "set")` writes it."""
    if not isinstance(data, bytes):
        raise InputError(f"Give the bytes of the set's file, not {shown(data)}.")
    if not is_set(data):
        raise InputError(f"{name} is not a saved set. Open it as passages.")
    if len(data) > MAX_SET_BYTES:
        raise InputError(f"{name} is larger than the limit of {MAX_SET_BYTES // 10**6} MB for a set.")
    text = decoded(data, name).read()
    try:
        found = json.loads(text)
    except (ValueError, RecursionError) as error:
        where = f" near line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
        raise InputError(f"{name} is a set, but is damaged or cut off{where}. Mend it, or use a copy.") from None
    if isinstance(found, dict):
        _check_format(found, name)
    try:
        return from_json(found)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def set_file(sheet: Worksheet) -> bytes:
    """A sentence a line, so that it can be read and edited."""
    text = json.dumps(to_json(sheet), ensure_ascii=False, indent=2)
    return _NUMBERS.sub(lambda numbers: "".join(numbers[0].split()), text).encode() + b"\n"


def to_json(sheet: Worksheet) -> dict[str, Any]:
    settings = {field.name: getattr(sheet, field.name) for field in fields(sheet)[1:]}
    typed = {name: "" if isinstance(value, Standard) else value for name, value in settings.items()}
    exercises = [
        exercise_json(exercise) | {"shuffles": list(map(vars, shuffles))}
        for exercise, shuffles in zip(sheet.exercises, sheet.shuffles, strict=True)
    ]
    return {MARK: FORMAT, **typed, "exercises": exercises}


def exercise_json(exercise: Exercise) -> dict[str, Any]:
    notes = [vars(note) if isinstance(note, CueNote) else note for note in exercise.notes]
    parts = {name: getattr(exercise, name) for name in ("title", "sentences", "given", "accepted")}
    parts |= {"prefixes": exercise.prefixes} if exercise.prefixes else {}
    return parts | {"notes": notes, "shuffles": list(map(vars, exercise.shuffles))}


def from_json(found: Any) -> Worksheet:
    """Only "exercises" is needed, and in each of them only "sentences"."""
    settings = _parts(found, Worksheet, "The set", MARK)
    _check_format(found, "The set")
    if not isinstance(listed := settings.pop("exercises"), list):
        raise InputError(f"exercises must be a list, not {shown(listed)}.")
    check_number("number of exercises", len(listed), 1, MAX_EXERCISES)
    exercises = []
    for number, one in enumerate(listed, start=1):
        try:
            exercises.append(exercise_from_json(one))
        except InputError as error:
            raise InputError(f"Exercise {number}: {error}") from None
    return Worksheet(exercises, **settings)


def exercise_from_json(found: Any) -> Exercise:
    parts = _parts(found, Exercise, "An exercise")
    if not isinstance(parts["sentences"], list | tuple):
        raise InputError(f"sentences must be a list, not {shown(parts['sentences'])}.")
    return Exercise(**{name: value for name, value in parts.items() if value is not None})


def _parts(found: Any, kind: type, what: str, *others: str) -> dict[str, Any]:
    """The arguments of a dataclass, of which the first is needed."""
    if not isinstance(found, dict):
        raise InputError(f"{what} must be an object, not {shown(found)}.")
    known = [field.name for field in fields(kind)]
    if unknown := [name for name in found if name not in (*known, *others)]:
        raise InputError(f"Unknown option {shown(unknown[0])}. Choose from: {', '.join(known)}.")
    if known[0] not in found:
        raise InputError(f'Give "{known[0]}": it is missing.')
    return {name: found[name] for name in known if name in found}


def _check_format(found: dict[str, Any], name: str) -> None:
    check_number("set's format", number := found.get(MARK, FORMAT), 1, 999_999)
    check_format(name, number, FORMAT)
