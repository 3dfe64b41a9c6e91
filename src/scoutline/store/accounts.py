"""Accounts, their sign-ins, and their programs' tokens."""

import hashlib
import secrets
import sqlite3
import threading
import time
import unicodedata
from dataclasses import dataclass
from datetime import date
from pathlib import Path

import polars as pl
from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

from scoutline.domain.errors import InputError, NotFoundError
from scoutline.domain.text import one_line
from scoutline.store.records import Records

ROLES = ("viewer", "scout", "admin")  # Each may do all that those before it may.
SIGN_IN_SECONDS = 14 * 24 * 3600
SHORTEST_PASSWORD = 10
TOKEN_PREFIX = "scoutline_"
_HASHER = PasswordHasher()
_HASHING = threading.Semaphore(2)  # Each hash takes 64 MB.


@dataclass(frozen=True)
class User:
    name: str | None  # None for the analyst on his own machine, and for a holder of the server's token.
    role: str

    def can(self, role: str) -> bool:
        return ROLES.index(self.role) >= ROLES.index(role)


OWNER = User(None, "admin")


class Accounts:
    """With none, the web app asks nobody on this machine to sign in."""

    def __init__(self, workspace: Path) -> None:
        self._records = Records(workspace)

    def __call__(self) -> pl.DataFrame:
        with self._records.reading() as database:
            rows = database.execute("SELECT name, role FROM accounts ORDER BY lookup").fetchall()
        return pl.DataFrame(list(map(tuple, rows)), {"name": pl.String, "role": pl.String}, orient="row")

    def exist(self) -> bool:
        if not self._records.path.exists():
            return False
        with self._records.reading() as database:
            return bool(database.execute("SELECT 1 FROM accounts").fetchone())

    def add(self, name: str, password: str, role: str | None = None) -> None:
        """The first account is an admin. Later ones are scouts, unless you give a role."""
        if not 0 < len(name := one_line(name)) <= 80:
            raise InputError("An account needs a name of up to 80 characters.")
        hashed = _hashed(password)
        with self._records.writing() as database:
            if _row(database, name):
                raise InputError(f"There is already an account '{name}'.")
            usual = "scout" if database.execute("SELECT 1 FROM accounts").fetchone() else "admin"
            database.execute(
                "INSERT INTO accounts VALUES (NULL, ?, ?, ?, ?)",
                [name, lookup(name), _role(role or usual), hashed],
            )
            _keep_an_admin(database)

    def edit(self, name: str, *, role: str | None = None, password: str | None = None) -> None:
        """A new password ends the account's sign-ins."""
        hashed = None if password is None else _hashed(password)
        with self._records.writing() as database:
            number = _number(database, name)
            database.execute(
                "UPDATE accounts SET role = coalesce(?, role), password = coalesce(?, password) WHERE id = ?",
                [_role(role) if role else None, hashed, number],
            )
            if hashed:
                database.execute("DELETE FROM sign_ins WHERE account = ?", [number])
            _keep_an_admin(database)

    def remove(self, name: str) -> None:
        """Its sign-ins and tokens end at once. What he wrote stays."""
        with self._records.writing() as database:
            database.execute("DELETE FROM accounts WHERE id = ?", [_number(database, name)])
            _keep_an_admin(database)

    def tokens(self) -> pl.DataFrame:
        with self._records.reading() as database:
            rows = database.execute(
                "SELECT tokens.id, name, purpose, made FROM tokens JOIN accounts ON account = accounts.id"
            ).fetchall()
        texts = dict.fromkeys(["account", "purpose", "made"], pl.String)
        return pl.DataFrame(list(map(tuple, rows)), {"token_id": pl.Int64, **texts}, orient="row")

    def new_token(self, name: str, purpose: str) -> str:
        """A token with which a program acts as that account. It cannot be shown again."""
        token = TOKEN_PREFIX + secrets.token_urlsafe(32)
        with self._records.writing() as database:
            database.execute(
                "INSERT INTO tokens VALUES (NULL, ?, ?, ?, ?)",
                [_number(database, name), one_line(purpose)[:200], digest(token), str(date.today())],
            )
        return token

    def revoke(self, token_id: int) -> None:
        with self._records.writing() as database:
            if not database.execute("DELETE FROM tokens WHERE id = ?", [str(token_id)]).rowcount:
                raise NotFoundError(f"There is no token {token_id}.")

    def sign_in(self, name: str, password: str) -> str | None:
        """A secret for the browser to keep, if the password is right."""
        with self._records.reading() as database:
            account = _row(database, name)
        try:
            with _HASHING:
                if account is None:
                    _HASHER.hash(password)  # So that the wait does not tell which names exist.
                    return None
                _HASHER.verify(account["password"], _same_keys(password))
        except VerificationError:
            return None
        with self._records.writing() as database:
            unchanged = (now := _row(database, name)) and now["password"] == account["password"]
            return _start(database, account["id"], "") if unchanged else None

    def sign_in_as_owner(self, server_token: str) -> str:
        """The sign-in holds only while the server has this token."""
        with self._records.writing() as database:
            return _start(database, None, server_token)

    def sign_out(self, secret: str, server_token: str | None) -> None:
        with self._records.writing() as database:
            database.execute("DELETE FROM sign_ins WHERE digest IN (?, ?)", _digests(secret, server_token))

    def signed_in(self, secret: str, server_token: str | None) -> User | None:
        with self._records.reading() as database:
            row = database.execute(
                "SELECT name, role FROM sign_ins LEFT JOIN accounts ON account = id WHERE expires > ? "
                "AND digest = CASE WHEN account IS NULL THEN ? ELSE ? END",
                [time.time(), *_digests(secret, server_token)],
            ).fetchone()
        return None if row is None else User(*row) if row["name"] else OWNER

    def holder_of(self, token: str) -> User | None:
        with self._records.reading() as database:
            row = database.execute(
                "SELECT name, role FROM tokens JOIN accounts ON account = accounts.id WHERE digest = ?",
                [digest(token)],
            ).fetchone()
        return User(*row) if row else None


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def lookup(name: str) -> str:
    return _same_keys(one_line(name)).casefold()


