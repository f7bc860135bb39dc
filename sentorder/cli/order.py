"""sentorder order"""

import json
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import sentorder
from sentorder.cli import shared
from sentorder.options import Options
from sentorder.text.files import open_binary, read_passage
from sentorder.text.limits import checked_items
from sentorder.text.paste import Split


def order(
    file: Annotated[Path | None, Argument(help="A text file. By default, standard input.")] = None,
    method: shared.Method = "joint",
    verify: shared.Verify = True,
    verifier: shared.Verifier = "lm",
    effort: shared.Effort = "balanced",
    beam_size: shared.BeamSize = None,
    split: Annotated[Split, Option(help="What counts as an item in text without labels or bullets.")] = "auto",
    models: shared.Models = None,
    device: shared.Device = None,
    as_json: shared.Json = False,
) -> None:
    """Put one passage in order, and print an item a line."""
    options = Options(method, verify, verifier, effort, beam_size)
    passage = sentorder.parse(_read(file), split=split)
    checked_items(passage.items)
    with shared.progress_bar() as bar:
        task = bar.add_task("Loading the models", total=None)
        result = sentorder.Orderer(models, device).order(
            passage,
            on_progress=lambda share, stage: bar.update(task, description=stage, completed=share, total=1),
            **asdict(options),
        )
    print(json.dumps(result.to_dict(), ensure_ascii=False) if as_json else "\n".join(result.sentences), flush=True)
    for line in result.notes:
        shared.note(line)
    if not as_json:
        if result.answer:
            shared.note(f"Answer: {result.answer}")
        shared.note(f"Confidence: {min(result.confidence, 0.99):.0%}")


def _read(file: Path | None) -> str:
    if file is None or str(file) == "-":
        if sys.stdin.isatty():
            shared.note(
                f"Paste the sentences, then press {'Ctrl+Z and Enter' if sys.platform == 'win32' else 'Ctrl+D'}."
            )
        return read_passage(sys.stdin.buffer, "The input")
    with open_binary(file) as stream:
        return read_passage(stream, str(file))
