"""A draft of any format, its check, and its saved copy."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from math import ceil
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sentorder.documents.blocks import Block, Moved, Rewritten, Source, has_stop
from sentorder.documents.limits import MAX_BYTES
from sentorder.documents.passages import Paragraph, Rearrangeable, Section
from sentorder.documents.prose import Prose
from sentorder.documents.sources import read_source
from sentorder.documents.text_source import TextSource
from sentorder.errors import InputError
from sentorder.files.opening import open_binary
from sentorder.text.language import language_of
from sentorder.text.limits import MAX_CHARACTERS, MAX_ITEMS, check_characters
from sentorder.text.sentences import ends_sentence

if TYPE_CHECKING:
    from sentorder.decoding.draft import DraftCheck, Move
    from sentorder.orderer import Orderer

_PART_SIZE = 20  # of a paragraph or a section that is too long to check at once
_REFERENCES = re.compile(r"[\W\d]*(?:references|bibliography|works cited|sources)\W*", re.IGNORECASE)


@dataclass(frozen=True)
class Finding:
    passage: Rearrangeable  # a Paragraph or a Section
    check: "DraftCheck"

    def accept(self, move: "Move | None" = None) -> None:
        """Make one of `check.moves`; by default the best, if there is any. They are alternatives, so only one."""
        if move := move or next(iter(self.check.moves), None):
            if self.passage.items != list(self.check.items):
                raise InputError(f"{self.passage.name} has changed since it was checked. Check it again.")
            self.passage.move(move.item, move.to)

    def to_dict(self) -> dict[str, Any]:
        return {"name": self.passage.name, **self.check.to_dict()}


class Document:
    """Made by `open_document` or `read_document`. `paragraphs` and `sections` stay listed in their original order."""

    def __init__(self, data: bytes, source: Source, name: str, path: Path | None = None) -> None:
        self._data, self._source, self._path = data, source, path
        self.name, self.format, self.words, self.blocks = name, source.format, source.words, source.blocks
        self.paragraphs: list[Paragraph] = []
        self.notes: list[str] = []
        _hold_broken_sentences(self.blocks)
        prose = list(_prose_blocks(self.blocks))
        language = language_of(" ".join(block.text for block in prose))
        self._parts = {block: self._add_paragraphs(block, language_of(block.text, language)) for block in prose}
        self.sections = list(self._sections())

    def passages(self, *, paragraph_order: bool = False) -> list[Rearrangeable]:
        """What `check` looks at. Where no paragraph has two sentences, that is the paragraphs' order."""
        paragraphs = [paragraph for paragraph in self.paragraphs if paragraph.can_be_checked]
        sections = [section for section in self.sections if section.can_be_checked]
        if not paragraphs and not sections:
            raise InputError(
                f"{self.name} has no paragraph of two sentences or more. "
                "Headings, lists, tables, quotations and code are not checked."
            )
        return [*paragraphs, *(sections if paragraph_order or not paragraphs else [])]

    def check(self, orderer: "Orderer", *, paragraph_order: bool = False) -> Iterator[Finding]:
        """A finding for each passage, as soon as it is ready. To cancel, leave the loop.

        With `paragraph_order`, the `orderer` then checks the order of each section's paragraphs too.
        """
        passages = self.passages(paragraph_order=paragraph_order)
        return (Finding(passage, passage.check(orderer)) for passage in passages)

    @property
    def text(self) -> str:
        """As it now stands. Of a Word file, only the words."""
        rewritten, moved = self._changes()
        if isinstance(self._source, TextSource):
            return self._source.text(rewritten, moved)
        blocks = [moved.get(block, block) for block in self.blocks]
        texts = ("".join(a.text for a in rewritten[b]).strip() if b in rewritten else b.text for b in blocks)
        return "\n\n".join(filter(None, texts))

    def to_bytes(self) -> bytes:
        changes = self._changes()
        return self._source.write(*changes) if any(changes) else self._data

    def save(self, path: str | Path, *, overwrite: bool = False) -> None:
        """Write a copy to `path`. `overwrite` may replace an earlier copy, but never the original."""
        path, data = Path(path).expanduser(), self.to_bytes()
        self.check_target(path, overwrite=overwrite)
        try:
            with path.open("wb" if overwrite else "xb") as stream:
                stream.write(data)
        except OSError as error:
            raise InputError(f"Cannot write {path}: {(error.strerror or 'unknown cause').lower()}.") from None

    def check_target(self, path: Path, *, overwrite: bool = False) -> None:
        """Whether `save` would take this path."""
        try:
            exists, has_folder = path.exists(), path.parent.is_dir()
        except OSError as error:
            raise InputError(f"Cannot write {path}: {(error.strerror or 'unknown cause').lower()}.") from None
        if exists and self._path and self._path.exists() and path.samefile(self._path):
            raise InputError(f"{path} is the original, which is never overwritten. Choose another name.")
        if exists and not overwrite:
            raise InputError(f"{path} exists already. Choose another name.")
        if not has_folder:
            raise InputError(f"Cannot write {path}: there is no folder {path.parent}.")
        if (path.suffix.lower() == ".docx") != (self.format == "docx"):
            raise InputError(f"The copy keeps the format of the original, so end {path.name} with .{self.format}.")

    def _add_paragraphs(self, block: Block, language: str) -> list[Paragraph]:
        prose, added = Prose(block.atoms, language), len(self.paragraphs)
        for line in prose.lines():
            spans = [line] if len(line) <= MAX_ITEMS else _even_parts(line)
            first = len(self.paragraphs) + 1
            self.paragraphs += [Paragraph(number, block, prose, span) for number, span in enumerate(spans, first)]
            if len(spans) > 1:
                self.notes.append(
                    f"A paragraph of {len(line):,} sentences is checked in parts, "
                    f"as paragraphs {first} to {len(self.paragraphs)}."
                )
        for paragraph in self.paragraphs[added:]:
            if len(paragraph.order) > 1 and not paragraph.can_be_checked:
                self.notes.append(f"{paragraph.name} has over {MAX_CHARACTERS:,} characters, and is not checked.")
        return self.paragraphs[added:]

    def _sections(self) -> Iterator[Section]:
        for movable, run in groupby(self.blocks, lambda b: len(self._parts.get(b, ())) == 1 and not b.anchored):
            paragraphs = [self._parts[block][0] for block in run] if movable else []
            if len(paragraphs) > 1:
                yield from (Section(paragraphs[part.start : part.stop]) for part in _even_parts(range(len(paragraphs))))

    def _changes(self) -> tuple[Rewritten, Moved]:
        rewritten = {
            block: parts[0].prose.arranged(
                [(p.span, [entry if isinstance(entry, str) else p.span[entry] for entry in p.order]) for p in parts]
            )
            for block, parts in self._parts.items()
            if any(part.is_changed for part in parts)
        }
        pairs = (pair for section in self.sections for pair in zip(section.original, section.paragraphs, strict=True))
        return rewritten, {old.block: new.block for old, new in pairs if old is not new}


