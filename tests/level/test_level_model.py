"""The level model, on made-up worlds whose truth is known."""

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from polars import col
from polars.testing import assert_frame_equal
from pyramid import RATES, pyramid

from scoutline.domain.competitions import Competition, describe
from scoutline.models.ability import evaluation
from scoutline.models.ability.columns import KEY, PARTS, Chosen
from scoutline.models.ability.constants import shipped
from scoutline.models.ability.leagues import expected_strength
from scoutline.models.ability.levels import from_play
from scoutline.models.ability.potential import Outlook
from scoutline.models.ability.verdicts import level_verdict

ENGLAND = {"England1": 0.6, "England2": -1.3, "England3": -2.7}
SEASONS = ("2021/22", "2022/23", "2023/24")
WORLD = pyramid(ENGLAND, SEASONS)
NO_PRICES = pl.lit(None, pl.Float64).alias("value")


def rate(spells, chosen=None):
    leagues = {name: describe(name) for name in spells["competition"].drop_nulls().unique()}
    return from_play(spells, leagues, shipped(), chosen or Chosen())


def rated(spells):
    return spells.join(rate(spells).players, on=KEY).sort(KEY)


def scores(spells):
    return dict(rate(spells).leagues.select("competition", "score").iter_rows())


def his(spells, player, season=SEASONS[-1]):
    return rate(spells).players.filter(player_id=player, season=season).row(0, named=True)


@pytest.fixture(scope="module")
def world():
    return rated(WORLD)


def test_level_follows_ability_better_than_minutes_and_than_one_season(world):
    regulars = world.filter(col("minutes") >= 900, season=SEASONS[-1])
    level, alone, minutes = (
        evaluation.agreement(regulars, name, "ability") for name in ("level", "season_score", "minutes")
    )
    assert level["overall"] > 0.9
    assert level["team_mates"] > max(alone["team_mates"], minutes["team_mates"]) + 0.03
    assert level["team_mates_of_equal_minutes"] > 0.3


def test_parts_add_up_and_the_interval_narrows_with_minutes(world):
    np.testing.assert_allclose(world.select(pl.sum_horizontal(list(PARTS))).to_series(), world["level_score"])
    assert world.select((col("level_low") < col("level")) & (col("level") < col("level_high"))).min().item()
    first = world.filter(season=SEASONS[0])
    assert first.select(pl.corr("minutes", "level_error", method="spearman")).item() < -0.9


def test_the_percentile_is_among_the_regulars_of_his_league_and_position(world):
    peers = world.filter(
        col("minutes_share") >= 0.4, season=SEASONS[0], competition="England2", position="CB"
    )
    np.testing.assert_allclose(peers["level_percentile"], 100 * (peers["level"].rank() - 0.5) / len(peers))


@pytest.mark.parametrize("factor", [0.001, 1000])
def test_his_own_price_plays_no_part(world, factor):
    player = world.filter(col("minutes").min().over("player_id") > 1500)["player_id"][0]
    dearer = WORLD.with_columns(col("value") * pl.when(player_id=player).then(factor).otherwise(1))
    assert scores(dearer) != scores(WORLD)
    assert his(dearer, player)["level"] == pytest.approx(his(WORLD, player)["level"], abs=1e-9)


def test_the_order_of_the_rows_does_not_matter(world):
    shuffled = rated(WORLD.sample(fraction=1, shuffle=True, seed=1))
    np.testing.assert_allclose(shuffled["level"], world["level"])


def test_weaker_leagues_hardly_move_a_level():
    top = pyramid({"Bundesliga": 0})
    others = pyramid({f"Island League {number}": -4 for number in range(12)}, clubs=6, seed=1)
    together = rated(pl.concat([top, others.with_columns(player_id="other " + col("player_id"))]))
    change = together.filter(competition="Bundesliga")["level"] - rated(top)["level"]
    assert change.abs().mean() < 1
    assert together.top_k(50, by="level")["competition"].unique().to_list() == ["Bundesliga"]


def test_a_move_to_a_stronger_club_raises_a_level_by_less_than_half_the_step(world):
    moved = evaluation.movers(world.with_columns(end=col("season").str.slice(0, 4).str.to_date("%Y")))
    up = moved.filter(col("step").is_between(0.3, 1.2), col("minutes") >= 900, col("minutes before") >= 900)
    assert len(up) > 10
    assert (up["level"] - up["level before"]).mean() < 0.5 * 7 * up["step"].mean()


