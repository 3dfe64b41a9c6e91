"""Reports, the board and lists over HTTP, and a server that is killed while twenty people write."""

import itertools
import re
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from urllib.parse import quote

import httpx
import openpyxl
import pytest
from lxml import html
from squad_table import imported, squad_table

from scoutline import Workspace

MARKUP = '<img src=x onerror="alert(1)">'


@pytest.fixture
def club(tmp_path, quick_hashes):
    imported(workspace := Workspace(tmp_path / "workspace"), squad_table(60))
    return workspace


def bearer(club, name, role):
    club.accounts.add(name, "correct horse", role)
    return {"Authorization": f"Bearer {club.accounts.new_token(name, 'test')}"}


@pytest.mark.parametrize("name", ["DM 2024/25", "Rodri's heirs", "50% off? #1 & <b>", "後継者/add"])
def test_a_list_takes_an_ordinary_name(club, connect, name):
    client, address = connect(club), f"/shortlists/{quote(name, safe='')}"
    assert (
        client.post(f"/api{address}?dataset=squad", json={"player": "Made Up000", "top": 2}).status_code
        == 200
    )
    page = client.post(
        "/do/shortlists/add", data={"name": name, "player": "Made Up004", "then": "/shortlists/{name}"}
    )
    assert html.fromstring(page.text).findtext(".//h1") == name
    assert client.get(f"{address}/export.json").json()[0]["name"] == name
    assert client.delete(f"/api{address}").json()["rows"] == []


def test_users_text_stays_text_on_every_page(club, connect):
    client = connect(club)
    club.board.stages(add=MARKUP)
    for him in ({"player": MARKUP, "new": True, "team": MARKUP}, {"player": "Made Up005"}):
        terms = dict.fromkeys(["stage", "owner", "note", "position"], MARKUP)
        assert client.post("/api/board", json=him | terms).status_code == 200
        said = dict.fromkeys(["text", "match", "author"], MARKUP) | {"links": ['https://a.example/"><img>']}
        assert client.post("/api/reports", json=him | said).status_code == 200
    for address in (
        *("/board", "/history", "/board/target?player=own:1", "/board/target?player=own:2"),
        *("/reports", "/reports/1", "/reports/on?player=own:1", "/reports/new?player=own:1"),
        "/d/squad/player/reports?player=Made Up005&season=2023/24",
    ):
        page = html.fromstring(client.page(address).text)
        texts = [page.text_content(), *page.xpath("//input/@value")]
        assert any(MARKUP in text for text in texts) and not page.xpath("//img[not(@width)]"), address


def test_an_account_signs_what_it_writes_and_changes_only_its_own(club, connect):
    client, admin = connect(club), bearer(club, "Boss", "admin")
    ana, bo = bearer(club, "Ana", "scout"), bearer(club, "Bo", "scout")
    filed = client.post(
        "/api/reports", json={"player": "Made Up005", "grade": 7, "author": "Bo"}, headers=ana
    )
    assert filed.json()["rows"][0]["author"] == "Ana"
    edits = [client.put("/api/reports/1", json={"text": "x"}, headers=who) for who in (bo, ana, admin)]
    assert [edit.status_code for edit in edits] == [403, 200, 200]
    entry = club.shortlists.save("nine", "Made Up000", top=1).rows["entry"][0]
    note = {"entry": entry, "token": "0" * 16, "text": "Mine", "author": "Bo"}
    notes = [client.post("/do/shortlists/keep_draft", data=note, headers=who) for who in (ana, bo)]
    assert [sent.status_code for sent in notes] == [200, 403]
    assert club.shortlists.show("nine").details["Notes"]["author"].to_list() == ["Ana"]


def test_a_stale_form_does_not_undo_a_colleagues_change(club, connect):
    club.board.add("Made Up005", asking_price="4m", note="Call\nthe agent")
    client = connect(club)
    form = html.fromstring(client.page("/board/target?player=own:1").text).xpath("//main//form")[0]
    club.board.edit("Made Up005", asking_price="6m", stage="approach", note="Called")
    client.post(form.action, data=dict(form.form_values()) | {"owner": "Ana"})
    assert club.board().rows["asking_price", "stage", "owner", "note"].row(0) == (
        6e6,
        "Approach",
        "Ana",
        "Called",
    )


def form_on(client, address, action):
    form = html.fromstring(client.page(address).text).xpath(f"//form[@action='{action}']")[0]
    fields = dict(form.form_values())
    return lambda **typed: client.post(action, data=fields | typed)


