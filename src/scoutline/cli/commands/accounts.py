"""Accounts for the web app, and tokens for programs."""

import sys
from typing import Any

import click

from scoutline.cli.app import app, current_workspace, prints_rows, workspace_option
from scoutline.cli.terminal import say

role_option = click.option(
    "--role",
    type=click.Choice(["admin", "scout", "viewer"], case_sensitive=False),
    help="An admin imports and deletes, a scout writes, and a viewer reads.",
)


def _password() -> str:
    """Never an option, which would stay in the shell's history."""
    if not sys.stdin.isatty():
        return sys.stdin.readline().rstrip("\r\n")
    return str(click.prompt("Password", hide_input=True, confirmation_prompt=True, err=True))


@app.group()
@workspace_option
def accounts() -> None:
    """Say who may use the web app. With no account, nobody on this machine has to sign in."""


@accounts.command("list")
@workspace_option
@prints_rows()
def list_() -> Any:
    """List the accounts."""
    return current_workspace().accounts()


@accounts.command()
@click.argument("name")
@role_option
@workspace_option
def add(name: str, role: str | None) -> None:
    """Make an account: an admin if it is the first, else a scout. The password is asked for, or piped in."""
    current_workspace().accounts.add(name, _password(), role)
    say(f"Made the account '{name}'.")


@accounts.command()
@click.argument("name")
@role_option
@click.option("--password", is_flag=True, help="Ask for a new password. It ends his sign-ins.")
@workspace_option
def edit(name: str, role: str | None, password: bool) -> None:
    """Change an account's role or password."""
    if not (role or password):
        raise click.UsageError("Give --role or --password.")
    current_workspace().accounts.edit(name, role=role, password=_password() if password else None)
    say(f"Changed the account '{name}'.")


@accounts.command()
@click.argument("name")
@workspace_option
def remove(name: str) -> None:
    """Remove an account, with its sign-ins and tokens. What he wrote stays."""
    current_workspace().accounts.remove(name)
    say(f"Removed the account '{name}'.")


@accounts.command()
@workspace_option
@prints_rows()
def tokens() -> Any:
    """List the programs' tokens."""
    return current_workspace().accounts.tokens()


@accounts.command()
@click.argument("name")
@click.argument("purpose")
@workspace_option
def new_token(name: str, purpose: str) -> None:
    """Print a token with which a program acts as account NAME. It is shown only this once."""
    click.echo(current_workspace().accounts.new_token(name, purpose))


@accounts.command()
@click.argument("token_id", type=int)
@workspace_option
def revoke(token_id: int) -> None:
    """Revoke a token."""
    current_workspace().accounts.revoke(token_id)
    say(f"Revoked token {token_id}.")