def test_one_bad_half_season_is_not_the_whole_story(world):
    stayed = col("club_id").n_unique().over("player_id") == 1
    star = world.filter(stayed, position="ST", season=SEASONS[1]).top_k(1, by="level").row(0, named=True)
    slump = (col("player_id") == star["player_id"]) & (col("season") == SEASONS[2])
    poor = {"minutes": 1300, "matches": 17, "goals": 0, "xg": 1, "assists": 0, "progressive_carries": 15}
    spells = WORLD.with_columns(pl.when(slump).then(poor[name]).otherwise(name).alias(name) for name in poor)
    after = his(spells, star["player_id"])
    assert (
        0 < star["level_score"] - after["level_score"] < 0.6 * (star["level_score"] - after["season_score"])
    )


def test_a_cameo_of_goals_does_not_make_a_star():
    spells = pyramid({"England1": 0.6})
    cameo = (
        spells.filter(position="ST").head(1).with_columns(player_id=pl.lit("boy"), minutes=30.0, matches=2.0)
    )
    level = his(pl.concat([spells, cameo.with_columns(goals=3.0, xg=2.0)]), "boy", "2022/23")
    assert level["level_percentile"] < 50 and level["level_high"] - level["level_low"] > 15


def test_one_season_without_prices_or_moves_orders_tiers_and_age_groups():
    names = ["Croatia1", "Croatia2", "Croatia U19", "England2", "England3", "England5", "England U21"]
    found = scores(pyramid(dict.fromkeys(names, 0), clubs=4).with_columns(NO_PRICES))
    assert found["Croatia1"] > found["Croatia2"] > found["Croatia U19"]
    assert found["England2"] > found["England3"] > max(found["England5"], found["England U21"])


def test_a_rich_second_tier_stays_below_the_first():
    found = scores(pyramid({"Qatar1": -3.5, "Qatar2": -1}))
    assert found["Qatar2"] < found["Qatar1"]


def test_prices_alone_or_moves_alone_place_leagues_of_no_known_name():
    truth = {"Alpha": -1.0, "Beta": -2.0, "Gamma": -3.0}
    by_prices = scores(pyramid(truth))
    by_moves = scores(pyramid(truth, SEASONS, moving=0.4).with_columns(NO_PRICES))
    for found in (by_prices, by_moves):
        assert found["Alpha"] > found["Beta"] > found["Gamma"]
    assert by_prices["Alpha"] - by_prices["Gamma"] == pytest.approx(2, abs=0.3)
    # Taken at face value, the same moves would put the leagues under 1 apart.
    assert 1.5 < by_moves["Alpha"] - by_moves["Gamma"] < 3.2


def test_a_league_with_nothing_to_go_on_is_unknown_until_the_user_says():
    spells = pyramid({"England1": 0.6, "Island League": -4}, clubs=4).with_columns(NO_PRICES)
    assert rate(spells).leagues["known"].to_list() == [True, False]
    assert rate(spells, Chosen({"Island League": -2})).leagues["known"].all()
    assert expected_strength(describe("Eredivisie"))[2] and not expected_strength(Competition())[2]


def test_a_level_rests_on_no_later_season_of_his():
    fixed = Chosen(ENGLAND, dict.fromkeys(ENGLAND, 0))
    early = rate(WORLD.filter(season=SEASONS[0]), fixed).players.sort(KEY)
    whole = rate(WORLD, fixed).players.filter(season=SEASONS[0]).sort(KEY)
    assert_frame_equal(early.select("level"), whole.select("level"))


@pytest.mark.parametrize(
    "spoil",
    [
        lambda spells: spells.head(1),
        lambda spells: spells.with_columns(
            pl.lit(None, pl.String).alias(name) for name in ("competition", "club_id", "team", "position")
        ),
        lambda spells: spells.drop("goals", "xg", "assists", "progressive_carries", "progressive_passes"),
        lambda spells: spells.with_columns(goals=0.0, matches=None, age=None, season=pl.lit("undated")).cast(
            {"matches": int, "age": int}
        ),
        lambda spells: spells.filter(position="LW").with_columns(position=pl.lit("FW")),
    ],
)
def test_thin_tables_still_give_levels(spoil):
    spells = spoil(pyramid({"England2": -1.3}, clubs=4))
    levels = rate(spells).players["level"]
    assert len(levels) == len(spells) and levels.is_between(25, 85).all() and not levels.has_nulls()


def test_nobody_is_rated_without_minutes():
    assert rate(WORLD.with_columns(minutes=pl.lit(None, pl.Float64))).players.is_empty()


