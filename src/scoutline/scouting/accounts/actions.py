"""Actions on accounts and tokens."""

from scoutline.scouting.action import Action, Change
from scoutline.scouting.options import REQUIRED, argument, option

_ROLES = ("admin", "scout", "viewer")
_ROLE = "An admin imports and deletes, a scout writes, and a viewer reads."


class ListAccounts(Action):
    """List the accounts and their roles."""

    call, command, done_by, route = "accounts", "accounts list", "managing.accounts", "GET /accounts"
    example = "accounts list"
    least_role = "admin"


class _OnAccount(Change):
    least_role = "admin"

    name: str = argument("What he signs in with. It stands under what he writes.")


class AddAccount(_OnAccount):
    """Make an account: an admin if it is the first, else a scout. From then on, everybody has to sign in."""

    call, done_by, route = "accounts.add", "managing.add", "POST /accounts"
    example = "accounts add Maria --role scout"
    by_place = ("password", "role")

    password: str = option(REQUIRED, "At least 10 characters.", secret=True)
    role: str | None = option(None, _ROLE, choices=_ROLES)


class EditAccount(_OnAccount):
    """Change an account's role or password."""

    call, done_by, route = "accounts.edit", "managing.edit", "PUT /accounts/{name:path}"
    example = "accounts edit Maria --password"

    password: str | None = option(None, "Give him a new password. It ends his sign-ins.", secret=True)
    role: str | None = option(None, _ROLE, choices=_ROLES)


class RemoveAccount(_OnAccount):
    """Remove an account, with its sign-ins and tokens. What he wrote stays."""

    call, done_by, route = "accounts.remove", "managing.remove", "DELETE /accounts/{name:path}"
    example = "accounts remove Maria"


class ListTokens(Action):
    """List the programs' tokens, without their secrets. An admin sees everyone's."""

    call, done_by, route = "accounts.tokens", "managing.tokens", "GET /tokens"
    example = "accounts tokens"


class NewToken(Change):
    """Make a token with which a program acts as an account. It is shown only this once."""

    call, done_by, route = "accounts.new_token", "managing.new_token", "POST /tokens"
    example = 'accounts new-token Maria "weekly import"'
    least_role = "viewer"

    name: str = argument("The account. Only an admin may name another than his own.", flag="account")
    purpose: str = argument("Which program it is for.")


class RevokeToken(Change):
    """Revoke a token. Only an admin may revoke those of others."""

    call, done_by, route = "accounts.revoke", "managing.revoke", "DELETE /tokens/{token_id}"
    example = "accounts revoke 3"
    least_role = "viewer"

    token_id: int = argument("Its number.", most=2**53)
