"""Who a visitor is: signing in and out, and the limit on guesses."""

import hmac
import threading
import time
from collections.abc import Hashable
from pathlib import Path

from starlette.requests import Request
from starlette.responses import Response

from scoutline.domain.errors import InputError
from scoutline.domain.text import lookup
from scoutline.store import accounts
from scoutline.store.accounts import OWNER, SIGN_IN_SECONDS, TOKEN_PREFIX, User, digest
from scoutline.store.department import Account
from scoutline.store.records import Records

COOKIE = "scoutline_access"
WAIT_SECONDS = 300
# Wrong guesses in that time. The first is the tightest, so a stranger cannot easily lock a scout out.
_FOR_A_NAME_FROM_ONE_PLACE, _FOR_A_NAME, _FROM_ONE_PLACE = 5, 25, 25


class TooManyGuessesError(InputError):
    def __init__(self) -> None:
        super().__init__(f"Too many failed sign-ins. Try again in {WAIT_SECONDS // 60} minutes.")


class Guesses:
    """A guess counts from the moment that it is made, so that many sent at once gain nothing."""

    def __init__(self) -> None:
        self._made: dict[tuple[Hashable, Hashable], float] = {}
        self._lock = threading.Lock()

    def count(self, guess: Hashable, limits: dict[Hashable, int]) -> None:
        with self._lock:
            now = time.monotonic()
            self._made = {key: at for key, at in self._made.items() if at > now - WAIT_SECONDS}
            counted = [kind for kind, _ in self._made]
            if any(counted.count(kind) >= most for kind, most in limits.items()):
                raise TooManyGuessesError
            self._made |= {(kind, guess): now for kind in limits}

    def forgive(self, guess: Hashable) -> None:
        with self._lock:
            self._made = {key: at for key, at in self._made.items() if key[1] != guess}


class Authenticator:
    def __init__(self, workspace: Path, token: str | None, shared: bool) -> None:
        self.store, self.token = Records(workspace), token
        self._shared, self._guesses = shared or bool(token), Guesses()

    def has_accounts(self) -> bool:
        return bool(self.store.all(Account))

    def is_shared(self) -> bool:
        """Once true, it stays so: a running server must not fall open when its last account goes."""
        self._shared = self._shared or self.has_accounts()
        return self._shared

    def visitor(self, request: Request) -> User | None:
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer":
            holder = accounts.holder_of(self.store, bearer) if bearer.startswith(TOKEN_PREFIX) else None
            return holder or (OWNER if self._is_the_token(request, bearer) else None)
        secret = request.cookies.get(COOKIE)
        return accounts.signed_in(self.store, secret, self.token) if secret else None

    def with_password(self, request: Request, name: str, password: str) -> str | None:
        """The secret of a new sign-in, or None."""
        place, who, guess = _place(request), lookup(name), object()
        limits: dict[Hashable, int] = {
            (place, who): _FOR_A_NAME_FROM_ONE_PLACE,
            (None, who): _FOR_A_NAME,
            (place, None): _FROM_ONE_PLACE,
        }
        self._guesses.count(guess, limits)
        if secret := accounts.sign_in(self.store, name, password):
            self._guesses.forgive(guess)
        return secret

    def with_token(self, request: Request, typed: str) -> str | None:
        if not self._is_the_token(request, typed):
            return None
        with self.store.writing() as records:
            return accounts.start_session(records, None, typed)

    def _is_the_token(self, request: Request, typed: str) -> bool:
        if not self.token:
            return False
        # A program that keeps sending an old token makes one guess, and locks nobody out.
        guess = digest(typed)
        self._guesses.count(guess, {_place(request): 2 * _FOR_A_NAME_FROM_ONE_PLACE})
        if is_right := hmac.compare_digest(guess, digest(self.token)):
            self._guesses.forgive(guess)
        return is_right


def remembered(request: Request, response: Response, secret: str) -> Response:
    # Not every proxy says that it took HTTPS, but the browser's Origin does.
    secure = request.url.scheme == "https" or request.headers.get("origin", "").startswith("https:")
    response.set_cookie(COOKIE, secret, SIGN_IN_SECONDS, httponly=True, secure=secure, samesite="lax")
    return response


def _place(request: Request) -> str:
    return request.client.host if request.client else ""
