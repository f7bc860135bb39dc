"""sentorder import, sentorder export"""

from typer import Typer

commands = Typer()
