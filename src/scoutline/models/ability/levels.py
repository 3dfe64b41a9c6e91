"""From spells to levels: the steps of the model, in order."""

from collections.abc import Mapping

import numpy as np
import polars as pl
from polars import col

from scoutline.domain.competitions import Competition
from scoutline.domain.groups import group_numbers
from scoutline.models.ability import moves, prices
from scoutline.models.ability.columns import COLUMNS, KEY, NOBODY, PARTS, SET_BY_USER, Chosen, Levels
from scoutline.models.ability.constants import Constants
from scoutline.models.ability.leagues import STRENGTHS, estimate_strengths
from scoutline.models.ability.model import Evidence, Pooled, club_setting, spread
from scoutline.models.ability.qualities import CLUB, EDITION, JOB, REGULAR_SHARE
from scoutline.models.ability.scale import INTERVAL_WIDTH, to_level

_FEWEST_PEERS = 8
_STAND_INS = 2
# A game lists whole squads. Its best this many at a club stand for the regulars.
_REGULARS_OF_A_CLUB = 16


def from_play(
    spells: pl.DataFrame,
    leagues: Mapping[str, Competition],
    constants: Constants,
    chosen: Chosen,
) -> Levels:
    """Spells are as in `model.py`, with `value` and the `age` at that price, which only leagues read."""
    if not (spells["minutes"] > 0).any():
        return _of_nobody(chosen)
    evidence = Evidence.of(spells)
    leagues = {
        name: leagues.get(name, Competition()) for name in evidence.spells["competition"].unique().sort()
    }
    standings = evidence.standings(constants)
    priced, pulls = prices.league_prices(standings, constants)
    steps = moves.steps(moves.moves_between_leagues(standings), constants)
    strengths = estimate_strengths(leagues, priced, steps, constants)
    table = chosen.applied_to(strengths.table)

    standings = standings.join(_league_columns(table), on="competition", maintain_order="left")
    own_price = pl.when(~col("set_by_user")).then(pl.Series(strengths.own_price_effect(standings, pulls)))
    without_own_price = standings.with_columns(col("league_score") - own_price.otherwise(0))
    signs = evidence.club_signs(leagues, constants)
    pooled = Pooled.of(without_own_price, signs)

    minutes, league = col("minutes"), col("league_score")
    alone = league + spread(league, constants) * col("standing")
    seasons = without_own_price.group_by(KEY).agg(season_score=(alone * minutes).sum() / minutes.sum())
    players = (
        pooled.profiles.select(*KEY, "competition", "club_id", "gender", "job", minutes_share="share")
        .hstack(pooled.scores(constants).drop(KEY))
        .join(seasons, on=KEY, maintain_order="left")
        .with_columns(regular=col("minutes_share") >= REGULAR_SHARE, part_game_rating=0.0)
    )
    # A club is as good as its regulars. Where the data has few of them, its own numbers stand in.
    regulars = standings.filter(col("minutes") >= REGULAR_SHARE * col("available"))
    squads = regulars.join(players.select(*KEY, "level_score"), on=KEY, maintain_order="left").group_by(CLUB)
    clubs = signs.join(_league_columns(table), on="competition", maintain_order="left").join(
        squads.agg(total=col("level_score").sum(), men=pl.len()),
        on=CLUB,
        how="left",
        nulls_equal=True,
        maintain_order="left",
    )
    by_numbers = _STAND_INS * club_setting(constants)
    clubs = _club_table(
        clubs, (col("total").fill_null(0) + by_numbers) / (col("men").fill_null(0) + _STAND_INS)
    )
    return Levels(_on_the_scale(players, table, clubs), table, clubs)


