"""Every route, for each role and for nobody. Then signing in and out."""

import re
import time

import pytest
from fastapi.routing import iter_route_contexts

from scoutline import InputError, Workspace
from scoutline.store import accounts
from scoutline.web import access, authentication

PASSWORD, TOKEN = "correct horse", "a-long-enough-token"
LADDER = ["anyone", "viewer", "scout", "admin"]
PAGE = {"Accept": "text/html"}


@pytest.fixture
def club(tmp_path, quick_hashes):
    workspace = Workspace(tmp_path / "workspace")
    for role in ("admin", "scout", "viewer"):
        workspace.accounts.add(role, PASSWORD, role)
    return workspace


def routes(app):
    for route in iter_route_contexts(app.routes):
        if route.path not in ("/static", "/openapi.json"):
            for method in sorted(route.methods):
                yield method, route.path.replace(":path", ""), access.role_for(route)


def sign_in(client, name, password=PASSWORD, **more):
    return client.post("/sign-in", data={"name": name, "password": password, **more}, follow_redirects=False)


def test_a_route_that_names_no_role_is_for_admins_only(club, connect):
    client = connect(club)
    client.app.get("/api/datasets/{dataset}/forgotten")(lambda: "secret")
    sign_in(client, "scout")
    assert client.get("/api/datasets/x/forgotten").status_code == 403


@pytest.mark.parametrize("role", LADDER)
def test_each_role_gets_exactly_its_routes(club, connect, role):
    client = connect(club)
    headers = {"Authorization": f"Bearer {club.accounts.new_token(role, 'test')}"} if role != "anyone" else {}
    for method, path, needed in routes(client.app):
        if method != "GET" and needed in ("anyone", "viewer"):
            assert re.search("sign-|/account/|token|revoke|digest", path), "A viewer changes only his own."
        if path.startswith("/account/") and role != "anyone":
            continue  # These refuse a token, and are tested below.
        address = re.sub(r"\{\w+\}", "77", path)
        # A body that no route accepts, so that an admin's walk starts no import.
        form = None if method == "GET" else {"offline": "neither"}
        status = client.request(
            method, address, headers=headers, data=form, follow_redirects=False
        ).status_code
        if LADDER.index(role) < LADDER.index(needed):
            assert status == (401 if role == "anyone" else 403), (method, path)
        elif (method, path) != ("POST", "/sign-in"):
            assert status not in (401, 403, 500), (method, path)


def test_a_sign_in_ends(club, connect, monkeypatch):
    def ends_by(name, event):
        client = connect(club)
        assert "httponly" in sign_in(client, name).headers["set-cookie"].lower()
        copied = {"Cookie": f"{authentication.COOKIE}={client.cookies[authentication.COOKIE]}"}
        before = connect(club).get("/api/datasets", headers=copied).status_code
        event(client)
        return (before, connect(club).get("/api/datasets", headers=copied).status_code) == (200, 401)

    assert ends_by("Scout", lambda client: client.post("/sign-out"))
    change = {"old": PASSWORD, "password": "another password"}
    assert ends_by("scout", lambda client: client.post("/account/password", data=change))
    assert ends_by("viewer", lambda _: club.accounts.remove("viewer"))
    later = time.time() + accounts.SIGN_IN_SECONDS + 60
    assert ends_by("admin", lambda _: monkeypatch.setattr(time, "time", lambda: later))
    assert PASSWORD.encode() not in club.records.path.read_bytes()


def test_guesses_are_limited(club, connect, monkeypatch):
    client = connect(club, token=TOKEN)
    assert [sign_in(client, "scout", f"guess {n}").status_code for n in range(6)] == [401] * 5 + [429]
    assert (sign_in(client, "scout").status_code, sign_in(client, "viewer").status_code) == (429, 303)

    def as_program(token):
        return client.get("/api/datasets", headers={"Authorization": f"Bearer {token}"}).status_code

    assert [as_program(token) for token in ["old"] * 12 + [TOKEN]] == [401] * 12 + [200]
    assert [as_program(token) for token in [*range(12), TOKEN]][-2:] == [429, 429]
    monkeypatch.setattr(authentication, "WAIT_SECONDS", 0)
    assert (sign_in(client, "scout").status_code, as_program(TOKEN)) == (303, 200)


def test_a_token_acts_as_its_account_until_it_is_revoked(club, connect):
    scout, viewer, program = connect(club), connect(club), connect(club)
    sign_in(scout, "scout"), sign_in(viewer, "viewer")
    token = scout.post("/do/accounts/new_token", data={"name": "scout", "purpose": "sheets"}).json()["say"][
        -1
    ]
    program.headers["Authorization"] = f"Bearer {token}"
    assert program.get("/api/shortlists").status_code == 200
    assert viewer.post("/api/tokens", json={"account": "scout", "purpose": "his"}).status_code == 403
    assert viewer.delete("/api/tokens/1").status_code == 404
    assert scout.delete("/api/tokens/1").status_code == 200
    assert program.get("/api/shortlists").status_code == 401


def test_a_token_makes_no_way_in_that_would_outlive_it(club, connect):
    program = connect(club)
    program.headers["Authorization"] = f"Bearer {club.accounts.new_token('admin', 'sync')}"
    club.accounts.remove("viewer")
    for method, path, body in (
        ("POST", "/api/tokens", {"account": "admin", "purpose": "another"}),
        ("POST", "/api/accounts", {"name": "mine", "password": PASSWORD, "role": "admin"}),
        ("PUT", "/api/accounts/scout", {"password": "another password"}),
        ("POST", "/api/history/undo", {"number": club.history().rows["number"][0]}),
    ):
        assert program.request(method, path, json=body).status_code == 403, path
    assert program.post("/api/accounts", json={"name": "new scout", "password": PASSWORD}).status_code == 200


def test_no_token_stays_in_the_address_and_a_new_one_ends_sign_ins(club, connect):
    client = connect(club, token=TOKEN)
    for typed in ("wrong", TOKEN, TOKEN, "wrong"):
        assert typed not in str(client.get(f"/shortlists?token={typed}", headers=PAGE).url).replace(
            "wrong=", ""
        )
    for token, status in ((TOKEN, 200), ("another-long-token", 401), (None, 401)):
        restarted = connect(club, token=token)
        restarted.cookies = client.cookies
        assert restarted.get("/api/accounts").status_code == status


@pytest.mark.parametrize("then", ["//elsewhere.example", "/\\elsewhere.example", "https://elsewhere.example"])
def test_signing_in_leads_only_here(club, connect, then):
    assert sign_in(connect(club), "scout", then=then).headers["location"] == "/"


def test_the_first_account_makes_everyone_sign_in_and_removing_the_last_does_not_end_that(
    tmp_path, connect, quick_hashes
):
    workspace = Workspace(tmp_path)
    owner, other = connect(workspace), connect(workspace)
    assert other.get("/shortlists").status_code == 200
    assert owner.post("/accounts", data={"name": "Zoë", "password": PASSWORD}).status_code == 200
    assert other.get("/shortlists").status_code == 401
    with pytest.raises(InputError, match="must be an admin"):
        workspace.accounts.edit("ZOË", role="viewer")
    workspace.accounts.remove("zoë")
    assert other.get("/shortlists").status_code == owner.get("/shortlists").status_code == 401
