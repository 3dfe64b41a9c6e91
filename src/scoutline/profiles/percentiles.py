"""Where a player stands among the men of his position."""

from typing import Any

import polars as pl

from scoutline.domain.errors import InputError
from scoutline.domain.metrics import Catalogue, Metric
from scoutline.domain.notices import Notice
from scoutline.domain.positions import LINE, PEER_GROUP
from scoutline.domain.seasons import dated, season_order
from scoutline.domain.text import fold, listed

FULL_SAMPLE_MINUTES = 450
_FULL_SEASON_MINUTES = 1500
_FEWEST_PEERS = 8
_FEW_LEAGUES = 5
POOLS = {"league": "His own league", "similar": "The five leagues nearest in strength", "all": "All leagues"}


def regular_minutes(profiles: pl.DataFrame) -> float:
    """The least minutes that count as a sample: 450, scaled down in a short season or a tournament."""
    return _regular_minutes(profiles.select(pl.max("minutes")).item())


def regular_minutes_by_season(profiles: pl.DataFrame) -> dict[str, float]:
    longest = profiles.group_by("season").agg(pl.max("minutes"))
    return {season: _regular_minutes(most) for season, most in longest.iter_rows()}


def _regular_minutes(most: float | None) -> float:
    # A season in which nobody played 1,500 minutes is a short one.
    return float(round(FULL_SAMPLE_MINUTES * min(1, (most or 0) / _FULL_SEASON_MINUTES), -1))


def possession_adjusted(metric: Metric) -> pl.Expr:
    """As if his team had half the ball: defending per minute without it, the rest per minute with it."""
    share = pl.col("possession").fill_null(0.5).clip(0.2, 0.8)
    if metric.kind != "count" or metric.group in ("duels", "discipline", "goalkeeping", "other"):
        return pl.col(metric.key)
    return pl.col(metric.key) * 0.5 / (1 - share if metric.group == "defending" else share)


def peers_of(
    profiles: pl.DataFrame, profile: dict[str, Any], pool: str | None = None
) -> tuple[pl.DataFrame, str]:
    """
    The regulars of his season and position, and a phrase that says who they are. `pool` is one of POOLS or a
    competition. By default it is every league where there are few, and else his own.
    """
    season, where = _pool(profiles, profile, pool)
    least = regular_minutes(season)
    regulars = season.filter(pl.col("minutes").is_null() | (pl.col("minutes") >= least))
    peers, who = regulars, "players"
    if position := profile["position"]:
        line = LINE[position]
        for grouping, name in ((LINE, PEER_GROUP[line]), (PEER_GROUP, PEER_GROUP[position])):
            group = regulars.filter(
                pl.col("position").is_in([p for p in LINE if grouping[p] == grouping[position]])
            )
            if group.height >= _FEWEST_PEERS or position == "GK":
                peers, who = group, name
    floor = f" with {least:.0f} minutes or more" if least else ""
    return peers, f"{peers.height:,} {who}{floor} in {where}"


