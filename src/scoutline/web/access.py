"""
Who may use a route. The least role stands where the route is declared: on its question or action, on its
router, or on its function. A route that names none is for admins only.
"""

from collections.abc import Callable
from typing import Annotated, Any, TypeVar

from fastapi import APIRouter, Depends, Request

from scoutline.store.accounts import User

Endpoint = TypeVar("Endpoint", bound=Callable[..., Any])


def least_role(role: str) -> Callable[[Endpoint], Endpoint]:
    """Write it under the route's own decorator. The role is anyone, viewer, scout or admin."""

    def mark(endpoint: Endpoint) -> Endpoint:
        vars(endpoint)["least_role"] = role
        return endpoint

    return mark


class Routes(APIRouter):
    """`read_by` is the least role for a GET. A change needs an admin, unless its route says otherwise."""

    def __init__(self, read_by: str, **settings: Any) -> None:
        super().__init__(**settings)
        self.read_by = read_by

    def add_api_route(self, path: str, endpoint: Callable[..., Any], **settings: Any) -> None:
        only_reads = set(settings.get("methods") or ["GET"]) == {"GET"}
        vars(endpoint).setdefault("least_role", self.read_by if only_reads else "admin")
        super().add_api_route(path, endpoint, **settings)


def role_for(route: Any) -> str:
    return getattr(route.endpoint, "least_role", "admin")


async def check_role(request: Request) -> None:
    """Runs before every route. The guard has already turned away whoever is not signed in."""
    if (role := role_for(request.scope["route"])) != "anyone":
        request.state.user.require(role)


async def _visitor(request: Request) -> User:
    user: User = request.state.user
    return user


Visitor = Annotated[User, Depends(_visitor)]
