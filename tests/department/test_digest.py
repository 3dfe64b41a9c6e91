"""The digest: what it tells, to whom, and how often."""

import datetime as dt
import email
import email.policy

import numpy as np
import polars as pl
import pytest
from made_up_exports import export, later
from squad_table import edited, imported, squad_table

from accuracy import weekly
from scoutline import InputError
from scoutline.models.ability.rises import rises
from scoutline.simulation import League

HIM = "Made Up000"


def told(answer, kind=None):
    return dict((answer.rows.filter(kind=kind) if kind else answer.rows)["player", "news"].rows())


def test_in_a_simulated_season_it_finds_most_who_improved_and_little_else(tmp_path):
    league = League(teams=12, twins=0, risers=8, rise_after=11)
    alerts = weekly.follow(league, tmp_path, rounds=21, since=5)
    found, noise = weekly.score(league, alerts)
    assert found >= 0.7 * league.risers and noise <= len(alerts) / 5


def test_chance_alone_names_about_one_player_a_season_at_most():
    """Counts vary more than Poisson's, and a club's form lifts all its players."""
    players = pl.select(player_id=pl.int_range(400).cast(pl.String), team=pl.int_range(400) // 20)
    players = players.with_columns(is_young=pl.int_range(400) % 3 == 0, is_keeper=False, has_moved=False)
    (spell, step), alerts = np.indices((400, 30)).reshape(2, -1), 0
    for rng in map(np.random.default_rng, range(5)):
        minutes = 90.0 * (rng.random((400, 30)) < rng.random((400, 1)))
        form = rng.lognormal(0, 0.15, (400, 30)) * rng.lognormal(0, 0.1, (20, 30)).repeat(20, axis=0)
        rates = {"goals": 0.1, "passes_completed": 30, "interceptions": 4, "crosses": 1}
        counts = {key: rng.poisson(rate * form * minutes / 90) for key, rate in rates.items()}
        totals = {
            key: values.cumsum(axis=1).ravel() for key, values in (counts | {"minutes": minutes}).items()
        }
        totals = pl.DataFrame({"spell": spell, "step": step, **totals})
        weeks = (rises(players, totals.filter(pl.col("step") <= week)) for week in range(30))
        alerts += pl.concat(weeks)["player_id"].n_unique()
    assert alerts <= 5


def test_it_says_who_entered_or_left_a_brief_and_why(club, table):
    brief = {"top": 3, "max_value": "12m", "beyond_reach": True}
    first, second, _ = club.shortlists.save("Nine", HIM, **brief).rows["player"]
    assert club.digest().rows.is_empty()
    his = table.filter(Player=HIM).drop("Player", "Team", "Market value").row(0, named=True)
    table = edited(
        edited(table, first, **{"Market value": 90e6}), "Made Up020", **his, **{"Market value": 2e6}
    )
    imported(club, table)
    club.availability.set(second, "sold", source="the papers")
    news, now = club.digest(), set(club.dataset().replace(HIM, **brief).rows["player"])
    assert told(news, "left").keys() == {first, second} and told(news, "entered").keys() < now
    assert (
        "no longer meets “value up to €12m”" in told(news)[first] and "sold (the papers" in told(news)[second]
    )
    assert "now meets “value up to €12m”" in told(news)["Made Up020"]


def test_targets_changes_are_told_to_each_person_once(club, staff, table):
    _, ana, bo = staff
    ending, far = "2024-06-30", "2026-06-30"
    table = table.with_columns(pl.lit(far).alias("Contract expires"))
    imported(club, table)
    for name in ("Made Up001", "Made Up002", "Made Up003"):
        ana.board.add(name)
    ana.board.add("Made Up004", stage="rejected")
    ana.reports.add("Made Up002", recommendation="sign"), bo.reports.add("Made Up002", recommendation="pass")
    assert ana.digest(seen=True).rows["kind", "player"].sort("player").unique(maintain_order=True).rows() == [
        ("unscouted", "Made Up001"),
        ("disagreement", "Made Up002"),
        ("unscouted", "Made Up003"),
    ]
    imported(club, table)
    assert ana.digest().rows.is_empty() and club.digest(person="ana").rows.is_empty()
    assert len(told(bo.digest(person="Ana"))) == len(told(club.digest())) == 3

    minutes = table.filter(Player="Made Up003")["Minutes"][0]
    table = edited(edited(table, "Made Up001", Team="Club 7"), "Made Up003", Minutes=minutes + 30)
    imported(club, edited(table, "Made Up002", **{"Contract expires": ending}))
    bo.availability.set("Made Up003", "not for sale"), bo.board.seen()
    news = ana.digest()
    assert news.rows["kind", "player"].unique(maintain_order=True).rows()[:3] == [
        ("unavailable", "Made Up003"),
        ("club", "Made Up001"),
        ("contract", "Made Up002"),
    ]
    assert "last six months" in told(news, "contract")["Made Up002"]
    assert f"Minutes {minutes:,} → {minutes + 30:,}" in told(news)["Made Up003"]

    bo.availability.set("Made Up001", "sold")
    with pytest.raises(InputError, match="more news"):
        ana.digest(seen=True, shown=news.rows["stamp"][0])
    ana.digest(seen=True)
    assert ana.digest().rows.is_empty()
    ana.history.undo()
    assert ana.digest().rows.height == news.rows.height + 1


def test_a_scout_is_told_first_of_his_own_targets_and_what_to_watch(club, staff):
    boss, ana, bo = staff
    (
        boss.board.add("Made Up001", stage="approach"),
        boss.board.add("Made Up002", owner="ana", note="Left foot?"),
    )
    for news in (club.digest(person="Ana"), ana.digest(seen=True)):
        assert news.rows["kind", "player"].rows() == [("yours", "Made Up002"), ("unscouted", "Made Up001")]
        assert "your target" in news.rows["news"][0] and "Note: Left foot?" in news.rows["news"][0]
    assert not told(bo.digest(), "yours") and ana.digest().rows.is_empty()
    boss.board.edit("Made Up002", note="His pressing")
    assert told(ana.digest())["Made Up002"].endswith("Note: His pressing")


def test_contracts_are_judged_on_the_day_of_the_data_and_a_renewal_is_news(club, table):
    """The season is 2023/24, whatever the machine's date."""
    soon = str(dt.date.today() + dt.timedelta(60))
    table = table.with_columns(pl.lit(soon).alias("Contract expires"))
    for name in (HIM, "Made Up013", "Made Up001"):
        table = edited(table, name, **{"Contract expires": "2024-06-30"})
    table = edited(table, "Made Up026", **{"Contract expires": "2025-06-30"})
    table = table.with_columns(
        pl.when(pl.int_range(pl.len()) > 80)
        .then(pl.lit("2024-06-30"))
        .otherwise("Contract expires")
        .alias("Contract expires")
    )
    imported(club, table).club("Club 0")
    club.board.add("Made Up001"), club.board.add("Made Up002")
    ending = set(club.dataset().squad().rows.filter(status="contract ends")["player"])
    assert told(club.digest(), "own contract").keys() == ending >= {HIM, "Made Up013"}
    assert told(club.digest(), "contract").keys() == {"Made Up001"}

    club.digest(person="weekly", seen=True)
    imported(club, table := edited(table, HIM, **{"Contract expires": "2027-06-30"}))
    assert told(club.digest(), "own renewal") == {
        HIM: "His contract with us has been extended: Jun 2024 → Jun 2027."
    }
    imported(club, edited(table, "Made Up013", **{"Contract expires": "2026-06-30"}))
    assert told(club.digest(person="weekly", seen=True), "own renewal").keys() == {HIM, "Made Up013"}
    assert club.digest(person="weekly").rows.is_empty()


def test_a_line_about_a_list_says_what_changed_about_him(club, table):
    table = table.with_columns(pl.lit("2025-06-30").alias("Contract expires"))
    imported(club, table)
    first = club.shortlists.save("Nine", HIM, top=3, max_value="30m", beyond_reach=True).rows["player"][0]
    imported(club, table := edited(table, first, **{"Contract expires": "2027-06-30"}))
    imported(club, edited(table, first, **{"Market value": 90e6}))
    news = told(club.digest(), "left")[first]
    assert "→ €90m." in news and "Contract Jun 2025 → Jun 2027." in news


def test_a_list_that_cannot_be_run_hides_no_other_news(club, table):
    club.shortlists.save("Nine", HIM, top=2), club.board.add("Made Up001")
    imported(club, table.filter(pl.col("Player") != HIM))
    news = club.digest(seen=True)
    assert "Made Up001" in told(news) and "'Nine' could not be run" in news.notes[0]


def test_one_command_imports_what_has_changed_and_writes_a_file_to_mail(cli, tmp_path):
    (folder := tmp_path / "exports").mkdir()
    rows = edited(export(), HIM, Player="<b>x</b> Tagg")
    rows.write_csv(folder / "Eredivisie 2023-24.csv")
    (folder / "notes.txt").write_text("Saved on Mondays.")
    files = ["--report", folder / "digest.html", "--report", tmp_path / "digest.eml"]
    command = ["digest", "--import", folder, "--dataset", "weekly", *files, "--person", "mail", "--seen"]
    assert cli(*command).code == 0
    cli.workspace.board.add("x tagg"), cli(*command)

    later(rows).write_csv(folder / "Eredivisie 2023-24.csv")
    assert cli(*command, "--site", "https://scouting.example/").code == 0
    page = (folder / "digest.html").read_text("utf-8")
    assert (
        "&lt;b&gt;x&lt;/b&gt; Tagg" in page
        and "Minutes" in page
        and "https://scouting.example/board/" in page
    )
    mail = email.message_from_bytes((tmp_path / "digest.eml").read_bytes(), policy=email.policy.default)
    assert mail["Subject"] == "Scoutline: 1 change" and "Tagg" in mail.get_body(["plain"]).get_content()

    again = cli(*command, "--format", "csv")
    assert again.rows().is_empty() and "No file has changed" in again.err
    assert cli.workspace.imports().rows.height == 2 and not cli.workspace.digest().rows.is_empty()


def test_a_young_player_who_wins_his_place_is_named_from_wyscouts_rates(cli, tmp_path):
    rows, path = export(200), tmp_path / "Eredivisie 2023-24.csv"
    before = edited(rows, HIM, **{"Minutes played": 100, "Matches played": 4})
    gain = pl.when(pl.col("Player") == HIM).then(1080).otherwise(pl.col("Minutes played") * 1080 // 3000)
    for table in (before, before.with_columns(pl.col("Minutes played") + gain)):
        table.write_csv(path)
        cli.workspace.import_files(path, "weekly")
    [(name, news)] = told(cli.workspace.digest()).items()
    assert name == HIM and news.startswith("In the last 12 matches: played 3% → 9")
    cli.workspace.availability.set(HIM, "not for sale")
    assert HIM not in told(cli.workspace.digest())


def test_one_of_our_own_who_has_left_is_news_once(club, table):
    table = table.with_columns(pl.lit("2027-06-30").alias("Contract expires"))
    imported(club, table).club("Club 0")
    imported(club, edited(table, HIM, Team="Club 5"), season="2024/25")
    assert told(club.digest(seen=True), "own departure") == {
        HIM: "He is now at Club 5, and not in our squad."
    }
    assert not told(club.digest(), "own departure")


def test_a_target_whom_the_latest_data_lacks_is_marked_everywhere(club, table):
    missing, present = "Made Up001", "Made Up002"
    club.board.add(missing), club.board.add(present)
    assert not told(club.digest(seen=True), "unseen")
    data = imported(club, squad_table(100, luck=1).filter(pl.col("Player") != missing), season="2024/25")
    assert told(club.digest(seen=True), "unseen") == {
        missing: "The latest data lacks him. What we know of him is from June 2024."
    }
    assert not told(club.digest(), "unseen")
    assert club.board().rows.drop_nulls("last_seen")["player"].to_list() == [missing]
    notes = " ".join(data.plan("Club 0", budget="90m", pin=[missing, present]).notes)
    assert f"may have changed: {missing} (last seen in June 2024)." in notes
