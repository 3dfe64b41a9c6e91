"""Transfermarkt's players, valuations and transfers, as the open collections of them are laid out."""

from collections.abc import Callable
from typing import Literal

import polars as pl

from scoutline.domain.errors import InputError
from scoutline.domain.nations import nation_code
from scoutline.domain.seasons import parse_season
from scoutline.domain.series import each, repeated
from scoutline.readers.grids import Grid, read_grid
from scoutline.readers.grids.values import identifiers
from scoutline.readers.sources import Source
from scoutline.readers.tables import cell
from scoutline.readers.tables.positions import read_positions

Table = Literal["players", "valuations", "transfers", "other"]
_BY_WINDOW = ["season", "club", "window", "movement", "player_id", "dealing_club", "fee"]
_BY_DATE = ["player_id", "transfer_date", "transfer_fee"]
_OF_OTHER_TABLES = {
    "gameid",
    "clubcode",
    "competitioncode",
    "nationalteamid",
    "totalmarketvalue",
    "totalclubs",
}
_NO_CLUB = ["without club", "retired", "career break", "unknown", "disqualification", "ban", "---"]


def table_with(header: set[str]) -> Table | None:
    """`other` is a table of the same download that Scoutline has no use for, such as its games."""
    if {"playerid", "dateofbirth"} <= header and header & {
        "countryofcitizenship",
        "playercode",
        "subposition",
    }:
        return "players"
    if {"playerid", "transferdate", "transferfee"} <= header or {"movement", "dealingclub"} <= header:
        return "transfers"
    if header & _OF_OTHER_TABLES:
        return "other"
    has_values = {"playerid", "date"} <= header and header & {"marketvalueineur", "marketvalue"}
    return "valuations" if has_values else None


def ids(grid: Grid, column: str) -> pl.Series:
    """From a number, or the address of a player's page."""
    cells = grid.text(column)
    found = identifiers(cells).str.extract(r"(?:^|transfermarkt:|/spieler/)(\d{1,12})/?$").cast(pl.Int64)
    return grid.checked(cells, found, "a Transfermarkt id")


def _optional(grid: Grid, name: str, read: Callable[[str], pl.Series], dtype: type[pl.DataType]) -> pl.Series:
    return read(name).cast(dtype) if grid.has(name) else repeated(None, grid.cells.height, dtype)


def _text(grid: Grid, name: str) -> pl.Series:
    return _optional(grid, name, grid.text, pl.String)


def _positive(grid: Grid, name: str) -> pl.Series:
    """Transfermarkt writes 0 for a height or a value that it does not know."""
    return _optional(grid, name, grid.numbers, pl.Float64).replace(0, None)


def read_players(source: Source) -> pl.DataFrame:
    grid = read_grid(source, ["player_id", "name", "date_of_birth"])
    # Some editions have the line and the position the other way round.
    fine, coarse = (each(_text(grid, name), read_positions) for name in ("sub_position", "position"))
    return (
        pl.DataFrame(
            {
                "transfermarkt_id": ids(grid, "player_id"),
                "name": _text(grid, "name"),
                "first_name": _text(grid, "first_name"),
                "last_name": _text(grid, "last_name"),
                "code": _text(grid, "player_code"),
                "birth_date": grid.dates("date_of_birth"),
                "nation": each(_text(grid, "country_of_citizenship"), nation_code),
                "birth_nation": each(_text(grid, "country_of_birth"), nation_code),
                "position": fine.zip_with(~fine.is_in(["DF", "MF", "FW"]).fill_null(True), coarse)
                .fill_null(fine)
                .str.head(2),
                "foot": each(_text(grid, "foot"), cell.foot),
                "height": _positive(grid, "height_in_cm"),
                "club_id": _positive(grid, "current_club_id").cast(pl.Int64, strict=False),
                "club": _text(grid, "current_club_name"),
                "last_season": _positive(grid, "last_season").clip(1900, 2200).cast(pl.Int32),
                "value": _positive(grid, "market_value_in_eur"),
                "contract_until": _optional(grid, "contract_expiration_date", grid.dates, pl.Date),
            }
        )
        .drop_nulls(["transfermarkt_id", "name"])
        .with_columns(pl.when(pl.col("height").is_between(140, 220)).then("height"))
    )


