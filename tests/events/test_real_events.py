"""Facts of real matches, and agreement with kloppy."""

import io
import json
import runpy
import tarfile
import zipfile
from collections import Counter
from pathlib import Path

import polars as pl
import pytest

SENT_OFF = pl.col("card") != "yellow"


def key_events(dataset):
    def pick(data):
        return data.events.filter((pl.col("type") == "shot") | pl.col("goal") | pl.col("own_goal") | SENT_OFF)

    return dataset.per_part("test-key-events", pick)


def test_wyscout_facts(wyscout):
    assert wyscout.match_table.height == 1941
    assert wyscout.find("messi", "2017/18")["goals"] == 34
    assert wyscout.find("mohamed salah", "2017/18")["goals"] == 32
    assert wyscout.find("modric")["player"] == "L. Modrić"
    assert sum(metric.shown for metric in wyscout.metrics) >= 80
    known = {
        "luka modric": "CM",
        "marcelo vieira": "LB",
        "sergio ramos": "CB",
        "harry kane": "ST",
        "de gea": "GK",
    }
    assert {name: wyscout.find(name, "2017/18")["position"] for name in known} == known


def test_wyscout_matches_that_trip_readers(wyscout):
    assert wyscout.events_of(["2058004"]).select(pl.col("goal").sum() + pl.col("own_goal").sum()).item() == 2
    assert wyscout.events_of(["2499994"]).filter("own_goal")["type"].to_list() == ["touch"]
    assert "wyscout:0" not in wyscout.imported_profiles["player_id"]


def test_statsbomb_facts(statsbomb):
    assert statsbomb.match_table.height == 178
    assert statsbomb.find("statsbomb:5503")["goals"] == 7
    assert statsbomb.find("mbappe")["goals"] == 8
    final = statsbomb.match_table.filter(home="Argentina", away="France")
    assert final.select("home_goals", "away_goals", "tournament").row(0) == (3, 3, True)


# The events of this match lack its only goal. The import's summary names it.
@pytest.mark.parametrize(("name", "faulty"), [("wyscout", ["2499781"]), ("statsbomb", [])])
def test_goals_agree_with_the_official_scores(request, name, faulty):
    dataset = request.getfixturevalue(name)
    goals = Counter(
        key_events(dataset).filter(pl.col("goal") | pl.col("own_goal"))["match_id", "team", "goal"].rows()
    )
    differ = [
        match
        for match, home, away, *score in dataset.match_table[
            "match_id", "home", "away", "home_goals", "away_goals"
        ].rows()
        if score
        != [goals[match, us, True] + goals[match, them, False] for us, them in ((home, away), (away, home))]
    ]
    assert differ == faulty


# The files of these matches do not account for eleven men. The import's summary names them.
@pytest.mark.parametrize(
    ("name", "short"), [("wyscout", {"2500725", "2575959", "2575965", "2576016"}), ("statsbomb", {"3817877"})]
)
def test_minutes_add_up_to_eleven_men_less_sendings_off(request, name, short):
    dataset = request.getfixturevalue(name)
    reds = key_events(dataset).filter(SENT_OFF).group_by("match_id", "player_id").agg(red=pl.min("clock"))
    length = dataset.match_table.select("match_id", length="minutes")
    men = dataset.appearances.join(reds, on=["match_id", "player_id"], how="left").join(length, on="match_id")
    # A red card shown to a man already substituted costs his team nothing.
    missed = pl.when(pl.col("red") <= pl.col("clock_off") + 0.1).then(pl.col("length") - pl.col("red") / 60)
    teams = men.group_by("match_id", "team").agg(
        gap=pl.sum("minutes") + missed.sum() - 11 * pl.first("length")
    )
    assert set(teams.filter(pl.col("gap").abs() > 0.05)["match_id"]) == short


def ours(dataset, match_id):
    shots = dataset.events_of([match_id]).filter(type="shot")
    men = dataset.appearances.filter(match_id=match_id)
    number = pl.col("player_id").str.extract(r"(\d+)")
    return Counter(shots.select(number, "goal").rows()), dict(men.select(number, "started").rows())


def their_shots(match):
    shots = [e for e in match.events if e.event_type.name == "SHOT" and e.period.id < 5]
    return Counter(
        (e.player.player_id, e.result.name == "GOAL") for e in shots if e.result.name != "OWN_GOAL"
    )


def test_statsbomb_agrees_with_kloppy(statsbomb, real_data):
    load = pytest.importorskip("kloppy.statsbomb").load
    chosen = statsbomb.match_table["match_id"][::25].to_list()
    wanted = tuple(f"{kind}/{match}.json" for match in chosen for kind in ("events", "lineups"))
    with tarfile.open(real_data / "statsbomb/open-data.tar.xz") as archive:
        files = {
            "/".join(e.name.split("/")[-2:]): archive.extractfile(e).read()
            for e in archive
            if e.name.endswith(wanted)
        }
    for match_id in chosen:
        match = load(*(io.BytesIO(files[f"{kind}/{match_id}.json"]) for kind in ("events", "lineups")))
        starters = {
            man.player_id: True for team in match.metadata.teams for man in team.players if man.starting
        }
        changes = [e for e in match.events if e.event_type.name == "SUBSTITUTION"]
        substitutes = {change.replacement_player.player_id: False for change in changes}
        assert ours(statsbomb, match_id) == (their_shots(match), starters | substitutes)


def test_wyscout_agrees_with_kloppy(wyscout, real_data):
    pytest.importorskip("kloppy")
    peers = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks/peers/readers.py"))
    files = peers["wyscout_as_kloppy_wants_it"](real_data / "wyscout", "World_Cup")
    with zipfile.ZipFile(real_data / "wyscout/matches.zip") as archive:
        sheets = {str(match["wyId"]): match for match in json.loads(archive.read("matches_World_Cup.json"))}
    for match_id, content in list(files.items())[::5]:
        match = peers["load_wyscout"](content)
        shots, men = ours(wyscout, match_id)
        assert shots == their_shots(match)
        # kloppy reads no Wyscout line-ups, but everyone whom it sees on the ball must have played.
        assert {e.player.player_id for e in match.events if e.event_type.name == "PASS" and e.player} <= set(
            men
        )
        sides = sheets[match_id]["teamsData"].values()
        assert {n for n in men if men[n]} == {
            str(m["playerId"]) for s in sides for m in s["formation"]["lineup"]
        }
