"""The documents that a recipe names."""

from pathlib import Path

from sentorder.errors import InputError
from sentorder.text.corpus import read_corpus

Paragraphs = list[list[str]]  # a document: each paragraph's sentences


def corpus_files(folder: Path, name: str) -> list[Path]:
    """In a file's name, * stands for anything."""
    path = folder / name
    files = [path] if path.is_file() else sorted(path.parent.glob(path.name))
    if not files:
        raise InputError(f"The corpus {path} does not exist. Name the corpora's folder with --data.")
    return files


def read_documents(folder: Path, name: str) -> list[Paragraphs]:
    entries = (entry for file in corpus_files(folder, name) for entry in read_corpus(file))
    documents = [entry.paragraphs or [entry.sentences] for entry in entries if len(entry.sentences) > 1]
    if not documents:
        raise InputError(f"{folder / name} has no document of two or more sentences to train on.")
    return documents
