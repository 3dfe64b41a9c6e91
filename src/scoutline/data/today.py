"""Where each player is now, and what is known of him now."""

from collections.abc import Sequence
from datetime import date

import polars as pl
from polars import col

from scoutline.data import derived
from scoutline.data.clubs import latest_clubs
from scoutline.data.prices import PRICES, priced_profiles, valued_on
from scoutline.data.stored import Stored
from scoutline.data.view import View
from scoutline.domain.competitions import describe
from scoutline.domain.prices import EXPORT, OWN, VALUATION
from scoutline.domain.seasons import season_order, season_start
from scoutline.domain.series import each
from scoutline.profiles.loans import probable_loans

_STATE = ("value", "value_date", "value_source", "wage", "contract_until", "on_loan")
_YEAR = 365.25
_FEWEST_WITNESSES = 3
# For so long, an export's word that he is at a club holds although he has not played there.
_WORD_HOLDS_DAYS = 270


@derived.frame(reads=[PRICES])
def state(data: View) -> pl.DataFrame:
    """
    A row for each profile. A player's latest has what is known of him today, and the others what was so
    then. `latest` is that row. A season `is_past` if he has had a full one since. A tournament stands alone.
    """
    profiles, now = data.profiles, players_now(data)
    facts = ("team", "club_id", "competition", "age", *_STATE)
    now = now.select("player_id", pl.col(*facts).name.suffix("_now"), latest="row")
    usual = data.names.default_seasons.select("player_id", usual="season")
    table = profiles.select("player_id", "season", "tournament", *facts).with_row_index("row")
    table = table.join(now.join(usual, on="player_id"), on="player_id", maintain_order="left")
    is_latest = col("row") == col("latest")

    def end(seasons: str) -> pl.Series:
        return each(table[seasons], season_order, pl.Date)

    def known(fact: str) -> pl.Expr:
        # An export gives prices and contracts only as they are today, so no old season has its own.
        then = pl.coalesce(fact, f"{fact}_now") if fact in _STATE and data.present.height else col(fact)
        return pl.when(is_latest).then(f"{fact}_now").otherwise(then).alias(fact)

    return table.select(
        *map(known, facts),
        latest=pl.when("tournament").then("row").otherwise("latest"),
        is_past=end("season") < end("usual"),
    )


@derived.frame(reads=[PRICES])
def players_now(data: Stored) -> pl.DataFrame:
    """
    One row a player. `row` is his latest profile, and `day` the day that the rest is known for. `club_id`
    is null if he has no club, or one that the data lacks, or has not been seen since his club was.
    `borrowed` adds the probable loans to `on_loan`.
    """
    profiles = priced_profiles(data)
    seasons = profiles.select(
        *("player_id", "season", "team", "teams", "club_id", "competition", "gender", "age", "minutes"),
        *_STATE,
        probably_on_loan=probable_loans(profiles),
        tournament=col("tournament").fill_null(False),
        end=each(profiles["season"], season_order, pl.Date),
    ).with_row_index("row")
    seasons = seasons.sort("player_id", ~col("tournament"), col("minutes").ne_missing(0), "end")
    before = pl.when(col("player_id") == col("player_id").shift(), ~col("tournament").shift())
    latest = seasons.with_columns(earlier_teams=before.then(col("teams").shift())).unique(
        "player_id", keep="last", maintain_order=True
    )
    present = data.present.with_columns(value_source=pl.when(col("value") > 0).then(pl.lit(EXPORT)))
    present = present.select("player_id", pl.exclude("player_id").name.prefix("now_"), in_export=True)
    latest = _in_the_first_team(latest.join(present, on="player_id", how="left", maintain_order="left"))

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
    return _with_clubs(data, _with_later_valuations(data, latest)).select(
        *("player_id", "row", "season", "day", "club_id", "gender", "age", *_STATE),
        borrowed=pl.coalesce("on_loan", "probably_on_loan"),
        team="team_now",
        competition="league_now",
    )


def last_seen(data: Stored, ids: Sequence[str]) -> dict[str, date]:
    """For those of these players whom the latest data lacks: the day on which the rest is known of them."""
    now = players_now(data).select("player_id", "day")
    is_old = (col("day").max() - col("day")).dt.total_days() > _WORD_HOLDS_DAYS
    return dict(now.filter(is_old & col("player_id").is_in(ids)).rows())


