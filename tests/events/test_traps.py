"""What trips football tools, each on a match made for the purpose."""

import polars as pl
import pytest
from events import made_up as m
from events.made_up import StatsBomb, Wyscout, by_player

from scoutline.domain import pitch


def events(dataset, **facts):
    return dataset.events_of(dataset.match_table["match_id"].to_list()).filter(**facts)


def score(dataset):
    return dataset.match_table.select("home_goals", "away_goals").row(0)


@pytest.mark.parametrize(
    "match",
    [
        Wyscout().substitute(9, 12, 60),
        StatsBomb().add(19, 9, 2, 15, substitution={"replacement": StatsBomb.man(12)}),
    ],
)
def test_minutes_include_stoppage_time(imported, match):
    minutes = by_player(imported(match), "minutes")
    assert (minutes[9], minutes[12], minutes[2]) == (63, 35, 98)
    assert 13 not in minutes


@pytest.mark.parametrize(
    "match",
    [
        Wyscout().add(m.FOUL, 4, "1H", 5, m.RED).add(m.FOUL, 14, "1H", 9, m.RED),
        Wyscout().add(m.FOUL, 4, "1H", 5, m.SECOND_YELLOW).add(m.FOUL, 14, "1H", 9, m.YELLOW),
        StatsBomb().add(22, 4, 1, 5, foul_committed={"card": {"id": 5}}),
        StatsBomb()
        .add(24, 4, 1, 5, bad_behaviour={"card": {"id": 6}})
        .add(24, 14, 1, 9, bad_behaviour={"card": {"id": 5}}),
    ],
)
def test_a_sending_off_ends_his_minutes_and_a_card_on_the_bench_is_no_appearance(imported, match):
    dataset = imported(match)
    assert by_player(dataset, "minutes")[4] == 5
    assert by_player(dataset, "red_cards")[4] == 1
    assert dataset.appearances.height == 22


def test_a_red_card_known_only_to_the_team_sheet(imported):
    match = Wyscout()
    match.sides[m.REDS]["formation"]["lineup"][3]["redCards"] = "30"
    assert by_player(imported(match), "minutes")[4] == 30


@pytest.mark.parametrize(
    "matches",
    [
        [Wyscout(1), Wyscout(2, periods={"1H": 46, "2H": 47, "E1": 16, "E2": 17, "P": 9})],
        [StatsBomb(1), StatsBomb(2, periods=(46, 47, 16, 17, 9))],
    ],
)
def test_each_match_has_its_own_length_and_a_shoot_out_adds_nothing(imported, matches):
    dataset = imported(*matches)
    assert dataset.match_table["minutes"].to_list() == [98, 126]
    assert by_player(dataset, "minutes")[5] == 224


def test_goal_tags_on_keepers_and_in_shoot_outs_are_no_goals(imported):
    match = Wyscout(score=(1, 1))
    for scorer, keeper, period in ((9, 21, "1H"), (29, 1, "2H"), (8, 21, "P"), (28, 1, "P"), (7, 21, "P")):
        match.add(m.PENALTY if period == "P" else m.SHOT, scorer, period, 10, m.GOAL, at=[(90, 50)])
        match.add(m.SAVE, keeper, period, 10.02, m.GOAL, 1802)
    dataset = imported(match)
    assert {who for who, goals in by_player(dataset, "goals").items() if goals} == {9, 29}
    assert dataset.xg.shots().rows.height == 2
    assert "Check" not in dataset.summary


def test_a_statsbomb_shoot_out_has_no_shots(imported):
    dataset = imported(StatsBomb().shot(9, period=5, outcome=97))
    assert events(dataset, type="shot").is_empty()
    assert "Check" not in dataset.summary


