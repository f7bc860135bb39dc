"""Filling in the templates, where every value is escaped, and packing files."""

import io
from collections.abc import Mapping
from functools import cache
from typing import TYPE_CHECKING
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from sentorder.exercises.worksheet import Worksheet

if TYPE_CHECKING:
    from jinja2 import Environment


def render(template: str, sheet: Worksheet, **values: object) -> bytes:
    return _environment().get_template(template).render(values, sheet=sheet, say=sheet.phrases).encode()


def zipped(files: Mapping[str, bytes]) -> bytes:
    stream = io.BytesIO()
    with ZipFile(stream, "w") as archive:
        for name, content in files.items():
            archive.writestr(ZipInfo(name), content, ZIP_DEFLATED)
    return stream.getvalue()


@cache
def _environment() -> "Environment":
    from jinja2 import Environment, PackageLoader, StrictUndefined

    return Environment(
        loader=PackageLoader("sentorder.exercises.formats"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
