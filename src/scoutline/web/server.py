"""Running the web app."""

import socket
import sys
import threading
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from ipaddress import ip_network
from urllib.parse import urlencode

import uvicorn
from threadpoolctl import threadpool_limits

from scoutline.domain.errors import InputError
from scoutline.domain.notices import Notice
from scoutline.scouting.workspace import Workspace
from scoutline.web.app import create_app
from scoutline.web.guard import LOCAL_HOSTS, SHORTEST_TOKEN

DEFAULT_PORT = 8750


def serve(
    workspace: Workspace,
    *,
    host: str = "127.0.0.1",
    port: int = DEFAULT_PORT,
    token: str | None = None,
    proxy: str | None = None,
    open_path: str | None = None,
    announce: Callable[[str], None] = print,
) -> None:
    """Serve until interrupted. Port 0 takes a free one, and `open_path` is shown in the browser."""
    shared = host not in LOCAL_HOSTS or bool(proxy)
    if shared and not (token or workspace.accounts().height):
        words = "{option:proxy}" if proxy else "{option:host} {host}"
        words += " lets other machines in, so it needs {option:token}, SCOUTLINE_TOKEN, "
        words += "or an account from {command:accounts add}."
        raise InputError(Notice("option", words, host=host))
    if token and len(token) < SHORTEST_TOKEN:
        raise InputError(Notice("option", f"{{option:token}} needs at least {SHORTEST_TOKEN} characters."))
    try:
        proxy = proxy and ",".join(str(ip_network(part.strip(), strict=False)) for part in proxy.split(","))
    except ValueError:
        raise InputError(Notice("option", "{option:proxy} is an IP address, such as 10.0.0.5.")) from None
    with _listening(host, port) as listener:
        shown = {"0.0.0.0": "127.0.0.1", "::": "[::1]"}.get(host, f"[{host}]" if ":" in host else host)
        address = f"http://{shown}:{listener.getsockname()[1]}"
        app = create_app(workspace, token=token, shared=shared)
        app.openapi()  # Every API call is checked against it, and the first search must not wait.
        app.state.workspace.prepare_all()
        announce(f"Scoutline is at {address} (Ctrl-C stops it).")
        if open_path:
            key = ("&" if "?" in open_path else "?") + urlencode({"token": token}) if token else ""
            threading.Thread(target=webbrowser.open, args=[address + open_path + key], daemon=True).start()
        # A page gives up the interpreter at every Polars call, and must not wait 5 ms to get it back.
        sys.setswitchinterval(0.0005)
        config = uvicorn.Config(
            app,
            forwarded_allow_ips=proxy,
            log_level="warning",
            timeout_graceful_shutdown=2,
            timeout_keep_alive=60,
        )
        # Queries are small and many. Extra BLAS threads would only spin, on cores that other visitors need.
        with suppress(KeyboardInterrupt), threadpool_limits(1, "blas"):
            uvicorn.Server(config).run([listener])


def _listening(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except (OSError, OverflowError) as error:
        words = "Cannot listen on {host}, port {port}: {cause}. Try another {option:port}."
        raise InputError(Notice("option", words, host=host, port=port, cause=str(error))) from error
    # Without this, a reply's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
