"""A user's own proposer or verifier as a row of the table. Only `imported` imports by name, and no route calls it."""

import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from sentorder.errors import InputError, ModelError, check_choice, shown
from sentorder.systems import METHODS, OWN_TERM, Backbone, Method, Own, load

Reader = Callable[[list[str]], Callable[..., Any]]  # reads a passage's items, and gives the function to ask about them


def own_proposer(read: Reader, name: str | None = None, like: str = Method.like) -> Own:
    """The verifier is weighed beside it as it is beside the method `like`."""
    check_choice("method", like, METHODS)
    name = _name(read, "proposer", name) + ("" if like == Method.like else f" as {like}")
    code = _adapter("OwnProposer", name, read)
    return Own(name, Method(name, code, rankings=METHODS[like].rankings, like=like))


def own_verifier(read: Reader, name: str | None = None) -> Own:
    name = _name(read, "verifier", name)
    return Own(name, Backbone(name, _adapter("OwnVerifier", name, read), terms=(OWN_TERM,)))


def recorded(name: str, role: str) -> Own:
    """A plug-in that a saved file names. It can be shown, but not run."""

    def refuse(_: list[str]) -> Any:
        raise InputError("only its name was saved. Pass the function itself")

    return (own_proposer if role == "method" else own_verifier)(refuse, name)


def imported(name: str) -> Reader:
    """The function that "module:name" names. The module is installed, or in the current folder."""
    module, _, function = name.partition(":")
    if module.endswith(".py") or not all(part.isidentifier() for part in f"{module}.{function}".split(".")):
        raise InputError(f"{shown(name)} is not module:name. For the function rank in mine.py, write mine:rank.")
    if (folder := str(Path.cwd())) not in sys.path:
        sys.path.append(folder)  # last, so that no file there stands in for a library
    with blamed(f"Importing {module}", InputError):
        try:
            found = resolve_name(f"{module}:")
        except ModuleNotFoundError as error:
            if not f"{module}.".startswith(f"{error.name}."):
                raise
            found = None
    if found is None:
        raise InputError(f"There is no module {module}, either installed or in {folder}.")
    try:
        return resolve_name(name)
    except AttributeError:
        raise InputError(f"There is no {function} in {getattr(found, '__file__', None) or module}.") from None


@contextmanager
def blamed(who: str, error_class: type[Exception] = ModelError) -> Iterator[None]:
    """Turns whatever a user's code raises into one line, with the place."""
    try:
        yield
    except (Exception, SystemExit) as error:
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if _is_users(frame.filename)]
        place = f" ({Path(frames[0].filename).name}, line {frames[0].lineno})" if frames else ""
        raise error_class(f"{who} raised {type(error).__name__}: {error}{place}") from error


def _is_users(file: str) -> bool:
    path = Path(file)
    return not (path.parent == Path(__file__).parent or path.name == "pkgutil.py" or "importlib" in file)


def _name(read: object, role: str, given: str | None) -> str:
    if not callable(read):
        raise InputError(f"The {role} {given or shown(read)} is not a function of the items.")
    function = read.func if isinstance(read, partial) else read
    return given or f"{function.__module__}:{getattr(function, '__name__', type(function).__name__)}"


def _adapter(adapter: str, name: str, read: Reader) -> Callable[..., Any]:
    """Loaded late, since it needs torch. Each row has a reader of its own, so none meets another's cached scores."""
    reader = partial(read)
    return lambda *arguments: load(f"sentorder.systems.own:{adapter}")(name, reader, *arguments)
