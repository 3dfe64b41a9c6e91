"""The providers that kloppy reads, on the matches that come with it."""

import json
import shutil
import sys

import polars as pl
import pytest

from scoutline import InputError, Workspace
from scoutline.profiles.counts import OWN_COUNTS, RECEIVED_COUNTS
from scoutline.readers.other_providers.unrecorded import UNRECORDED

FILES = {
    "opta": "opta_f7.xml opta_f24.xml",
    "statsperform": "statsperform_event_ma1.json statsperform_event_ma3.json",
    "statsperform-xml": "statsperform_event_ma1.xml statsperform_event_ma3.xml",
    "wyscout2": "wyscout_events_v2.json",
    "wyscout3": "wyscout_events_v3.json",
    "sportec": "sportec_events.xml sportec_meta.xml",
    "datafactory": "datafactory_events.json",
    "metrica": "metrica_events.json epts_metrica_metadata.xml",
    "impect": "impect_events.json impect_lineups.json impect_squads.json impect_players.json",
    "statsbomb": "statsbomb_15986_event.json statsbomb_15986_lineup.json",
}
# The score, the shots (penalties too) and the sendings-off. The Opta and Sportec samples are only excerpts.
WHOLE = {
    "statsperform": ((2, 1), 33, 1),
    "statsperform-xml": ((2, 1), 33, 1),
    "wyscout2": ((3, 2), 33, 0),
    "wyscout3": ((3, 0), 32, 0),
    "datafactory": ((4, 2), 20, 0),
    "metrica": ((0, 2), 20, 0),
    "impect": ((5, 2), 22, 1),
}


@pytest.fixture(scope="module")
def opened(samples, tmp_path_factory):
    workspace, summaries = Workspace(tmp_path_factory.mktemp("providers")), {}

    def dataset(name):
        if name not in summaries:
            summaries[name] = str(workspace.import_files([samples / f for f in FILES[name].split()], name))
        found = workspace.dataset(name)
        found.summary, found.events = (
            summaries[name],
            found.events_of(found.match_table["match_id"].to_list()),
        )
        return found

    return dataset


@pytest.mark.parametrize("name", WHOLE)
def test_goals_shots_and_minutes(opened, name):
    dataset, (score, shots, reds) = opened(name), WHOLE[name]
    match, totals = dataset.match_table.row(0, named=True), dataset.imported_profiles.sum()
    assert (match["home_goals"], match["away_goals"]) == score
    assert "events add up" not in dataset.summary
    assert totals.select(pl.col("goals") + pl.col("own_goals")).item() == sum(score)
    assert totals.select(pl.col("shots") + pl.col("penalties")).item() == shots
    assert totals["goals_conceded"].item() == sum(score)
    assert totals.select(pl.col("shots_faced") - pl.col("saves")).item() == totals["goals"].item()
    assert 91 < match["minutes"] < 100
    sent_off = dataset.events.filter(pl.col("card") != "yellow").drop_nulls("player_id")
    assert sent_off.height == reds
    missed = (match["minutes"] - sent_off["clock"] / 60).sum()
    assert totals["minutes"].item() == pytest.approx(22 * match["minutes"] - missed, abs=0.01)


@pytest.mark.parametrize("name", WHOLE)
def test_everyone_attacks_rightward_with_his_left_flank_at_the_top(opened, name):
    dataset = opened(name)
    shots = dataset.events.filter(type="shot")
    assert shots["x"].min() > 50
    assert shots.group_by("team", "period").agg(pl.median("x"))["x"].min() > 80
    starters = dataset.lines.filter("started")
    assert starters.filter(position="GK").select(pl.len(), pl.max("mean_x") < 25).row(0) == (2, True)
    assert (dataset.lines.filter(position="LB")["mean_y"] > 40).all()
    assert starters.filter(position="RB")["mean_y"].max() < 24


