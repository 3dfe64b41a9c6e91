"""Signing in and out, one's own account, and the admin's page."""

from typing import Annotated

from fastapi import Form, Request, Response

from scoutline.domain.errors import InputError
from scoutline.scouting.accounts import managing
from scoutline.scouting.accounts.actions import AddAccount, EditAccount
from scoutline.scouting.video import pattern_of
from scoutline.store import accounts
from scoutline.web.access import Routes, Visitor, least_role
from scoutline.web.actions import Acting
from scoutline.web.authentication import COOKIE, Authenticator, TooManyGuessesError, remembered
from scoutline.web.rendering import go_to, on_this_site, page, sign_in_page

router = Routes("viewer")
Text = Annotated[str, Form()]
_WRONG = {"token": "That is not the token.", "password": "That name and password do not fit."}


@router.get("/sign-in")
@least_role("anyone")
def sign_in_form(request: Request, user: Visitor, then: str = "/", wrong: str = "") -> Response:
    return go_to(request, on_this_site(then)) if user else sign_in_page(request, then, _WRONG.get(wrong, ""))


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
    return remembered(request, go_to(request, on_this_site(then)), secret)


@router.post("/sign-out")
@least_role("viewer")
def sign_out(request: Request) -> Response:
    authenticator: Authenticator = request.app.state.authenticator
    accounts.sign_out(authenticator.store, request.cookies.get(COOKIE, ""), authenticator.token)
    response = go_to(request, "/sign-in")
    response.delete_cookie(COOKIE)
    return response


@router.get("/account")
def account(request: Request, department: Acting) -> Response:
    own = managing.tokens(department).filter(account=department.user.name or "")
    return page(request, "account", tokens=own.to_dicts())


@router.post("/account/password")
@least_role("viewer")
def change_password(request: Request, department: Acting, old: Text, password: Text) -> Response:
    sign_in, name = request.app.state.authenticator.with_password, department.user.name or ""
    department.user.require_in_person()
    if not sign_in(request, name, old):
        raise InputError("That is not your present password.")
    managing.edit(department, EditAccount(name=name, password=password))
    return remembered(request, go_to(request, "/account?changed=1"), sign_in(request, name, password))


@router.get("/department")
@least_role("admin")
def administration(request: Request, department: Acting) -> Response:
    version = department.version()
    held, tokens = managing.accounts(department).to_dicts(), managing.tokens(department).to_dicts()
    video = pattern_of(department.folder)
    return page(request, "department", accounts=held, tokens=tokens, based_on=version, video=video)


@router.post("/accounts")
def first_account(request: Request, department: Acting, name: Text, password: Text) -> Response:
    """Whoever makes it would otherwise be locked out of the page that he is on."""
    department.run(AddAccount(name=name, password=password))
    response, authenticator = go_to(request, "/department"), request.app.state.authenticator
    if request.state.shared:
        return response
    return remembered(request, response, authenticator.with_password(request, name, password))