def _pool(profiles: pl.DataFrame, profile: dict[str, Any], pool: str | None) -> tuple[pl.DataFrame, str]:
    alike = pl.col("gender").eq_missing(profile["gender"]) & pl.col("tournament").eq_missing(
        profile["tournament"]
    )
    editions = _editions_beside(profiles.select(pl.col("competition", "season").filter(alike)), profile)
    # A game's ratings mean the same in every league. Numbers per 90 do not.
    pool = pool or ("all" if len(editions) <= _FEW_LEAGUES or "overall" in profile else "league")
    if pool == "similar":
        gap = (pl.col("league_score") - (profile["league_score"] or 0)).abs()
        gaps = profiles.select("competition", gap=gap).group_by("competition").min()
        editions = editions.join(gaps, on="competition").sort("gap", "competition", nulls_last=True)
        editions = editions.head(_FEW_LEAGUES).drop("gap")
    elif pool == "league":
        editions = editions.filter(pl.col("competition").eq_missing(profile["competition"]))
    elif pool != "all":
        names = editions["competition"].drop_nulls().sort().to_list()
        editions = editions.filter(pl.col("competition").is_in([n for n in names if fold(n) == fold(pool)]))
        if editions.is_empty():
            words = "{option:peers} is league, similar, all, or a competition of his season: {names}."
            raise InputError(Notice("option", words, names=listed(names, 20)))
    in_pool = (
        pl.col("competition").is_in(some["competition"].to_list(), nulls_equal=True)
        & (pl.col("season") == season)
        for (season,), some in editions.group_by("season")
    )
    names = editions["competition"].drop_nulls().to_list()
    when = dated(editions["season"][0] if len(editions) == 1 else profile["season"])
    leagues = (
        listed(names)
        if len(names) == 1 or pool == "similar"
        else f"all {len(names)} leagues"
        if names
        else ""
    )
    return profiles.filter(alike, pl.any_horizontal(in_pool)), ", ".join(
        filter(None, [leagues, when])
    ) or "the data"


def _editions_beside(rows: pl.DataFrame, profile: dict[str, Any]) -> pl.DataFrame:
    """For each competition, his season or, on the other calendar, the nearest one that overlaps it."""
    editions, end = rows.unique(), season_order(profile["season"])
    apart = {season: abs((season_order(season) - end).days) for season in editions["season"].unique()}
    near = editions.with_columns(apart=pl.col("season").replace_strict(apart, return_dtype=pl.Int64))
    near = near.filter(pl.col("apart") < 200).sort("apart", "season", "competition")
    return near.unique("competition", keep="first", maintain_order=True).drop("apart")


def percentile_table(profile: dict[str, Any], peers: pl.DataFrame, metrics: Catalogue) -> pl.DataFrame:
    """One row a metric. A high percentile is good: where less is better, it counts the men with more."""
    shown = [metric for metric in metrics if metric.shown]
    row = pl.DataFrame([{column: profile[column] for column in peers.columns}], schema=peers.schema)
    values = row.select(metric.comparable().cast(pl.Float64) for metric in shown).to_numpy()[0]
    totals = row.select(metric.total().cast(pl.Float64) for metric in shown).to_numpy()[0]
    even = row.with_columns(possession_adjusted(metric) for metric in shown if metric.kind == "count")
    adjusted = even.select(metric.comparable().cast(pl.Float64) for metric in shown).to_numpy()[0]
    others = peers.select(metric.comparable().cast(pl.Float64) for metric in shown).to_numpy()
    known = (others == others).sum(axis=0)
    below = (others < values).sum(axis=0) + (others == values).sum(axis=0) / 2
    share = pl.col("below") / pl.col("known")
    timed = profile["minutes"] is not None
    return (
        pl.DataFrame(
            {
                "metric": [metric.key for metric in shown],
                "label": [metric.label for metric in shown],
                "group": [metric.group for metric in shown],
                "value": values,
                "unit": [
                    f"{m.unit} per 90".strip() if m.kind == "count" and timed else m.unit for m in shown
                ],
                "total": totals,
                "possession_adjusted": adjusted,
                "counted": [metric.kind == "count" for metric in shown],
                "better": [metric.better for metric in shown],
                "below": below,
                "known": known,
            },
            nan_to_null=True,
        )
        .drop_nulls("total")
        .with_columns(
            percentile=pl.when(pl.col("value").is_not_null() & (pl.col("known") > 0)).then(
                100 * pl.when(pl.col("better") < 0).then(1 - share).otherwise(share)
            ),
            value=pl.coalesce("value", "total"),
            total=pl.when("counted").then("total"),
            possession_adjusted=pl.when(pl.col("counted") & (profile["possession"] is not None)).then(
                "possession_adjusted"
            ),
        )
        .select("metric", "label", "group", "value", "unit", "total", "possession_adjusted", "percentile")
    )
