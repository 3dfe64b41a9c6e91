"""What each profile's player cost in that season. Nothing is taken from after the season's end."""

from datetime import date, timedelta

import polars as pl

from scoutline.domain.positions import LINE, SIDELESS
from scoutline.domain.prices import OWN, VALUATION
from scoutline.domain.seasons import UNDATED, season_end
from scoutline.domain.series import each
from scoutline.profiles.ages import age_at_season_end

# An older valuation is of another player, in effect.
SHELF_LIFE = timedelta(days=730)
_PROFILE = ["player_id", "season"]


def last_days(seasons: pl.Series) -> pl.Series:
    return each(seasons, season_end, pl.Date).alias("last_day")


def with_transfermarkt(
    profiles: pl.DataFrame,
    links: pl.DataFrame,
    players: pl.DataFrame,
    valuations: pl.DataFrame | None,
    until: date | None = None,
) -> pl.DataFrame:
    """`links` has `player_id` and `transfermarkt_id`. What was not known by `until` is left out."""
    listed = (
        profiles.select(_PROFILE)
        .with_columns(last_days(profiles["season"]))
        .join(links, on="player_id", how="left", maintain_order="left")
        .join(players, on="transfermarkt_id", how="left", maintain_order="left")
    )
    # The players' table shows one moment. Its contracts and values hold for that season alone.
    current = _season_of_the_list(players, valuations)
    ends = pl.col("last_day")
    is_current = (pl.col("last_season").fill_null(current) == current) & (
        ends.is_between(date(current + 1, 1, 1), date(current + 1, 12, 31)) | (pl.col("season") == UNDATED)
    )
    listed = listed.with_columns(
        pl.when(is_current).then(pl.col("value", "contract_until")), date=pl.lit(None, pl.Date)
    )
    if valuations is not None:
        days = listed.select("transfermarkt_id", ends.fill_null(valuations["date"].max()))
        listed = listed.with_columns(
            _as_of(days, valuations, "transfermarkt_id", "date").select("value", "date")
        )
    profiles = _priced(profiles, listed, VALUATION)

    same_year = (pl.col("birth_year") == listed["birth_date"].dt.year()).fill_null(True)
    profiles = profiles.with_columns(
        pl.col("foot").fill_null(listed["foot"]),
        pl.col("height").fill_null(listed["height"]),
        pl.col("birth_year").fill_null(listed["birth_date"].dt.year()),
        pl.col("birth_date").fill_null(pl.when(same_year).then(listed["birth_date"])),
    )
    age = age_at_season_end(profiles["season"].unique()).fill_null(pl.col("age")).cast(pl.Int32)
    profiles = profiles.with_columns(age=age)
    # His position in the players' table is of that one moment too.
    is_later = until is not None and until.year <= current
    return profiles if is_later else _with_finer_positions(profiles, listed["position"])


def valued_on(days: pl.DataFrame, links: pl.DataFrame, valuations: pl.DataFrame) -> pl.DataFrame:
    """For each `player_id` and `last_day`: the `value` and `date` of his latest valuation by then."""
    linked = days.join(links, on="player_id", how="left", maintain_order="left")
    return _as_of(linked, valuations, "transfermarkt_id", "date").select("value", "date")


def with_own_prices(profiles: pl.DataFrame, sheet: pl.DataFrame) -> pl.DataFrame:
    """`sheet` has `player_id`, and the day `valid_from` which each row holds."""
    days = profiles.select("player_id", last_days(profiles["season"]).fill_null(date.max))
    sheet = sheet.with_columns(pl.col("valid_from").fill_null(date.max))
    if (days["last_day"] == date.max).all():
        sheet = sheet.sort("valid_from", maintain_order=True).with_columns(valid_from=date.max)

    def latest(column: str) -> pl.DataFrame:
        return _as_of(days, sheet.drop_nulls(column), "player_id", "valid_from")

    own = latest("value").with_columns(latest("contract_until")["contract_until"])
    return _priced(profiles, own, OWN).with_columns(latest("wage")["wage"].fill_null(profiles["wage"]))


def _season_of_the_list(players: pl.DataFrame, valuations: pl.DataFrame | None) -> int:
    """The first year of the season in which the files were made."""
    newest = valuations["date"].max() if valuations is not None else None
    by_date = newest.year - (newest.month < 7) if isinstance(newest, date) else 1
    return int(players.select(pl.max("last_season").fill_null(by_date)).item())


def _as_of(days: pl.DataFrame, dated: pl.DataFrame, who: str, when: str) -> pl.DataFrame:
    """For each row of `days`, his latest row of `dated` up to its `last_day`."""
    dated = dated.filter(pl.col(who).is_in(days[who].drop_nulls().unique().implode())).sort(
        when, maintain_order=True
    )
    return (
        days.with_row_index()
        .sort("last_day")
        .join_asof(
            dated, left_on="last_day", right_on=when, by=who, tolerance=SHELF_LIFE, check_sortedness=False
        )
        .sort("index")
    )


def _priced(profiles: pl.DataFrame, prices: pl.DataFrame, source: str) -> pl.DataFrame:
    return profiles.with_columns(
        value_source=pl.when(prices["value"].is_not_null()).then(pl.lit(source)).otherwise("value_source"),
        value=prices["value"].fill_null(profiles["value"]),
        value_date=prices["date"].zip_with(prices["value"].is_not_null(), profiles["value_date"]),
        contract_until=prices["contract_until"].fill_null(profiles["contract_until"]),
    )


def _with_finer_positions(profiles: pl.DataFrame, fine: pl.Series) -> pl.DataFrame:
    """
    Transfermarkt's position is today's, so it only adds what the season leaves open: the side of a full-back
    or a winger, or which kind of `DF` he is where the numbers could not tell.
    """
    facts = (pl.col("positions").list.join(","), pl.lit(fine).fill_null(""), pl.col("foot").fill_null(""))

    def refined(text: str) -> str:
        positions, today, foot = text.split(" ")
        side = today[0] if today in SIDELESS else ""
        # Most full-backs play on the side of their foot. Wingers do not.
        sides = {"FB": side or {"left": "L", "right": "R"}.get(foot, ""), "W": side}
        finer = {role: sides[role] + role[-1] for role in sides if sides[role]}
        finer |= dict.fromkeys((LINE[today], ""), today) if today else {}
        return ",".join(dict.fromkeys(finer.get(position, position) for position in positions.split(",")))

    texts = each(profiles.select(pl.concat_str(facts, separator=" ")).to_series(), refined)
    positions = texts.replace("", None).str.split(",").fill_null(profiles["positions"])
    return profiles.with_columns(positions=positions, position=positions.list.first())