def _in_the_first_team(latest: pl.DataFrame) -> pl.DataFrame:
    """An export may list a boy under a youth or reserve side, though he plays for the club's first team."""
    from scoutline.people.names import club_name, is_first_team

    listed = latest["now_current_team"]
    # Reading a name is slow, and few players are listed under such a side.
    elsewhere = each(listed, is_first_team, pl.Boolean).fill_null(True)
    played, listed = latest["team"].set(elsewhere, None), listed.set(elsewhere, None)
    is_promoted = (
        pl.lit(each(played, is_first_team, pl.Boolean))
        & (each(played, club_name) == each(listed, club_name))
        & ((col("now_as_of") - col("end")).dt.total_days() <= _WORD_HOLDS_DAYS).fill_null(True)
    ).fill_null(False)
    return latest.with_columns(
        now_current_team=pl.when(is_promoted).then("team").otherwise("now_current_team"),
        now_current_competition=pl.when(~is_promoted).then("now_current_competition"),
    )


def next_leagues(data: Stored) -> dict[str, str]:
    """The clubs that have gone up or down since their numbers end, by what an export says."""
    return dict(_next_leagues(data).rows())


@derived.frame(reads=())
def _next_leagues(data: Stored) -> pl.DataFrame:
    clubs = latest_clubs(data).select(
        "club_id", "competition", "country", "gender", "season", current_team="team"
    )
    said = (
        data.present.select("player_id", "current_team", "current_competition")
        .drop_nulls()
        .join(clubs, on="current_team")
    )
    said = said.join(
        data.imported_profiles.select("player_id", "club_id", "season"),
        ["player_id", "club_id", "season"],
        "semi",
    )
    said = said.group_by("club_id", "competition", "country", "gender").agg(
        col("current_competition").mode().min(), pl.len()
    )
    leagues = data.competitions.filter(~col("tournament")).drop_nulls("tier")
    tiers = dict(leagues["competition", "tier"].rows())
    alone = leagues.filter(pl.len().over("country", "gender", "tier") == 1)
    named = {tuple(place): name for *place, name in alone["country", "gender", "tier", "competition"].rows()}
    moved = []
    for club, league, country, gender, now, _ in said.filter(col("len") >= _FEWEST_WITNESSES).rows():
        tier = describe(now, country, gender).tier
        if tier and abs(tier - tiers.get(league, tier)) == 1 and (country, gender, tier) in named:
            moved.append((club, named[country, gender, tier]))
    return pl.DataFrame(moved, {"club_id": pl.String, "competition": pl.String}, orient="row")


def _with_later_valuations(data: Stored, latest: pl.DataFrame) -> pl.DataFrame:
    """An export tells of him long after his last season, and he may have been valued in between."""
    if (later := valued_on(data, latest.select("player_id", last_day="day"))) is None:
        return latest
    stands = (col("day") > col("end")) & later["value"].is_not_null() & col("value_source").ne_missing(OWN)
    facts: dict[str, pl.Series | pl.Expr] = {
        "value": later["value"],
        "value_date": later["date"],
        "value_source": pl.lit(VALUATION),
    }
    return latest.with_columns(
        **{key: pl.when(stands).then(new).otherwise(key) for key, new in facts.items()}
    )


def _with_clubs(data: Stored, latest: pl.DataFrame) -> pl.DataFrame:
    """An export names his club and its league. Two clubs may have that name."""
    clubs = latest_clubs(data)
    clubs = clubs.select(
        team_now="team",
        club_now="club_id",
        its_league=col("club_id").replace_strict(
            next_leagues(data), default=col("competition"), return_dtype=pl.String
        ),
        its_gender="gender",
        its_start=each(clubs["season"], season_start, pl.Date),
    )
    is_his = col("club_now").eq_missing(col("club_id"))
    same_league = col("its_league").eq_missing(pl.coalesce("now_current_competition", "competition"))
    days_unseen = (col("its_start") - col("day")).dt.total_days()
    found = (
        latest.join(clubs, on="team_now")
        .filter((col("its_gender") == col("gender")).fill_null(True))
        .filter(is_his | same_league | (pl.len().over("player_id") == 1))
        .filter((days_unseen <= _WORD_HOLDS_DAYS * col("is_stated")).fill_null(True))
        .sort(same_league, is_his, "club_now")
        .unique("player_id", keep="last")
        .select("player_id", "club_now", "its_league")
    )
    return latest.join(found, on="player_id", how="left", maintain_order="left").with_columns(
        club_id=pl.when(~col("tournament") | col("is_stated")).then("club_now"),
        league_now=pl.coalesce(
            "its_league",
            "now_current_competition",
            pl.when(col("team_now") == col("team")).then("competition"),
        ),
    )
