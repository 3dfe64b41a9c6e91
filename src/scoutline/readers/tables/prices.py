"""The files that `link` takes: Transfermarkt's players and valuations, corrected links, and own sheets."""

from collections.abc import Callable
from typing import Literal

import polars as pl

from scoutline.domain.currency import current
from scoutline.domain.errors import InputError
from scoutline.domain.nations import nation_code
from scoutline.domain.notices import joined
from scoutline.domain.seasons import parse_season
from scoutline.domain.series import each
from scoutline.domain.text import format_money
from scoutline.readers.grids import Grid, peek_header, read_grid
from scoutline.readers.sources import Source
from scoutline.readers.tables.fields import HEADER_WORDS, Fields, field_rules
from scoutline.readers.tables.guessing.people import with_player_column
from scoutline.readers.tables.layout import ColumnRule, Layout, name_key, named_columns
from scoutline.readers.tables.money import header_words, money_role
from scoutline.readers.tables.positions import read_positions

Kind = Literal["players", "valuations", "corrections", "sheet"]
_PRICE_ROLES = ("value", "wage", "contract")
_OTHER_TABLES = {"transferdate", "gameid", "clubcode", "competitioncode"}
_DATE_NAMES = ("date", "valuedate", "valuationdate", "asof")
# Outside these, a column is in other units than its header says.
_LOWEST_VALUE, _HIGHEST_WAGE = 1e3, 5e6


def transfermarkt_table(header: set[str]) -> Kind | None:
    if {"playerid", "dateofbirth"} <= header and header & {
        "countryofcitizenship",
        "playercode",
        "subposition",
    }:
        return "players"
    has_values = {"playerid", "date"} <= header and header & {"marketvalueineur", "marketvalue"}
    return "valuations" if has_values and not header & _OTHER_TABLES else None


def is_a_sheet(source: Source) -> bool:
    """A table that is none of those in a Transfermarkt download."""
    header = peek_header(source)
    return bool(header) and not header & _OTHER_TABLES


def read_prices(source: Source, notes: list[str]) -> tuple[Kind, pl.DataFrame] | None:
    """None for a table that is none of these, such as the other files of a Transfermarkt download."""
    header = peek_header(source)
    if {"playerid", "transfermarktid"} <= header:
        return "corrections", _corrections(read_grid(source, ["player_id", "transfermarkt_id"]))
    if transfermarkt_table(header) == "players":
        return "players", _players(read_grid(source, ["player_id", "name", "date_of_birth"]))
    if header & _OTHER_TABLES:
        return None
    if transfermarkt_table(header):
        grid = read_grid(source, ["player_id", "date"])
        if not grid.text("player_id").str.contains(":").any():
            return "valuations", _valuations(grid)
    if not header and source.suffix not in (".csv", ".xlsx"):
        return None
    sheet = _sheet(read_grid(source, likely=HEADER_WORDS), notes)
    return None if sheet is None else ("sheet", sheet)


def _transfermarkt_ids(grid: Grid, column: str) -> pl.Series:
    cells = grid.text(column)
    ids = cells.str.extract(r"(?:^|transfermarkt:|/spieler/)(\d{1,12})(?:\.0)?/?$").cast(pl.Int64)
    if len(wrong := (ids.is_null() & cells.is_not_null()).arg_true()):
        raise InputError(
            f"{grid.label}, row {grid.row_numbers[wrong[0]]:,}: '{cells[wrong[0]][:40]}' is not a "
            "Transfermarkt id."
        )
    return ids


def _corrections(grid: Grid) -> pl.DataFrame:
    links = {
        "player_id": grid.text("player_id"),
        "transfermarkt_id": _transfermarkt_ids(grid, "transfermarkt_id"),
    }
    return pl.DataFrame(links).drop_nulls("player_id")


def _optional(grid: Grid, name: str, read: Callable[[str], pl.Series], dtype: type[pl.DataType]) -> pl.Series:
    found = read(name) if grid.has(name) else pl.repeat(None, grid.cells.height, eager=True)
    return found.cast(dtype)


