import io

import openpyxl
import polars as pl
from lxml import html
from pypdf import PdfReader
from squad_table import edited, imported, squad_table

STRIKER = "Made Up000"
HOSTILE = ["=1+1", "<b>x</b>", "#panic() $a$ *b*"]


def test_the_brief_is_met(cli):
    imported(cli.workspace, squad_table(400))
    rows = cli(
        "replace", STRIKER, "--top", 5, "--max-age", 24, "--max-value", "15m", "--format", "csv"
    ).rows()
    assert rows.height == 5 and rows["age"].max() <= 24 and rows["value"].max() <= 15e6
    assert "Club 0" not in rows["team"]
    assert rows["level"].is_between(0, 100).all() and rows["confidence"].is_between(0, 1).all()
    assert "Club 0" in cli("replace", STRIKER, "--own-club", "--top", 99, "--format", "csv").rows()["team"]


def test_level_counts_beside_style(simulated):
    stars = (
        simulated.full_profiles.filter(pl.col("minutes") > 1200, season=simulated.main_season)
        .sort("level")
        .tail(12)
    )
    with_level, without = (
        pl.concat(simulated.replace(star, top=3, level_weight=weight).rows for star in stars["player_id"])
        for weight in (None, 0)
    )
    assert with_level["level"].mean() > without["level"].mean() + 0.5
    assert with_level["similarity"].mean() < without["similarity"].mean()


def test_the_verdict_follows_the_level(simulated):
    regulars = simulated.full_profiles.filter(
        pl.col("minutes") > 1200, season=simulated.main_season, position="CB"
    )
    worst, best = regulars.sort("level")["player_id"][[0, -1]]
    assert (
        simulated.replace(worst, top=30, beyond_reach=True)
        .rows.sort("level")["verdict"][-1]
        .endswith("an upgrade")
    )
    assert simulated.replace(best, top=30).rows.sort("level")["verdict"][0].endswith("lower level")


def test_the_trend_never_looks_past_the_season(simulated):
    first, last = simulated.seasons
    player = simulated.profiles.filter(season=first, position="CM").sort("minutes")["player_id"][-1]
    assert simulated.replace(player, season=first, in_season=first).rows["trend"].is_null().all()
    assert (
        simulated.replace(player, season=first, in_season=last)
        .rows["trend"]
        .str.contains(f"since {first}")
        .any()
    )


def test_a_shortlist_keeps_the_users_work_through_a_new_import(cli):
    imported(cli.workspace, squad_table(), season="2022/23")
    lists = cli.workspace.shortlists
    before = lists.save("nine", STRIKER, top=6).rows["player"].to_list()
    lists.note("nine", before[0], "Seen twice")
    lists.remove("nine", before[1])
    lists.add("nine", "Made Up001", "Could play up front")

    imported(cli.workspace, squad_table(luck=5), season="2023/24")
    changes = lists.refresh("nine").rows
    after = lists.show("nine").rows.filter(status="listed")
    assert set(after["season"]) == {"2023/24"}
    assert before[1] not in after["player"]
    assert after.filter(player="Made Up001")["note"][0] == "Could play up front"
    assert (
        set(changes.filter(change="came")["player"])
        == set(after["player"]) - {*before, "Made Up001"}
        != set()
    )
    assert set(changes.filter(change="went")["player"]) == set(before) - set(after["player"]) - {before[1]}
    assert lists.add("nine", before[0]).rows.filter(player=before[0])["note"][0] == "Seen twice"

    cli.workspace.remove("squad")
    assert lists.show("nine").rows.height >= after.height


def test_a_shortlist_is_never_overwritten_or_put_elsewhere(cli):
    imported(cli.workspace, squad_table())
    assert cli("replace", STRIKER, "--save", "nine").code == 0
    assert (
        cli("shortlist", "note", "nine", cli.workspace.shortlists.show("nine").rows["player"][0], "mine").code
        == 0
    )
    for name in ("nine", "NINE", ".."):
        assert cli("shortlist", "save", name, "Made Up005").code == 2
    assert cli("shortlist", "show", "nine", "--format", "csv").rows()["note"][0] == "mine"


def test_names_and_notes_stay_text(cli):
    table = squad_table()
    for number, name in enumerate(HOSTILE, 1):
        table = edited(table, f"Made Up{5 * number:03d}", Player=name)
    dataset, lists = imported(cli.workspace, table), cli.workspace.shortlists
    lists.save("nine", STRIKER, top=1)
    for name in HOSTILE:
        lists.add("nine", dataset.profiles.filter(player=name)["player_id"][0], note=name + " note")
    pack, texts = lists.report("nine"), [*HOSTILE, *(name + " note" for name in HOSTILE)]

    page = html.fromstring(pack.render("html").decode())
    assert all(text in page.text_content() for text in texts)
    assert not page.xpath("//script | //link | //img[not(starts-with(@src, 'data:'))]")
    printed = " ".join(page.extract_text() for page in PdfReader(io.BytesIO(pack.render("pdf"))).pages)
    assert all(text in printed for text in texts)
    cells = [
        cell
        for sheet in openpyxl.load_workbook(io.BytesIO(pack.render("xlsx")))
        for row in sheet
        for cell in row
    ]
    assert set(texts) <= {cell.value for cell in cells} and all(cell.data_type != "f" for cell in cells)
    assert ",'=1+1," in cli("shortlist", "show", "nine", "--format", "csv").out
    assert all(name in cli("shortlist", "show", "nine").out for name in HOSTILE)


def test_the_pack_has_a_summary_and_a_page_each(simulated):
    player = simulated.profiles.filter(position="ST").sort("minutes")["player_id"][-1]
    pack = simulated.replace.report(player, top=2)
    # A long name may wrap in its cell.
    pages = [
        " ".join(page.extract_text().split()) for page in PdfReader(io.BytesIO(pack.render("pdf"))).pages
    ]
    assert len(pages) == 3 and all("Made-up data" in page for page in pages)
    assert all(
        name in pages[0] and name in page for name, page in zip(pack.rows["player"], pages[1:], strict=True)
    )
    assert len(html.fromstring(pack.render("html").decode()).xpath("//img")) == 4


def test_an_empty_brief_says_so(cli, tmp_path):
    imported(cli.workspace, squad_table())
    outputs = [part for kind in ("html", "pdf", "xlsx") for part in ("--report", tmp_path / f"pack.{kind}")]
    run = cli("replace", STRIKER, "--max-age", 12, *outputs)
    assert run.code == 0 and "Loosen --max-age" in run.err
    assert "Nobody met the brief" in (tmp_path / "pack.html").read_text()


def test_the_back_test_beats_a_same_position_pick(fbref):
    rows = {row["method"]: row for row in fbref.replace.evaluate(players=80).rows.to_dicts()}
    assert rows["replace"]["gap_high"] < rows["same position"]["gap_low"]
    assert rows["replace"]["next_level"] > rows["same position"]["next_level"]
