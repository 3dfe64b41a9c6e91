"""Which season of each player a search looks at, when leagues keep different calendars."""

from dataclasses import dataclass
from datetime import date

import polars as pl

from scoutline.data import derived
from scoutline.data.view import View
from scoutline.domain.seasons import season_order, season_start


@dataclass(frozen=True)
class LatestSeasons:
    chosen: pl.Series  # For each profile. A player has one at most.
    seasons: list[str]  # Of those, the commonest first.
    left_out: list[str]  # The leagues that have only older seasons, the largest first.


@derived.in_memory(reads=())
def spells_in(data: View, competitions: tuple[str, ...]) -> pl.DataFrame:
    """For each profile, his `team`, `competition` and `minutes` in those competitions."""
    key, minutes = ["player_id", "season"], pl.col("minutes")
    spells = _spell_facts(data).filter(pl.col("competition").is_in(competitions))
    there = spells.group_by(key).agg(
        pl.col("team", "competition").first(), pl.when(minutes.count() > 0).then(minutes.sum())
    )
    return data.imported_profiles.select(key).join(there, on=key, how="left", maintain_order="left").drop(key)


@derived.frame(reads=())
def _spell_facts(data: View) -> pl.DataFrame:
    return data.spells_with([]).select("player_id", "season", "team", "competition", "minutes")


@derived.in_memory(reads=())
def enough_minutes(data: View, competitions: tuple[str, ...], least: float | None) -> pl.Series:
    """By default, as many as a regular has in his season. Unknown minutes are enough."""
    minutes = (spells_in(data, competitions) if competitions else data.imported_profiles)["minutes"]
    if least is None:
        usual = data.imported_profiles["season"].replace_strict(data.regular_minutes, default=0.0)
        return (minutes >= usual).fill_null(True)
    return (minutes >= least).fill_null(True)


@derived.frame(reads=())
def _league_ends(data: View) -> pl.DataFrame:
    """A row for each club profile and competition of his, with each player as a number, which is quicker."""
    ends = {held: season_order(held) for held in data.seasons}
    return (
        data.imported_profiles.select("player_id", "season", "competitions", "tournament", "gender")
        .with_row_index("row")
        .filter(pl.col("tournament").ne_missing(True))
        .explode("competitions", empty_as_null=True)
        .with_columns(
            pl.col("player_id").rank("dense"),
            end=pl.col("season").replace_strict(ends, default=None, return_dtype=pl.Date),
        )
        .filter(pl.col("end") == pl.col("end").max().over("competitions", "gender"))
        .sort("end", descending=True, maintain_order=True)
    )


@derived.in_memory(reads=())
def latest_seasons(
    data: View, season: str, gender: str | None, competitions: tuple[str, ...], least: float | None
) -> LatestSeasons:
    """
    Each league's latest season, if it overlaps or follows `season`, or if it is among the `competitions`
    asked for. Of a player's two, the later one stands, unless only the earlier has enough minutes.
    """
    league, rows = pl.col("competitions"), _league_ends(data)
    rows = rows.with_columns(enough=enough_minutes(data, competitions, least)[rows["row"]])
    if competitions:
        rows = rows.filter(league.is_in(competitions))
    if gender:
        rows = rows.filter((pl.col("gender") == gender).fill_null(True))
    is_recent = (pl.col("end") >= (season_start(season) or date.min)) | bool(competitions)
    kept = (
        rows.filter(is_recent)
        .sort("enough", descending=True, maintain_order=True)
        .unique("player_id", keep="first")
    )
    old = rows.filter(~is_recent)["competitions"].drop_nulls().value_counts()
    return LatestSeasons(
        pl.zeros(data.imported_profiles.height, pl.Boolean, eager=True).scatter(kept["row"], True),
        kept["season"].value_counts().sort("count", "season", descending=True)["season"].to_list(),
        old.sort("count", "competitions", descending=[True, False])["competitions"].to_list(),
    )


def commonest_season(data: View) -> str:
    """The latest season of most leagues. The very latest may be half played, and only in a few of them."""
    leagues = data.competitions.filter(~pl.col("tournament"))["seasons"].list.last().drop_nulls()
    return max(leagues.mode(), key=season_order, default=data.main_season)
