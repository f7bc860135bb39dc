"""sentorder score"""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean
from textwrap import shorten
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import sentorder
from sentorder.cli import shared
from sentorder.cli.streams import STDIN, name_of, reading

if TYPE_CHECKING:
    from sentorder.decoding.draft import Move
    from sentorder.documents import Document, Finding


def score(
    file: Annotated[Path, Argument(help="A .txt, .md or .docx file. - is standard input.")] = STDIN,
    paragraph_order: Annotated[bool, Option(help="Also check the order of the paragraphs in each section.")] = False,
    output: Annotated[Path | None, Option(help="A new file: the draft with each first proposal accepted.")] = None,
    models: shared.Models = None,
    device: shared.Device = None,
    as_json: shared.Json = False,
) -> None:
    """Check a draft: how well it flows, its weak joins, and the moves that would mend them."""
    from sentorder.documents import Paragraph, Section

    document = _read(file)
    total = len(document.passages(paragraph_order=paragraph_order))
    if output:
        document.check_target(output)
    with shared.progress_bar() as bar:
        task = bar.add_task("Loading the models", total=None)
        checks = document.check(sentorder.Orderer(models, device), paragraph_order=paragraph_order)
        bar.update(task, description="Checking")
        findings = list(bar.track(checks, total, task_id=task))
    paragraphs = [finding for finding in findings if isinstance(finding.passage, Paragraph)]
    sections = [finding for finding in findings if isinstance(finding.passage, Section)]
    coherence = _coherence(paragraphs or sections)
    notes = document.notes + [f"{found.passage.name}: {note}" for found in paragraphs for note in found.check.notes]
    if as_json:
        report = {"coherence": coherence, "words": document.words, "notes": notes}
        report |= {"paragraphs": [f.to_dict() for f in paragraphs], "sections": [f.to_dict() for f in sections]}
        print(json.dumps(report, ensure_ascii=False), flush=True)
    else:
        print(f"Coherence: {coherence:.2f}", *(line for f in findings for line in _lines(f)), sep="\n", flush=True)
    for line in notes:
        shared.note(line)
    if output:
        for finding in reversed(findings):  # sections first: a sentence's move would change what they checked
            finding.accept()
        document.save(output)
        made = sum(bool(finding.check.moves) for finding in findings)
        shared.note(f"Saved {output}, with {shared.counted(made, 'move')}.")


def _read(file: Path) -> "Document":
    from sentorder.documents import limits, open_document, read_document

    if file != STDIN:
        return open_document(file)
    with reading(file, "the draft") as stream:
        return read_document(stream.read(limits.MAX_BYTES + 1), name_of(file))


def _coherence(findings: Sequence["Finding"]) -> float:
    """The mean, in which a passage counts once for each of its joins."""
    return fmean([finding.check.coherence for finding in findings], [len(finding.check.joins) for finding in findings])


def _lines(finding: "Finding") -> Iterator[str]:
    from sentorder.documents import Section

    passage, check = finding.passage, finding.check
    noun, first = ("paragraph", passage.original[0].number) if isinstance(passage, Section) else ("sentence", 1)
    yield f"{passage.name}: {check.coherence:.2f}{'' if check.moves else ', no weak joins'}"
    for join in check.weak_joins:
        yield f"  Weak join between {noun}s {first + join} and {first + join + 1}"
    for rank, move in enumerate(check.moves):
        what = f"{noun} {first + move.item} {_destination(move, noun, first)}"
        yield f"  {'Or move' if rank else 'Move'} {what}: “{shorten(check.items[move.item], 60, placeholder='…')}”"


def _destination(move: "Move", noun: str, first: int) -> str:
    if move.to == 0:
        return f"before {noun} {first}"
    return f"after {noun} {first + move.order[move.to - 1]}"
