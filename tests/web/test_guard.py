"""Who gets in, and where uploads may land. Everything runs in this process."""

import socket

import pytest

from scoutline import Workspace
from scoutline.web import uploads

TOKEN = "a-long-enough-token"


@pytest.fixture
def empty(tmp_path):
    return Workspace(tmp_path / "workspace")


@pytest.mark.parametrize(
    ("host", "status"),
    [("localhost:8750", 200), ("127.0.0.1", 200), ("[::1]:80", 200), ("localhost.example", 400), ("[", 400)],
)
def test_only_local_names_are_answered(connect, empty, host, status):
    assert connect(empty).get("/", headers={"Host": host}).status_code == status


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://elsewhere.example"},
        {"Origin": "http://localhost:9999"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_another_site_changes_nothing(client, workspace, headers):
    assert client.post("/d/league/remove", headers=headers).status_code == 403
    assert "league" in workspace.store.names()


def test_a_token_is_asked_for_once(connect, empty):
    client = connect(empty, token=TOKEN)
    assert client.get("/api/datasets").status_code == 401
    assert client.post("/uploads").status_code == 401
    assert client.get("/api/datasets", headers={"Authorization": "Bearer nearly"}).status_code == 401
    assert client.get("/api/datasets", headers={"Authorization": f"Bearer {TOKEN}"}).status_code == 200
    assert "not the token" in client.get("/?token=nö", headers={"Accept": "text/html"}).text

    signed_in = client.get(f"/import?token={TOKEN}&kept=1")
    assert (signed_in.status_code, str(signed_in.url)) == (200, "http://localhost/import?kept=1")
    assert client.get("/api/datasets").status_code == 200
    assert TOKEN not in str(client.cookies)


def test_another_address_needs_a_token(cli, monkeypatch):
    monkeypatch.delenv("SCOUTLINE_TOKEN", raising=False)
    monkeypatch.setattr(socket, "create_server", lambda *_, **__: pytest.fail("It went on to listen."))
    for more, words in (((), "needs --token"), (("--token", "short"), "at least 12")):
        run = cli("serve", "--host", "0.0.0.0", *more)
        assert (run.code, words in run.err) == (2, True)


def test_a_taken_port_is_explained(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        run = cli("serve", "--port", taken.getsockname()[1])
    assert (run.code, "Try another --port" in run.err) == (2, True)


def test_uploads_stay_in_their_folder(connect, empty, tmp_path):
    client = connect(empty)
    upload = client.post("/uploads").json()["upload"]

    def send(name):
        return client.put(f"/uploads/{upload}", params={"name": name}, content=b"x").status_code

    assert [send(name) for name in ("../../../out.csv", f"{tmp_path}/out.csv", "a/../../b", "..")] == [
        400
    ] * 4
    assert [send(name) for name in ("events/1.json", "..\\..\\out.csv", "C:out.csv")] == [200] * 3
    assert client.put("/uploads/datasets", params={"name": "a"}, content=b"x").status_code == 404
    written = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert len(written) == 3
    assert all(empty.folder / "uploads" / upload in path.parents for path in written)


def test_the_size_limit_is_stated_and_counts_all_files(connect, empty, monkeypatch):
    client = connect(empty)
    assert "Up to 2 GB" in client.get("/import").text
    monkeypatch.setattr(uploads, "MAX_UPLOAD_BYTES", 100)
    upload = client.post("/uploads").json()["upload"]
    sent = [client.put(f"/uploads/{upload}?name={name}", content=b"x" * 60) for name in "ab"]
    assert [response.status_code for response in sent] == [200, 400]
    assert not list(empty.folder.glob("uploads/*"))
    assert client.post("/import", data={"dataset": "x" * 2**21}).status_code == 413