def _digests(secret: str, server_token: str | None) -> list[str | None]:
    """Under which a sign-in is kept: one by the server's token, and one by password."""
    return [digest(f"{secret}:{server_token}") if server_token else None, digest(f"{secret}:")]


def _start(database: sqlite3.Connection, account: int | None, server_token: str) -> str:
    secret = secrets.token_urlsafe(32)
    database.execute("DELETE FROM sign_ins WHERE expires < ?", [time.time()])
    database.execute(
        "INSERT INTO sign_ins VALUES (?, ?, ?)",
        [digest(f"{secret}:{server_token}"), account, time.time() + SIGN_IN_SECONDS],
    )
    return secret


def _same_keys(text: str) -> str:
    """A phone and a laptop may encode one accented letter in two ways."""
    return unicodedata.normalize("NFKC", text)


def _hashed(password: str) -> str:
    if len(password) < SHORTEST_PASSWORD:
        raise InputError(f"A password needs at least {SHORTEST_PASSWORD} characters.")
    with _HASHING:
        return _HASHER.hash(_same_keys(password))


def _role(role: str) -> str:
    if role not in ROLES:
        raise InputError(f"A role is admin, scout or viewer, not '{role}'.")
    return role


def _row(database: sqlite3.Connection, name: str) -> sqlite3.Row | None:
    found = database.execute("SELECT * FROM accounts WHERE lookup = ?", [lookup(name)])
    return next(found, None)


def _number(database: sqlite3.Connection, name: str) -> int:
    if not (account := _row(database, name)):
        raise NotFoundError(f"There is no account '{name}'.")
    return int(account["id"])


def _keep_an_admin(database: sqlite3.Connection) -> None:
    roles = {row["role"] for row in database.execute("SELECT role FROM accounts")}
    if roles and "admin" not in roles:
        raise InputError("One of the accounts must be an admin.")
