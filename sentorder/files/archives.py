"""Zip files, which may unpack to far more than their size. A part is measured before anything parses it."""

import io
import posixpath
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any
from xml.etree import ElementTree

from sentorder.errors import InputError

SIGNATURE = b"PK\x03\x04"
MAX_BYTES = 100_000_000
MAX_UNPACKED_BYTES = 300_000_000
MAX_PARTS = 10_000
MAX_ELEMENTS = 20_000_000  # with attributes. A workbook of 200,000 stories has 12 million
MAX_TREE_ELEMENTS = 2_000_000  # of a part that is held whole. A thesis of 500 pages has under one million
MAX_TREE_BYTES = 50_000_000

# What so many packed bytes may hold. Real files stay under a fifth of it, and the default styles within the allowance.
_ELEMENTS_A_BYTE, _FREE_ELEMENTS = 20, 200_000
_BYTES_A_BYTE, _FREE_BYTES = 500, 5_000_000
_BLOCK_BYTES = 1_000_000


def check_size(size: int, limit: int, name: str) -> None:
    if size > limit:
        raise InputError(f"{name} unpacks to more than the limit of {limit // 10**6} MB. Split it.")


@contextmanager
def naming_damage(name: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception:  # the libraries raise a dozen kinds of error for a damaged file
        raise InputError(
            f"{name} is damaged or cut off. Open it in the program that made it and save it again."
        ) from None


class Archive:
    """`open` and `read` are for XML, and stand in for those of a ZipFile. Parts that nobody asks for may be broken."""

    def __init__(self, data: bytes, name: str) -> None:
        if len(data) > MAX_BYTES or data.count(b"PK\x01\x02") > MAX_PARTS:
            raise InputError(
                f"{name} is larger than the limit of {MAX_BYTES // 10**6} MB or {MAX_PARTS:,} parts. "
                "Split it, or remove its pictures."
            )
        with naming_damage(name):
            self.zip = zipfile.ZipFile(io.BytesIO(data))
            parts = self.zip.infolist()
            if any(part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for part in parts):
                raise zipfile.BadZipFile  # the other methods unpack without bound
        check_size(sum(part.file_size for part in parts), MAX_UNPACKED_BYTES, name)
        self.name, self._elements = name, 0
        self.parts = [part.filename for part in parts if not (part.is_dir() or part.filename.startswith("__MACOSX/"))]
        self.main_part = self.links("").get("officeDocument")

    def open(self, part: str, limit: int = MAX_ELEMENTS) -> IO[bytes]:
        info, elements, end = self.zip.getinfo(part), 0, b""
        is_filler = info.file_size > _FREE_BYTES + _BYTES_A_BYTE * info.compress_size
        with self.zip.open(part) as stream:
            while not is_filler and (block := stream.read(_BLOCK_BYTES)):
                if b"<!ENTITY" in end + (block := block.replace(b"\0", b"")):
                    raise zipfile.BadZipFile  # entities multiply text, and Office writes none
                elements, end = elements + block.count(b"<") - block.count(b"</") + block.count(b"="), block[-8:]
                is_filler = elements > _FREE_ELEMENTS + _ELEMENTS_A_BYTE * info.compress_size
        self._elements += elements
        if is_filler or elements > limit or self._elements > MAX_ELEMENTS:
            raise InputError(
                f"{self.name} holds more paragraphs, cells or formatting than the limit. "
                "Remove the empty ones, split it, or save it as text or CSV."
            )
        return self.zip.open(part)

    def read(self, part: str) -> bytes:
        check_size(size := self.zip.getinfo(part).file_size, MAX_TREE_BYTES, self.name)
        with self.open(part, MAX_TREE_ELEMENTS) as stream:
            return stream.read(size)

    def links(self, part: str) -> dict[str, str]:
        """The parts to which an Office file, or a part of it, leads, by their kind, such as "styles"."""
        folder, file = posixpath.split(part)
        links: list[Any] = []
        with unless_broken():
            links = list(ElementTree.fromstring(self.read(posixpath.join(folder, "_rels", f"{file}.rels"))))
        if not part and any("purl.oclc.org/ooxml" in link.get("Type", "") for link in links):
            raise InputError(
                f"{self.name} is in Strict Open XML, which cannot be read. "
                "Save it with the type “Word Document (.docx)” or “Excel Workbook (.xlsx)”."
            )
        paths = ((link.get("Type", ""), posixpath.join("/", folder, link.get("Target", ""))) for link in links)
        return {posixpath.basename(kind): posixpath.normpath(path).lstrip("/") for kind, path in paths}


@contextmanager
def unless_broken() -> Iterator[None]:
    """For a part that holds no text, and so can be done without."""
    try:
        yield
    except Exception as error:
        if isinstance(error, InputError):
            raise
