"""The manual's proxy set-up, in a real nginx with HTTPS. Every address is one of this machine's own."""

import re
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import httpx
import pytest

from scoutline import Workspace

PASSWORD, PROXY = "correct horse", "127.0.0.9"
MANUAL = (Path(__file__).parents[2] / "docs/web.md").read_text("utf-8")
NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
pytestmark = pytest.mark.skipif(
    not (NGINX and shutil.which("openssl") and sys.platform == "linux"),
    reason="needs nginx and openssl on Linux",
)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@pytest.fixture(scope="module")
def servers(tmp_path_factory):
    """The addresses of the manual's set-up, of one that passes on no port, and of Scoutline itself."""
    folder = tmp_path_factory.mktemp("proxy")
    for name in ("Boss", "Ana"):
        Workspace(folder / "workspace").accounts.add(name, PASSWORD)
    certificate = ["-subj", "/CN=localhost", "-keyout", "scouting.key", "-out", "scouting.pem"]
    make = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", *certificate]
    subprocess.run(make, cwd=folder, check=True, capture_output=True)
    serve = re.search(r"^scoutline (serve --proxy .*)", MANUAL, re.M)[1].replace("127.0.0.1", PROXY).split()
    command = [sys.executable, "-m", "scoutline", *serve, "--port", "0", "--workspace", folder / "workspace"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as scoutline:
        direct, ports = scoutline.stdout.readline().split()[3], [free_port(), free_port()]
        block = re.search(r"```nginx\n(.*?)```", MANUAL, re.S)[1].replace("/etc/ssl", str(folder))
        # The proxy connects from another address, as one on another machine would.
        block = block.replace("http://127.0.0.1:8750;", f"{direct}; proxy_bind {PROXY};")
        blocks = [block, block.replace("$http_host", "$host")]
        sites = "".join(
            each.replace("8443", f"127.0.0.1:{port}") for each, port in zip(blocks, ports, strict=True)
        )
        scratch = "".join(
            f"{kind}_temp_path .;" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        )
        settings = "daemon off; master_process off; pid nginx.pid; events {}"
        (folder / "nginx.conf").write_text(f"{settings} http {{ access_log off; {scratch} {sites} }}")
        with subprocess.Popen([NGINX, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as nginx:
            while nginx.poll() is None and not (folder / "nginx.pid").exists():
                time.sleep(0.02)
            yield *(f"https://localhost:{port}" for port in ports), direct
            nginx.terminate()
        scoutline.terminate()


def visitor(address, own="127.0.0.1"):
    transport = httpx.HTTPTransport(verify=False, local_address=own)
    return httpx.Client(base_url=address, transport=transport, headers={"Origin": address}, timeout=60)


def sign_in(client, password, name="Ana", **options):
    return client.post("/sign-in", data={"name": name, "password": password}, **options).status_code


def test_a_scout_signs_in_and_files_a_report(browser, servers):
    from playwright.sync_api import expect

    context = browser.new_context(base_url=servers[0], ignore_https_errors=True)
    tab = context.new_page()
    tab.goto("/reports/new")
    tab.get_by_label("Name").fill("ana")
    tab.get_by_label("Password").fill(PASSWORD)
    tab.keyboard.press("Enter")
    tab.get_by_label("Player").fill("Their number 14")
    tab.get_by_label("What you saw").fill("Through the proxy")
    tab.get_by_role("button", name="File the report").click()
    expect(tab.locator(".report")).to_have_text(re.compile(r"Ana.*Through the proxy", re.S), timeout=30_000)
    [cookie] = context.cookies()
    assert tab.url.startswith(servers[0]) and cookie["secure"] and cookie["httpOnly"]
    context.close()


@pytest.mark.parametrize("server", [0, 1], ids=["the manual's", "with no port in Host"])
def test_changes_and_large_files_pass_but_not_from_another_site(servers, server):
    client = visitor(servers[server])
    assert sign_in(client, PASSWORD, "Boss") == 303
    sheet = "Player,Text,Padding\n" + f"Man {server}x,Seen,\n" + ",,\n" * 400_000
    assert client.put("/api/files/reports?name=a.csv", content=sheet).json()["rows"][0]["imported"] == 1
    assert (
        client.post("/api/history/undo", headers={"Origin": "https://elsewhere.example"}).status_code == 403
    )
    assert client.post("/api/history/undo").status_code == 200


def test_each_visitor_has_his_own_sign_in_limit_and_cannot_claim_another(servers):
    for address, own in ((servers[0], "127.0.0.2"), (servers[2], "127.0.0.3")):
        guesser = visitor(address, own)
        claims = ({"X-Forwarded-For": f"127.0.1.{n}"} for n in range(6))
        assert [sign_in(guesser, "a wrong guess", headers=claim) for claim in claims] == [401] * 5 + [429]
    assert sign_in(visitor(servers[0], "127.0.0.4"), PASSWORD) == 303