@pytest.mark.parametrize("name", FILES)
def test_the_questions_can_be_asked(opened, name):
    dataset = opened(name)
    player = dataset.imported_profiles.filter(position="CB").sort("minutes", "player_id")["player_id"][-1]
    assert dataset.player(player).rows.height > 50
    assert "CB" in dataset.similar(player).rows["position"]
    shots = dataset.xg.shots().rows
    assert shots.height == dataset.events.filter(type="shot").height
    assert shots["xg"].is_between(0, 1, closed="none").all()


def test_excerpts_keep_their_official_scores(opened):
    for name, facts in {"opta": ("2018/19", 2, 1), "sportec": ("2019/20", 1, 0)}.items():
        assert opened(name).match_table.select("season", "home_goals", "away_goals").row(0) == facts
        assert "The official score" in opened(name).summary
        assert opened(name).imported_profiles["own_goals"].sum() == 1
    assert opened("opta").events["period"].max() <= 4


def test_wyscout_v3_counts_match_its_own_labels(opened, samples):
    events = json.loads((samples / FILES["wyscout3"]).read_bytes())["events"]
    totals = opened("wyscout3").imported_profiles
    for label, count in {
        "yellow_card": "yellow_cards",
        "recovery": "recoveries",
        "aerial_duel": "aerials",
    }.items():
        assert totals[count].sum() == sum(
            label in e["type"]["secondary"] for e in events if e["player"]["id"]
        )
    ronaldo = opened("wyscout3").find("cristiano ronaldo")
    assert (ronaldo["player_id"], ronaldo["goals"], ronaldo["position"]) == ("wyscout:3322", 1, "ST")


def test_what_a_provider_cannot_give_is_unknown(opened):
    assert {key for keys in UNRECORDED.values() for key in keys} <= {*OWN_COUNTS, *RECEIVED_COUNTS}
    assert "carries" not in opened("statsperform").metrics
    assert "tackles" in opened("statsperform").metrics
    assert "tackles" not in opened("datafactory").metrics


def test_many_matches_are_paired_by_content_and_can_be_rated(workspace, samples, tmp_path):
    for name in ("sportec_events.xml", "sportec_meta.xml"):
        for number, label in enumerate("ab" if "meta" in name else "bac"):
            content = (samples / name).read_text("utf-8").replace("DFL-MAT-003BN1", f"DFL-MAT-{label}")
            (tmp_path / f"{number}_{name}").write_text(content, "utf-8")
    summary = workspace.import_files(sorted(tmp_path.glob("*.xml")), "paired")
    assert workspace.dataset("paired").match_table["match_id"].to_list() == ["DFL-MAT-a", "DFL-MAT-b"]
    assert "2_sportec_events.xml: these events need their match's match information file" in str(summary)

    match = json.loads((samples / FILES["datafactory"]).read_bytes())
    for match["match"]["matchId"] in range(1, 11):
        (tmp_path / f"{match['match']['matchId']}.json").write_text(json.dumps(match))
    workspace.import_files(sorted(tmp_path.glob("*.json")), "sparse")
    assert workspace.dataset("sparse").ratings().rows["rating"].is_finite().sum() >= 20


@pytest.mark.parametrize("name", ["opta", "statsperform", "wyscout3", "metrica", "impect"])
def test_a_truncated_feed_is_named(workspace, samples, tmp_path, name):
    paths = [shutil.copy(samples / file, tmp_path / file) for file in FILES[name].split()]
    largest = max(paths, key=lambda path: path.stat().st_size)
    largest.write_bytes(largest.read_bytes()[:20_000])
    with pytest.raises(InputError, match=largest.name):
        workspace.import_files(paths, "test")


def test_what_is_missing_is_said(workspace, samples, monkeypatch):
    with pytest.raises(InputError, match="need their match's F7 file"):
        workspace.import_files(samples / "opta_f24.xml", "test")
    with pytest.raises(InputError, match="Import each provider apart"):
        workspace.import_files([samples / FILES["datafactory"], samples / FILES["wyscout3"]], "test")
    monkeypatch.setitem(sys.modules, "kloppy", None)
    with pytest.raises(InputError, match=r'pip install "\.\[kloppy\]"'):
        workspace.import_files(samples / FILES["datafactory"], "test")
