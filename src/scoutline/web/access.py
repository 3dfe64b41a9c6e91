"""What each role may do. A new route needs a line in `RULES`: until then, only an admin can use it."""

from typing import Annotated

from fastapi import Depends, Request

from scoutline.domain.errors import ForbiddenError
from scoutline.store.accounts import User

# Stands for the path of any route that is made from a question. Only its POST can change anything.
QUESTION = "a question"

RULES = {
    "anyone": (
        "GET /static",
        "GET /sign-in",
        "POST /sign-in",
    ),
    "viewer": (
        f"GET {QUESTION}",
        "GET /",
        "GET /docs",
        "GET /openapi.json",
        "GET /d/{dataset}",
        "GET /d/{dataset}/accuracy",
        "GET /d/{dataset}/accuracy/{subject}",
        "GET /d/{dataset}/archetype",
        "GET /d/{dataset}/compare",
        "GET /d/{dataset}/explore",
        "GET /d/{dataset}/glossary",
        "GET /d/{dataset}/leagues",
        "GET /d/{dataset}/match",
        "GET /d/{dataset}/matches",
        "GET /d/{dataset}/pack.{kind}",
        "GET /d/{dataset}/plan",
        "GET /d/{dataset}/plan/pack.{kind}",
        "GET /d/{dataset}/player",
        "GET /d/{dataset}/player/form",
        "GET /d/{dataset}/player/maps",
        "GET /d/{dataset}/player/projection",
        "GET /d/{dataset}/player/similar",
        "GET /d/{dataset}/player/value",
        "GET /d/{dataset}/players.{kind}",
        "GET /d/{dataset}/project",
        "GET /d/{dataset}/radar",
        "GET /d/{dataset}/rankings",
        "GET /d/{dataset}/replace",
        "GET /d/{dataset}/roles",
        "GET /d/{dataset}/scatter",
        "GET /d/{dataset}/similar",
        "GET /d/{dataset}/squad",
        "GET /d/{dataset}/teams",
        "GET /d/{dataset}/values",
        "GET /api/datasets",
        "GET /api/datasets/{dataset}/clubs",
        "GET /api/datasets/{dataset}/search",
        "GET /shortlists",
        "GET /shortlists/{name}",
        "GET /shortlists/{name}/export.json",
        "GET /shortlists/{name}/pack.{kind}",
        "GET /api/shortlists",
        "GET /api/shortlists/{name}",
        "GET /reports",
        "GET /reports/on",
        "GET /d/{dataset}/player/reports",
        "GET /api/reports",
        "GET /board",
        "GET /board/history",
        "GET /board/target",
        "GET /api/board",
        "GET /api/board/history",
        "GET /api/board/stages",
        "GET /api/files/board",
        "GET /api/files/pack",
        "GET /api/files/reports",
        # One's own account.
        "GET /account",
        "POST /account/password",
        "POST /account/tokens",
        "POST /account/tokens/{token_id}/revoke",
        "POST /sign-out",
    ),
    "scout": (
        "POST /d/{dataset}/accuracy/{subject}",
        "POST /d/{dataset}/roles",
        "POST /d/{dataset}/roles/delete",
        "POST /api/datasets/{dataset}/role/save",
        "POST /api/datasets/{dataset}/role/delete",
        "POST /d/{dataset}/save",
        "POST /shortlists/{name}/add",
        "POST /shortlists/{name}/note",
        "POST /shortlists/{name}/refresh",
        "POST /shortlists/{name}/remove",
        "POST /shortlists/{name}/restore",
        "POST /api/shortlists/{name}",
        "PUT /api/shortlists/{name}/note",
        "POST /shortlists/{name}/recommend",
        "PUT /api/shortlists/{name}/recommendation",
        "GET /reports/new",
        "POST /reports",
        "GET /reports/{report_id}",
        "POST /reports/{report_id}",
        "POST /reports/{report_id}/remove",
        "POST /reports/{report_id}/restore",
        "POST /api/reports",
        "PUT /api/reports/{report_id}",
        "DELETE /api/reports/{report_id}",
        "POST /api/reports/{report_id}/restore",
        "POST /board/add",
        "POST /board/edit",
        "POST /board/link",
        "POST /board/remove",
        "POST /board/restore",
        "POST /board/seen",
        "POST /api/board",
        "PUT /api/board",
        "DELETE /api/board",
        "POST /api/board/link",
        "POST /api/board/restore",
        "POST /api/board/seen",
    ),
    "admin": (
        f"POST {QUESTION}",
        "POST /currency",
        "POST /demo",
        "GET /import",
        "POST /import",
        "GET /import/{key}",
        "POST /import/{key}/stop",
        "POST /uploads",
        "PUT /uploads/{upload}",
        "POST /d/{dataset}/club",
        "GET /d/{dataset}/imports",
        "POST /d/{dataset}/imports/{number}/relabel",
        "POST /d/{dataset}/imports/{number}/remove",
        "POST /d/{dataset}/leagues",
        "POST /d/{dataset}/leagues/strength",
        "POST /d/{dataset}/links",
        "POST /d/{dataset}/people/confirm",
        "POST /d/{dataset}/people/merge",
        "POST /d/{dataset}/people/split",
        "POST /d/{dataset}/remove",
        "POST /d/{dataset}/rename",
        "POST /d/{dataset}/undo",
        "POST /shortlists/{name}/delete",
        "DELETE /api/shortlists/{name}",
        "POST /board/stages",
        "POST /api/board/stages",
        "PUT /api/files/board",
        "PUT /api/files/reports",
        "GET /api/files/backup",
        "PUT /api/files/backup",
        "GET /department",
        "POST /accounts",
        "POST /accounts/edit",
        "POST /accounts/remove",
        "GET /api/accounts",
        "POST /api/accounts",
        "PUT /api/accounts/{name}",
        "DELETE /api/accounts/{name}",
        "GET /api/tokens",
        "POST /api/tokens",
        "DELETE /api/tokens/{token_id}",
    ),
}
_ROLE_OF = {route: role for role, routes in RULES.items() for route in routes}
question_paths: set[str] = set()  # Filled as the API makes their routes.


def role_for(method: str, path: str) -> str | None:
    """The least role that may use a route. `path` is as the route declares it."""
    usual = _ROLE_OF.get(f"{method} {QUESTION}") if path in question_paths else None
    return _ROLE_OF.get(f"{method} {path}", usual)


async def check_role(request: Request) -> None:
    """Runs before every route. The guard has already turned away whoever is not signed in."""
    role = role_for(request.method, request.scope["route"].path_format) or "admin"
    if role != "anyone" and not request.state.user.can(role):
        who = "an admin" if role == "admin" else "a scout or an admin"
        raise ForbiddenError(f"Only {who} can do that. You are a {request.state.user.role}.")


async def _visitor(request: Request) -> User:
    user: User = request.state.user
    return user


Visitor = Annotated[User, Depends(_visitor)]