def test_saving_only_a_budget_keeps_a_colleagues_headline_and_pick(club, connect):
    second = club.shortlists.save("nine", "Made Up000", top=2).rows["player"][1]
    send = form_on(connect(club), "/shortlists/nine", "/do/shortlists/recommend")
    club.shortlists.recommend("nine", headline="Sign him", pick=second, budget="20m")
    assert send(budget="30m").status_code == 409
    assert send(budget="30m", overwrite="true").status_code == 200
    notes = club.shortlists.show("nine").notes
    assert {"Headline: Sign him", f"The club's pick: {second}.", "Budget: €30,000,000."} <= set(notes)


def test_one_form_that_is_sent_twice_keeps_both_notes(club, connect):
    club.shortlists.save("nine", "Made Up000", top=1)
    send = form_on(connect(club), "/shortlists/nine", "/do/shortlists/keep_draft")
    send(text="First"), send(text="Second")
    assert club.shortlists.show("nine").rows["note"].item() == "First\nSecond"


def test_a_role_profile_is_changed_only_on_purpose_and_by_its_author(club, connect):
    client, boss, ana = connect(club), bearer(club, "Boss", "admin"), bearer(club, "Ana", "scout")

    def send(who, verb, **options):
        return client.post(f"/api/datasets/squad/role/{verb}", json={"role": "our 9", **options}, headers=who)

    assert send(boss, "save", position="ST").status_code == 200
    club.shortlists.save("nine", "Made Up000", role="our 9")
    refusals = [
        send(boss, "save", position="CB"),
        send(ana, "save", position="CB", replace=True),
        send(boss, "delete"),
    ]
    club.shortlists.delete("nine")
    assert [reply.status_code for reply in (*refusals, send(ana, "delete"))] == [400, 403, 400, 403]
    client.headers.update(boss)
    assert form_on(client, "/d/squad/roles?role=our 9&change=true", "/d/squad/roles")(
        max_age="30", weight=""
    ).is_success
    assert club.dataset().role.list().rows["position", "max_age"].row(0) == (["ST"], 30)


def test_a_viewer_sees_no_button_that_he_may_not_press_and_nobody_sees_an_id(club, connect):
    rows = club.shortlists.save("nine", "Made Up000", top=2).rows
    (
        club.shortlists.note("nine", rows["player"][0], "Quick"),
        club.shortlists.remove("nine", rows["player"][1]),
    )
    club.shortlists.recommend("nine", pick=rows["player"][0]), club.dataset().club("Club 3")
    club.dataset().role.save("our 9", position="ST")
    club.board.add("Davy", new=True), club.reports.add("Davy", "Raw"), club.board.link("Davy", "Made Up005")
    admin, viewer, client = bearer(club, "Boss", "admin"), bearer(club, "Vi", "viewer"), connect(club)
    pages = [
        "/shortlists",
        "/shortlists/nine",
        "/board",
        "/board/target?player=own:1",
        "/history",
        "/reports",
    ]
    pages += ["/reports/on?player=own:1", "/board/availability", "/d/squad/offers?names=Made Up007"]
    pages += ["/d/squad/deal?player=Made Up007&wage=9k", "/d/squad/plan?budget=20m"]
    pages += [f"/d/squad/{page}" for page in ("roles", "squad", "leagues?competition=Made-up League")]
    pages += ["/d/squad/accuracy/similar", "/d/squad/replace?player=Made Up000"]
    for address in pages:
        assert not re.search(
            r"(entry|own):\d", html.fromstring(client.page(address, headers=admin).text).text_content()
        )
        page = html.fromstring(client.page(address, headers=viewer).raise_for_status().text)
        changing = (
            "//form[@method='post' or @data-put]//button | //button[@data-remove or @data-restore or @form]"
        )
        assert not page.xpath(changing), address
    stale = client.post("/do/shortlists/remove", data={"name": "nine", "player": "entry:99"}, headers=admin)
    assert stale.status_code == 404 and "entry:" not in stale.text


def test_the_note_on_a_target_is_shown_to_the_staff_and_is_in_no_pack(club, connect):
    bearer(club, "Boss", "admin")
    sepp, client = bearer(club, "Sepp", "scout"), connect(club)
    him = club.board.add("Made Up005", owner="Sepp", note=f"Watch his left foot {MARKUP}").rows["player_id"][
        0
    ]
    for address in ("/board", f"/d/squad/player?player={him}", f"/reports/new?player={him}", "/digest/lines"):
        text = html.fromstring(client.page(address, headers=sepp).text).text_content()
        assert f"Watch his left foot {MARKUP}" in text and "Yours" in text, address
    pack = client.page("/api/files/pack?kind=html&target=own:1", headers=sepp).raise_for_status().text
    assert "Made Up005" in pack and "left foot" not in pack


