"""A draft of any format, its check, and its saved copy."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from math import ceil
from pathlib import Path
from textwrap import shorten
from typing import TYPE_CHECKING

from sentorder.documents.blocks import Block, has_stop
from sentorder.documents.findings import MISSING_BREAKS, PARAGRAPH_ORDER, Finding, Homes
from sentorder.documents.history import History
from sentorder.documents.limits import MAX_BYTES
from sentorder.documents.passages import Paragraph, Section
from sentorder.documents.pieces import Source, Stretch, stretch_of
from sentorder.documents.proposals import Decisions, Proposal, accept_all, chance
from sentorder.documents.prose import Prose
from sentorder.documents.rearrangeable import Rearrangeable
from sentorder.documents.saving import check_target, write_copy
from sentorder.documents.sources import read_source
from sentorder.errors import InputError
from sentorder.files.opening import open_binary
from sentorder.text.language import language_of
from sentorder.text.limits import MAX_CHARACTERS, MAX_ITEMS, check_characters
from sentorder.text.sentences import ends_sentence

if TYPE_CHECKING:
    from sentorder.orderer import Orderer

_PART_SIZE = 20  # of a paragraph or a section that is too long to check at once
_REFERENCES = re.compile(r"[\W\d]*(?:references|bibliography|works cited|sources)\W*", re.IGNORECASE)


class Document:
    """Made by `open_document` or `read_document`."""

    def __init__(self, data: bytes, source: Source, name: str, path: Path | None = None) -> None:
        self._data, self._source, self._path = data, source, path
        self.name, self.format, self.words, self.blocks = name, source.format, source.words, source.blocks
        self.notes: list[str] = []
        self._history = History()
        self.decisions = Decisions(self._history)
        self._homes: dict[Orderer, Homes] = {}
        self._originals: list[Paragraph] = []
        _hold_broken_sentences(self.blocks)
        prose = list(_prose_blocks(self.blocks))
        language = language_of(" ".join(block.text for block in prose))
        parts = {block: self._add_paragraphs(block, language_of(block.text, language)) for block in prose}
        self.runs = [Section(run, self._history) for run in _runs(self.blocks, parts)]  # every paragraph is in one
        self.sections = [run for run in self.runs if len(run.original) > 1]

    @property
    def paragraphs(self) -> list[Paragraph]:
        """In their original order. One that was split is there in its parts."""
        return [part for paragraph in self._originals for part in paragraph.parts]

    def passages(self, *, paragraph_order: bool = PARAGRAPH_ORDER) -> list[Rearrangeable]:
        """What `check` looks at. Where no paragraph has two sentences, that is the paragraphs' order."""
        paragraphs = [paragraph for paragraph in self._as_read() if paragraph.can_be_checked]
        sections = [section for section in self.sections if section.can_be_checked]
        if not paragraphs and not sections:
            raise InputError(
                f"{self.name} has no paragraph of two sentences or more. "
                "Headings, lists, tables, quotations and code are not checked."
            )
        return [*paragraphs, *(sections if paragraph_order or not paragraphs else [])]

    def check(
        self, orderer: "Orderer", *, paragraph_order: bool = PARAGRAPH_ORDER, missing_breaks: bool = MISSING_BREAKS
    ) -> Iterator[Finding]:
        """A finding for each passage, as soon as it is ready. To cancel, leave the loop.

        Args:
            orderer: It reads only what has changed since it last checked this document.
            paragraph_order: After the paragraphs, check their order in each section.
            missing_breaks: Propose to split paragraphs.
        """
        homes = self._homes.setdefault(orderer, Homes(orderer, self._as_read))
        passages = (passage for passage in self.passages(paragraph_order=paragraph_order) if passage.can_be_checked)
        return (Finding(passage, orderer, self.decisions, homes, missing_breaks) for passage in passages)

    def accept(self, proposals: Iterable[Proposal]) -> list[Proposal]:
        """Accept, as one step, all of these `proposals` that are open, or of alternatives the first. Returns those."""
        with self._history.step():
            return accept_all(proposals)

    def undo(self) -> bool:
        """Take back the last change or decision. Returns whether there was one."""
        return self._history.undo()

    @property
    def text(self) -> str:
        """As it now stands. Of a Word file, only the words."""
        return self._source.text(self._stretches())

    def to_bytes(self) -> bytes:
        changed = [stretch for stretch in self._stretches() if stretch.is_changed]
        return self._source.write(changed) if changed else self._data

    def to_tracked_bytes(self, proposals: Iterable[Proposal] = ()) -> bytes:
        """A Word file of the original, in which all changes made and the open `proposals` are tracked changes.

        A stray that belongs nowhere stays, and gets a comment.
        """
        proposals = [proposal for proposal in proposals if proposal.is_open]
        comments = {
            stray.subject: f"“{shorten(stray.text, 60, placeholder='…')}” does not seem to belong here, or in any "
            f"other paragraph ({chance(stray.probability)} sure)."
            for stray in proposals
            if stray.kind == "stray"
        }
        with self._history.trial():
            accept_all(proposal for proposal in proposals if proposal.kind != "stray")
            return self._source.write_tracked(self._stretches(), comments)

    def save(self, path: str | Path, *, overwrite: bool = False) -> None:
        """Write a copy to `path`. `overwrite` may replace an earlier copy, but never the original."""
        self.check_target(path, overwrite=overwrite)
        write_copy(path, self.to_bytes(), overwrite=overwrite)

    def save_tracked(self, path: str | Path, proposals: Iterable[Proposal] = (), *, overwrite: bool = False) -> None:
        """Write `to_tracked_bytes(proposals)` to `path`, a .docx file. `overwrite` is as for `save`."""
        self.check_target(path, overwrite=overwrite, tracked=True)
        write_copy(path, self.to_tracked_bytes(proposals), overwrite=overwrite)

    def check_target(self, path: str | Path, *, overwrite: bool = False, tracked: bool = False) -> None:
        """Whether `save` would take this path, or with `tracked`, `save_tracked`."""
        check_target(path := Path(path).expanduser(), self._path, overwrite=overwrite)
        is_word = path.suffix.lower() == ".docx"
        if tracked and not is_word:
            raise InputError(f"Only a Word file can hold tracked changes, so end {path.name} with .docx.")
        if not tracked and is_word != (self.format == "docx"):
            raise InputError(f"The copy keeps the format of the original, so end {path.name} with .{self.format}.")

    def _add_paragraphs(self, block: Block, language: str) -> list[Paragraph]:
        prose, all_, added = Prose(block.atoms, language), self._originals, len(self._originals)
        for line in prose.lines():
            spans = [line] if len(line) <= MAX_ITEMS else _even_parts(line)
            first = len(all_) + 1
            all_ += [Paragraph(number, block, prose, span, self._history) for number, span in enumerate(spans, first)]
            if len(spans) > 1:
                self.notes.append(
                    f"A paragraph of {len(line):,} sentences is checked in parts, as paragraphs {first} to {len(all_)}."
                )
        for paragraph in all_[added:]:
            if len(paragraph.members) > 1 and not paragraph.can_be_checked:
                self.notes.append(
                    f"Paragraph {paragraph.number} has over {MAX_CHARACTERS:,} characters, and is not checked."
                )
        return all_[added:]

    def _as_read(self) -> list[Paragraph]:
        return [paragraph for run in self.runs for paragraph in run.members]

    def _stretches(self) -> list[Stretch]:
        return [stretch_of(list(runs)) for _, runs in groupby(self.runs, lambda run: run.original[0].block)]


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


def _runs(blocks: Sequence[Block], parts: dict[Block, list[Paragraph]]) -> Iterator[list[Paragraph]]:
    """Paragraphs that may change places with each other. One that may not move is alone."""
    for movable, run in groupby(blocks, lambda block: len(parts.get(block, ())) == 1 and not block.anchored):
        paragraphs = [paragraph for block in run for paragraph in parts.get(block, ())]
        if movable:
            yield from (paragraphs[part.start : part.stop] for part in _even_parts(range(len(paragraphs))))
        else:
            yield from ([paragraph] for paragraph in paragraphs)


def _even_parts(whole: range) -> list[range]:
    count = ceil(len(whole) / _PART_SIZE)
    return [whole[start:end] for start, end in pairwise(len(whole) * part // count for part in range(count + 1))]
