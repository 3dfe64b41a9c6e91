"""
What an export says of its own day: a player's club, price, contract and loan, and his age.

A file of 2021/22 that was saved in 2024 gives them as in 2024. They are no facts of that season.
"""

from datetime import date

import polars as pl

from scoutline.domain import schema
from scoutline.domain.seasons import season_end, season_order, season_start
from scoutline.domain.series import each

STATE = ("current_team", "current_competition", "value", "wage", "contract_until", "on_loan")
OF_AN_EXPORT = ("player_id", "season", "key", "is_present", "as_of", *STATE)


def present_state(spells: pl.DataFrame, until: date | None = None) -> pl.DataFrame:
    """One row a player, from the latest export that has him. With `until`, from those saved by then."""
    known = spells.select(OF_AN_EXPORT).filter("is_present")
    if until:
        known = known.filter(pl.col("as_of") <= until)
    known = known.sort(
        "as_of", each(known["season"], season_order, pl.Date), "key", descending=True, nulls_last=True
    )
    # Some exports leave out prices or contracts. An earlier contract holds only at the same club.
    same_club = pl.col("current_team").eq_missing(pl.col("current_team").first().over("player_id"))
    state = (
        known.with_columns(
            pl.when(same_club).then(pl.col("contract_until", "wage")),
            value_date=pl.when(pl.col("value").is_not_null()).then("as_of"),
        )
        .group_by("player_id")
        .agg(
            pl.col("current_team", "current_competition", "on_loan", "as_of").first(),
            pl.col("value", "value_date", "wage", "contract_until").first(ignore_nulls=True),
        )
    )
    return schema.conform(state, schema.PRESENT).sort("player_id")


def as_in_the_season(spells: pl.DataFrame) -> pl.DataFrame:
    """Without the present state, and with each age taken back to the season's end."""
    since = (pl.col("as_of") - each(spells["season"], season_end, pl.Date)).dt.total_days() / 365.25
    return spells.with_columns(
        pl.when(~pl.col("is_present")).then(pl.col(STATE)),
        age=pl.col("age") - since.round().clip(0).fill_null(0).cast(pl.Int32),
    )


def with_present_state(
    profiles: pl.DataFrame, present: pl.DataFrame, where: pl.Expr | pl.Series
) -> pl.DataFrame:
    """The profiles that `where` picks take what is known of the player now."""
    if present.is_empty():
        return profiles
    now = profiles.select("player_id").join(present, on="player_id", how="left", maintain_order="left")
    shown = [name for name in present.columns if name in profiles.columns and name != "player_id"]
    return profiles.with_columns(
        pl.coalesce(name, pl.when(where).then(now[name])).alias(name) for name in shown
    )


def is_latest(profiles: pl.DataFrame) -> pl.Series:
    """Each player's last season, and one of the other calendar that overlaps it."""
    seasons = profiles.select(
        "player_id",
        start=each(profiles["season"], season_start, pl.Date),
        end=each(profiles["season"], season_end, pl.Date),
    )
    last = pl.col("start").max().over("player_id")
    return seasons.select((pl.col("end") >= last).fill_null(last.is_null())).to_series()
