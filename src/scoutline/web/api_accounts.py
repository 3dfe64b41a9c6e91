"""The API's accounts and tokens."""

import polars as pl
from fastapi import Response

from scoutline.scouting.options import Options, argument, option
from scoutline.store.accounts import ROLES
from scoutline.web.api import answered, plain_router
from scoutline.web.questions import Body, body_schema, read
from scoutline.web.workbench import Bench

router = plain_router("Accounts")


class _Changes(Options):
    password: str | None = option(None, "At least 10 characters.")
    role: str | None = option(None, "For a new account, the default is scout.", choices=ROLES)


class _Account(_Changes):
    name: str = argument("What he signs in with. It stands under what he writes.")


class _Token(Options):
    account: str = argument("The account that the program acts as.")
    purpose: str = argument("Which program it is for.")


@router.get("/accounts")
def accounts(bench: Bench) -> Response:
    """The accounts and their roles."""
    return answered(bench.accounts(), "Accounts")


@router.post("/accounts", openapi_extra=body_schema(_Account))
def add_account(bench: Bench, body: Body) -> Response:
    """Make an account. From the first one on, everybody has to sign in."""
    asked = read(_Account, body.items())
    bench.accounts.add(asked.name, asked.password or "", asked.role)
    return accounts(bench)


@router.put("/accounts/{name:path}", openapi_extra=body_schema(_Changes))
def edit_account(bench: Bench, name: str, body: Body) -> Response:
    """Change an account's role or password."""
    bench.accounts.edit(name, **read(_Changes, body.items()).given())
    return accounts(bench)


@router.delete("/accounts/{name:path}")
def remove_account(bench: Bench, name: str) -> Response:
    """Remove an account, with its sign-ins and tokens."""
    bench.accounts.remove(name)
    return accounts(bench)


@router.get("/tokens")
def tokens(bench: Bench) -> Response:
    """The programs' tokens, without their secrets."""
    return answered(bench.accounts.tokens(), "Tokens")


@router.post("/tokens", openapi_extra=body_schema(_Token))
def new_token(bench: Bench, body: Body) -> Response:
    """Make a token for a program. It is shown only this once."""
    asked = read(_Token, body.items())
    return answered(
        pl.DataFrame({"token": [bench.accounts.new_token(asked.account, asked.purpose)]}), "Token"
    )


@router.delete("/tokens/{token_id}")
def revoke_token(bench: Bench, token_id: int) -> Response:
    """Revoke a token."""
    bench.accounts.revoke(token_id)
    return tokens(bench)
