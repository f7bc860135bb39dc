"""Accounts, and the tokens that stand for them. Neither a password nor a token is stored as it is."""

import hashlib
import secrets
import threading
from dataclasses import dataclass
from datetime import timedelta
from functools import cache

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from sentorder.errors import InputError, NotFoundError, check_choice
from sentorder.store.checks import checked_name, checked_text
from sentorder.store.database import Database
from sentorder.store.people import forget_if_unused, respell
from sentorder.store.tables import ROLES, Token, User, now

MIN_PASSWORD = 8
MAX_PASSWORD = 256
SESSION = timedelta(days=14)

_HASHER = PasswordHasher()
_HASHING = threading.Semaphore(2)  # each takes 64 MB


@dataclass(frozen=True)
class Account:
    name: str
    role: str


class Accounts:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[Account]:
        with self._database.read() as session:
            return [Account(*row) for row in session.execute(select(User.name, User.role).order_by(User.name))]

    def add(self, name: str, role: str, password: str) -> None:
        user = User(name=checked_name("account's name", name), role=checked_role(role), password_hash=_hash(password))
        with self._database.write() as session:
            if session.get(User, user.name):
                raise InputError(f"There is already an account named {user.name!r}. Choose another name.")
            respell(session, user.name)
            session.add(user)

    def remove(self, name: str) -> None:
        """Their annotations stay."""
        with self._database.write() as session:
            session.delete(user := _find(session, name))
            forget_if_unused(session, user.name)

    def set_role(self, name: str, role: str) -> None:
        with self._database.write() as session:
            _find(session, name).role = checked_role(role)

    def set_password(self, name: str, password: str) -> None:
        """Also ends their sessions and their token."""
        password_hash = _hash(password)
        with self._database.write() as session:
            user = _find(session, name)
            user.password_hash = password_hash
            session.execute(delete(Token).filter_by(user_name=user.name))

    def new_token(self, name: str) -> str:
        """For scripts. It replaces the account's last one."""
        token = secrets.token_urlsafe()
        with self._database.write() as session:
            user = _find(session, name)
            session.execute(delete(Token).filter_by(user_name=user.name, expires_at=None))
            session.add(Token(digest=_digest(token), user_name=user.name))
        return token

    def sign_in(self, name: str, password: str) -> str | None:
        """A session's token, or None. An unknown name takes as long as a wrong password."""
        with self._database.read() as session:
            password_hash = session.scalar(select(User.password_hash).filter_by(name=name))
        try:
            with _HASHING:
                _HASHER.verify(password_hash or _decoy(), password)
        except VerificationError:
            return None
        token = secrets.token_urlsafe()
        with self._database.write() as session:
            if not session.scalar(select(User).filter_by(name=name, password_hash=password_hash)):
                return None  # changed or removed meanwhile
            session.execute(delete(Token).where(Token.expires_at < now()))
            session.add(Token(digest=_digest(token), user_name=name, expires_at=now() + SESSION))
        return token

    def sign_out(self, token: str) -> None:
        with self._database.write() as session:
            session.execute(delete(Token).filter_by(digest=_digest(token)))

    def owner_of(self, token: str) -> Account | None:
        is_valid = (Token.digest == _digest(token)) & (Token.expires_at.is_(None) | (Token.expires_at > now()))
        with self._database.read() as session:
            row = session.execute(select(User.name, User.role).join(Token).where(is_valid)).first()
        return Account(*row) if row else None


def checked_role(role: str) -> str:
    check_choice("role", role, ROLES)
    return role


def _find(session: Session, name: str) -> User:
    if not (user := session.get(User, checked_name("account's name", name))):
        raise NotFoundError(f"There is no account named {name!r}. See sentorder users list.")
    return user


def checked_password(password: str) -> str:
    if len(checked_text("password", password, MAX_PASSWORD)) < MIN_PASSWORD:
        raise InputError(f"The password is too short. Give at least {MIN_PASSWORD} characters.")
    return password


def _hash(password: str) -> str:
    return _HASHER.hash(checked_password(password))


@cache
def _decoy() -> str:
    return _HASHER.hash(secrets.token_urlsafe())


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
