"""Signing in and out, one's own account, and the admin's page."""

import re
from typing import Annotated

from fastapi import Form, Request, Response
from fastapi.responses import JSONResponse

from scoutline.domain.errors import ForbiddenError, InputError
from scoutline.store.accounts import User
from scoutline.web.access import Routes, Visitor, least_role
from scoutline.web.authentication import COOKIE, Authenticator, TooManyGuessesError, remembered
from scoutline.web.rendering import go_to, page, sign_in_page
from scoutline.web.served import Served

router = Routes("viewer")
Text = Annotated[str, Form()]
_WRONG = {"token": "That is not the token.", "password": "That name and password do not fit."}


@router.get("/sign-in")
@least_role("anyone")
def sign_in_form(request: Request, user: Visitor, then: str = "/", wrong: str = "") -> Response:
    return go_to(request, _here(then)) if user else sign_in_page(request, then, _WRONG.get(wrong, ""))


@router.post("/sign-in")
@least_role("anyone")
def sign_in(
    request: Request, then: Text = "/", name: Text = "", password: Text = "", token: Text = ""
) -> Response:
    authenticator: Authenticator = request.app.state.authenticator
    try:
        secret = (
            authenticator.with_token(request, token)
            if token
            else authenticator.with_password(request, name, password)
        )
    except TooManyGuessesError as error:
        return sign_in_page(request, then, str(error), name, 429)
    if not secret:
        return sign_in_page(request, then, _WRONG["token" if token else "password"], name, 401)
    return remembered(request, go_to(request, _here(then)), secret)


@router.post("/sign-out")
@least_role("viewer")
def sign_out(request: Request, workspace: Served) -> Response:
    workspace.accounts.sign_out(request.cookies.get(COOKIE, ""), request.app.state.authenticator.token)
    response = go_to(request, "/sign-in")
    response.delete_cookie(COOKIE)
    return response


@router.get("/account")
def account(request: Request, workspace: Served, user: Visitor) -> Response:
    return page(
        request, "account", tokens=workspace.accounts.tokens().filter(account=user.name or "").to_dicts()
    )


@router.post("/account/password")
@least_role("viewer")
def change_password(
    request: Request, workspace: Served, user: Visitor, old: Text, password: Text
) -> Response:
    authenticator, name = request.app.state.authenticator, _in_person(request, user)
    if not authenticator.with_password(request, name, old):
        raise InputError("That is not your present password.")
    workspace.accounts.edit(name, password=password)
    secret = authenticator.with_password(request, name, password)
    return remembered(request, go_to(request, "/account?changed=1"), secret)


@router.post("/account/tokens")
@least_role("viewer")
def new_token(request: Request, workspace: Served, user: Visitor, purpose: Text) -> Response:
    token = workspace.accounts.new_token(_in_person(request, user), purpose)
    return JSONResponse({"say": ["Copy the token now. It is not shown again.", token]})


@router.post("/account/tokens/{token_id}/revoke")
@least_role("viewer")
def revoke(request: Request, workspace: Served, user: Visitor, token_id: int) -> Response:
    own = token_id in workspace.accounts.tokens().filter(account=user.name or "")["token_id"].to_list()
    if not (own or user.can("admin")):
        raise ForbiddenError("That is not your token.")
    workspace.accounts.revoke(token_id)
    return go_to(request, "/account" if own else "/department")


@router.get("/department")
@least_role("admin")
def department(request: Request, workspace: Served) -> Response:
    return page(
        request,
        "department",
        accounts=workspace.accounts().to_dicts(),
        tokens=workspace.accounts.tokens().to_dicts(),
    )


@router.post("/accounts")
def add(request: Request, workspace: Served, name: Text, password: Text, role: Text = "") -> Response:
    workspace.accounts.add(name, password, role)
    response = go_to(request, "/department")
    if request.state.shared:
        return response
    # Whoever makes the first account would otherwise be locked out of the page that he is on.
    return remembered(
        request, response, request.app.state.authenticator.with_password(request, name, password)
    )


@router.post("/accounts/edit")
def edit(request: Request, workspace: Served, name: Text, role: Text, password: Text = "") -> Response:
    workspace.accounts.edit(name, role=role, password=password or None)
    return go_to(request, "/department")


@router.post("/accounts/remove")
def remove(request: Request, workspace: Served, user: Visitor, name: Text) -> Response:
    if name == user.name:
        raise InputError("You cannot remove your own account here. Ask another admin.")
    workspace.accounts.remove(name)
    return go_to(request, "/department")


def _in_person(request: Request, user: User) -> str:
    """A token must not make another, which would outlive its own revoking."""
    if not user.name or request.headers.get("authorization", "").lower().startswith("bearer"):
        raise ForbiddenError("Sign in with your name and password to do that.")
    return user.name


def _here(address: str) -> str:
    """A link to the sign-in page must not lead on to another site."""
    return address if re.fullmatch(r"/(?![/\\])[!-~]*", address) else "/"
