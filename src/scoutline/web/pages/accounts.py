"""Signing in and out, one's own account, and the admin's page."""

import re
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from fastapi.responses import JSONResponse

from scoutline.domain.errors import ForbiddenError, InputError
from scoutline.store.accounts import User
from scoutline.web.access import Visitor
from scoutline.web.door import COOKIE, Door, TooManyGuessesError, remembered
from scoutline.web.rendering import go_to, page, sign_in_page
from scoutline.web.workbench import Bench

router = APIRouter()
Text = Annotated[str, Form()]
_WRONG = {"token": "That is not the token.", "password": "That name and password do not fit."}


@router.get("/sign-in")
def sign_in_form(request: Request, user: Visitor, then: str = "/", wrong: str = "") -> Response:
    return go_to(request, _here(then)) if user else sign_in_page(request, then, _WRONG.get(wrong, ""))


@router.post("/sign-in")
def sign_in(
    request: Request, then: Text = "/", name: Text = "", password: Text = "", token: Text = ""
) -> Response:
    door: Door = request.app.state.door
    try:
        secret = door.with_token(request, token) if token else door.with_password(request, name, password)
    except TooManyGuessesError as error:
        return sign_in_page(request, then, str(error), name, 429)
    if not secret:
        return sign_in_page(request, then, _WRONG["token" if token else "password"], name, 401)
    return remembered(request, go_to(request, _here(then)), secret)


@router.post("/sign-out")
def sign_out(request: Request, bench: Bench) -> Response:
    bench.accounts.sign_out(request.cookies.get(COOKIE, ""), request.app.state.door.token)
    response = go_to(request, "/sign-in")
    response.delete_cookie(COOKIE)
    return response


@router.get("/account")
def account(request: Request, bench: Bench, user: Visitor) -> Response:
    return page(request, "account", tokens=bench.accounts.tokens().filter(account=user.name or "").to_dicts())


@router.post("/account/password")
def change_password(request: Request, bench: Bench, user: Visitor, old: Text, password: Text) -> Response:
    door, name = request.app.state.door, _in_person(request, user)
    if not door.with_password(request, name, old):
        raise InputError("That is not your present password.")
    bench.accounts.edit(name, password=password)
    secret = door.with_password(request, name, password)
    return remembered(request, go_to(request, "/account?changed=1"), secret)


@router.post("/account/tokens")
def new_token(request: Request, bench: Bench, user: Visitor, purpose: Text) -> Response:
    token = bench.accounts.new_token(_in_person(request, user), purpose)
    return JSONResponse({"say": ["Copy the token now. It is not shown again.", token]})


@router.post("/account/tokens/{token_id}/revoke")
def revoke(request: Request, bench: Bench, user: Visitor, token_id: int) -> Response:
    own = token_id in bench.accounts.tokens().filter(account=user.name or "")["token_id"].to_list()
    if not (own or user.can("admin")):
        raise ForbiddenError("That is not your token.")
    bench.accounts.revoke(token_id)
    return go_to(request, "/account" if own else "/department")


@router.get("/department")
def department(request: Request, bench: Bench) -> Response:
    return page(
        request, "department", accounts=bench.accounts().to_dicts(), tokens=bench.accounts.tokens().to_dicts()
    )


@router.post("/accounts")
def add(request: Request, bench: Bench, name: Text, password: Text, role: Text = "") -> Response:
    bench.accounts.add(name, password, role)
    response = go_to(request, "/department")
    if request.state.shared:
        return response
    # Whoever makes the first account would otherwise be locked out of the page that he is on.
    return remembered(request, response, request.app.state.door.with_password(request, name, password))


@router.post("/accounts/edit")
def edit(request: Request, bench: Bench, name: Text, role: Text, password: Text = "") -> Response:
    bench.accounts.edit(name, role=role, password=password or None)
    return go_to(request, "/department")


@router.post("/accounts/remove")
def remove(request: Request, bench: Bench, user: Visitor, name: Text) -> Response:
    if name == user.name:
        raise InputError("You cannot remove your own account here. Ask another admin.")
    bench.accounts.remove(name)
    return go_to(request, "/department")


def _in_person(request: Request, user: User) -> str:
    """A token must not make another, which would outlive its own revoking."""
    if not user.name or request.headers.get("authorization", "").lower().startswith("bearer"):
        raise ForbiddenError("Sign in with your name and password to do that.")
    return user.name


def _here(address: str) -> str:
    """A link to the sign-in page must not lead on to another site."""
    return address if re.fullmatch(r"/(?![/\\])[!-~]*", address) else "/"