def _players(grid: Grid) -> pl.DataFrame:
    def text(name: str) -> pl.Series:
        return _optional(grid, name, grid.text, pl.String)

    def number(name: str) -> pl.Series:
        return _optional(grid, name, grid.numbers, pl.Float64).replace(0, None)

    # Some editions have the line and the position the other way round.
    fine, coarse = (each(text(name), read_positions) for name in ("sub_position", "position"))
    foot = text("foot").str.to_lowercase()
    return (
        pl.DataFrame(
            {
                "transfermarkt_id": _transfermarkt_ids(grid, "player_id"),
                "name": text("name"),
                "first_name": text("first_name"),
                "last_name": text("last_name"),
                "code": text("player_code"),
                "birth_date": grid.dates("date_of_birth"),
                "nation": each(text("country_of_citizenship"), nation_code),
                "birth_nation": each(text("country_of_birth"), nation_code),
                "position": fine.zip_with(~fine.is_in(["DF", "MF", "FW"]).fill_null(True), coarse)
                .fill_null(fine)
                .str.head(2),
                "foot": foot.set(~foot.is_in(["left", "right", "both"]).fill_null(False), None),
                "height": number("height_in_cm"),
                "club_id": number("current_club_id").cast(pl.Int64, strict=False),
                "club": text("current_club_name"),
                "last_season": number("last_season").clip(1900, 2200).cast(pl.Int32),
                "value": number("market_value_in_eur"),
                "contract_until": _optional(grid, "contract_expiration_date", grid.dates, pl.Date),
            }
        )
        .drop_nulls(["transfermarkt_id", "name"])
        .with_columns(pl.when(pl.col("height").is_between(140, 220)).then("height"))
    )


def _valuations(grid: Grid) -> pl.DataFrame:
    value = grid.numbers("market_value_in_eur" if grid.has("market_value_in_eur") else "market_value")
    valuations = {
        "transfermarkt_id": _transfermarkt_ids(grid, "player_id"),
        "date": grid.dates("date"),
        "value": value,
    }
    return pl.DataFrame(valuations).drop_nulls().filter(pl.col("value") > 0)


def _sheet(grid: Grid, notes: list[str]) -> pl.DataFrame | None:
    """A row a player, by id or name, with any of value, wage and end of contract."""
    grid, columns = named_columns(grid)
    rules = field_rules(columns)
    for column in columns:
        role = _price_role(column.name)
        if column not in rules and role and not any(rule.role == role for rule in rules.values()):
            rules[column] = ColumnRule(role)
    rules = with_player_column(grid, columns, rules)
    layout = Layout(rules, currency=current())
    if not any(map(layout.columns, _PRICE_ROLES)) or not any(
        map(layout.columns, ("player", "full_name", "id"))
    ):
        return None
    fields = Fields(grid, layout)
    people = fields.frame()
    for why in fields.refusals.values():
        raise InputError(joined([f"{grid.label},", why], kind="unread_money"))
    for role in ("value", "wage"):
        if len(negative := (people[role] < 0).arg_true()):
            raise InputError(
                f"{grid.label}, row {grid.row_numbers[negative[0]]:,}: a {role} cannot be negative."
            )
        if unread := fields.unread_rows(role, people[role]):
            cells = fields.cells(role)[0]
            raise InputError(
                f"{grid.label}, row {grid.row_numbers[unread[0]]:,}: '{cells[unread[0]][:40]}' in column "
                f"'{cells.name}' is not a number."
            )
    if (
        unread := (people["contract_until"].is_null() & fields.read("contract").is_not_null())
        .arg_true()
        .to_list()
    ):
        raise InputError(
            f"{grid.label}, row {grid.row_numbers[unread[0]]:,}: '{fields.read('contract')[unread[0]]}' is "
            "not the end of a contract. Write it as 2027-06-30 or 2027."
        )
    notes += [joined([f"{grid.label}:", remark]) for remark in grid.encoding_remarks(people["player"])]
    if layout.currency.code != "EUR":
        notes.append(f"Amounts whose cell and header name no currency are taken as {layout.currency.code}.")
    dated = next((column.label for column in columns if name_key(column.name) in _DATE_NAMES), "date")
    sheet = people.select(
        "player",
        "team",
        "birth_year",
        "contract_until",
        *(pl.when(pl.col(role) > 0).then(role) for role in ("value", "wage")),
        player_id=fields.read("id"),
        season=_seasons(grid, fields.read("season")),
        date=_optional(grid, dated, grid.dates, pl.Date),
    ).filter(pl.any_horizontal(pl.col("player", "player_id").is_not_null()))
    if (sheet["value"] < _LOWEST_VALUE).any():
        raise InputError(
            f"{grid.label}: a value of {current().from_euros(sheet.select(pl.min('value')).item()):g} "
            f"is too small to be meant. "
            "Write 15m or 15000000, or call the column 'Value (m)'."
        )
    if (sheet["wage"] > _HIGHEST_WAGE).any():
        raise InputError(
            f"{grid.label}: a wage of {format_money(sheet.select(pl.max('wage')).item())} a week is too "
            f"large "
            "to be meant. If the wages are for a year, call the column 'Annual salary'."
        )
    return sheet


def _seasons(grid: Grid, cells: pl.Series) -> pl.Series:
    try:
        return each(cells, parse_season)
    except InputError as error:
        raise InputError(f"{grid.label}: {error}") from None


def _price_role(name: str) -> str | None:
    """What a header such as `Asking price` or `Annual salary` holds."""
    words = set(header_words(name))
    is_contract = words & {"contract", "expiration", "expiry", "expires"} and not words & {
        "length",
        "start",
        "loan",
    }
    return money_role(name) or ("contract" if is_contract else None)
