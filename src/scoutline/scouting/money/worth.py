"""`values`: what players are worth, who is cheap for what he is, and the outlook for resale."""

from typing import TYPE_CHECKING

import numpy as np
import polars as pl
from polars import col

from scoutline.data.money import estimates
from scoutline.data.players import Players, latest_row
from scoutline.data.today import players_now
from scoutline.data.view import View
from scoutline.domain.arrays import Array
from scoutline.domain.errors import InputError, UnsupportedError
from scoutline.domain.notices import Notice, tagged
from scoutline.domain.prices import EXPORT
from scoutline.domain.text import plural
from scoutline.models.money.resale import RESALE_YEARS
from scoutline.scouting.answer import Answer
from scoutline.scouting.candidates import Candidates
from scoutline.scouting.filters import Filters
from scoutline.scouting.money.questions import Values
from scoutline.scouting.players.browsing import PLAYER_COLUMNS
from scoutline.scouting.seasons import commonest_season

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MEANING = (
    "Value: what he is worth today. It is your own figure or a fresh valuation if he has one, and otherwise "
    "our estimate from his known price, its age and his play. Fair value: what the market gives players of "
    "his level, age, contract, league and club. It never reads his own price, and 8 prices in 10 fall "
    "between low and high. Neither is a fee."
)
_RESALE = f"Resale: what usually becomes of the value of such a player in {RESALE_YEARS} years."
_RECORD = (
    "The market is hard to beat. In the big leagues, the cheapest tenth gained only a little more in a year "
    "than players of their age and price. {command:evaluate values} tests that on your data."
)
_ONLY_OLD = (
    "None of these players has a fresh price, so nobody can be called cheap. The list shows whose value is "
    "likely to rise most. You can add fresh prices with {command:link}."
)
_DOUBTFUL, _OUTDATED = "check the price", "old price"
_FAR_BELOW = 2.2  # In widths of the interval's lower half. About one true price in 400 is so low.
_FEW_PRICES = 200
# A shorter season says too little to call a man cheap.
_SEASONS_OF_MINUTES = 2
# A fresh price is trusted as it stands.
_IS_FRESH = col("value_source").ne_missing(EXPORT) & (col("value") == col("estimated_value"))
_OF_SEASON = ("season", "position", "minutes")
_HEADLINE = (
    *("player", "team", "position", "age", "level", "estimated_value", "value", "fair_value", "low", "high"),
    *("verdict", "resale_value"),
)
_ORDERS = {
    "cheap": (col("estimated_value") / col("fair_value"), "Cheap for what they are"),
    "resale": (col("estimated_value") - col("resale_value"), "The best outlook for resale"),
    "worth": (-col("estimated_value"), "The highest values"),
}


def values(data: View, asked: Values) -> Answer:
    filters = asked.into(Filters, in_season=asked.in_season or asked.season)
    notes: list[str] = []
    if asked.player:
        if asked.all or set(filters.given()) - {"in_season"}:
            raise InputError(Notice("option", "Name players, or give filters or {option:all}, but not both."))
        table = worth(data, np.array([_row(data, name, filters.in_season) for name in asked.player]))
        if table["estimated_value"].is_null().all():
            raise UnsupportedError(
                "A value cannot be estimated without a level, or in women's football without prices."
            )
        title = f"What {table['player'][0]} is worth" if table.height == 1 else "What they are worth"
    elif asked.all:
        title, table = "What players are worth", _sorted(worth(data, _everyone(data, filters)), "worth")
    else:
        title, table, notes = _list(data, filters, asked)
    notes += [*price_caveats(data), tagged("meaning", MEANING), tagged("meaning", _RESALE)]

    def draw() -> "Figure":
        from scoutline.charts.money import prices_against_values

        return prices_against_values(table, title, f"{MEANING} {data.credit}")

    headline = tuple(name for name in _HEADLINE if table[name].count() or table.is_empty())
    return Answer(title, table, tuple(notes), headline, draw=draw)


def worth(data: View, rows: Array) -> pl.DataFrame:
    facts = (*PLAYER_COLUMNS, "level", "contract_until", "value", "value_date", "value_source")
    table = Players(data, today=False).table(facts, rows).with_columns(estimates(data)[rows])
    value, fair = col("estimated_value"), col("fair_value")
    verdicts = {
        _OUTDATED: ~_IS_FRESH & (col("value") < col("low")),
        _DOUBTFUL: col("value") < fair * (col("low") / fair) ** _FAR_BELOW,
        "cheap": _IS_FRESH & (value < col("low")),
        "dear": value > col("high"),
        "fair": col("value").is_not_null() & fair.is_not_null(),
    }
    return table.with_columns(
        price_to_fair=(col("value") / fair).round(2),
        verdict=pl.coalesce(pl.when(test).then(pl.lit(verdict)) for verdict, test in verdicts.items()),
    ).drop("updated_price", "next_valuation")


def price_caveats(data: View) -> list[str]:
    if (count := data.profiles["value"].count()) >= _FEW_PRICES:
        return []
    words = (
        "This dataset has {prices}, so the estimates rest on the prices of other leagues in about 2023. "
        "Attach prices with {command:link}."
    )
    return [Notice("few_prices", words, prices=f"only {plural(count, 'price')}" if count else "no prices")]


def _row(data: View, name: str, season: str | None) -> int:
    return data.row_of(data.find(name, season)) if season else latest_row(data, name)


def _everyone(data: View, filters: Filters) -> Array:
    """Each player once: in the season asked for, else as he is now."""
    candidates = Candidates(data, filters.but(min_minutes=filters.min_minutes or 0, include_unavailable=True))
    if filters.in_season:
        return np.flatnonzero(candidates.passing)
    rows = players_now(data)["row"].to_numpy()
    return np.asarray(rows[candidates.passing_without("in_season")[rows]])


def _list(data: View, filters: Filters, asked: Values) -> tuple[str, pl.DataFrame, list[str]]:
    if filters.min_minutes is None:
        season = data.season(filters.in_season) if filters.in_season else commonest_season(data)
        filters = filters.but(min_minutes=_SEASONS_OF_MINUTES * data.regular_minutes[season])
    candidates = Candidates(data, filters, {"season": commonest_season(data)})
    rows = np.flatnonzero(candidates.passing)
    table = worth(data, candidates.players.basis(rows)).with_columns(candidates.table(_OF_SEASON, rows))
    table = table.drop_nulls("fair_value")
    order, notes, fresh = asked.sort, [*candidates.advice(asked.top)], table.filter(_IS_FRESH)
    if order == "cheap" and fresh.is_empty():
        order = "resale"
        notes.append(Notice("record", _ONLY_OLD))
    elif order == "cheap":
        priced, table = table["value"].count(), fresh.filter(col("verdict") != _DOUBTFUL)
        if count := priced - table.height:
            notes.append(
                f"Left out, because the price is old or too low to believe: {plural(count, 'player')}."
            )
        notes.append(Notice("record", _RECORD))
    notes.append(candidates.pool_note(table.height))
    return _ORDERS[order][1], _sorted(table, order).head(asked.top), notes


def _sorted(table: pl.DataFrame, order: str) -> pl.DataFrame:
    return table.sort(_ORDERS[order][0], "player_id", nulls_last=True)
