"""The `sentorder` command. Each subcommand imports torch or Gradio only once its input has been checked."""

import io
import sys

import typer

from sentorder.cli import exchange, exercise, grade, retrain, upkeep
from sentorder.cli.batch import batch
from sentorder.cli.evaluate import evaluate
from sentorder.cli.order import order
from sentorder.cli.score import score
from sentorder.cli.serve import serve
from sentorder.cli.shortcut import shortcut
from sentorder.cli.train import train
from sentorder.errors import InputError, ModelError

app = typer.Typer(
    help="Put shuffled sentences back in order.",
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for command in (serve, order, score, batch, evaluate, train, shortcut):
    app.command()(command)
for group in (exercise, grade, exchange, retrain, upkeep):
    app.add_typer(group.commands)


def main(arguments: list[str] | None = None) -> None:
    """Bad input exits 2 and a missing model 1, each with one line."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # Windows pipes default to a code page
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        sys.exit(app(arguments or ["--help"], prog_name="sentorder", standalone_mode=False))
    except typer.TyperException as error:
        _fail(f"{error.format_message().rstrip('.')}. See sentorder --help.", 2)
    except InputError as error:
        _fail(str(error), 2)
    except ModelError as error:
        _fail(str(error), 1)


def _fail(message: str, status: int) -> None:
    print("sentorder:", *message.splitlines(), file=sys.stderr)
    sys.exit(status)
