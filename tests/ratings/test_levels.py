"""Levels on every kind of profile, and the strengths of leagues."""

from datetime import date

import numpy as np
import polars as pl
import pytest
from polars import col

from scoutline.domain.errors import InputError
from scoutline.ratings.leagues import estimate_strengths
from scoutline.ratings.levels import with_peers
from scoutline.ratings.output import output_scores
from scoutline.simulation import League


def test_moves_reveal_strengths_although_the_lucky_are_the_ones_bought():
    rng = np.random.default_rng(0)
    strength = np.array([0.6, 0.0, -0.6])
    league = rng.integers(3, size=6000)
    ability = strength[league] + rng.normal(size=6000)
    first = ability - strength[league] + rng.normal(0, 0.7, 6000)
    moved = np.where(rng.random(6000) < 0.4, (league - (first > 0.8) + (first < -0.8)).clip(0, 2), league)
    second = ability - strength[moved] + rng.normal(0, 0.7, 6000)
    spells = pl.concat(
        pl.DataFrame(
            {"player_id": range(6000), "competition": np.array(list("ABC"))[where], "raw": seen}
        ).with_columns(date=date(year, 6, 30), minutes=2000, tournament=False, score=0.7 * col("raw"))
        for year, where, seen in ((2020, league, first), (2021, moved, second))
    )
    isolated = spells.head(1).with_columns(player_id=pl.lit(-1, pl.Int64), competition=pl.lit("D"))
    found = estimate_strengths(pl.concat([spells, isolated]))["strength"]
    np.testing.assert_allclose(found.head(3), strength, atol=0.12)
    assert found[3] is None


def test_levels_follow_ability_across_leagues_and_the_user_can_overrule(cli):
    league = League(teams=8, leagues=3, seasons=2, transfers=0.4, seed=2)
    cli.workspace.import_plan(league.plan(), "made-up")

    def levels():
        return cli.workspace.dataset().full_profiles.filter(col("minutes") > 450, season="2024/25")

    estimates = cli("leagues", "--format", "csv").rows()
    assert estimates["competition"].to_list() == [f"Made-up League {number}" for number in (1, 2, 3)]
    truth = levels().join(league.true_players(), on="player_id")
    assert truth.select(pl.corr("level", "ability")).item() > 0.45
    assert truth["level"].is_between(0, 100).all()

    assert cli("leagues", "--set", "made-up league 3=2", "--format", "csv").rows().row(0)[:3] == (
        "Made-up League 3",
        2.0,
        "set by you",
    )
    assert levels().filter(league_strength=2)["level"].mean() > 70
    assert cli("leagues", "--reset", "--format", "csv").rows().equals(estimates)
    for wrong in ("Made-up League 1=nan", "Made-up League 1=90", "Atlantis=1", "strong"):
        assert cli("leagues", "--set", wrong).code == 2


def strikers(**newcomer):
    rng = np.random.default_rng(1)
    regulars = pl.DataFrame(
        {"npxg": rng.uniform(4, 16, 40), "key_passes": rng.uniform(10, 50, 40), "minutes": 2700.0}
    )
    table = pl.concat([regulars, pl.DataFrame([newcomer], schema=regulars.schema)])
    same = {
        "season": "2020",
        "competition": "A",
        "gender": "men",
        "tournament": False,
        "position": "ST",
        "possession": 0.5,
    }
    return output_scores(
        with_peers(table.with_columns(**{name: pl.lit(value) for name, value in same.items()}))
    )["score"]


def test_a_table_score_needs_minutes_to_be_high():
    assert strikers(npxg=24.0, key_passes=60.0, minutes=2700.0).arg_max() == 40
    assert strikers(npxg=0.8, key_passes=2.0, minutes=90.0)[40] < 0.5


def test_a_row_of_blanks_has_no_score():
    assert strikers(minutes=2700.0)[40] is None


def test_real_tables_put_known_names_on_top(fbref):
    profiles = fbref.full_profiles.filter(season="2022/23").sort("level_score", descending=True)
    known = {"FW": "Erling Haaland", "MF": "Kevin De Bruyne", "DF": "Rúben Dias", "GK": "Alisson"}
    for position, name in known.items():
        best = profiles.filter(position=position).head(20)
        assert name in best["player"]
        assert best["minutes"].median() > 1500
    leagues = fbref.ratings.leagues().rows.drop_nulls("strength")["competition"].to_list()
    assert leagues.index("Premier League") < leagues.index("La Liga") < leagues.index("Ligue 1")


def test_a_games_level_ranks_its_overall_rating(fifa):
    keepers = fifa.full_profiles.filter(position="GK")
    np.testing.assert_allclose(keepers["level"], 100 * (keepers["overall"].rank() - 0.5) / len(keepers))
    with pytest.raises(InputError, match="needs match events"):
        fifa.ratings()
