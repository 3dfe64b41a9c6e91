"""Setting what was known after one season against what came next."""

import polars as pl

from scoutline.data.view import View
from scoutline.domain.errors import UnsupportedError
from scoutline.domain.seasons import UNDATED, season_order, spanning

_OF_CLUBS = pl.col("tournament").ne_missing(True)


def following(season: str) -> str:
    start = int(season[:4]) + 1
    return spanning(start) if "/" in season else str(start)


def seasons_in_a_row(data: View) -> dict[str, str]:
    """Each league season that the data follows with another."""
    held = set(data.imported_profiles.filter(_OF_CLUBS)["season"].unique()) - {UNDATED}
    return {
        season: following(season) for season in sorted(held, key=season_order) if following(season) in held
    }


def tested_seasons(data: View, asked: str | None) -> dict[str, str]:
    """Seasons, each with the one after it: that which was asked for, else the last such of each calendar."""
    pairs = seasons_in_a_row(data)
    wanted = [data.season(asked)] if asked else {"/" in season: season for season in pairs}.values()
    if not (tested := {season: after for season, after in pairs.items() if season in wanted}):
        raise UnsupportedError("A back-test needs a league season after the one that is tested.")
    return tested


def next_profiles(whole: View, players: pl.DataFrame, season: str) -> pl.DataFrame:
    """The profiles in that season of those of the `players` who have one, in their order."""
    later = whole.full_profiles.filter(_OF_CLUBS, season=season)
    return players.select("player_id").join(later, on="player_id", maintain_order="left")


def what_became_of(data: View, players: pl.DataFrame) -> pl.DataFrame:
    """For players of a view that is wound back: each one's next league season, as it is known now."""
    whole = data.whole()
    ends = pl.col("season").replace_strict({s: season_order(s) for s in whole.seasons}, default=None)
    theirs = pl.col("player_id").is_in(players["player_id"].to_list())
    later = whole.full_profiles.filter(theirs, _OF_CLUBS, ends > data.until).sort(ends)
    shown = later.unique("player_id", keep="first").select(
        "player_id", "season", "team", "competition", "minutes", "level"
    )
    return players.join(shown, on="player_id", how="left", maintain_order="left")
