"""JSON files that carry the number of their format."""

import json
import os
from pathlib import Path
from typing import Any

from sentorder.errors import ModelError, check_format

FORMAT_VERSION = 1


def read_json(path: Path) -> dict[str, Any]:
    try:
        fields = json.loads(path.read_bytes())
        check_format(path, fields.pop("format"), FORMAT_VERSION, ModelError)
    except (OSError, ValueError, TypeError, KeyError, AttributeError) as error:
        raise ModelError(f"{path} cannot be read. Restore it, or delete it.") from error
    return fields


def write_json(path: Path, fields: dict[str, Any]) -> None:
    partial = path.with_suffix(".partial")
    with partial.open("w", encoding="utf-8") as file:
        json.dump({"format": FORMAT_VERSION, **fields}, file, indent=2)
        file.flush()
        os.fsync(file.fileno())
    partial.replace(path)