def from_game_ratings(profiles: pl.DataFrame, constants: Constants, chosen: Chosen) -> Levels:
    """A game's overall rating already sums up a career and compares across leagues, so it is rescaled."""
    # A table of a game's ratings may lack the overall one, and then rates nobody.
    overall = pl.coalesce(col("^overall$"), pl.lit(None, pl.Float64))
    rated = profiles.with_columns(col("competition").fill_null(""), overall=overall, job=JOB).drop_nulls(
        "overall"
    )
    if rated.is_empty():
        return _of_nobody(chosen)
    score = pl.Series(np.polyval(constants.game_rating, rated["overall"].to_numpy()))
    best = col("level_score").rank("ordinal", descending=True).over(CLUB) <= _REGULARS_OF_A_CLUB
    rated = rated.with_columns(level_score=score, season_score=score).with_columns(regular=best)
    usual = col("level_score").filter("regular").mean()
    leagues = rated.group_by("competition").agg(
        score=usual, error=0.0, known=True, basis=pl.lit("overall ratings")
    )
    leagues = leagues.with_columns(moves=0, prices=0, tournament=False).cast(STRENGTHS).sort("competition")
    table = chosen.applied_to(leagues)

    clubs = rated.group_by(CLUB, maintain_order=True).agg(col("team").first(), club=usual)
    clubs = clubs.join(_league_columns(table), on="competition", maintain_order="left")
    unknown = dict.fromkeys(["attack", "control", "defence"], pl.lit(None, pl.Float64))
    clubs = _club_table(clubs.with_columns(**unknown), col("club"))
    players = rated.select(
        *KEY, "competition", "club_id", "gender", "job", "regular", "level_score", "season_score"
    ).with_columns(
        **dict.fromkeys(PARTS, 0.0) | {"part_game_rating": col("level_score")},
        level_error=constants.game_rating_error,
        minutes_share=None,
    )
    return Levels(_on_the_scale(players, table, clubs), table, clubs)


def _of_nobody(chosen: Chosen) -> Levels:
    texts = dict.fromkeys([*CLUB, "team"], pl.String)
    clubs = pl.DataFrame(
        schema=texts | dict.fromkeys(["league_score", "attack", "control", "defence"], pl.Float64)
    )
    return Levels(NOBODY, chosen.applied_to(STRENGTHS.to_frame()), _club_table(clubs, col("league_score")))


def _league_columns(table: pl.DataFrame) -> pl.DataFrame:
    return table.select(
        "competition",
        league_score="score",
        league_error="error",
        league_known="known",
        league_strength="strength",
        set_by_user=col("basis") == SET_BY_USER,
    )


def _club_table(clubs: pl.DataFrame, score: pl.Expr) -> pl.DataFrame:
    edge = score - col("league_score")
    return clubs.select(
        *CLUB, "team", "attack", "control", "defence", score=score, level=to_level(score), edge=edge
    )


def _on_the_scale(players: pl.DataFrame, leagues: pl.DataFrame, clubs: pl.DataFrame) -> pl.DataFrame:
    table = players.join(_league_columns(leagues), on="competition", maintain_order="left").join(
        clubs.select(*CLUB, club_score="score"), on=CLUB, nulls_equal=True, maintain_order="left"
    )
    score = col("level_score")
    margin = INTERVAL_WIDTH * (col("level_error") ** 2 + col("league_error") ** 2).sqrt()
    groups = {"edition": group_numbers(table, *EDITION), "peers": group_numbers(table, *EDITION, "job")}
    table = table.with_columns(**groups).with_columns(
        level=to_level(score),
        level_low=to_level(score - margin),
        level_high=to_level(score + margin),
        level_percentile=pl.when(col("regular").sum().over("peers") >= _FEWEST_PEERS)
        .then(_percentile("peers"))
        .otherwise(_percentile("edition")),
        level_rank=_percentile("gender", "job"),
    )
    return table.select(*KEY, *COLUMNS).cast(COLUMNS)


def _percentile(*group: str) -> pl.Expr:
    """Among the group's regulars. Equal scores share a place."""
    score = col("level_score")
    order = score.filter("regular").sort()
    below = (order.search_sorted(score, "left") + order.search_sorted(score, "right")) / 2
    return (100 * below / col("regular").sum()).over(group).fill_nan(None)
