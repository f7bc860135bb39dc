"""sentorder import, sentorder export, sentorder settle"""

import json
import sys
from contextlib import closing
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option, Typer

from sentorder.cli import shared
from sentorder.cli.outputs import writing
from sentorder.cli.streams import name_of, read_bytes, refuse_to_overwrite
from sentorder.errors import InputError, check_choice

MAX_FILE_BYTES = 500_000_000
MAX_GUIDELINES_BYTES = 1_000_000

commands = Typer()


@commands.command("import")
def import_(
    file: Annotated[Path, Argument(help=f"{shared.FILE_FORMS} - is standard input.")],
    collection: Annotated[str, Option(help="The collection to add to. It is made if need be.")] = "Tasks",
    preview: Annotated[bool, Option("--preview", help="Show what would be imported, and import nothing.")] = False,
    gold: Annotated[bool, Option("--gold", help="The passages are in their right order, to test annotators.")] = False,
    skip_unusable: Annotated[
        bool, Option("--skip-unusable", help="Leave out passages that cannot be tasks, and import the rest.")
    ] = False,
    column: Annotated[list[str] | None, Option(help="A column that holds sentences. Repeat it for several.")] = None,
    passages: Annotated[
        Literal["auto", "lines", "blocks"], Option(help="In text: a passage a line, or between empty lines.")
    ] = "auto",
    encoding: Annotated[str | None, Option(help="The file's encoding. By default it is detected.")] = None,
    overlap: Annotated[int | None, Option(help="Set how many people do each task of the collection.")] = None,
    queue: Annotated[str | None, Option(help="Set its queue: least_confident, in_order or random.")] = None,
    blind: Annotated[bool | None, Option(help="Set whether it hides the model's suggestion.")] = None,
    annotator: Annotated[list[str] | None, Option(help="Set who gets its tasks. Repeat it for several.")] = None,
    guidelines: Annotated[Path | None, Option(help="Set its guidelines, from a file of text or Markdown.")] = None,
    db: shared.Db = None,
    as_json: shared.Json = False,
) -> None:
    """Add passages to annotate: all of a file or nothing, and none twice."""
    from sentorder.store import Store, collections, importing
    from sentorder.store.checks import checked_name
    from sentorder.text.corpus import Choices, read_tasks

    checked_name("collection's name", collection)
    text = guidelines and _read_guidelines(guidelines)
    given = {"overlap": overlap, "queue": queue, "blind": blind, "annotators": annotator or None, "guidelines": text}
    settings = collections.CollectionSettings.checked(
        {name: value for name, value in given.items() if value is not None}
    ).changes
    name = name_of(file)
    found = read_tasks(read_bytes(file, MAX_FILE_BYTES), name, Choices(gold, tuple(column or ()), passages, encoding))
    if not preview:
        importing.check_usable(found, name, skip_unusable=skip_unusable, remedy="give --skip-unusable")
    with shared.existing_store(db, or_empty=True) if preview else closing(Store(db)) as store, store.opening():
        if preview:
            report = importing.preview(store, collection, found)
        else:
            report = importing.import_tasks(store, collection, found, settings)
    if as_json:
        print(json.dumps(report, ensure_ascii=False))
    else:
        _print_report(report, collection, preview=preview)


@commands.command()
def export(
    format: Annotated[
        str | None, Option(help="jsonl, csv, xlsx or corpus. By default, the output's ending, or else jsonl.")
    ] = None,
    output: Annotated[Path | None, Option(help="A file to write. By default, standard output.")] = None,
    collection: Annotated[str | None, Option(help="Only this collection.")] = None,
    history: Annotated[bool, Option("--history", help="Also the answers and decisions that were replaced.")] = False,
    db: shared.Db = None,
) -> None:
    """Write the annotations, or the settled orders as a training corpus."""
    from sentorder.store import collections
    from sentorder.store import export as exporting

    endings = [name for name, ending in exporting.FORMATS.items() if str(output).lower().endswith(ending)]
    format = (format or ["jsonl", *endings][-1]).lower()
    check_choice("format", format, exporting.FORMATS)
    if format == "xlsx" and not output and sys.stdout.isatty():
        raise InputError("A workbook cannot be shown in a terminal. Give --output annotations.xlsx.")
    with shared.existing_store(db) as store:
        refuse_to_overwrite(Path(store.name), output)
        chosen = None if collection is None else collections.collection_ids(store, [collection])[0]
        with writing(output, f"export {format}") as stream:
            count, disputed = exporting.export(store, stream, format, chosen, history=history, bom=bool(output))
    shared.note(f"Exported {shared.counted(count, 'passage' if format == 'corpus' else 'row')} from {store.name}.")
    shared.note_disputes(disputed)


@commands.command()
def settle(
    collection: Annotated[str, Option(help="The collection whose disputes to settle.")] = "Tasks",
    adjudicator: Annotated[str, Option(help="The name on the decisions.")] = "admin",
    undo: Annotated[bool, Option("--undo", help="Take the latest settling back. Decisions by hand stay.")] = False,
    db: shared.Db = None,
) -> None:
    """Decide each dispute in which most annotators accept one order."""
    from sentorder.store import collections, majority
    from sentorder.store.progress import progress

    with shared.existing_store(db) as store:
        (chosen,) = collections.collection_ids(store, [collection])
        if not undo:
            done = f"Settled {shared.counted(majority.settle(store, chosen, adjudicator)['tasks'], 'dispute')}"
        elif made := progress(store, chosen, brief=True)["settlements"]:
            done = f"Withdrew {shared.counted(majority.undo(store, chosen, made[0]['id']), 'decision')}"
        else:
            raise InputError(f"No decision in “{collection}” was made by majority, so there is nothing to undo.")
        print(f"{done}. Still disputed: {progress(store, chosen, brief=True)['disputed']:,}.")


def _read_guidelines(file: Path) -> str:
    from sentorder.files.opening import opened

    with opened(read_bytes(file, MAX_GUIDELINES_BYTES), name_of(file), is_bounded=True) as content:
        if isinstance(content, list):
            raise InputError(f"{file} is not plain text. Save the guidelines as text or Markdown.")
        return content.read()


def _print_report(report: dict[str, Any], collection: str, *, preview: bool) -> None:
    for entry in report["sample"] if preview else []:
        print(f"Passage {entry['id']}" if entry["id"] else "Passage", *entry["items"], sep="\n  ", end="\n\n")
    for line in report["notes"] + [f"Unusable: {problem}" for problem in report["problems"]]:
        shared.note(line)
    counts = {
        "gold": "of them gold",
        "with_also": "with several right orders",
        "with_suggestion": "with a suggestion",
        "repeated": "already there",
        "given_metadata": "of those given their metadata",
        "unusable": "unusable",
    }
    details = "".join(f"; {report[name]:,} {words}" for name, words in counts.items() if report[name])
    print(f"{'Would add' if preview else 'Added'} {shared.counted(report['new'], 'task')} to “{collection}”{details}.")
