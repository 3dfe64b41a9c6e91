"""
What the level is fitted to: valuations now and a year on, who picks him next, and next season's results.

No outcome here is from 2023/24 or 2024, which the accuracy page reports on. The outcomes of 2025/26 are used
only for players from half of the countries.
"""

import zlib
from dataclasses import dataclass

import numpy as np
import polars as pl
from polars import col

from scoutline.data import prices
from scoutline.data.ability import leagues_of, level_spells
from scoutline.domain.groups import group_numbers
from scoutline.domain.seasons import season_order
from scoutline.domain.series import each
from scoutline.models.ability.careers import Careers
from scoutline.models.ability.columns import Chosen
from scoutline.models.ability.evaluation import RESULT_METRICS, next_squads
from scoutline.models.ability.levels import league_scores
from scoutline.models.ability.prices import team_mates_prices
from scoutline.models.ability.qualities import CLUB, EDITION, JOBS

BIG_FIVE = ("ENG", "ESP", "GER", "ITA", "FRA")
_WELL_PRICED = 0.65


def is_fitted_on(country):
    """Half of the countries, by a checksum of their codes."""
    return zlib.crc32((country or "").encode()) % 2 == 0


def careers_of(data):
    """Those of men's league football."""
    spells = level_spells(data).filter(~col("tournament"), col("gender").ne_missing("women"))
    return Careers.of(spells, leagues_of(data))


def with_places(table, data):
    """Adds the season's `end`, and whether its league is one of the `big` five or in a `fitted` country."""
    leagues = data.competitions.select("competition", "country", "tier")
    table = table.join(leagues, on="competition", how="left", maintain_order="left")
    return table.with_columns(
        end=each(table["season"], season_order, pl.Date),
        big=(col("country").is_in(BIG_FIVE) & (col("tier") == 1)).fill_null(False),
        fitted=each(table["country"], is_fitted_on, pl.Boolean).fill_null(False),
    )


def valuation(table, linked, days):
    """Transfermarkt's last, up to so many days after each season's `end`."""
    ids = prices.links(linked).select("player_id", "transfermarkt_id")
    dated = prices.brought(linked, "valuations").filter(col("value") > 0).sort("date")
    wanted = table.select("player_id", day=col("end") + pl.duration(days=days)).with_row_index()
    found = wanted.join(ids, on="player_id", how="left").sort("day")
    found = found.join_asof(
        dated, left_on="day", right_on="date", by="transfermarkt_id", tolerance="270d", check_sortedness=False
    )
    return found.sort("index")["value"]


@dataclass
class Sample:
    """One dataset's careers, and their judges. Each judge is a table whose `row` is one of the seasons."""

    careers: Careers
    league: np.ndarray  # Of each season.
    leagues: tuple  # Of each spell.
    prices: tuple
    valuations: list  # Now, a year on, and in the export.
    picked: pl.DataFrame
    results: pl.DataFrame

    @classmethod
    def of(cls, data, linked, whole, constants, last_day):
        """`whole` holds later seasons too. Outcomes after `last_day` are left out."""
        careers = careers_of(data)
        _, table, *leagues = league_scores(careers, leagues_of(data), constants, Chosen())
        seasons = with_places(careers.seasons.with_row_index("row"), data)
        seasons = seasons.join(
            table.select("competition", league="score"), "competition", maintain_order="left"
        )
        is_export = data.present.height > 0
        # The exports' big leagues are FBref's players again.
        usable = (col("end") <= last_day) & ~(col("big") & is_export)
        judges = [
            (valuation(seasons, linked, 45), usable, 1.0),
            (valuation(seasons, linked, 410), usable & (col("end").dt.offset_by("1y") <= last_day), 1.0),
            # An export's prices are coarse and often old, but they reach the small leagues.
            (seasons["value"], ~col("big") & is_export & ((col("end") <= last_day) | col("fitted")), 0.15),
        ]
        # Half of the leagues are seen without prices, because many users have none.
        is_priced = careers.spells.select(pl.concat_str(EDITION).hash(1) % 2).to_series().to_numpy()
        return cls(
            careers,
            seasons["league"].to_numpy(),
            tuple(leagues),
            tuple(is_priced * part for part in team_mates_prices(careers.spells, constants)),
            [_priced(seasons, *judge) for judge in judges],
            _picked(seasons, whole, constants, last_day),
            next_squads(seasons, whole.spells_with(RESULT_METRICS)).filter(col("next_end") <= last_day),
        )


def _priced(seasons, values, usable, weight):
    table = seasons.with_columns(price=values.replace(0, None).log())
    covered = col("price").is_not_null().filter(col("share") >= 0.26).mean().over(EDITION) >= _WELL_PRICED
    table = table.filter(usable, covered, col("job").is_in(JOBS)).drop_nulls(["price", "age"])
    # The price of a man who hardly plays is mostly hope.
    return table.with_columns(weight=weight * (col("minutes") / 1200).clip(0.05, 1))


def _picked(seasons, whole, constants, last_day):
    """One or two years on: the strength of his club, by its league and results, and his place in it."""
    later = careers_of(whole)
    table = league_scores(later, leagues_of(whole), constants, Chosen())[1]
    clubs = later.clubs.join(table.select("competition", "score"), on="competition")
    strength = col("score") + 0.55 * (col("attack") + col("control") + col("defence"))
    after = with_places(later.seasons, whole).join(clubs.select(*CLUB, strength=strength), on=CLUB)
    after = after.filter(col("available") > 900).select(
        "player_id",
        next_club="club_id",
        next_end="end",
        years=col("time"),
        picked=col("strength") + 1.3 * (col("share") - 0.6),
    )
    pairs = seasons.filter(col("minutes") > 300).drop("years").join(after, on="player_id")
    return pairs.with_columns(col("years") - col("time"), stayed=col("next_club") == col("club_id")).filter(
        col("years").is_between(0.9, 2.6),
        (col("next_end") <= last_day) | (col("fitted") & (col("next_end").dt.year() > 2024)),
    )


def groups(table, *columns):
    return group_numbers(table, *columns) if table.height else np.zeros(0, int)