@pytest.mark.parametrize(
    "match",
    [
        Wyscout(score=(0, 1)).add(m.TOUCH, 3, "1H", 10, m.OWN_GOAL).add(m.SAVE, 1, "1H", 10.01, m.GOAL),
        StatsBomb(score=(0, 1)).add(20, 3, location=[4, 40]).add(25, 29, location=[116, 40]),
    ],
)
def test_an_own_goal_counts_once_and_only_for_the_team(imported, match):
    dataset = imported(match)
    assert "Check" not in dataset.summary
    assert dataset.imported_profiles.select(pl.sum("goals", "shots", "own_goals")).row(0) == (0, 0, 1)
    conceded = by_player(dataset, "goals_conceded")
    assert (conceded[1], conceded[21]) == (1, 0)


@pytest.mark.parametrize("match", [Wyscout(77, score=(2, 0)), StatsBomb(77, score=(2, 0))])
def test_the_official_score_stands(imported, match):
    dataset = imported(match)
    assert score(dataset) == (2, 0)
    assert "Match 77, Reds v Blues: the events add up to 0-0" in dataset.summary


def test_null_substitutions_and_an_offside_without_a_subtype(imported):
    match = Wyscout().add("", 9)
    match.sides[m.REDS]["formation"]["substitutions"] = "null"
    dataset = imported(match)
    assert dataset.appearances.height == 22
    assert by_player(dataset, "offsides")[9] == 1


def test_player_zero_is_nobody(imported):
    dataset = imported(Wyscout().substitute(9, 0, 60).add(m.PASS, 0))
    minutes = by_player(dataset, "minutes")
    assert 0 not in minutes
    assert minutes[9] == 63
    assert "does not account for eleven players throughout: Reds in 1" in dataset.summary


def test_names_escaped_twice(imported):
    dataset = imported(Wyscout(), names={8: "A. Testovi\\u0107", 9: "B. \\ud842\\udfb7 \\ud800"})
    assert dataset.find("testovic")["player"] == "A. Testović"
    assert dataset.find("wyscout:9")["player"].startswith("B. 𠮷")


@pytest.mark.parametrize(
    ("match", "metres"), [(Wyscout().add(m.SHOT, 29, at=[(88, 50)]), 12.6), (StatsBomb().shot(29), 11)]
)
def test_an_away_shot_is_not_turned_again(imported, match, metres):
    shot = events(imported(match), type="shot")
    assert shot.select(pitch.distance_to_goal(pl.col("x"), pl.col("y"))).item() == pytest.approx(
        metres, abs=1e-3
    )


@pytest.mark.parametrize(
    "match", [Wyscout().add(m.TOUCH, 5, at=[(30, 5)]), StatsBomb().add(2, 5, location=[36, 4])]
)
def test_the_top_of_the_pitch_is_the_left_flank(imported, match):
    assert events(imported(match), type="touch")["y"].item() > 60


def test_placeholder_positions_are_unknown(imported):
    match = Wyscout().add(m.SAVE, 1, at=[(100, 100), (12, 50)]).add(m.GOAL_KICK, 1, at=[(0, 0), (40, 50)])
    match.add(m.SHOT, 9, at=[(88, 50), (0, 0)]).add(m.PASS, 7, at=[(30, 50)])
    match.add(m.CORNER, 8, at=[(100, 100), (92, 50)])
    dataset = imported(match)
    assert events(dataset, player_id="wyscout:1")["x"].to_list() == [None, None]
    assert events(dataset, player_id="wyscout:9")["end_x"].item() is None
    assert events(dataset, player_id="wyscout:7").select("x", "end_x").row(0) == (pytest.approx(31.5), None)
    assert events(dataset, player_id="wyscout:8").select("x", "y").row(0) == (pytest.approx(105), 0)
    assert dataset.lines.filter(player_id="wyscout:1")["mean_x"].item() is None


