"""The providers that kloppy reads, on the matches that come with it."""

import json
import re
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


def rewritten(samples, tmp_path, name, change):
    """The dataset of a sample whose events file went through `change`."""
    paths = [shutil.copy(samples / file, tmp_path / file) for file in FILES[name].split()]
    paths[0].write_text(change(paths[0].read_text("utf-8")), "utf-8")
    workspace = Workspace(tmp_path / "rewritten")
    workspace.import_files(paths, name)
    return workspace.dataset(name)


@pytest.mark.parametrize("name", ["wyscout3", "impect", "sportec"])
def test_a_ground_duel_has_one_winner(opened, name):
    totals = opened(name).imported_profiles.sum().row(0, named=True)
    assert totals["attacking_duels"] == totals["defensive_duels"] > 0
    assert totals["attacking_duels_won"] + totals["defensive_duels_won"] == totals["attacking_duels"]


def test_wyscout_v3_keeps_every_pass_carry_and_foot(opened, samples):
    raw, events = json.loads((samples / FILES["wyscout3"]).read_bytes())["events"], opened("wyscout3").events
    assert events.filter(type="pass").height == sum(
        bool(e["pass"]) and e["type"]["primary"] != "fairplay" for e in raw
    )
    assert events.filter("interception", type="pass").height == 34
    assert events.filter(type="carry").height == sum(bool(e["carry"]) for e in raw) == 135
    assert events.filter("sliding").height == sum("sliding_tackle" in e["type"]["secondary"] for e in raw)
    assert events.filter(type="shot", set_piece="free_kick")["body_part"].to_list() == ["right_foot"] * 3


def test_wyscout_v3_as_hudl_publishes_it(opened, samples, tmp_path):
    def change(text):
        file = json.loads(text.replace('"AMF"', '"LWF"').replace("3-4-2-1", "2-2-6"))
        del file["formations"], file["substitutions"]
        file["teams"] = dict(reversed(file["teams"].items()))
        booking = next(e for e in file["events"] if "yellow_card" in e["type"]["secondary"])
        booking["type"]["secondary"].remove("foul")
        return json.dumps(file)

    bare, whole = rewritten(samples, tmp_path, "wyscout3", change), opened("wyscout3")
    assert bare.match_table.select("home", "home_goals").row(0) == ("Juventus FC", 3)
    assert bare.find("ramsey")["position"] == "LW"
    ours, theirs = bare.imported_profiles, whole.imported_profiles
    assert (ours["yellow_cards"].sum(), ours["fouls"].sum()) == (2, theirs["fouls"].sum() - 1)
    assert (ours["minutes"] - theirs["minutes"]).abs().max() < 1.5


def test_sportec_events_filed_late_keep_their_half(opened, samples, tmp_path):
    def change(text):
        start = text.index("<Event", text.index("17364900000007"))
        end = text.index("</Event>", start) + len("</Event>")
        interval = text[start:end].replace("20:30:14", "21:25:14")
        return (text[:start] + text[end:]).replace("</Put", text[start:end] + interval + "</Put")

    late, whole = rewritten(samples, tmp_path, "sportec", change), opened("sportec")
    assert late.match_table["minutes"].item() == pytest.approx(96.25, abs=0.02)
    assert late.imported_profiles.equals(whole.imported_profiles)
    assert late.imported_profiles.select("crosses", "interceptions", "tackles").sum().row(0) == (1, 1, 2)


@pytest.mark.parametrize(
    ("formation", "wingers", "full_backs"), [("433", 2, 2), ("4231", 2, 2), ("352", 0, 2)]
)
def test_opta_positions_follow_the_formation(samples, tmp_path, formation, wingers, full_backs):
    def change(text):
        return re.sub(r'"formationUsed":\s*"\w+"', f'"formationUsed": "{formation}"', text)

    starters = rewritten(samples, tmp_path, "statsperform", change).lines.filter("started")["position"]
    assert starters.is_in(["LW", "RW"]).sum() == 2 * wingers
    assert starters.is_in(["LB", "RB"]).sum() == 2 * full_backs


def test_impect_duels_meet_at_one_spot_and_crosses_count(opened, samples, tmp_path):
    duels = opened("impect").events.filter(type="duel")
    raw = json.loads((samples / "impect_events.json").read_bytes())
    assert duels.height == 2 * sum(bool(event["duel"]) for event in raw)
    assert (duels["x"].mean(), duels["y"].mean()) == pytest.approx((52.5, 34), abs=0.01)
    assert 10 < opened("impect").imported_profiles["crosses"].sum() < 45

    for number, event in enumerate(event for event in raw if event["actionType"] == "PASS"):
        event["action"] = "HIGH_CROSS" if 5 <= number < 8 else "LOW_PASS"
    named = rewritten(samples, tmp_path, "impect", lambda text: json.dumps(raw))
    assert named.imported_profiles["crosses"].sum() == 3
