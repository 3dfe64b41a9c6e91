"""From spells to levels: the steps of the model, in order."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import polars as pl
from polars import col

from scoutline.domain.arrays import Array
from scoutline.domain.competitions import Competition
from scoutline.domain.groups import group_numbers
from scoutline.models.ability import model, moves, potential, prices
from scoutline.models.ability.careers import Careers
from scoutline.models.ability.columns import (
    COLUMNS,
    KEY,
    NOBODY,
    PARTS,
    SET_BY_USER,
    WITHOUT_PRICES,
    Chosen,
    Levels,
)
from scoutline.models.ability.constants import Constants
from scoutline.models.ability.leagues import STRENGTHS, estimate_strengths
from scoutline.models.ability.qualities import CLUB, EDITION, JOB, REGULAR_SHARE
from scoutline.models.ability.scale import INTERVAL_WIDTH, POINTS, to_level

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
    """Spells are as in `careers.py`."""
    if not (spells["minutes"] > 0).any():
        return _of_nobody(chosen)
    careers = Careers.of(spells, leagues)
    without, table, unpriced, league = league_scores(careers, leagues, constants, chosen)
    of_club = prices.team_mates_prices(careers.spells, constants)
    players, clubs = _rated(careers, table, (unpriced, league), of_club, constants)
    by_play, _ = _rated(careers, without, (unpriced, unpriced), (0, 0), constants)
    return Levels(_on_the_scale(players, constants), table, clubs, _without_prices(by_play, constants))


def _rated(
    careers: Careers, table: pl.DataFrame, scores: tuple[Array, Array], of_club: Any, constants: Constants
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The players and the clubs, with the leagues as in `table`."""
    equations, league = model.Model(constants.arrays), scores[1]
    parts, variance, shown, edge = equations.abilities(careers, scores, of_club)

    # His earlier leagues count with his earlier clubs, so that the first part is his league's own figure.
    named = dict(zip((f"part_{part}" for part in model.PARTS), parts.T, strict=True))
    present = careers.seasons.join(_league_columns(table), "competition", maintain_order="left")[
        "league_score"
    ]
    named |= {
        "part_league": present,
        "part_club": named["part_club"] + named["part_league"] - present.to_numpy(),
    }
    players = careers.seasons.select(
        *(*KEY, "competition", "club_id", "gender", "job", "position", "age", "height"),
        minutes_share="share",
        regular=col("share") >= REGULAR_SHARE,
        part_game_rating=0.0,
    ).with_columns(
        **named,
        level_score=parts.sum(axis=1),
        level_error=np.sqrt(constants.variance[0] + constants.variance[1] * variance),
        season_score=shown,
    )
    # A club is as good as its regulars. Where the data has few of them, the estimate of it stands in.
    is_regular = col("minutes") >= REGULAR_SHARE * col("available")
    squads = (
        careers.spells.with_columns(score=players["level_score"][careers.spell["profile"]], own=league + edge)
        .group_by("club")
        .agg(
            (col("score").filter(is_regular).sum() + _STAND_INS * col("own").mean())
            / (is_regular.sum() + _STAND_INS)
        )
    )
    clubs = careers.clubs.join(_league_columns(table), on="competition", maintain_order="left")
    clubs = _club_table(clubs, pl.lit(squads.sort("club")["score"]))
    return _in_their_setting(players, table, clubs), clubs


