"""sentorder retrain, sentorder models"""

import json
from typing import Annotated, Any

from typer import Argument, Context, Exit, Option, Typer

from sentorder.cli import shared
from sentorder.cli.training_progress import TrainingProgress
from sentorder.learning.retraining import job
from sentorder.models import versions

commands = Typer()
models = Typer(rich_markup_mode=None)
commands.add_typer(models, name="models")

Version = Annotated[str, Argument(help="Such as v2, or shipped.")]


@commands.command()
def retrain(
    budget: Annotated[float, Option(help="Multiplies the most text that is read. 1 takes about ten minutes.")] = 1,
    collection: Annotated[
        list[str] | None, Option(help="Learn from this collection only. Repeat it for several.")
    ] = None,
    cancel: Annotated[bool, Option("--cancel", help="Stop the retraining that is running.")] = False,
    db: shared.Db = None,
    device: shared.Device = None,
    as_json: shared.Json = False,
) -> None:
    """Fine-tune the active model on the corrections, and use the result if it is better."""
    from sentorder.learning.retraining import start

    if cancel:
        job.cancel()
        shared.note("The retraining will stop after its present step.")
        return
    with shared.existing_store(db, or_empty=db is None) as store:
        shared.note_disputes(start.supply_in(store, collection or ())["disputed"])
        labelled = start.labelled_in(store, collection or ())
    try:
        with shared.progress_bar() as bar:
            name = start.retrain(labelled, budget, device, TrainingProgress(bar), collection or ())
    except job.Cancelled:
        shared.note("The retraining was cancelled. Nothing changed.")
        raise Exit(130) from None
    version = {"name": name, "active": name == versions.active(), **versions.record(name)}
    print(json.dumps(version) if as_json else f"{_describe(version)}\nThe active version is {versions.active()}.")


@models.callback(invoke_without_command=True)
def list_by_default(context: Context, db: shared.Db = None, as_json: shared.Json = False) -> None:
    """List the retrained models, or choose the active one. A running app follows without a restart."""
    if context.invoked_subcommand is None:
        list_versions(db, as_json)


@models.command("list")
def list_versions(db: shared.Db = None, as_json: shared.Json = False) -> None:
    """Each version with what the gate found, and how many corrections there are."""
    from sentorder.learning.retraining import start

    with shared.existing_store(db, or_empty=db is None) as store:
        count = start.supply_in(store)
    summary: dict[str, Any] = versions.summary() | {"corrections": count, "run": job.status()}
    if as_json:
        print(json.dumps(summary))
        return
    print(*map(_describe, summary["versions"]), sep="\n")
    if summary["upgrade"]:
        shared.note(summary["upgrade"])
    shared.note(
        count["problem"] or "{passages:,} corrections: {held_out:,} held out, {unlearned:,} new.".format(**count)
    )
    shared.note_disputes(count["disputed"])
    if job.is_running():
        shared.note("A retraining is {share:.0%} done. {stage}.".format(**summary["run"]))


@models.command()
def promote(
    version: Version, force: Annotated[bool, Option("--force", help="Even if it did not pass the gate.")] = False
) -> None:
    """Make a version active."""
    versions.promote(version, force=force)
    print(f"The active version is {version}.")


@models.command()
def rollback() -> None:
    """Undo the latest promotion."""
    print(f"The active version is {versions.roll_back()}.")


@models.command()
def delete(version: Version) -> None:
    """Delete a version that is not active."""
    versions.delete(version)
    print(f"Deleted {version}.")


def _describe(version: dict[str, Any]) -> str:
    title = version["name"] + (" (active)" if version["active"] else "")
    title += " (built on an earlier release's model)" if version.get("outdated") else ""
    if "problem" in version:
        return f"{title}: {version['problem']}"
    if "passed" not in version:
        return title
    lines = [
        "{title}: made {created} from {parent}, on {trained_on:,} passages, in {seconds:.0f} s".format(
            title=title, **version
        ),
        f"{'Passed' if version['passed'] else 'Did not pass'}. {version['reason']}",
    ]
    if version.get("collections"):
        lines.append(f"From the collections: {', '.join(version['collections'])}.")
    for name, part in (("held-out corrections", version["held_out"]), ("general passages", version["general"])):
        lines.append(f"On {part['passages']} {name}, with 95% intervals:")
        for measure, label, style in (("tau", "τ  ", ".3f"), ("pmr", "PMR", ".0%")):
            before, after, change = (part[measure][key] for key in ("before", "after", "change"))
            figures = f"{_show(before, style)} → {_show(after, style)}, change {_show(change, '+' + style)}"
            lines.append(f"  {label} {figures}")
    return "\n  ".join(lines)


def _show(estimate: dict[str, float], style: str) -> str:
    return "{value:{0}} ({low:{0}} to {high:{0}})".format(style, **estimate)