def test_a_club_can_stand_far_above_its_league():
    spells = pyramid({"England1": 0.6, "Portugal1": -1.6}, SEASONS, clubs=12)
    is_giant = col("club_id") == "Portugal1 club 0"
    gap = 0.6 - spells.filter(is_giant)["ability"].mean()
    output = [
        pl.when(is_giant).then(col(name) * np.exp(0.3 * gap)).otherwise(name).alias(name) for name in RATES
    ]
    spells = spells.with_columns(*output, col("value") * pl.when(is_giant).then(np.exp(gap)).otherwise(1))
    clubs = rate(spells).clubs.filter(season=SEASONS[-1])
    giant = clubs.filter(is_giant)["score"].item()
    # It is as good as an English club, 2.2 above its league, but has had no chance to prove that.
    assert -0.5 < giant < 0.6


def test_a_keeper_earns_his_level_by_saves_and_more_so_over_several_seasons():
    spells = pyramid({"England1": 0.6}, SEASONS, moving=0)
    keeper = spells.filter(position="GK").top_k(1, by="minutes")["player_id"][0]

    def gain(season):
        def level(rate_per_90):
            saved = pl.when(player_id=keeper).then(rate_per_90 * col("minutes") / 90).otherwise(0.0)
            return his(spells.with_columns(goals_prevented=saved), keeper, season)["level"]

        return level(0.25) - level(0.0)

    # A quarter of a goal a match, taken at face value, would be worth 21 points.
    assert 2 < gain(SEASONS[0]) < gain(SEASONS[2]) - 1 < 9


def test_a_boy_who_reaches_the_first_team_is_not_judged_by_the_reserves():
    spells = pyramid({"Spain1": 0.0, "Spain3": -3.0}, clubs=6)
    first, reserves = (
        spells.filter(competition=name, position="CB").top_k(1, by="minutes") for name in ("Spain1", "Spain3")
    )
    both = pl.concat([first, reserves]).with_columns(
        pl.lit("boy").alias("player_id"), minutes=1200.0, matches=13.0
    )
    levels = rate(pl.concat([spells, both])).players
    boy, senior, reserve = (
        levels.filter(player_id=who)["level"][0]
        for who in ("boy", first["player_id"][0], reserves["player_id"][0])
    )
    assert boy - reserve > 2 * (senior - boy)


@given(st.floats(-5, 3), st.floats(16, 38), st.booleans(), st.floats(-0.3, 0.5))
def test_the_young_rise_the_old_fall_and_the_far_future_is_less_sure(score, age, keeper, growth):
    outlook = Outlook(shipped().arrays, *np.array([[score], [0.4], [age], [keeper], [growth]]))
    if age < 19:
        assert outlook.after(3) > score
    if age > 33:
        assert outlook.after(3) < outlook.after(1) < score
    assert outlook.spread(3) > outlook.spread(1)
    assert outlook.chance_of_reaching(score - 1) > outlook.chance_of_reaching(score + 1)


def test_potential_is_never_under_the_level_and_needs_an_age():
    ages = pl.when(col("player_id") != "0").then(17 + col("player_id").cast(int) % 19)
    players = rated(pyramid({"England2": -1.3}).with_columns(age=ages, price_age=ages))
    known = players.drop_nulls("age")
    assert players["potential"].null_count() == 1
    assert (
        known.select((col("potential_low") <= col("potential")) & (col("potential") <= col("potential_high")))
        .min()
        .item()
    )
    room = dict(known.group_by("age").agg((col("potential") - col("level")).mean()).rows())
    assert room[17] > room[20] > room[23] > room[31] == 0


def profile(score, error=0.35, competition="A", known=True):
    return {
        "level_score": score,
        "level_error": error,
        "competition": competition,
        "league_known": known,
        "league_error": 0.2,
    }


@pytest.mark.parametrize(
    ("candidate", "verdict"),
    [
        (profile(1.0), "an upgrade"),
        (profile(1.0, error=1.0), "perhaps better"),
        (profile(0.1), "same level"),
        (profile(0.1, error=1.0), "level uncertain"),
        (profile(-1.0), "lower level"),
        (profile(None), "level unknown"),
        (profile(1.0, known=False), "an upgrade"),
    ],
)
def test_verdicts_respect_the_interval(candidate, verdict):
    assert level_verdict(candidate, profile(0.0)) == verdict


@given(st.floats(-8, 8), st.floats(0.2, 1.5), st.booleans())
def test_an_unknown_league_on_either_side_allows_no_praise(score, error, his_is_known):
    candidate, model = profile(score, error, "B", his_is_known), profile(0.0, known=not his_is_known)
    assert level_verdict(candidate, model) in ("level unknown", "lower level")
