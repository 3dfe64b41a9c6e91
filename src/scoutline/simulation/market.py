"""The made-up transfer market, and the files in which a club would get to know of it."""

from pathlib import Path

import numpy as np
import polars as pl
from polars import col

from scoutline.simulation.league import League

_OLDEST_LOANED = 23
_REVALUED = 0.4  # The share of players whose published price was brought up to date in the last season.
_YOUNG, _YOUNG_UNPRICED = 22, 0.5
# In logs: what a seller usually adds to the value, what each year under 26 adds, and the luck of a bargain.
_PREMIUM, _PREMIUM_OF_YOUTH, _HAGGLING = 0.2, 0.04, 0.3
_BUYERS_WEALTH = 0.3  # A club twice as rich as the seller pays this power of two more.
_LOAN_FEE = 0.08


def true_deals(league: League) -> pl.DataFrame:
    """
    Each summer's moves, with the `usual_fee` of such a deal and the `fee` that was paid. In the last summer,
    a young player who goes to a poorer club is on loan. The world ends before he is due back.
    """
    seasons = _seasons(league).with_columns(wealth=col("worth").log().mean().over("team", "season"))
    before = col("team", "season", "value", "wealth", "age").shift().over("player_id").name.prefix("from_")
    moves = seasons.with_columns(before).filter(col("team") != col("from_team"))
    step_up = col("wealth") - col("from_wealth")
    is_loan = (col("year") == col("year").max()) & (col("age") <= _OLDEST_LOANED) & (step_up < 0)
    premium = _PREMIUM + _PREMIUM_OF_YOUTH * (26 - col("from_age")) + _BUYERS_WEALTH * step_up
    usual = col("from_value") * pl.when(is_loan).then(_LOAN_FEE).otherwise(premium.exp())
    luck = np.random.default_rng([league.seed, 5]).lognormal(0, _HAGGLING, moves.height)
    return moves.select(
        *("player_id", "player", "position", "season", "year", "from_team", "team", "competition"),
        age="from_age",
        value="from_value",
        is_loan=is_loan,
        usual_fee=usual,
        fee=(usual * luck).round_sig_figs(2).round(),
    )


def write_market(league: League, folder: Path) -> list[Path]:
    """Players, valuations and transfers in Transfermarkt's layouts, and a sheet of wages and contracts."""
    seasons, deals, rng = _seasons(league), true_deals(league), np.random.default_rng([league.seed, 6])
    number, is_last = col("player_id").str.extract(r"\d+", 0), col("year") == col("year").max()
    seasons = seasons.with_columns(draw=rng.random(seasons.height))
    is_unknown = ((col("age") <= _YOUNG) & (col("draw") > 1 - _YOUNG_UNPRICED)).last().over("player_id")
    is_valued = (col("draw") < _REVALUED) | ~is_last
    is_borrowed = is_last & col("player_id").is_in(deals.filter("is_loan")["player_id"].implode())
    tables = {
        "players": seasons.filter(is_last).select(
            number,
            name="player",
            date_of_birth="birth_date",
            player_code=number,
            current_club_name="team",
            last_season="year",
        ),
        "valuations": seasons.filter(is_valued, ~is_unknown).select(
            number, date=pl.date(col("year") + 1, 5, 1), market_value_in_eur="value"
        ),
        "transfers": deals.select(
            number,
            *("age", "position", "fee", "is_loan"),
            player_name="player",
            season="year",
            window=pl.lit("summer"),
            movement=pl.lit("in"),
            league="competition",
            club="team",
            dealing_club="from_team",
            market_value="value",
        ),
        # As in most real sources, the end of a loan is given as the end of his contract.
        "wages": seasons.select(
            "player_id",
            "season",
            "wage",
            contract_until=pl.when(is_borrowed).then(pl.date(col("year") + 1, 6, 30)),
        ),
    }
    paths = [folder / f"made-up {name}.csv" for name, table in tables.items() if table.height]
    for path, table in zip(paths, filter(len, tables.values()), strict=True):
        table.write_csv(path)
    return paths


def _seasons(league: League) -> pl.DataFrame:
    people = league.true_players().select("player_id", "player", "position", "birth_date")
    rows = league.true_seasons().join(people, "player_id", maintain_order="left")
    year = col("season").str.head(4).cast(pl.Int32)
    age = (pl.date(year + 1, 6, 30) - col("birth_date")).dt.total_days() // 365.25
    return rows.with_columns(year=year, age=age.cast(pl.Int32))
