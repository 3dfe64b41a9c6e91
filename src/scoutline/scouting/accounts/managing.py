"""Making, changing and removing accounts and tokens."""

import secrets

import polars as pl

from scoutline.domain.errors import ForbiddenError, InputError, NotFoundError
from scoutline.domain.notices import Notice
from scoutline.domain.text import lookup, one_line
from scoutline.scouting.accounts import actions
from scoutline.scouting.answer import Answer
from scoutline.scouting.department.acting import Department
from scoutline.store import accounts as credentials
from scoutline.store.department import Account
from scoutline.store.records import Records
from scoutline.store.versions import Transaction

_TOKENS = pl.Schema({"token_id": pl.Int64()} | dict.fromkeys(["account", "purpose", "made"], pl.String()))


def accounts(department: Department, _: object = None) -> pl.DataFrame:
    held = sorted(Records(department.folder).all(Account), key=lambda account: account.key)
    return pl.DataFrame(
        [(a.name, a.role) for a in held], {"name": pl.String, "role": pl.String}, orient="row"
    )


def add(department: Department, asked: actions.AddAccount) -> Answer:
    if not 0 < len(name := one_line(asked.name)) <= 80:
        raise InputError("An account needs a name of up to 80 characters.")
    if asked.role == "admin":
        department.user.require_in_person()
    hashed = credentials.hashed(asked.password)
    with department.change(asked) as records:
        role = asked.role or ("scout" if records.all(Account) else "admin")
        account = records.add(Account(name, role, secrets.token_hex(8)))
        credentials.set_password(records, account, hashed)
        credentials.hand_over(records, account)
    return Answer(f"Made the account '{name}'.", accounts(department))


def edit(department: Department, asked: actions.EditAccount) -> Answer:
    if not (asked.role or asked.password):
        raise InputError(Notice("option", "Give {option:role} or {option:password}."))
    if asked.password or asked.role == "admin":
        department.user.require_in_person()
    hashed = asked.password and credentials.hashed(asked.password)
    with department.change(asked) as records:
        account = _named(records, asked.name)
        if asked.role:
            records.update(account, role=asked.role)
        if hashed:
            credentials.set_password(records, account, hashed)
            records.log(account, f"account {account.name}: new password")
    return Answer(f"Changed the account '{account.name}'.", accounts(department))


def remove(department: Department, asked: actions.RemoveAccount) -> Answer:
    with department.change(asked) as records:
        records.delete(account := _named(records, asked.name))
        for table in ("sessions", "access_tokens"):
            records.database.execute(f"DELETE FROM {table} WHERE account = ?", [account.uid])
    return Answer(f"Removed the account '{account.name}'.", accounts(department))


def tokens(department: Department, _: object = None) -> pl.DataFrame:
    with department.reading() as records:
        names = {a.uid: a.name for a in records.all(Account) if _is_allowed(department, a)}
        held = records.database.execute("SELECT id, account, purpose, made FROM access_tokens").fetchall()
    rows = [(number, names[uid], *rest) for number, uid, *rest in held if uid in names]
    return pl.DataFrame(rows, _TOKENS, orient="row")


def new_token(department: Department, asked: actions.NewToken) -> str:
    department.user.require_in_person()
    with department.change(asked) as records:
        if not _is_allowed(department, records.find(Account, key=lookup(asked.name))):
            raise ForbiddenError("Only an admin can make a token for another account.")
        account, purpose = _named(records, asked.name), one_line(asked.purpose)[:200]
        records.log(account, f"account {account.name}: new token", now=purpose)
        return credentials.new_token(records, account, purpose)


def revoke(department: Department, asked: actions.RevokeToken) -> Answer:
    if not (found := tokens(department).filter(token_id=asked.token_id).rows()):
        raise NotFoundError(f"You have no token {asked.token_id}.")
    [(_, name, purpose, _)] = found
    with department.change(asked) as records:
        records.database.execute("DELETE FROM access_tokens WHERE id = ?", [asked.token_id])
        records.log(_named(records, name), f"account {name}: token revoked", was=purpose)
    return Answer(f"Revoked the token for '{purpose}'.", tokens(department))


def _named(records: Transaction, name: str) -> Account:
    if not (account := records.find(Account, key=lookup(name))):
        raise NotFoundError(f"There is no account '{name}'.")
    return account


def _is_allowed(department: Department, account: Account | None) -> bool:
    return department.user.can("admin") or bool(account and account.uid == department.user.uid)
