"""Which season of each player a search looks at, when leagues keep different calendars."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import polars as pl

from scoutline.data.view import View
from scoutline.domain.seasons import season_order, season_start


@dataclass(frozen=True)
class LatestSeasons:
    chosen: pl.Series  # For each profile. A player has one at most.
    seasons: list[str]  # Of those, the commonest first.
    left_out: list[str]  # The leagues that have only older seasons, the largest first.


def latest_seasons(
    data: View, season: str, gender: str | None, competitions: Sequence[str], enough: pl.Series
) -> LatestSeasons:
    """
    Each league's latest season, if it overlaps or follows `season`, or if it is among the `competitions`
    asked for. Of a player's two, the later one stands, unless only the earlier has `enough` minutes.
    """
    ends = {held: season_order(held) for held in data.seasons}
    league = pl.col("competitions")
    rows = (
        data.profiles.select("player_id", "season", "competitions", "tournament", "gender", enough=enough)
        .with_row_index("row")
        .filter(pl.col("tournament").ne_missing(True))
        .explode("competitions", empty_as_null=True)
        .with_columns(end=pl.col("season").replace_strict(ends, default=None, return_dtype=pl.Date))
    )
    if competitions:
        rows = rows.filter(league.is_in(competitions))
    if gender:
        rows = rows.filter((pl.col("gender") == gender).fill_null(True))
    rows = rows.filter(pl.col("end") == pl.col("end").max().over(league))
    is_recent = (pl.col("end") >= (season_start(season) or date.min)) | bool(competitions)
    kept = rows.filter(is_recent).sort("enough", "end", descending=True).unique("player_id", keep="first")
    old = rows.filter(~is_recent)["competitions"].drop_nulls().value_counts()
    return LatestSeasons(
        pl.zeros(data.profiles.height, pl.Boolean, eager=True).scatter(kept["row"], True),
        kept["season"].value_counts().sort("count", "season", descending=True)["season"].to_list(),
        old.sort("count", "competitions", descending=[True, False])["competitions"].to_list(),
    )
