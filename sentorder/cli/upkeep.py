"""sentorder users, sentorder backup"""

from typer import Typer

commands = Typer()
