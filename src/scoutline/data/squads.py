"""Where each player is now, and what is known of him now."""

import polars as pl
from polars import col

from scoutline.data import derived
from scoutline.data.clubs import latest_clubs
from scoutline.data.prices import PRICES, priced_profiles
from scoutline.data.stored import Stored
from scoutline.domain.seasons import season_order, season_start
from scoutline.domain.series import each
from scoutline.profiles.loans import probable_loans

_STATE = ("value", "value_date", "wage", "contract_until", "on_loan")
_YEAR = 365.25
_OLD_PRICE_DAYS = 100


@derived.frame(reads=[PRICES])
def players_now(data: Stored) -> pl.DataFrame:
    """
    One row a player. `row` is his latest profile, and `day` the day that the rest is known for. `club_id`
    is null if he has no club, or one that the data lacks, or has not been seen since his club was.
    `borrowed` adds the probable loans to `on_loan`. An `old_price` is from well before his latest numbers.
    """
    profiles = priced_profiles(data)
    seasons = profiles.select(
        *("player_id", "season", "team", "teams", "club_id", "competition", "gender", "age", "minutes"),
        *_STATE,
        probably_on_loan=probable_loans(profiles),
        tournament=col("tournament").fill_null(False),
        end=each(profiles["season"], season_order, pl.Date),
    ).with_row_index("row")
    seasons = seasons.sort("player_id", ~col("tournament"), "end")
    before = pl.when(col("player_id") == col("player_id").shift(), ~col("tournament").shift())
    latest = seasons.with_columns(earlier_teams=before.then(col("teams").shift())).unique(
        "player_id", keep="last", maintain_order=True
    )
    present = data.present.select("player_id", pl.exclude("player_id").name.prefix("now_"), in_export=True)
    latest = latest.join(present, on="player_id", how="left", maintain_order="left")

    is_stated = col("in_export").is_not_null() & (col("now_current_team").count() > 0)
    # Of his two clubs in a season, the later is the one that he had not been at before.
    joined = col("teams").list.set_difference("earlier_teams")
    last_club = pl.when(col("teams").list.len() > 1).then(joined.list.first())
    day = pl.coalesce("now_as_of", "end")
    latest = latest.with_columns(
        *(pl.coalesce(name, f"now_{name}") for name in _STATE),
        is_stated=is_stated,
        day=day,
        age=col("age") + ((day - col("end")).dt.total_days() / _YEAR).round().clip(0, 30).cast(pl.Int32),
        team_now=pl.when(is_stated).then("now_current_team").otherwise(pl.coalesce(last_club, "team")),
    )
    return _with_clubs(data, latest).select(
        *("player_id", "row", "season", "day", "club_id", "gender", "age", *_STATE),
        old_price=((col("day") - col("value_date")).dt.total_days() > _OLD_PRICE_DAYS).fill_null(False),
        borrowed=pl.coalesce("on_loan", "probably_on_loan"),
        team="team_now",
        competition="league_now",
    )


def _with_clubs(data: Stored, latest: pl.DataFrame) -> pl.DataFrame:
    """An export names his club and its league. Two clubs may have that name."""
    clubs = latest_clubs(data)
    clubs = clubs.select(
        team_now="team",
        club_now="club_id",
        its_league="competition",
        its_gender="gender",
        its_start=each(clubs["season"], season_start, pl.Date),
    )
    is_his = col("club_now").eq_missing(col("club_id"))
    same_league = col("its_league").eq_missing(pl.coalesce("now_current_competition", "competition"))
    found = (
        latest.join(clubs, on="team_now")
        .filter((col("its_gender") == col("gender")).fill_null(True))
        .filter(is_his | same_league | (pl.len().over("player_id") == 1))
        .filter(col("is_stated") | (col("end") >= col("its_start")).fill_null(True))
        .sort(same_league, is_his, "club_now")
        .unique("player_id", keep="last")
        .select("player_id", "club_now", "its_league")
    )
    return latest.join(found, on="player_id", how="left", maintain_order="left").with_columns(
        club_id=pl.when(~col("tournament") | col("is_stated")).then("club_now"),
        league_now=pl.coalesce("its_league", "now_current_competition"),
    )
