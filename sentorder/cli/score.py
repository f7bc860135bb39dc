"""sentorder score"""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean
from textwrap import shorten
from typing import Annotated

from typer import Argument, Option

import sentorder
from sentorder.cli import shared
from sentorder.cli.streams import STDIN, name_of, reading
from sentorder.documents import Document, Finding, Paragraph, Proposal, Section, limits, open_document, read_document
from sentorder.documents.findings import MISSING_BREAKS, PARAGRAPH_ORDER
from sentorder.documents.proposals import Shift, Stray, chance
from sentorder.errors import InputError


def score(
    file: Annotated[Path, Argument(help="A .txt, .md or .docx file. - is standard input.")] = STDIN,
    paragraph_order: Annotated[bool, Option(help="Check the order of each section's paragraphs.")] = PARAGRAPH_ORDER,
    missing_breaks: Annotated[bool, Option(help="Look for missing paragraph breaks.")] = MISSING_BREAKS,
    output: Annotated[Path | None, Option(help="A new file: the draft with the first proposals accepted.")] = None,
    track_changes: Annotated[bool, Option("--track-changes", help="Write them as tracked changes, in .docx.")] = False,
    remove_strays: Annotated[bool, Option("--remove-strays", help="Delete sentences that belong nowhere.")] = False,
    models: shared.Models = None,
    device: shared.Device = None,
    as_json: shared.Json = False,
) -> None:
    """Check a draft for sentences and paragraphs out of place, strays and missing breaks."""
    if not output and (track_changes or remove_strays):
        raise InputError(f"{'--track-changes' if track_changes else '--remove-strays'} needs --output, a new file.")
    document = _read(file)
    total = len(document.passages(paragraph_order=paragraph_order))
    if output:
        document.check_target(output, tracked=track_changes)
    with shared.progress_bar() as bar:
        task = bar.add_task("Loading the models", total=None)
        orderer = sentorder.Orderer(models, device)
        checks = document.check(orderer, paragraph_order=paragraph_order, missing_breaks=missing_breaks)
        bar.update(task, description="Checking")
        findings = list(bar.track(checks, total, task_id=task))
        proposals = [proposal for finding in findings for proposal in finding.proposals]
    paragraphs = [finding for finding in findings if isinstance(finding.passage, Paragraph)]
    sections = [finding for finding in findings if isinstance(finding.passage, Section)]
    notes = document.notes + [f"{found.passage.name}: {note}" for found in paragraphs for note in found.check.notes]
    if as_json:
        report = {"coherence": _coherence(paragraphs or sections), "words": document.words, "notes": notes}
        report |= {"paragraphs": [f.to_dict() for f in paragraphs], "sections": [f.to_dict() for f in sections]}
        print(json.dumps(report, ensure_ascii=False), flush=True)
    else:
        doubted = sum(bool(finding.proposals) for finding in findings)
        summary = f"{shared.counted(doubted, 'place')} to look at." if doubted else "Nothing to move."
        print(*(line for finding in findings for line in _lines(finding)), summary, sep="\n", flush=True)
    for line in notes:
        shared.note(line)
    if output:
        _save(document, proposals, output, track_changes, remove_strays)


def _save(document: Document, proposals: Sequence[Proposal], output: Path, tracked: bool, remove_strays: bool) -> None:
    made = document.accept(proposal for proposal in proposals if remove_strays or proposal.kind != "stray")
    left = [proposal for proposal in proposals if proposal.kind == "stray" and proposal.is_open]
    if tracked:
        document.save_tracked(output, left)
    else:
        document.save(output)
    shared.note(f"Saved {output}, with {shared.counted(len(made), 'tracked change' if tracked else 'change')}.")
    if left:
        fate = "Left in, with a comment" if tracked else "Left in"
        shared.note(f"{fate}: {shared.counted(len(left), 'stray sentence')}. Add --remove-strays to delete strays.")


def _read(file: Path) -> Document:
    if file != STDIN:
        return open_document(file)
    with reading(file, "the draft") as stream:
        return read_document(stream.read(limits.MAX_BYTES + 1), name_of(file))


def _coherence(findings: Sequence[Finding]) -> float:
    """The mean, in which a passage counts once for each of its joins."""
    return fmean([finding.check.coherence for finding in findings], [len(finding.check.joins) for finding in findings])


def _lines(finding: Finding) -> Iterator[str]:
    passage = finding.passage
    noun, first = ("paragraph", passage.original[0].number) if isinstance(passage, Section) else ("sentence", 1)
    if finding.proposals:
        yield passage.name
    for join in finding.check.weak_joins:
        yield f"  Weak join between {noun}s {first + join} and {first + join + 1}"
    for rank, proposal in enumerate(finding.proposals):
        verb = "Or move" if rank else "Move"
        what = _described(proposal, f"{noun} {first + proposal.item}", verb, noun, first)
        yield f"  {what} ({chance(proposal.probability)}): “{shorten(proposal.text, 60, placeholder='…')}”"
        if isinstance(proposal, Shift) and (cue := proposal.cue) and (referent := proposal.referent) is not None:
            link = "take up a word of" if cue.repeats else "point back to"
            yield f"    “{cue.word}” in {noun} {first + cue.item} seems to {link} {noun} {first + referent}."


def _described(proposal: Proposal, subject: str, verb: str, noun: str, first: int) -> str:
    if isinstance(proposal, Shift):
        return f"{verb} {subject} {_place(proposal.to + (proposal.to > proposal.item), noun, first)}"
    if not isinstance(proposal, Stray):
        return f"Start a new paragraph at {subject}"
    if proposal.home:
        return f"Move {subject} to {proposal.home.name.lower()}, {_place(proposal.position, noun, first)}"
    return f"Remove {subject}, which seems to belong nowhere"


def _place(gap: int, noun: str, first: int) -> str:
    return f"after {noun} {first + gap - 1}" if gap else f"before {noun} {first}"
