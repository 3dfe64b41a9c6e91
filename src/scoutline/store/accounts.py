"""Passwords, sign-ins and programs' tokens. Only hashes and digests are kept, and no earlier versions."""

import hashlib
import secrets
import threading
import time
import unicodedata
from dataclasses import dataclass
from datetime import date
from functools import cache
from typing import Any

from scoutline.domain.errors import ForbiddenError, InputError
from scoutline.domain.text import lookup
from scoutline.store.department import Account, Report, Role
from scoutline.store.records import Records
from scoutline.store.shortlists import Note
from scoutline.store.versions import Transaction

ROLES = ("viewer", "scout", "admin")  # Each may do all that those before it may.
SIGN_IN_SECONDS = 14 * 24 * 3600
SHORTEST_PASSWORD = 10
TOKEN_PREFIX = "scoutline_"
_HASHING = threading.Semaphore(2)  # Each hash takes 64 MB.


@dataclass(frozen=True)
class User:
    name: str | None  # None for the analyst on his own machine, and for a holder of the server's token.
    role: str
    uid: str | None = None
    by_token: bool = False  # A program that acts as the account.

    def can(self, role: str) -> bool:
        return ROLES.index(self.role) >= ROLES.index(role)

    def is_called(self, name: str | None) -> bool:
        return bool(name and self.name and lookup(name) == lookup(self.name))

    def require(self, role: str) -> None:
        if not self.can(role):
            who = "an admin" if role == "admin" else "a scout or an admin"
            raise ForbiddenError(f"Only {who} can do that. You are a {self.role}.")

    def require_in_person(self) -> None:
        """A token must not make a way in that would outlive its own revoking."""
        if self.by_token:
            raise ForbiddenError("A token cannot do that. Sign in with your name and password.")

    def may_change(self, account: str | None) -> bool:
        """A report, a note, a role profile or a change of that account's."""
        return self.can("admin") or (self.can("scout") and account == self.uid)


OWNER = User(None, "admin")


def hashed(password: str) -> str:
    if len(password) < SHORTEST_PASSWORD:
        raise InputError(f"A password needs at least {SHORTEST_PASSWORD} characters.")
    with _HASHING:
        return str(_hasher().hash(unicodedata.normalize("NFKC", password)))


def set_password(records: Transaction, account: Account, hash: str) -> None:
    records.database.execute("INSERT OR REPLACE INTO passwords VALUES (?, ?)", [account.uid, hash])
    records.database.execute("DELETE FROM sessions WHERE account = ?", [account.uid])


def hand_over(records: Transaction, account: Account, owner: str | None = None) -> None:
    """Give the account what was written under its name by `owner`, or with no account."""
    signed: list[Report | Note | Role] = [*records.all(Report), *records.all(Note), *records.all(Role)]
    for record in signed:
        if record.account == owner and lookup(record.author or "") == account.key:
            records.set(record, account=account.uid)


def new_token(records: Transaction, account: Account, purpose: str) -> str:
    token = TOKEN_PREFIX + secrets.token_urlsafe(32)
    row = [account.uid, purpose, digest(token), str(date.today())]
    records.database.execute("INSERT INTO access_tokens VALUES (NULL, ?, ?, ?, ?)", row)
    return token


def holder_of(store: Records, token: str) -> User | None:
    with store.reading() as records:
        query = "SELECT account FROM access_tokens WHERE digest = ?"
        row = records.database.execute(query, [digest(token)]).fetchone()
        return _user(records, row[0], by_token=True) if row else None


def sign_in(store: Records, name: str, password: str) -> str | None:
    """A secret for the browser to keep, if the password is right."""
    from argon2.exceptions import VerificationError

    with store.reading() as records:
        held = _password_of(records, name)
    try:
        with _HASHING:
            if held is None:
                _hasher().hash(password)  # So that the wait does not tell which names exist.
                return None
            _hasher().verify(held[1], unicodedata.normalize("NFKC", password))
    except VerificationError:
        return None
    with store.writing() as records:
        return start_session(records, held[0]) if _password_of(records, name) == held else None


def start_session(records: Transaction, account: str | None, server_token: str = "") -> str:
    """One that is started with the server's token holds only while the server has that token."""
    secret = secrets.token_urlsafe(32)
    records.database.execute("DELETE FROM sessions WHERE expires < ?", [time.time()])
    row = [digest(f"{secret}:{server_token}"), account, time.time() + SIGN_IN_SECONDS]
    records.database.execute("INSERT INTO sessions VALUES (?, ?, ?)", row)
    return secret


def sign_out(store: Records, secret: str, server_token: str | None) -> None:
    with store.writing() as records:
        records.database.execute(
            "DELETE FROM sessions WHERE digest IN (?, ?)", _digests(secret, server_token)
        )


def signed_in(store: Records, secret: str, server_token: str | None) -> User | None:
    with store.reading() as records:
        query = "SELECT account FROM sessions WHERE expires > ? AND digest = iif(account IS NULL, ?, ?)"
        row = records.database.execute(query, [time.time(), *_digests(secret, server_token)]).fetchone()
        return None if row is None else _user(records, row[0]) if row[0] else OWNER


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def _digests(secret: str, server_token: str | None) -> list[str | None]:
    """Under which a sign-in is kept: one by the server's token, and one by password."""
    return [digest(f"{secret}:{server_token}") if server_token else None, digest(f"{secret}:")]


def _user(records: Transaction, uid: str, by_token: bool = False) -> User | None:
    return next((User(a.name, a.role, uid, by_token) for a in records.all(Account) if a.uid == uid), None)


def _password_of(records: Transaction, name: str) -> tuple[str, str] | None:
    account, query = records.find(Account, key=lookup(name)), "SELECT * FROM passwords WHERE account = ?"
    return tuple(records.database.execute(query, [account.uid]).fetchone()) if account else None


@cache
def _hasher() -> Any:
    from argon2 import PasswordHasher

    return PasswordHasher()