def test_an_offer_goes_to_the_board_with_its_wage_and_all_its_words(club, connect):
    client, line = connect(club), "Zeno Unknown - loan with option to buy 1.5m, wants 8k a week"
    page = html.fromstring(client.page(f"/d/squad/offers?agent=Marco&names={quote(line)}").text)
    [form] = page.xpath("//form[@action='/do/board/add']")
    client.post(form.action, data=dict(form.form_values()))
    assert club.board().rows["kind", "asking_price", "wage", "note"].rows() == [
        ("loan", None, 8000, f"Agent: Marco\nOffer: {line}")
    ]


def test_searching_reports_finds_the_name_that_they_show(club, connect):
    club.reports.add("Their number 14", "Raw", new=True), club.board.link("Their number 14", "Made Up005")
    for words, found in (("up005", True), ("number 14", True), ("up006", False)):
        assert ("Raw" in connect(club).get("/reports", params={"q": words}).text) == found


def test_a_workbook_with_a_stray_cell_is_refused_and_the_server_goes_on(club, connect, tmp_path):
    sheet = (book := openpyxl.Workbook()).active
    sheet["A1"], sheet["A2"], sheet["XFD1048576"] = "Player", "Made Up005", "x"
    book.save(path := tmp_path / "stray.xlsx")
    for what in ("board", "reports"):
        reply = connect(club).put(f"/api/files/{what}", content=path.read_bytes())
        assert reply.status_code == 400 and re.match("upload.xlsx: .*XFD1048576", reply.json()["error"])


def test_sheets_and_a_backup_go_out_and_come_back_through_the_api(club, connect):
    client = connect(club)
    club.board.add("Made Up005", wage="9k")
    club.reports.add("Made Up005", "Quick")
    saved = {what: client.get(f"/api/files/{what}").content for what in ("reports", "board", "backup")}
    assert client.put("/api/board?player=own:1", json={"wage": None}).json()["rows"][0]["wage"] is None
    counts = client.put("/api/files/board", content=saved["board"]).json()["rows"]
    assert counts == [{"added": 0, "changed": 0}] and club.board().rows["wage"][0] is None
    assert client.put("/api/files/reports", content=saved["reports"]).json()["rows"][0]["imported"] == 0
    client.delete("/api/reports/1"), client.post("/d/squad/remove")
    assert client.put("/api/files/backup", content=saved["backup"]).status_code == 400
    assert client.put("/api/files/backup?replace=true", content=saved["backup"]).status_code == 200
    assert client.get("/api/reports?player=Made Up005").json()["rows"][0]["text"] == "Quick"
    assert len(client.get("/api/board/history").json()["rows"]) == 3


def test_every_acknowledged_write_outlives_a_killed_server(club):
    scouts = [bearer(club, f"Scout {n}", "scout" if n else "admin") for n in range(20)]
    him = club.shortlists.save("nine", "Made Up000", top=1).rows["player_id"][0]
    command = [sys.executable, "-m", "scoutline", "serve", "--port", "0", "--workspace", club.folder]
    acknowledged, enough = [], threading.Event()

    def write(number):
        with httpx.Client(base_url=address, headers=scouts[number], timeout=60, verify=False) as client:
            for turn in itertools.count(number):
                text = f"w{number}x{turn}"
                method, path, body = [
                    ("POST", "/api/reports", {"player": "Made Up005", "text": text}),
                    ("POST", "/api/board", {"player": text, "new": True}),
                    ("PUT", f"/api/shortlists/nine/note?player={quote(him)}", {"text": text}),
                ][turn % 3]
                client.request(method, path, json=body).raise_for_status()
                acknowledged.append(text)
                if len(acknowledged) >= 120:
                    enough.set()

    with (
        subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server,
        ThreadPoolExecutor(20) as pool,
    ):
        address = server.stdout.readline().split()[3]
        writers = [pool.submit(write, number) for number in range(20)]
        enough.wait(90)
        server.kill()
    for writer in writers:
        with suppress(httpx.TransportError):  # Any refusal is raised.
            writer.result()
    reports, notes = club.reports("Made Up005").rows, club.shortlists.show("nine").details["Notes"]
    kept = [*reports["text"], *club.board().rows["player"], *notes["text"]]
    assert len(acknowledged) >= 120 and set(acknowledged) <= set(kept) and len(kept) == len(set(kept))
