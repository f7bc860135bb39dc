"""sentorder order"""

import json
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import sentorder
from sentorder.cli import pins, shared
from sentorder.cli.streams import STDIN, name_of, reading
from sentorder.options import Options
from sentorder.text.corpus import read_passage
from sentorder.text.limits import checked_items
from sentorder.text.naming import item_names
from sentorder.text.paragraphs import are_paragraphs
from sentorder.text.paste import Passage, Split, as_split, parse

if TYPE_CHECKING:
    from sentorder.result import Result

SplitInto = Annotated[Split, Option(help="What counts as an item. Labels and bullets overrule lines and sentences.")]


def order(
    file: Annotated[Path, Argument(help=f"One passage. {shared.FILE_FORMS} - is standard input.")] = STDIN,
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
    as_json: shared.Json = False,
) -> None:
    """Put one passage in order, and print an item a line."""
    options, named = Options(method, verify, verifier, effort, beam_size), pins.NamedPins(pin, together)
    with reading(file, "the sentences") as stream:
        found = read_passage(stream, name_of(file), split)
    passage = parse(found, split=split) if isinstance(found, str) else Passage(as_split(found, split))
    checked_items(passage.items)
    options = named.added_to(options, passage)
    with shared.progress_bar() as bar:
        task = bar.add_task("Loading the models", total=None)
        result = sentorder.Orderer(models, device).order(
            passage,
            on_progress=lambda share, stage: bar.update(task, description=stage, completed=share, total=1),
            **asdict(options),
        )
    print(json.dumps(result.to_dict(), ensure_ascii=False) if as_json else as_lines(result), flush=True)
    for line in result.notes:
        shared.note(line)
    if not as_json:
        if result.written_answer:
            shared.note(f"Answer: {result.written_answer}")
        if result.confidence is not None:
            shared.note(f"Confidence: {min(result.confidence, 0.99):.0%}")
        for line in _doubts(result):
            shared.note(line)


def as_lines(result: "Result") -> str:
    return result.text if are_paragraphs(result.items) else "\n".join(result.sentences)


def _doubts(result: "Result") -> Iterator[str]:
    """Items are named as --pin takes them."""
    names = item_names(len(result.items), result.labels)
    placed = [names[item] for item in result.order]
    if joins := [f"{placed[k]} to {placed[k + 1]} ({result.joins[k]:.0%})" for k in result.doubtful_joins]:
        yield f"Doubtful joins: {', '.join(joins)}"
    if rival := result.rival:
        own, other = placed[rival.start : rival.end], [names[item] for item in rival.order[rival.start : rival.end]]
        yield f"Nearly as good: {' '.join(other)} in place of {' '.join(own)}"