def open_document(path: str | Path) -> Document:
    """The draft in `path`: a .txt, Markdown or .docx file."""
    path = Path(path).expanduser()
    with open_binary(path) as stream:
        data = stream.read(MAX_BYTES + 1)
    return Document(data, read_source(data, path.name), path.name, path.absolute())


def read_document(content: str | bytes, name: str = "The text") -> Document:
    """`content` is text or a file's bytes. Unless `name` ends in .txt or .md, it shows whether it is Markdown."""
    if isinstance(content, str):
        check_characters(content)
        content = content.encode()
    if not isinstance(content, bytes):
        raise InputError(f"The document must be text or bytes, not {type(content).__name__}. See open_document.")
    return Document(content, read_source(content, name), name)


def _hold_broken_sentences(blocks: Sequence[Block]) -> None:
    """A sentence that goes on in the next block, as in text from a PDF, holds both of its halves in place."""
    for before, after in pairwise(block for block in blocks if block.text):
        goes_on = re.match(r"[a-z]+\b", after.text) and has_stop(after.text) and not ends_sentence(before.text)
        if goes_on and not (before.text.islower() and after.text.islower()):
            before.anchored = before.keeps_last = after.anchored = after.keeps_first = True


def _prose_blocks(blocks: Sequence[Block]) -> Iterator[Block]:
    """The entries of a bibliography look like paragraphs, but are none."""
    in_references = False
    for block in blocks:
        if block.kind == "heading":
            in_references = bool(_REFERENCES.fullmatch(block.text))
        elif block.kind == "paragraph" and not in_references:
            yield block


def _even_parts(whole: range) -> list[range]:
    count = ceil(len(whole) / _PART_SIZE)
    return [whole[start:end] for start, end in pairwise(len(whole) * part // count for part in range(count + 1))]
