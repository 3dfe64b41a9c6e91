"""The re-identification test: given one sample of a player, where does his other sample rank?"""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import polars as pl

from scoutline.domain import schema
from scoutline.domain.arrays import Array
from scoutline.domain.errors import UnsupportedError
from scoutline.domain.groups import group_numbers
from scoutline.domain.metrics import Catalogue
from scoutline.domain.seasons import season_order
from scoutline.models.similarity.ranking import Space, nearest, ranks_of
from scoutline.models.similarity.samples import Samples
from scoutline.profiles.events import event_profiles
from scoutline.profiles.percentiles import regular_minutes

_FIRST, _SECOND = "0001", "0002"
_TOURNAMENT_MINUTES = 270
_SEASON_MINUTES = 900
_RESAMPLES = 1000
_OUTFIELD = pl.col("position").ne_missing("GK")


@dataclass(frozen=True)
class Trial:
    """Outfield samples with no link between a tested player's two. Rows are those of `samples.profiles`."""

    samples: Samples
    pool: Array
    queries: pl.DataFrame  # row, target, mover, and whether it counts toward "all".
    description: str


def half_seasons(
    lines: pl.DataFrame, metrics: Catalogue, season: str | None, competitions: Collection[str]
) -> Trial:
    """First half of a season against its second. Tournament samples count as moves to another team."""
    leagues = lines.filter(~pl.col("tournament"))
    season = season or max((leagues if leagues.height else lines)["season"].unique(), key=season_order)
    day = pl.col("date").cast(pl.Int32)
    early = day <= day.median().over("competition", "season")
    half = (
        pl.when(pl.col("season") != season)
        .then("season")
        .when(early)
        .then(pl.lit(_FIRST))
        .otherwise(pl.lit(_SECOND))
    )
    lines = lines.with_columns(season=half, person="player_id").with_columns(
        player_id=pl.col("player_id") + "@" + pl.col("season")
    )
    profiles = event_profiles(lines, schema.PLAYERS.to_frame()).filter(_OUTFIELD)
    profiles = profiles.with_columns(person=pl.col("player_id").str.split("@").list.first())
    least = regular_minutes(profiles.filter(season=_SECOND))
    counted = (pl.col("season") == _FIRST) & (pl.col("minutes") >= least)
    away = (
        pl.col("tournament")
        & ~pl.col("season").is_in([_FIRST, _SECOND])
        & (pl.col("minutes") >= _TOURNAMENT_MINUTES)
    )
    pooled = (pl.col("season") == _SECOND) & (pl.col("minutes") >= least)
    description = f"the first half of {season} against the second, {least:.0f} minutes a side"
    return _trial(
        Samples(profiles, metrics.known_in(profiles.columns), lines),
        counted,
        away,
        pooled,
        competitions,
        description,
    )


def next_season(
    profiles: pl.DataFrame, metrics: Catalogue, season: str | None, competitions: Collection[str], pairs: bool
) -> Trial:
    """One season against the next. Only earlier seasons offer pairs to learn from, and only if `pairs`."""
    profiles = profiles.filter(_OUTFIELD, ~pl.col("tournament").fill_null(False))
    seasons = sorted(profiles["season"].unique(), key=season_order)
    seasons = seasons[: seasons.index(season) + 1] if season in seasons else seasons
    # In a library of both calendars, the season before 2023/24 is 2022/23 and not 2023.
    alike = [name for name in seasons if ("/" in name) == ("/" in seasons[-1])]
    if len(seasons) < 2:
        raise UnsupportedError(
            "This test needs two samples of each player: match events, or two seasons of tables."
        )
    first, second = (alike if len(alike) > 1 else seasons)[-2:]
    hidden = pl.col("player_id") + pl.when(pl.col("season") == second).then(pl.lit("@")).otherwise(pl.lit(""))
    profiles = profiles.filter(pl.col("season").is_in(seasons if pairs else [first, second]))
    profiles = profiles.with_columns(person="player_id", player_id=hidden)
    enough = (pl.col("minutes") >= _SEASON_MINUTES).fill_null(True)
    counted, pooled = (enough & (pl.col("season") == name) for name in (first, second))
    description = f"{first} against {second}, {_SEASON_MINUTES} minutes a side"
    return _trial(Samples(profiles, metrics), counted, pl.lit(False), pooled, competitions, description)


def _trial(
    samples: Samples,
    counted: pl.Expr,
    also: pl.Expr,
    pooled: pl.Expr,
    competitions: Collection[str],
    description: str,
) -> Trial:
    rows = samples.profiles.with_row_index("row").with_columns(pl.col("row").cast(pl.Int64))
    pool = rows.filter(pooled).select("person", target="row", new_team="team", new_competition="competition")
    queries = (
        rows.with_columns(counted=counted)
        .filter(counted | also)
        .join(pool, on="person", maintain_order="left")
    )
    if competitions:
        league = pl.when("counted").then("competition").otherwise("new_competition")
        queries = queries.filter(league.is_in(list(competitions)))
    queries = queries.select("row", "target", "counted", mover=pl.col("team").ne_missing(pl.col("new_team")))
    if queries["counted"].sum() < 10:
        raise UnsupportedError(f"Too few players have two samples to test: {description}.")
    return Trial(samples, pool["target"].to_numpy(), queries, description)


def scored(trial: Trial, space: Space, seed: int) -> list[dict[str, object]]:
    """A row for all players and one for movers, with a 95% bootstrap interval on the MRR."""
    queries = trial.queries
    ranks = ranks_of(space, queries["row"].to_numpy(), trial.pool, queries["target"].to_numpy())
    rng, rows = np.random.default_rng(seed), []
    for who, column in (("all", "counted"), ("movers", "mover")):
        if len(theirs := ranks[queries[column].to_numpy()]):
            low, high = np.quantile(
                (1 / rng.choice(theirs, (_RESAMPLES, len(theirs)))).mean(axis=1), [0.025, 0.975]
            )
            hits = {
                "top_1": np.mean(theirs == 1),
                "top_10": np.mean(theirs <= 10),
                "mrr": np.mean(1 / theirs),
            }
            rows.append(
                {
                    "players": who,
                    "tested": len(theirs),
                    "pool": len(trial.pool),
                    **hits,
                    "mrr_low": low,
                    "mrr_high": high,
                }
            )
    return rows


def minutes_bias(trial: Trial, space: Space) -> float | None:
    """Within a position, the correlation of a player's minutes with his ten neighbours'. Lower is better."""
    profiles = trial.samples.profiles
    minutes, positions = profiles["minutes"].to_numpy(), group_numbers(trial.samples.profiles, "position")
    same_season = profiles["season"].to_numpy() == profiles["season"][int(trial.pool[0])]
    correlations, sizes = [], []
    for position in np.unique(positions):
        rows = np.flatnonzero(same_season & trial.samples.regular & (positions == position) & (minutes > 0))
        if len(rows) > 30:
            neighbours, distances = nearest(space, rows, rows, 10)
            full = np.isfinite(distances).all(axis=1)
            if full.sum() > 10:
                correlations.append(
                    np.corrcoef(minutes[rows[full]], minutes[neighbours[full]].mean(axis=1))[0, 1]
                )
                sizes.append(full.sum())
    return float(np.average(correlations, weights=sizes)) if sizes else None
