"""Flags and progress bars that several commands use."""

import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from sentorder.options import EFFORTS
from sentorder.runtime import downloads
from sentorder.systems import METHODS, verifier_titles
from sentorder.systems.plugins import imported, own_proposer, own_verifier

if TYPE_CHECKING:
    from rich.progress import Progress

    from sentorder.store import Store

FILE_FORMS = "Text, Markdown, docx, PDF, xlsx, CSV, TSV, JSON or JSON Lines, compressed or not."

Method = Annotated[str, Option(help=f"The proposer: {', '.join(METHODS)}.")]
Verify = Annotated[bool, Option(help="Rescore with CoVer.")]
Verifier = Annotated[str, Option(help=f"CoVer's backbone: {', '.join(verifier_titles())}.")]
Proposer = Annotated[str | None, Option(help="Your own proposer, as module:name, in place of --method.")]
AnyVerifier = Annotated[str, Option(help=f"CoVer's backbone: {', '.join(verifier_titles())} or your module:name.")]
Effort = Annotated[str, Option(help=f"Time against quality: {', '.join(EFFORTS)}.")]
BeamSize = Annotated[int | None, Option(help="A fixed beam size, in place of the effort's.")]
Models = Annotated[Path | None, Option(help="A folder of models to use in place of the active ones.")]
Device = Annotated[str | None, Option(help="cpu, cuda or mps. By default, the best that is present.")]
Db = Annotated[str | None, Option(help="An SQLite file or a PostgreSQL URL. By default, a file in SENTORDER_HOME.")]
Json = Annotated[bool, Option("--json", help="Print JSON.")]


def system(method: str, proposer: str | None, verifier: str) -> tuple[str, str]:
    """The method and the verifier for `Options`, from these flags. It imports the modules that they name."""
    if proposer is not None:
        method = own_proposer(imported(proposer), proposer, like=method)
    return method, own_verifier(imported(verifier), verifier) if {*verifier} & {*":./"} else verifier


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def note(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def note_disputes(count: int) -> None:
    if count:
        note(f"Left out: {counted(count, 'passage')} on which annotators are tied. Adjudicate on the Review page.")


@contextmanager
def existing_store(db: str | None, *, or_empty: bool = False) -> Iterator["Store"]:
    """For commands that add no data, and so make no database. With `or_empty`, a passing one stands in for none."""
    from sentorder.store import Store
    from sentorder.store.database import Database
    from sentorder.store.migrations import exists

    with closing(Database(db)) as database, tempfile.TemporaryDirectory() as folder:
        stands_in = or_empty and not exists(database)
        with closing(Store(Path(folder, "empty.db")) if stands_in else Store(db, create=False)) as store:
            yield store


def progress_bar() -> "Progress":
    """A bar with an estimate, on a terminal only. A download under way takes its place."""
    from rich.console import Console, RenderableType
    from rich.progress import Progress
    from rich.progress_bar import ProgressBar
    from rich.table import Table

    class Bar(Progress):
        def get_renderables(self) -> Iterable[RenderableType]:
            if not (download := downloads.progress()):
                return super().get_renderables()
            line = Table.grid(padding=(0, 1))
            amount = " of ".join(map(downloads.in_megabytes, (download.done, download.total)))
            line.add_row("Downloading", ProgressBar(download.total, download.done, width=40), amount)
            return [line]

    return Bar(console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty())
