"""The model against a world whose truth is known: rates are a player's own, times his club's style."""

import numpy as np
import polars as pl
import pytest

from scoutline.domain.metrics import METRICS
from scoutline.domain.seasons import spanning
from scoutline.models.ability.constants import shipped
from scoutline.models.ability.potential import Outlook
from scoutline.models.projection import evaluation, model
from scoutline.models.projection.measures import Measures
from scoutline.models.projection.output import OutputModel
from scoutline.models.projection.playing_time import PlayingTimeModel
from scoutline.models.projection.seasons import Seasons, numbered
from scoutline.models.projection.settings import Settings
from scoutline.models.projection.succession import real_successions

RATES = {"passes": 40, "shots": 1.5, "crosses": 2, "interceptions": 4}
BY_POSITION = np.array(
    [[1.2, 0.5, 0.5, 1.4], [1.3, 0.9, 0.8, 1.1], [0.6, 1.6, 0.7, 0.6], [0.8, 1.2, 1.7, 0.8]]
)
CLUBS, SQUAD, YEARS = 60, 20, 4


@pytest.fixture(scope="module")
def world():
    rng, men = np.random.default_rng(0), CLUBS * SQUAD
    own, style = rng.lognormal(0, 0.25, (men, 4)), rng.lognormal(0, 0.2, (CLUBS, 4))
    club, strength = np.arange(men) // SQUAD, rng.normal(0, 0.5, CLUBS)
    ability, age, seasons = strength[club] + rng.normal(0, 0.6, men), rng.integers(18, 33, men), []
    position = np.arange(men) % 4
    for year in range(YEARS):
        share = (0.55 + 0.25 * (ability - strength[club]) + rng.normal(0, 0.18, men)).clip(0.02, 1)
        minutes = 3400 * share
        counts = rng.poisson(
            own * style[club] * BY_POSITION[position] * list(RATES.values()) * minutes[:, None] / 90
        ).astype(float)
        facts = {
            "player_id": np.arange(men).astype(str),
            "club_id": club.astype(str),
            "position": np.array(["CB", "CM", "ST", "LW"])[position],
            "age": age + year,
            "exact_age": age + year + 0.0,
            "minutes": minutes,
            "minutes_share": share,
            "level_score": ability,
            "season_score": ability,
            "club_score": strength[club],
        }
        season = pl.DataFrame(facts | dict(zip(RATES, counts.T, strict=True)))
        seasons.append(season.with_columns(season=pl.lit(spanning(2020 + year))))
        ability = ability + 0.15 * (age + year < 24) - 0.15 * (age + year > 29) + rng.normal(0, 0.2, men)
        club = np.where(rng.random(men) < 0.3, rng.integers(CLUBS, size=men), club)
        position = np.where(rng.random(men) < 0.1, rng.integers(4, size=men), position)
    return pl.concat(seasons).with_columns(
        competition=pl.lit("League"),
        league_score=0.0,
        level_error=0.4,
        growth=0.0,
        tournament=False,
        positions=pl.concat_list("position"),
    )


def fitted(profiles):
    seasons = Seasons(numbered(profiles))
    arrays = model.fit_output(profiles, seasons, METRICS, keepers=False)
    measures = Measures([METRICS[key] for key in arrays["keys"]])
    parts = model.part_of(Settings, arrays), model.part_of(OutputModel, arrays)
    playing_time = model.part_of(PlayingTimeModel, model.fit_playing_time(seasons, keepers=False))
    return model.Output(profiles, seasons, measures, *parts), model.Prospects(
        seasons, Outlook.of(profiles, shipped().arrays), playing_time, 0
    )


def last_step(world, seen):
    """Fitted on the `seen` seasons before the last, and tried on the last."""
    men = CLUBS * SQUAD
    past, after = world[-(seen + 1) * men : -men], world[-men:]
    output, prospects = fitted(past)
    numbers = dict(zip(past["club_id"], output.seasons["club"], strict=True))
    rows, clubs = (
        np.arange(len(past) - men, len(past)),
        np.array([numbers[club] for club in after["club_id"]]),
    )
    moves = output.seasons.moving(rows, clubs, np.zeros(men, int), np.zeros(men), np.full(men, np.inf))
    return output, prospects, evaluation.Trial(moves, after, np.ones(men, bool), np.zeros(men, bool))


def test_it_beats_the_weighted_history_and_its_intervals_hold(world):
    output, prospects, trial = last_step(world, 3)
    movers = (
        evaluation.errors(evaluation.metric_cases(output, trial)).filter(players="movers").row(0, named=True)
    )
    assert movers["with_position"] < 0.75 * movers["weighted_history"]
    assert movers["with_position"] < 0.9 * movers["projection"] < 0.9 * movers["weighted_history"]
    assert 0.76 < movers["inside"] < 0.84
    chance = evaluation.chances(evaluation.playing_time_cases(prospects, trial), 0).row(0, named=True)
    assert chance["calibration_error"] < 0.05
    assert chance["gain_low"] > 0
    assert 0.75 < chance["level_inside"] < 0.85
    assert 0.75 < chance["share_inside"] < 0.86


def test_the_shipped_weights_serve_a_single_season(world):
    output, _, trial = last_step(world, 1)
    movers = (
        evaluation.errors(evaluation.metric_cases(output, trial)).filter(players="movers").row(0, named=True)
    )
    assert movers["projection"] < movers["weighted_history"] < 1.05
    assert movers["inside"] > 0.7


def test_a_real_succession_is_a_regular_who_left_and_a_newcomer_in_his_place():
    def season(*rows):
        table = pl.DataFrame(rows, ["player_id", "team", "position", "minutes"], orient="row")
        return table.with_columns(club_id="team", teams=pl.concat_list("team"))

    before = season(
        ("gone", "A", "ST", 2000),
        ("stays", "A", "CB", 2000),
        ("new", "B", "ST", 1000),
        ("cb", "B", "CB", 950),
    )
    after = season(("stays", "A", "CB", 100), ("new", "A", "ST", 1600), ("cb", "A", "CB", 3000))
    assert real_successions(before, after).rows() == [("gone", ["new"])]
