"""Who may ask, and from where."""

import hashlib
import hmac
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from scoutline.web.rendering import templates

LOCAL_HOSTS = ("127.0.0.1", "localhost", "::1")
SHORTEST_TOKEN = 12
_COOKIE = "scoutline_access"
_MONTH_SECONDS = 30 * 24 * 3600
_MOST_FORM_BYTES = 1024**2
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
    "frame-ancestors 'none'; form-action 'self'; base-uri 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


class Guard:
    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app, self._token = app, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        refusal = self._refusal(Request(scope)) if scope["type"] == "http" else None
        await (refusal or self._app)(scope, receive, with_headers)

    def _refusal(self, request: Request) -> Response | None:
        headers = request.headers
        # A site that points its own name at this machine arrives under that name. With a token any name
        # will do, since the browser sends the cookie only to the name that it signed in at.
        if not self._token and _host_name(headers.get("host", "")) not in LOCAL_HOSTS:
            return PlainTextResponse("Scoutline answers only to localhost and 127.0.0.1.", 400)
        if request.method not in ("GET", "HEAD"):
            origin = headers.get("origin")
            foreign = origin is not None and origin.partition("://")[2] != headers.get("host")
            if foreign or headers.get("sec-fetch-site", "none") not in ("same-origin", "none"):
                return PlainTextResponse("Scoutline takes no changes from another site.", 403)
            # Uploads are counted as they arrive. Anything else is a small form, which states its length.
            size = int(headers.get("content-length", 0))
            if not request.scope["path"].startswith("/uploads/") and (
                size > _MOST_FORM_BYTES or "transfer-encoding" in headers
            ):
                return PlainTextResponse("A form must state its length, of 1 MB at most.", 413)
        if self._token and not request.scope["path"].startswith("/static/"):
            return self._without_token(request, self._token)
        return None

    def _without_token(self, request: Request, token: str) -> Response | None:
        ticket, typed = _digest(token), request.query_params.get("token")
        if typed and hmac.compare_digest(_digest(typed), ticket):
            clean = request.url.remove_query_params("token")
            response = RedirectResponse(f"/{clean.path.lstrip('/')}?{clean.query}".removesuffix("?"), 303)
            response.set_cookie(
                _COOKIE, ticket, _MONTH_SECONDS, httponly=True, secure=request.url.scheme == "https"
            )
            return response
        bearer = request.headers.get("authorization", "").removeprefix("Bearer ")
        shown = (_digest(bearer), request.cookies.get(_COOKIE, ""))
        if any(hmac.compare_digest(text.encode(), ticket.encode()) for text in shown):
            return None
        if "text/html" not in request.headers.get("accept", ""):
            return JSONResponse({"error": "Send the access token as 'Authorization: Bearer TOKEN'."}, 401)
        asked = [(key, value) for key, value in request.query_params.multi_items() if key != "token"]
        return HTMLResponse(
            templates.get_template("sign_in.html").render(wrong=bool(typed), asked=asked), 401
        )


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def _host_name(header: str) -> str | None:
    try:
        return urlsplit(f"//{header}").hostname
    except ValueError:
        return None