def league_scores(
    careers: Careers, leagues: Mapping[str, Competition], constants: Constants, chosen: Chosen
) -> tuple[pl.DataFrame, pl.DataFrame, Array, Array]:
    """
    The table of leagues without prices and with them. Then each spell's league score without any prices,
    and without his own.
    """
    spells = careers.spells
    leagues = {name: leagues.get(name, Competition()) for name in spells["competition"].unique().sort()}
    steps = moves.steps(moves.moves_between_leagues(within_leagues(careers, constants)), constants)
    priced, pulls = prices.league_prices(spells, constants)
    without, strengths = (
        estimate_strengths(leagues, some, steps, constants) for some in (priced[:0], priced)
    )
    table, number = chosen.applied_to(strengths.table), group_numbers(spells, "competition")
    own_price = strengths.own_price_effect(spells, pulls) * (table["basis"] != SET_BY_USER).to_numpy()[number]
    unpriced = chosen.applied_to(without.table)
    scores = (some["score"].to_numpy()[number] for some in (unpriced, table))
    return unpriced, table, next(scores), next(scores) - own_price


def within_leagues(careers: Careers, constants: Constants) -> pl.DataFrame:
    """The spells with `above_league`: what that spell alone shows of him, before any league is placed."""
    equations, unplaced = model.Model(constants.arrays), np.zeros(careers.spells.height)
    shown = equations.shown(careers, unplaced, equations.club_edges(careers, unplaced))
    return careers.spells.with_columns(above_league=shown.sum(axis=1))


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
    best = pl.coalesce(col("^game_potential$"), pl.lit(None, pl.Float64)) - col("overall")
    players = rated.select(
        *(
            *KEY,
            "competition",
            "club_id",
            "gender",
            "job",
            "position",
            "age",
            "regular",
            "level_score",
            "season_score",
        ),
        # The game's own view of how much he will grow.
        to_grow=constants.game_rating[0] * best,
    ).with_columns(
        **dict.fromkeys(PARTS, 0.0) | {"part_game_rating": col("level_score")},
        level_error=constants.game_rating_error,
        minutes_share=None,
    )
    players = _in_their_setting(players, table, clubs)
    return Levels(_on_the_scale(players, constants), table, clubs, _without_prices(players, constants))


def _of_nobody(chosen: Chosen) -> Levels:
    texts = dict.fromkeys([*CLUB, "team"], pl.String)
    clubs = pl.DataFrame(
        schema=texts | dict.fromkeys(["league_score", "attack", "control", "defence"], pl.Float64)
    )
    leagues, clubs = chosen.applied_to(STRENGTHS.to_frame()), _club_table(clubs, col("league_score"))
    return Levels(NOBODY, leagues, clubs, NOBODY.select(*KEY, *WITHOUT_PRICES))


def _league_columns(table: pl.DataFrame) -> pl.DataFrame:
    return table.select(
        "competition",
        league_score="score",
        league_error="error",
        league_known="known",
        league_strength="strength",
    )


def _club_table(clubs: pl.DataFrame, score: pl.Expr) -> pl.DataFrame:
    edge = score - col("league_score")
    return clubs.select(
        *CLUB, "team", "attack", "control", "defence", score=score, level=to_level(score), edge=edge
    )


def _in_their_setting(players: pl.DataFrame, leagues: pl.DataFrame, clubs: pl.DataFrame) -> pl.DataFrame:
    return players.join(_league_columns(leagues), on="competition", maintain_order="left").join(
        clubs.select(*CLUB, club_score="score"), on=CLUB, nulls_equal=True, maintain_order="left"
    )


def _without_prices(players: pl.DataFrame, constants: Constants) -> pl.DataFrame:
    return potential.with_peak(players, constants).select(*KEY, col(*WITHOUT_PRICES).cast(pl.Float32))


def _on_the_scale(table: pl.DataFrame, constants: Constants) -> pl.DataFrame:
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
        above_club=POINTS * (score - col("club_score")),
    )
    table = potential.with_potential(table, constants)
    return table.select(*KEY, *COLUMNS).cast(COLUMNS)


def _percentile(*group: str) -> pl.Expr:
    """Among the group's regulars. Equal scores share a place."""
    score = col("level_score")
    order = score.filter("regular").sort()
    below = (order.search_sorted(score, "left") + order.search_sorted(score, "right")) / 2
    return (100 * below / col("regular").sum()).over(group).fill_nan(None)
