"""Who cannot be signed is left out of every list, and a club's video address is linked from each."""

import datetime as dt
import zipfile

import polars as pl
import pytest
from squad_table import edited, imported

from scoutline import InputError

HIM, TODAY = "Made Up000", dt.date.today()
LISTS = {
    "replace": lambda data, **more: data.replace(HIM, beyond_reach=True, **more),
    "similar": lambda data, **more: data.similar(HIM, **more),
    "players": lambda data, **more: data.listing(**more),
    "ratings": lambda data, **more: data.ratings(method="potential", **more),
    "values": lambda data, **more: data.values(**more),
    "plan": lambda data, **more: data.plan("Club 0", budget="60m", beyond_reach=True, **more),
}


def test_every_list_and_plan_leaves_him_out_and_says_so(club):
    data = club.dataset()
    for name, ask in LISTS.items():
        first = ask(data).rows["player"][0]
        club.availability.set(first, "Not for sale", source="his club")
        answer = ask(data)
        assert first not in answer.rows["player"], name
        assert answer.note_of("unavailable") == f"Left out 1 player as not available: {first} (not for sale)."
        assert first in ask(data, include_unavailable=True).rows["player"], name
        club.history.undo()


def test_an_injury_ends_and_a_later_word_replaces_an_earlier(club):
    def is_listed():
        return HIM in club.dataset().listing().rows["player"]

    club.availability.set(HIM, "injured", until=TODAY)
    assert not is_listed()
    club.availability.set(HIM, "injured", until=TODAY - dt.timedelta(1))
    assert is_listed() and club.availability().rows.is_empty()
    club.availability.set(HIM, "sold", author="Ana")
    assert club.availability().rows["state", "until", "source", "date"].rows() == [
        ("sold", None, "Ana", TODAY)
    ]
    assert "He is sold (Ana" in club.dataset().similar.why_not("Made Up010", HIM).rows["verdict"][0]
    club.availability.set(HIM, "available")
    assert is_listed()
    for state, problem in (("injured", "until which day"), ("grumpy", "not an availability")):
        with pytest.raises(InputError, match=problem):
            club.availability.set(HIM, state)


def test_a_saved_list_the_board_and_their_packs_obey_it_without_a_new_run(club, tmp_path):
    first, second, third = club.shortlists.save("Nine", HIM, top=3, beyond_reach=True).rows["player"]
    club.board.add(first), club.board.add(second)
    club.availability.set(first, "sold")
    shown = club.shortlists.show("Nine")
    assert shown.rows["rank", "player"].rows() == [(1, second), (2, third)] and shown.note_of("unavailable")
    for pack in (club.shortlists.report("Nine"), club.board.report()):
        pack.save(tmp_path / "pack.html")
        text = (tmp_path / "pack.html").read_text("utf-8")
        assert text.count(first) == 1 and f"Left out 1 player as not available: {first} (sold)" in text
    plan = club.dataset().plan("Club 0", budget="60m", pin=first)
    assert first not in plan.rows["player"] and "is sold" in plan.note_of("pinned_unavailable")


@pytest.mark.parametrize("way", ["pick", "headline"])
def test_an_injury_does_not_undo_a_recommendation_and_a_sale_does(club, tmp_path, way):
    def pack():
        club.shortlists.report("Nine").save(tmp_path / "pack.html")
        return (tmp_path / "pack.html").read_text("utf-8")

    first, second, third = club.shortlists.save("Nine", HIM, top=3, beyond_reach=True).rows["player"]
    club.shortlists.recommend("Nine", **{way: second})
    for name in (second, third):
        club.availability.set(name, "injured", until="2099-03-01")
    assert club.shortlists.show("Nine").rows["rank", "status"].rows() == [
        (1, "listed"),
        (2, "injured until 1 Mar 2099"),
    ]
    assert f"{second} is injured until 1 Mar 2099" in (text := pack())
    assert "out of date" not in text and "no longer" not in text and f"not available: {third}" in text
    club.availability.set(second, "sold")
    assert f"out of date: {second} is sold." in pack() and f"{first} is shown as the first" in pack()


def test_our_own_player_who_is_sold_is_leaving(club):
    club.availability.set(HIM, "sold")
    assert club.dataset().squad("Club 0").rows.filter(player=HIM)["status"][0] == "leaving"


def test_a_sheet_sets_it_and_never_replaces_later_news(club, tmp_path):
    club.availability.set("Made Up003", "available")
    (sheet := tmp_path / "news.csv").write_text(
        "Name;Status;Until;Source;Date\n"
        "made up000;NFS;;His agent;20/12/2025\n"
        "Made Up001;Injured;31/12/2099;;\n"
        "Made Up002;injured until 1 March 2099;;;\n"
        "Made Up003;Already sold;;;20/12/2025\n"
        "Made Up004;;;;\n"
        "Nobody Known;sold;;;\n"
    )
    assert club.availability.import_sheet(sheet).details["Not applied"]["player"].to_list() == ["Made Up003"]
    assert set(club.availability().rows["player", "state", "until"].rows()) == {
        (HIM, "not for sale", None),
        ("Made Up001", "injured", dt.date(2099, 12, 31)),
        ("Made Up002", "injured", dt.date(2099, 3, 1)),
        ("Nobody Known", "sold", None),
    }
    assert club.availability.import_sheet(sheet).rows["changed"][0] == 0
    sheet.write_text("Player,Availability\nMade Up006,sold\nMade Up007,maybe\n")
    with pytest.raises(InputError, match=r"row 3.*Nothing was imported"):
        club.availability.import_sheet(sheet)
    assert club.availability().rows.height == 4


def test_rows_and_packs_link_to_the_clubs_video_site(cli, table, tmp_path):
    data = imported(cli.workspace, edited(table, HIM, Player="Zoë O'Neil & Co/1"))
    assert "video" not in data.listing().rows.columns
    assert cli("video", "https://video.example/find?q={name}&club={team}").code == 0
    address = "https://video.example/find?q=Zo%C3%AB%20O%27Neil%20%26%20Co%2F1&club=Club%200"
    assert address in data.listing().rows["video"]
    assert cli.workspace.board.add("zoe oneil").rows["video"][0] == address
    for kind in ("html", "xlsx", "pdf"):
        cli.workspace.board.report().save(tmp_path / f"pack.{kind}")
    links = zipfile.ZipFile(tmp_path / "pack.xlsx").read("xl/worksheets/_rels/sheet1.xml.rels").decode()
    assert all(
        address.replace("&", "&amp;") in t for t in (links, (tmp_path / "pack.html").read_text("utf-8"))
    )
    assert address.encode() in (tmp_path / "pack.pdf").read_bytes()


def test_only_a_providers_own_id_is_linked(club, table):
    club.video("https://video.example/players/{id}")
    assert club.dataset().listing().rows["video"].count() == 0
    data = imported(club, table.with_columns(pl.int_range(700, 800).alias("Player id")), "numbered")
    assert data.listing().rows.filter(player=HIM)["video"][0] == "https://video.example/players/700"


@pytest.mark.parametrize(
    "typed",
    ["video.example/{name}", "https://{name}.example/", "https://video.example/{age}", "https://v.example/"],
)
def test_a_video_address_is_checked(cli, typed):
    assert cli("video", typed).code == 2 and cli.workspace.video().is_empty()
