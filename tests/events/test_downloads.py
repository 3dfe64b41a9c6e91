"""Downloads, from a server of our own on this machine."""

import hashlib
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from events import made_up as m

from scoutline.readers import downloads


class Handler(SimpleHTTPRequestHandler):
    def log_request(self, *_):
        self.server.asked.append(self.path)

    def log_message(self, *_):
        pass

    def copyfile(self, source, output):
        content = source.read()
        output.write(content[:10] if self.path == self.server.broken else content)


@pytest.fixture
def server(tmp_path, monkeypatch):
    site = tmp_path / "site"
    plain = m.write_wyscout(tmp_path / "plain", m.Wyscout())
    for kind in ("events", "matches"):
        shutil.make_archive(site / "wyscout" / kind, "zip", plain, f"{kind}_Test.json")
    for name in ("teams.json", "players.json"):
        shutil.copy(plain / name, site / "wyscout")
    m.write_statsbomb(site / "statsbomb", m.StatsBomb(1001), m.StatsBomb(1002))
    (site / "statsbomb/events/1002.json").unlink()
    editions = [
        {"competition_id": n, "season_id": 1, "competition_name": name, "season_name": "2030/2031"}
        for n, name in ((1, "Test League"), (2, "Test Cup"))
    ]
    m.write(site / "statsbomb/competitions.json", editions)
    files = [path for path in site.rglob("*") if path.is_file()]
    lines = [
        f"{hashlib.sha256(p.read_bytes()).hexdigest()}  {p.relative_to(site).as_posix()}\n" for p in files
    ]
    (site / "checksums.txt").write_text("".join(lines))

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=site)) as running:
        running.asked, running.broken, running.site = [], None, site
        address = f"http://127.0.0.1:{running.server_port}"
        monkeypatch.setenv("SCOUTLINE_MIRROR", address)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        # No test may reach the publishers, even by mistake.
        monkeypatch.setattr(downloads, "WYSCOUT_ADDRESS", f"{address}/wyscout")
        monkeypatch.setattr(downloads, "STATSBOMB_ADDRESS", f"{address}/statsbomb")
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        yield running
        running.shutdown()


def test_wyscout_comes_with_its_credit_and_only_once(cli, server):
    run = cli("fetch", "wyscout")
    assert "Read 1 match" in run.out
    assert "CC BY 4.0" in run.err
    server.asked.clear()
    assert cli("fetch", "wyscout").code == 0
    assert server.asked == ["/checksums.txt"]


def test_the_publishers_files_are_checked_too(cli, server, monkeypatch):
    monkeypatch.delenv("SCOUTLINE_MIRROR")
    for name, (number, _) in downloads.WYSCOUT_FILES.items():
        shutil.copy(server.site / "wyscout" / name, server.site / "wyscout" / str(number))
    assert "does not match its checksum" in cli("fetch", "wyscout").err
    for name, (number, _) in list(downloads.WYSCOUT_FILES.items()):
        checksum = hashlib.md5((server.site / "wyscout" / name).read_bytes()).hexdigest()
        monkeypatch.setitem(downloads.WYSCOUT_FILES, name, (number, f"md5:{checksum}"))
    assert "Read 1 match" in cli("fetch", "wyscout").out


def test_a_broken_download_leaves_no_half_file_and_resumes(cli, server):
    server.broken = "/wyscout/events.zip"
    run = cli("fetch", "wyscout")
    assert (run.code, cli.workspace.store.names()) == (2, [])
    assert "events.zip" in run.err.splitlines()[-1]
    kept = sorted(path.name for path in (cli.workspace.folder / "downloads/wyscout").iterdir())
    assert kept == ["matches.zip", "players.json", "teams.json"]
    server.broken, server.asked = None, []
    assert cli("fetch", "wyscout").code == 0
    assert server.asked == ["/checksums.txt", "/wyscout/events.zip"]


def test_an_altered_file_is_refused(cli, server):
    (server.site / "wyscout/teams.json").write_text("[]")
    assert "teams.json does not match its checksum" in cli("fetch", "wyscout").err


@pytest.mark.parametrize("mirrored", [True, False])
def test_statsbomb_shows_its_terms_and_offers_a_choice(cli, server, monkeypatch, mirrored):
    if not mirrored:
        monkeypatch.delenv("SCOUTLINE_MIRROR")
    run = cli("fetch", "statsbomb")
    assert run.code == 2
    assert run.err.index("research only") < run.err.index("Test Cup: 2030/31")
    assert "It has 2030/31" in cli("fetch", "statsbomb", "--competition", "league", "--season", "2018").err
    run = cli("fetch", "statsbomb", "--competition", "league", "--season", "2030-31", "--dataset", "sb")
    assert "listed with no events: 1002" in run.out
    assert cli.workspace.dataset("sb").match_table.height == 1


def test_a_login_page_is_not_kept_as_a_match(cli, server, monkeypatch):
    monkeypatch.delenv("SCOUTLINE_MIRROR")
    (server.site / "statsbomb/events/1001.json").write_text("<html>Sign in</html>")
    assert cli("fetch", "statsbomb", "--competition", "1").code == 2
    assert not list(cli.workspace.folder.rglob("events/1001.json"))


def test_a_server_that_is_down(cli, server):
    server.shutdown()
    server.server_close()
    with pytest.raises(downloads.UnreachableError, match="no connection"):
        cli.workspace.fetch("wyscout")
