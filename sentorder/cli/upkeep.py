"""sentorder users, sentorder backup, sentorder restore"""

import sys
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option, Typer

from sentorder.cli import shared
from sentorder.errors import InputError

if TYPE_CHECKING:
    from sentorder.store.accounts import Accounts

Name = Annotated[str, Argument(help="The account's name.")]
_ROLE = "annotator or admin."

commands = Typer()
users = Typer(help="Manage accounts. Once there is one, everybody signs in.", rich_markup_mode=None)
commands.add_typer(users, name="users")


@commands.command()
def backup(
    file: Annotated[Path | None, Argument(help="A new file, or a folder. By default, backups/ by the data.")] = None,
    db: shared.Db = None,
) -> None:
    """Copy the database to a file, even while the app runs."""
    from sentorder.store.backups import back_up
    from sentorder.store.database import Database

    with closing(Database(db)) as database:  # not a Store, which would make or migrate it
        print(back_up(database, file))


@commands.command()
def restore(file: Annotated[Path, Argument(help="A file from sentorder backup.")], db: shared.Db = None) -> None:
    """Fill a new or empty database from a backup."""
    from sentorder.store import Store, backups
    from sentorder.store.database import Database

    backups.restore(file, lambda: Store(db))
    shared.note(f"Restored {file} to {Database(db).name}.")


@users.command("list")
def list_users(db: shared.Db = None) -> None:
    """Print each account's name and role."""
    from sentorder.store.accounts import Accounts

    with shared.existing_store(db, or_empty=db is None) as store:
        for account in Accounts(store).all():
            print(account.name, account.role, sep="\t")


@users.command()
def add(name: Name, role: Annotated[str, Option(help=_ROLE)] = "annotator", db: shared.Db = None) -> None:
    """Add an account. The password is asked for, or read from standard input."""
    from sentorder.store.accounts import checked_password, checked_role

    checked = checked_role(role), checked_password(_ask_password())  # before a database is made
    _accounts(db, create=True).add(name, *checked)
    shared.note(f"Added {name} as {role}.")


@users.command()
def password(name: Name, db: shared.Db = None) -> None:
    """Set a new password. This ends the account's sessions and its token."""
    _accounts(db).set_password(name, _ask_password())
    shared.note(f"Changed the password of {name}.")


@users.command()
def role(name: Name, role: Annotated[str, Argument(help=_ROLE)], db: shared.Db = None) -> None:
    """Change an account's role."""
    _accounts(db).set_role(name, role)
    shared.note(f"{name} is now an {role}.")


@users.command()
def token(name: Name, db: shared.Db = None) -> None:
    """Print a bearer token for scripts. It replaces the account's last one."""
    print(_accounts(db).new_token(name))


@users.command()
def remove(name: Name, db: shared.Db = None) -> None:
    """Remove an account. Its annotations stay."""
    _accounts(db).remove(name)
    shared.note(f"Removed {name}.")


def _accounts(db: str | None, *, create: bool = False) -> "Accounts":
    from sentorder.store import Store
    from sentorder.store.accounts import Accounts

    return Accounts(Store(db, create=create))


def _ask_password() -> str:
    if not sys.stdin.isatty():
        return sys.stdin.readline().rstrip("\r\n")
    try:
        return typer.prompt("Password", hide_input=True, confirmation_prompt=True, err=True)
    except typer.Abort:
        raise InputError("No password was given, so nothing has changed.") from None
