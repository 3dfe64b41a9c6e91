"""Who may ask, and from where. What each role may then do is in `access.py`."""

from urllib.parse import urlencode, urlsplit

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from scoutline.domain.errors import WorkspaceError
from scoutline.store.accounts import OWNER
from scoutline.web.authentication import WAIT_SECONDS, Authenticator, TooManyGuessesError, remembered
from scoutline.web.rendering import sign_in_page, url

LOCAL_HOSTS = ("127.0.0.1", "localhost", "::1")
SHORTEST_TOKEN = 12
_MOST_FORM_BYTES = 1024**2
# These count their bytes as they arrive. Anything else is a small form, which states its length.
_TAKE_FILES = ("/uploads/", "/api/files/")
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
    "frame-ancestors 'none'; form-action 'self'; base-uri 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


class Guard:
    def __init__(self, app: ASGIApp, authenticator: Authenticator) -> None:
        self._app, self._authenticator = app, authenticator

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                if scope.get("state", {}).get("shared"):  # Back must show nothing after signing out.
                    headers.setdefault("Cache-Control", "no-store")
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        refusal = None
        if scope["type"] == "http" and not scope["path"].startswith("/static/"):
            try:
                refusal = await run_in_threadpool(self._refusal, Request(scope))
            except TooManyGuessesError as error:
                refusal = JSONResponse({"error": str(error)}, 429, {"Retry-After": str(WAIT_SECONDS)})
            except WorkspaceError as error:  # With the accounts unreadable, nobody can be let in.
                refusal = JSONResponse({"error": str(error)}, 503)
        await (refusal or self._app)(scope, receive, with_headers)

    def _refusal(self, request: Request) -> Response | None:
        headers, path = request.headers, request.scope["path"]
        request.state.shared = shared = self._authenticator.is_shared()
        # A site that points its own name at this machine arrives under that name. With a sign-in any name
        # will do, since the browser sends the cookie only to the name that it signed in at.
        if not shared and _host_name(headers.get("host", "")) not in LOCAL_HOSTS:
            return PlainTextResponse("Scoutline answers only to localhost and 127.0.0.1.", 400)
        if request.method not in ("GET", "HEAD"):
            if _is_from_another_site(headers, shared):
                return PlainTextResponse("Scoutline takes no changes from another site.", 403)
            size = int(headers.get("content-length", 0))
            if not path.startswith(_TAKE_FILES) and (
                size > _MOST_FORM_BYTES or "transfer-encoding" in headers
            ):
                return PlainTextResponse("A form must state its length, of 1 MB at most.", 413)
        wants_a_page = "text/html" in headers.get("accept", "")
        if shared and "token" in request.query_params:
            if secret := self._authenticator.with_token(request, request.query_params["token"]):
                return remembered(request, RedirectResponse(_address(request), 303), secret)
            if wants_a_page:
                return RedirectResponse(url("sign-in", then=_address(request), wrong="token"), 303)
        request.state.user = self._authenticator.visitor(request) if shared else OWNER
        if request.state.user or path == "/sign-in":
            return None
        if wants_a_page:
            return sign_in_page(request, _address(request) if request.method == "GET" else "/", status=401)
        return JSONResponse({"error": "Send an access token as 'Authorization: Bearer TOKEN'."}, 401)


def _is_from_another_site(headers: Headers, shared: bool) -> bool:
    """A proxy on a port such as 8443 often passes on the host's name without its port."""
    origin, host, site = headers.get("origin"), headers.get("host"), headers.get("sec-fetch-site", "none")
    if site == "same-origin" and shared:  # The browser has compared the two itself.
        return False
    scheme, _, address = (origin or "").partition("://")
    is_here = origin is None or address == host or (scheme == "https" and address.rpartition(":")[0] == host)
    return not is_here or site not in ("same-origin", "none")


def _address(request: Request) -> str:
    """What was asked for on this server, without any token."""
    path = request.scope["raw_path"].decode("latin-1").partition("?")[0].lstrip("/\\")
    asked = [(key, value) for key, value in request.query_params.multi_items() if key != "token"]
    return f"/{path}?{urlencode(asked, safe=':/')}".removesuffix("?")


def _host_name(header: str) -> str | None:
    try:
        return urlsplit(f"//{header}").hostname
    except ValueError:
        return None
