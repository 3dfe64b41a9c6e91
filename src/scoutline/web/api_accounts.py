"""The API's accounts and tokens."""

import polars as pl
from fastapi import Response

from scoutline.scouting.options import Options, argument, option
from scoutline.store.accounts import ROLES
from scoutline.web.access import least_role
from scoutline.web.api import answered, plain_router
from scoutline.web.questions import Body, body_schema, read
from scoutline.web.served import Served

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
@least_role("admin")
def accounts(workspace: Served) -> Response:
    """The accounts and their roles."""
    return answered(workspace.accounts(), "Accounts")


@router.post("/accounts", openapi_extra=body_schema(_Account))
def add_account(workspace: Served, body: Body) -> Response:
    """Make an account. From the first one on, everybody has to sign in."""
    asked = read(_Account, body.items())
    workspace.accounts.add(asked.name, asked.password or "", asked.role)
    return accounts(workspace)


@router.put("/accounts/{name:path}", openapi_extra=body_schema(_Changes))
def edit_account(workspace: Served, name: str, body: Body) -> Response:
    """Change an account's role or password."""
    workspace.accounts.edit(name, **read(_Changes, body.items()).given())
    return accounts(workspace)


@router.delete("/accounts/{name:path}")
def remove_account(workspace: Served, name: str) -> Response:
    """Remove an account, with its sign-ins and tokens."""
    workspace.accounts.remove(name)
    return accounts(workspace)


@router.get("/tokens")
@least_role("admin")
def tokens(workspace: Served) -> Response:
    """The programs' tokens, without their secrets."""
    return answered(workspace.accounts.tokens(), "Tokens")


@router.post("/tokens", openapi_extra=body_schema(_Token))
def new_token(workspace: Served, body: Body) -> Response:
    """Make a token for a program. It is shown only this once."""
    asked = read(_Token, body.items())
    return answered(
        pl.DataFrame({"token": [workspace.accounts.new_token(asked.account, asked.purpose)]}), "Token"
    )


@router.delete("/tokens/{token_id}")
def revoke_token(workspace: Served, token_id: int) -> Response:
    """Revoke a token."""
    workspace.accounts.revoke(token_id)
    return tokens(workspace)
