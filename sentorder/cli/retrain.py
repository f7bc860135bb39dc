"""sentorder retrain, sentorder models"""

from typer import Typer

commands = Typer()
