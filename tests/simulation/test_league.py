"""The made-up league is coherent football, and its stated truth is what drives it."""

import polars as pl
import pytest
from polars import col

from scoutline.domain import schema
from scoutline.domain.errors import InputError
from scoutline.simulation import League

LEAGUE = League(teams=16, seed=3)


@pytest.fixture(scope="module")
def season():
    return LEAGUE.play()


def per_player(season, **counts):
    """Rates of the regulars beside their true traits, each less the mean of their position."""
    minutes = season.appearances.group_by("player_id").agg(col("minutes").sum()).filter(col("minutes") > 900)
    totals = season.events.group_by("player_id").agg(**{name: rule.sum() for name, rule in counts.items()})
    rates = totals.join(minutes, on="player_id").with_columns((col(*counts) / col("minutes")).sqrt())
    table = rates.join(LEAGUE.true_players(), on="player_id").filter(col("position") != "GK")
    return table.with_columns(col(name) - col(name).mean().over("position") for name in counts)


def test_tables_have_the_schemas(season):
    assert season.events.schema == schema.EVENTS
    assert season.matches.schema == schema.MATCHES
    assert season.appearances.schema == schema.APPEARANCES
    assert season.players["player"].is_unique().all()
    assert season.players["value"].min() > 0


def test_rates_are_those_of_football(season):
    events, matches = season.events, len(season.matches)
    assert 1550 < len(events) / matches < 1750
    assert 21 < len(events.filter(type="shot")) / matches < 29
    assert 2.3 < events["goal"].sum() / matches < 3.1
    assert 0.78 < events.filter(type="pass")["success"].mean() < 0.87
    assert season.matches["home_goals"].sum() > season.matches["away_goals"].sum()
    assert season.appearances["position"].n_unique() == 10


def test_scores_are_the_goals_in_the_events(season):
    goals = season.events.filter(col("goal") | col("own_goal")).join(season.matches, on="match_id")
    for_home = (col("team") == col("home")) != col("own_goal")
    counted = goals.group_by("match_id").agg(for_home.sum().alias("home"), (~for_home).sum().alias("away"))
    scored = season.matches.filter(col("home_goals") + col("away_goals") > 0)
    assert sorted(counted.rows()) == sorted(scored.select("match_id", "home_goals", "away_goals").rows())


def test_minutes_are_eleven_men_less_sendings_off(season):
    lengths = season.matches.select("match_id", length="minutes")
    dismissals = season.events.filter(col("card").is_in(["red", "second_yellow"])).join(
        lengths, on="match_id"
    )
    missed = (dismissals["length"] - dismissals["clock"] / 60).sum()
    assert missed > 0
    assert season.appearances["minutes"].sum() == pytest.approx(
        22 * lengths["length"].sum() - missed, abs=0.5
    )


def test_only_men_on_the_pitch_act_and_time_runs_forward(season):
    events = season.events.join(season.appearances, on=["match_id", "team", "player_id"], how="left")
    assert events.select(col("clock").is_between("clock_on", "clock_off").fill_null(False).all()).item()
    assert season.events.select(col("clock").diff().over("match_id").min()).item() >= 0
    assert events.select(col("x").is_between(0, 105).all() & col("y").is_between(0, 68).all()).item()


def test_a_completed_pass_is_next_played_by_its_recipient(season):
    plays = season.events.filter(col("type") != "pressure").with_columns(
        next_player=col("player_id").shift(-1).over("match_id", "period"),
        next_x=col("x").shift(-1).over("match_id", "period"),
    )
    passes = plays.filter(col("type") == "pass", "success", col("next_player").is_not_null())
    assert (passes["recipient_id"] == passes["next_player"]).all()
    assert (passes["end_x"] - passes["next_x"]).abs().max() < 0.01


def test_true_xg_is_calibrated(season):
    shots = season.events.filter(type="shot")
    for _, band in shots.group_by(col("provider_xg").log().floor().clip(-4)):
        xg = band["provider_xg"]
        assert abs(band["goal"].sum() - xg.sum()) < 3.5 * (xg * (1 - xg)).sum() ** 0.5


def test_styles_and_ability_show_in_the_events(season):
    table = per_player(
        season,
        passes=col("type") == "pass",
        carries=col("type") == "carry",
        take_ons=col("take_on") & (col("subtype") == "attacking"),
        duels_won=col("won"),
    )
    links = {"passes": "involvement", "carries": "carrying", "take_ons": "dribbling", "duels_won": "ability"}
    for count, trait in links.items():
        assert table.select(pl.corr(count, trait)).item() > 0.3, count


def test_twins_are_alike_and_at_different_clubs():
    truth = LEAGUE.true_players()
    pairs = truth.join(truth, left_on="twin_id", right_on="player_id")
    assert len(pairs) == len(LEAGUE.true_twins()) == 20
    assert (pairs["team"] != pairs["team_right"]).all()
    assert (pairs["dribbling"] == pairs["dribbling_right"]).all()


def test_a_seed_repeats_and_luck_changes_only_the_matches():
    league = League(teams=3)
    events = league.play().events
    assert league.plan().jobs[0]().events.equals(events)
    assert not league.replayed().play().events.equals(events)
    assert league.replayed().true_players().equals(league.true_players())


def test_a_star_changes_one_man():
    changed = LEAGUE.with_star(2, "CM").true_players().join(LEAGUE.true_players(), on="ability", how="anti")
    assert changed.select("team", "position", "star").rows() == [(LEAGUE.true_teams()["team"][2], "CM", True)]


def test_players_move_between_seasons_and_leagues():
    data = League(teams=3, leagues=2, seasons=2).play()
    spells = data.appearances.join(data.matches, on="match_id").group_by("player_id")
    moves = spells.agg(
        col("competition").n_unique(), clubs_in_a_season=pl.struct("season", "team").n_unique()
    )
    assert (moves["competition"] == 2).any()
    assert moves["clubs_in_a_season"].max() == 2
    assert len(data.matches) == 2 * 2 * 6


@pytest.mark.parametrize("make", [lambda: League(teams=1), lambda: LEAGUE.with_star(99)])
def test_impossible_settings_are_refused(make):
    with pytest.raises(InputError):
        make()
