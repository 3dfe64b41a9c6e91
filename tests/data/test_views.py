"""Views never change, can be wound back, and never serve a stale result."""

import gzip
from functools import partial

import polars as pl
import pytest
from made_up_exports import export
from polars.testing import assert_frame_equal
from squad_table import edited, imported

from scoutline import InputError, Workspace
from scoutline.data import derived
from scoutline.readers.plan import EventPlan
from scoutline.simulation import League, write_wyscout
from scoutline.store import cache


def same_answers(wound_back, alone, players):
    assert_frame_equal(wound_back.players(metrics="per90"), alone.players(metrics="per90"))
    for player in players:
        assert_frame_equal(wound_back.replace(player).rows, alone.replace(player).rows)


def test_events_as_of_a_season_are_those_that_never_held_a_later_one(tmp_path):
    workspace = Workspace(tmp_path / "workspace")
    league = League(teams=6, seasons=2, seed=3)
    first, second = (partial(league.play, start, 30) for start in (0, 30))
    workspace.import_plan(EventPlan("simulated", [first, second]), "two")
    workspace.import_plan(EventPlan("simulated", [first]), "one")
    two, one = workspace.dataset("two"), workspace.dataset("one")
    same_answers(two.as_of(one.seasons[0]), one, one.players()["player_id"][:2])
    assert two.matches(as_of=one.seasons[0]).height == one.matches().height < two.matches().height


def test_real_tables_as_of_a_season(real_data, fbref, tmp_path):
    for path in (real_data / "fbref/soccerdata").iterdir():
        lines = gzip.decompress(path.read_bytes()).decode().splitlines(keepends=True)
        first = [line for line in lines[3:] if line.split(",")[1] == "1819"]
        (tmp_path / path.stem).write_text("".join(lines[:3] + first), encoding="utf-8")
    workspace = Workspace(tmp_path / "workspace")
    workspace.import_files(sorted(tmp_path.glob("*.csv")), "alone")
    wound_back, alone = (
        dataset.replace("harry kane", season="2018/19").rows.drop("query_id", "player_id")
        for dataset in (fbref.as_of("2018/19"), workspace.dataset())
    )
    assert_frame_equal(wound_back.select("player", "level"), alone.select("player", "level"))
    assert_frame_equal(wound_back.select("similarity"), alone.select("similarity"))


def test_the_past_cannot_be_changed(simulated):
    with pytest.raises(InputError, match="past"):
        simulated.ratings.leagues(reset=True, as_of=simulated.seasons[0])


def test_shots_are_scored_again_when_the_players_feet_arrive(tmp_path):
    write_wyscout(League(teams=4, seed=2), tmp_path / "files")
    everything = sorted((tmp_path / "files").iterdir())
    workspace = Workspace(tmp_path / "workspace")
    workspace.import_files([path for path in everything if path.name != "players.json"], "in-steps")
    without = workspace.dataset("in-steps").xg.shots().rows["xg"]
    for name in ("in-steps", "at-once"):
        workspace.import_files(everything, name)
    again, fresh = (workspace.dataset(name).xg.shots().rows["xg"] for name in ("in-steps", "at-once"))
    assert again.equals(fresh)
    assert not again.equals(without)


def test_a_result_is_computed_again_when_what_it_reads_or_the_code_changes(tmp_path, monkeypatch):
    workspace, runs = Workspace(tmp_path), []
    workspace.import_plan(League(teams=2).plan(), "league")

    @derived.frame(reads=["mine"])
    def result(data):
        runs.append(data.attachment("mine.txt"))
        return pl.DataFrame({"runs": [len(runs)]})

    def attach(name):
        with workspace.view().change() as draft:
            draft.attach(name, b"text")

    old = workspace.view()
    for step in (lambda: None, lambda: attach("other.txt"), lambda: attach("mine.txt")):
        step()
        result(workspace.view())
    assert runs == [None, b"text"]
    assert result(old).item() == 1
    monkeypatch.setattr(cache, "_PRESENTATION", ())
    cache.code_digest.cache_clear()
    assert result(workspace.view()).item() == 3
    monkeypatch.undo()
    cache.code_digest.cache_clear()


def test_reading_what_was_not_declared_is_an_error(simulated):
    @derived.in_memory(reads=())
    def careless(data):
        return data.full_profiles

    with pytest.raises(AssertionError, match="without declaring"):
        careless(simulated.view)


def test_a_boy_who_plays_for_the_first_team_is_in_its_squad_though_listed_with_its_youth(cli):
    rows = export(200).with_columns(pl.col("Team").alias("Team within selected timeframe"))
    rows = edited(edited(rows, "Made Up000", Team="Club 0 U21"), "Made Up013", Team="Club 5 U21")
    squad = imported(cli.workspace, rows).squad("Club 0").rows["player"]
    assert "Made Up000" in squad and "Made Up013" not in squad
