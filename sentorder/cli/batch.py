"""sentorder batch"""

import json
import sys
from collections import Counter
from collections.abc import Iterator
from functools import cache, partial
from io import BufferedReader
from itertools import chain
from pathlib import Path
from typing import IO, Annotated, cast

from typer import Argument, Exit, Option

import sentorder
from sentorder.batch import Outcome, outcomes
from sentorder.cli import pins, shared
from sentorder.cli.order import SplitInto, as_lines
from sentorder.cli.outputs import writing
from sentorder.cli.streams import STDIN, name_of, refuse_to_overwrite
from sentorder.errors import InputError
from sentorder.files.spreadsheets import write_csv
from sentorder.options import Options
from sentorder.runtime.heap import keep_few_kernels


def batch(
    file: Annotated[
        Path,
        Argument(
            help=f"{shared.FILE_FORMS} In text, a blank line parts passages (two, with --split paragraphs). "
            "- is standard input."
        ),
    ],
    output: Annotated[
        Path | None, Option(help="A .txt, .csv, .jsonl or .json file. By default, standard output.")
    ] = None,
    method: shared.Method = "joint",
    verify: shared.Verify = True,
    verifier: shared.Verifier = "auto",
    effort: shared.Effort = "balanced",
    beam_size: shared.BeamSize = None,
    split: SplitInto = "auto",
    pin: pins.Pin = None,
    together: pins.Together = None,
    models: shared.Models = None,
    device: shared.Device = None,
    as_json: Annotated[bool, Option("--json", help="Write JSON Lines, a row a passage.")] = False,
) -> None:
    """Put many passages in order. A bad one is reported, the rest are ordered, and the exit status is 2."""
    options, named = Options(method, verify, verifier, effort, beam_size), pins.NamedPins(pin, together)
    output = None if str(output) == "-" else output
    format = _format(output, as_json)
    refuse_to_overwrite(file, output)

    @cache
    def load() -> "sentorder.Orderer":
        keep_few_kernels()
        try:
            return sentorder.Orderer(models, device)
        except InputError as error:  # no passage's fault
            shared.note(f"sentorder: {error}")
            raise Exit(2) from None

    source = cast(BufferedReader, sys.stdin.buffer) if file == STDIN else file
    found = outcomes(source, name_of(file), split, load, partial(named.added_to, options))
    found = chain([first := next(found)], found)  # an unreadable input leaves an earlier output as it was
    write = {"text": _write_text, "csv": _write_csv, "json": _write_json, "jsonl": _write_json_lines}[format]
    counts = Counter[str]()
    with writing(
        output, f"batch {format}", in_place=True, opening=_as_text(first) if format == "text" else ""
    ) as stream:
        write(stream, _reported(found, counts, stream))
    failures = f"; {counts['failed']:,} could not be ordered" if counts["failed"] else ""
    shared.note(f"Ordered {shared.counted(counts['ordered'], 'passage')}{failures}.")
    if failures:
        raise Exit(2)


def _reported(found: Iterator[Outcome], counts: Counter[str], stream: IO[bytes]) -> Iterator[Outcome]:
    """Each outcome is flushed before the next is sought, so a run that is stopped keeps what it had done."""
    for outcome in found:
        counts["ordered" if outcome.result else "failed"] += 1
        for line in outcome.result.notes if outcome.result else [f"Not ordered: {outcome.error}"]:
            shared.note(f"{outcome.id}: {line}")
        yield outcome
        stream.flush()
        if sys.stderr.isatty() and not stream.isatty():
            print(f"{counts.total():,} done", end="\r", file=sys.stderr, flush=True)


def _format(output: Path | None, as_json: bool) -> str:
    suffix = output.suffix.lower() if output else ""
    if suffix in (".docx", ".doc", ".xlsx", ".xls", ".pdf", ".tsv", ".gz"):
        raise InputError(f"batch does not write {suffix} files. Name a .txt, .csv, .jsonl or .json file.")
    if as_json and suffix != ".json":
        return "jsonl"
    return suffix[1:] if suffix in (".csv", ".json", ".jsonl") else "text"


def _as_text(outcome: Outcome) -> str:
    return as_lines(outcome.result) if outcome.result else f"[Not ordered, {outcome.id}: {outcome.error}]"


def _write_text(stream: IO[bytes], found: Iterator[Outcome]) -> None:
    """A failure holds its place, so that the passages still line up with the input's."""
    gap = ""
    for outcome in found:
        text = _as_text(outcome)
        stream.write(f"{gap}{text}\n".encode(errors="replace"))
        gap = "\n\n" if "\n\n" in text or len(gap) == 2 else "\n"


def _write_json_lines(stream: IO[bytes], found: Iterator[Outcome]) -> None:
    for outcome in found:
        stream.write(_as_json(outcome) + b"\n")


def _write_json(stream: IO[bytes], found: Iterator[Outcome]) -> None:
    for number, outcome in enumerate(found):
        stream.write((b",\n" if number else b"[\n") + _as_json(outcome))
    stream.write(b"\n]\n")


def _as_json(outcome: Outcome) -> bytes:
    return json.dumps(outcome.to_dict(), ensure_ascii=False).encode(errors="replace")


def _write_csv(stream: IO[bytes], found: Iterator[Outcome]) -> None:
    fields = ["id", "answer", "confidence", "text", "notes", "error"]

    def row(outcome: Outcome) -> dict[str, object]:
        cells: dict[str, object] = dict.fromkeys(fields) | {"id": outcome.id, "error": outcome.error}
        if result := outcome.result:
            answer = result.written_answer or " ".join(str(index + 1) for index in result.order)
            cells |= {"answer": answer, "confidence": result.confidence and round(result.confidence, 3)}
            cells |= {"text": result.text, "notes": "\n".join(result.notes)}
        return cells

    write_csv(stream, fields, map(row, found))