def read_valuations(grid: Grid) -> pl.DataFrame:
    value = grid.numbers("market_value_in_eur" if grid.has("market_value_in_eur") else "market_value")
    valuations = {"transfermarkt_id": ids(grid, "player_id"), "date": grid.dates("date"), "value": value}
    return pl.DataFrame(valuations).drop_nulls().filter(pl.col("value") > 0)


def read_transfers(source: Source, header: set[str]) -> pl.DataFrame:
    """
    One row for each move as it is listed, so a move between two listed clubs has two. `is_loan` is null
    in the layout that does not say.
    """
    by_window = "dealingclub" in header
    grid = read_grid(source, _BY_WINDOW if by_window else _BY_DATE)
    fees = grid.numbers("fee" if by_window else "transfer_fee")
    moves = (_by_window(grid) if by_window else _by_date(grid)).with_columns(
        transfermarkt_id=ids(grid, "player_id"),
        player=_text(grid, "player_name"),
        age=_positive(grid, "age").cast(pl.Int32, strict=False),
        position=each(_text(grid, "position"), read_positions).str.head(2),
        nation=each(_text(grid, "nationality"), nation_code),
        fee=grid.checked(grid.text(fees.name), fees.set(fees < 0, None), "a fee").round(),
        value=_positive(grid, "market_value" if by_window else "market_value_in_eur").round(),
    )
    clubs = (pl.col(name) for name in ("from_club", "to_club"))
    return moves.drop_nulls(["transfermarkt_id", "date"]).with_columns(
        pl.when(~club.str.to_lowercase().is_in(_NO_CLUB)).then(club) for club in clubs
    )


def _by_date(grid: Grid) -> pl.DataFrame:
    clubs = {f"{side}_club": _text(grid, f"{side}_club_name") for side in ("from", "to")}
    return pl.DataFrame({"date": grid.dates("transfer_date"), **clubs}).with_columns(
        *(pl.lit(None, pl.String).alias(f"{s}_{of}") for s in ("from", "to") for of in ("league", "country")),
        is_loan=pl.lit(None, pl.Boolean),
        is_arrival=pl.lit(None, pl.Boolean),
    )


def _by_window(grid: Grid) -> pl.DataFrame:
    """Each club's arrivals and departures. A move is dated to the first day of its window."""

    def choice(name: str, yes: list[str], no: list[str]) -> pl.Series:
        cells, meanings = _text(grid, name), dict.fromkeys(yes, True) | dict.fromkeys(no, False)
        said = each(cells, lambda text: meanings.get(text.lower().partition(".")[0]), pl.Boolean)
        return grid.checked(cells, said, f"{yes[0]} or {no[0]}")

    def first_year(text: str) -> int | None:
        try:
            return int(parse_season(text)[:4])
        except (InputError, ValueError):
            return None

    years = grid.numbers("season", strict=False).cast(pl.Int32, strict=False)
    years = years.set(~years.is_between(1900, 2200), None).fill_null(
        each(grid.text("season"), first_year, pl.Int32)
    )
    listed = pl.DataFrame(
        {
            "year": grid.checked(grid.text("season"), years, "a season"),
            "is_winter": choice("window", ["winter"], ["summer"]),
            "is_arrival": choice("movement", ["in"], ["out"]),
            "is_loan": choice("is_loan", ["1", "true", "yes"], ["0", "false", "no"]).fill_null(False),
            **{name: _text(grid, name) for name in ("club", "league", "dealing_club")},
            "dealing_country": each(_text(grid, "dealing_country"), nation_code),
        }
    )
    arrives, winter = pl.col("is_arrival"), pl.col("is_winter").cast(pl.Int32)
    return listed.select(
        date=pl.date(pl.col("year") + winter, 7 - 6 * winter, 1),
        from_club=pl.when(arrives).then("dealing_club").otherwise("club"),
        to_club=pl.when(arrives).then("club").otherwise("dealing_club"),
        from_league=pl.when(~arrives).then("league"),
        from_country=pl.when(arrives).then("dealing_country"),
        to_league=pl.when(arrives).then("league"),
        to_country=pl.when(~arrives).then("dealing_country"),
        is_loan="is_loan",
        is_arrival="is_arrival",
    )
