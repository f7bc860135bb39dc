"""The documents that a recipe names."""

import bz2
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from pydantic import Field, TypeAdapter

from sentorder.errors import InputError
from sentorder.text.corpus import read_corpus

Paragraphs = list[list[str]]  # a document: each paragraph's sentences

_ROW: TypeAdapter[Paragraphs] = TypeAdapter(list[Annotated[list[str], Field(min_length=1)]])


def corpus_files(folder: Path, name: str) -> list[Path]:
    """In a file's name, * stands for anything."""
    path = folder / name
    files = [path] if path.is_file() else sorted(path.parent.glob(path.name))
    if not files:
        raise InputError(f"The corpus {path} does not exist. Name the corpora's folder with --data.")
    return files


def read_documents(folder: Path, name: str) -> list[Paragraphs]:
    documents = [one for file in corpus_files(folder, name) for one in _documents(file) if sum(map(len, one)) > 1]
    if not documents:
        raise InputError(f"{folder / name} has no document of two or more sentences to train on.")
    return documents


def _documents(file: Path) -> Iterator[Paragraphs]:
    if file.suffix != ".bz2":
        yield from ([document.sentences] for document in read_corpus(file))
        return
    try:
        with bz2.open(file, "rt", encoding="utf-8-sig") as lines:
            yield from (_ROW.validate_json(line) for line in lines if line.strip())
    except (OSError, EOFError, ValueError):
        raise InputError(
            f"{file} is damaged, or its lines are not JSON lists of paragraphs, each a list of sentences."
        ) from None
