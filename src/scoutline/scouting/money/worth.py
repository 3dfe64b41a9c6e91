"""`values`: fair values, who is cheap for what he is, and the outlook for resale."""

from typing import TYPE_CHECKING

import numpy as np
import polars as pl
from polars import col

from scoutline.data.money import estimates
from scoutline.data.players import Players, latest_row
from scoutline.data.today import players_now, state
from scoutline.data.view import View
from scoutline.domain.arrays import Array
from scoutline.domain.errors import InputError, UnsupportedError
from scoutline.domain.notices import Notice, tagged
from scoutline.domain.text import plural
from scoutline.models.money.resale import RESALE_YEARS, resale_values
from scoutline.scouting.answer import Answer
from scoutline.scouting.candidates import Candidates
from scoutline.scouting.filters import Filters
from scoutline.scouting.money.questions import Values
from scoutline.scouting.players.browsing import PLAYER_COLUMNS
from scoutline.scouting.seasons import commonest_season

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MEANING = (
    "Fair value: what the market gives players of his level, age, contract, league and club. His own price "
    "is never read. 8 prices in 10 fall between low and high. A valuation is not a fee."
)
_RESALE = (
    f"Resale: what usually becomes of his price in {RESALE_YEARS} years. It follows his age, and moves "
    "part of the way to his fair value."
)
_RECORD = (
    "The market is hard to beat, and a low price is often only an old one. In five seasons of the big "
    "leagues, the cheapest tenth gained 6 to 25% more in a year than players of their age and price. "
    "{command:evaluate values} tests that on your data."
)
_DOUBTFUL, _OUTDATED = "check the price", "old price"
_FAR_BELOW = 2.2  # In widths of the interval's lower half. About one true price in 400 is so low.
_FEW_PRICES = 200
# A shorter season says too little to call a man cheap.
_SEASONS_OF_MINUTES = 2
_OF_SEASON = ("season", "position", "minutes")
_HEADLINE = (
    *("player", "team", "competition", "position", "age", "minutes", "level", "value", "fair_value"),
    *("low", "high", "verdict", "resale_value"),
)
_ORDERS = {
    "cheap": (col("value") / col("fair_value"), "Cheap for what they are"),
    "resale": (pl.max_horizontal("value", "fair_value") - col("resale_value"), "The best outlook for resale"),
    "worth": (-col("fair_value"), "The highest fair values"),
}


def values(data: View, asked: Values) -> Answer:
    filters = asked.into(Filters, in_season=asked.in_season or asked.season)
    notes: list[str] = []
    if asked.player:
        if asked.all or set(filters.given()) - {"in_season"}:
            raise InputError(Notice("option", "Name players, or give filters or {option:all}, but not both."))
        table = worth(data, np.array([_row(data, name, filters.in_season) for name in asked.player]))
        if table["fair_value"].is_null().all():
            raise UnsupportedError(
                "There is no fair value without a level, or for women's football without prices."
            )
        title = f"What {table['player'][0]} is worth" if table.height == 1 else "What they are worth"
    elif asked.all:
        title, table = "Fair values", _sorted(worth(data, _everyone(data, filters)), "worth")
    else:
        title, table, notes = _list(data, filters, asked)
    notes += [*price_caveats(data), tagged("meaning", MEANING), tagged("meaning", _RESALE)]

    def draw() -> "Figure":
        from scoutline.charts.money import prices_against_values

        return prices_against_values(table, title, f"{MEANING} {data.credit}")

    headline = tuple(name for name in _HEADLINE if table[name].count() or table.is_empty())
    return Answer(title, table, tuple(notes), headline, draw=draw)


def prices_of(data: View, rows: Array) -> pl.DataFrame:
    """Some profiles as they are now, with `estimated_value` where the dataset has prices, but not his."""
    table = _as_now(data, rows)
    has_gaps = table["value"].has_nulls() and data.profiles["value"].count()
    guesses = estimates(data)["fair_value"][rows] if has_gaps else pl.lit(None, pl.Float64)
    return table.with_columns(estimated_value=pl.when(col("value").is_null()).then(guesses))


def worth(data: View, rows: Array) -> pl.DataFrame:
    table = _as_now(data, rows).hstack(estimates(data)[rows]).drop("wage")
    value, fair = col("value"), col("fair_value")
    verdicts = {
        _DOUBTFUL: value < fair * (col("low") / fair) ** _FAR_BELOW,
        _OUTDATED: col("old_price") & (value < col("low")),
        "cheap": value < col("low"),
        "dear": value > col("high"),
        "fair": value <= col("high"),
    }
    # A price that is probably wrong is no ground for the outlook.
    start = pl.when(~col("verdict").is_in([_DOUBTFUL, _OUTDATED])).then(value).otherwise(fair)
    table = table.with_columns(
        price_to_fair=(value / fair).round(2),
        verdict=pl.coalesce(pl.when(test).then(pl.lit(verdict)) for verdict, test in verdicts.items()),
    )
    resale = resale_values(table.with_columns(value=start))
    return table.with_columns(resale_value=resale.round_sig_figs(2).round())


def price_caveats(data: View) -> list[str]:
    if (count := data.profiles["value"].count()) >= _FEW_PRICES:
        return []
    words = (
        "This dataset has {prices}, so the estimates rest on shipped weights, at the prices of about 2023. "
        "Attach prices with {command:link}."
    )
    return [Notice("few_prices", words, prices=f"only {plural(count, 'price')}" if count else "no prices")]


def _as_now(data: View, rows: Array) -> pl.DataFrame:
    facts = (*PLAYER_COLUMNS, "level", "contract_until", "wage", "value", "value_date")
    return Players(data, today=False).table(facts, rows).with_columns(state(data)["old_price"].gather(rows))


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
    order = "worth" if asked.sort == "cheap" and not table["value"].count() else asked.sort
    notes = [*candidates.advice(asked.top)]
    if order == "cheap":
        priced = table.drop_nulls("value")
        table = priced.filter(~col("verdict").is_in([_DOUBTFUL, _OUTDATED]))
        if count := priced.height - table.height:
            notes.append(f"Left out, for a low price that is old or past belief: {plural(count, 'player')}.")
        notes.append(Notice("record", _RECORD))
    whom = plural(table.height, "player") + " with a price" * (order == "cheap")
    notes.append(tagged("pool", f"Among {whom}: {candidates.summary}."))
    return _ORDERS[order][1], _sorted(table, order).head(asked.top), notes


def _sorted(table: pl.DataFrame, order: str) -> pl.DataFrame:
    return table.sort(_ORDERS[order][0], "player_id", nulls_last=True)