def test_statsbomb_locations_clocks_and_freeze_frames(imported):
    keeper = {"location": [120, 40], "teammate": False, "position": {"id": 1}}
    match = StatsBomb().shot(9, 2, 1, at=[102, 40, 0.4], freeze_frame=[keeper]).shot(8, 1, 40, at=[108, 40])
    dataset = imported(match)
    shots = events(dataset, type="shot")
    assert shots.select("player_id", "x", "clock").rows() == [
        ("statsbomb:8", 94, 2400),
        ("statsbomb:9", 88.5, 2940),
    ]
    frames = dataset.per_part("frames", lambda data: data.freeze_frames)
    assert frames.drop("match_id").rows() == [(shots["index"][1], 105, 34, False, True)]


@pytest.mark.parametrize("match", [Wyscout().add(m.SHOT, 9, at=[(88, 50)]), StatsBomb().shot(9)])
def test_a_repeated_event_counts_once(imported, match):
    match.events += match.events[-1:]
    assert by_player(imported(match), "shots")[9] == 1


def test_event_ids_need_only_be_unique_within_a_match(imported):
    first, second = Wyscout(1), Wyscout(2)
    for ours, theirs in zip(first.events, second.events, strict=True):
        theirs["id"] = ours["id"]
    assert imported(first, second).match_table.height == 2


def test_a_match_without_events_and_events_without_a_match(workspace, tmp_path):
    folder = m.write_statsbomb(tmp_path / "sb", StatsBomb(1001), StatsBomb(1002))
    (folder / "events/1002.json").unlink()
    m.write(folder / "events/1003.json", StatsBomb(1003).events)
    folder = m.write_wyscout(tmp_path / "wy", Wyscout(1001), Wyscout(1002))
    m.write(folder / "events_Test.json", Wyscout(1001).events + Wyscout(1003).events)
    for name in ("sb", "wy"):
        summary = str(workspace.import_files(tmp_path / name, name))
        assert "listed with no events: 1002" in summary
        assert "matches file lists match 1003" in summary
        assert workspace.dataset(name).match_table["match_id"].to_list() == ["1001"]


@pytest.mark.parametrize(("period", "minute", "created"), [("2H", 0.02, 0), ("1H", 48.12, 1)])
def test_nothing_carries_over_half_time(imported, period, minute, created):
    match = Wyscout(score=(1, 0)).add(m.CROSS, 7, "1H", 48.1, m.ACCURATE, at=[(90, 10), (92, 50)])
    match.add(m.SHOT, 9, period, minute, m.GOAL, at=[(92, 50)])
    match.events = [event for event in match.events if event["eventSec"]]  # No kick-off comes between.
    dataset = imported(match)
    assert by_player(dataset, "assists")[7] == 0  # An assist is the provider's to give.
    for count in ("key_passes", "shot_creating_actions", "goal_creating_actions"):
        assert by_player(dataset, count)[7] == created


def test_no_cards_is_zero_and_what_is_not_recorded_is_unknown(imported):
    dataset = imported(Wyscout().add(m.SHOT, 9, at=[(88, 50)]))
    assert set(by_player(dataset, "yellow_cards").values()) == {0}
    assert "pressures" not in dataset.metrics
    assert dataset.xg.shots().rows["provider_xg"].to_list() == [None]


def test_a_half_logged_backwards_is_turned(imported):
    dataset = imported(Wyscout().add(m.SHOT, 9, at=[(12, 50)]).add(m.SHOT, 9, minute=20, at=[(10, 50)]))
    assert events(dataset, type="shot")["x"].min() > 90
    assert "wrong way round for Reds" in dataset.summary


def test_a_missing_team_sheet_is_estimated_from_the_events(imported):
    match = Wyscout()
    match.sides[m.REDS]["formation"] = None
    for player in range(1, 12):
        match.add(m.PASS, player, "1H", player).add(m.PASS, player, "2H", 10 if player == 9 else 45)
    dataset = imported(match.add(m.PASS, 12, "2H", 20))
    minutes = by_player(dataset, "minutes")
    assert (minutes[9], minutes[12], minutes[3]) == (63, 35, 98)
    assert "minutes are estimated" in dataset.summary
