"""The files that `link` takes: Transfermarkt's tables, corrected links, and own sheets."""

from typing import Literal

import polars as pl

from scoutline.domain.currency import current
from scoutline.domain.errors import InputError
from scoutline.domain.notices import joined
from scoutline.domain.seasons import parse_season
from scoutline.domain.series import each
from scoutline.domain.text import format_money
from scoutline.readers.grids import Grid, peek_header, read_grid
from scoutline.readers.sources import Source
from scoutline.readers.tables import transfermarkt
from scoutline.readers.tables.fields import HEADER_WORDS, NOT_A_PLAYER, Fields, field_rules
from scoutline.readers.tables.guessing.people import with_player_column
from scoutline.readers.tables.layout import ColumnRule, Layout, name_key, named_columns
from scoutline.readers.tables.money import header_words, money_role

Kind = Literal["players", "valuations", "transfers", "corrections", "sheet"]
_PRICE_ROLES = ("value", "wage", "contract")
_DATE_NAMES = ("date", "valuedate", "valuationdate", "asof")
# Outside these, a column is in other units than its header says.
_LOWEST_VALUE, _HIGHEST_VALUE, _HIGHEST_WAGE = 1e3, 500e6, 5e6


def is_a_sheet(source: Source) -> bool:
    """A table that is none of those in a Transfermarkt download."""
    header = peek_header(source)
    return bool(header) and not transfermarkt.table_with(header)


def read_prices(source: Source, notes: list[str]) -> tuple[Kind, pl.DataFrame] | None:
    """None for a table that is none of these, such as the other files of a Transfermarkt download."""
    header = peek_header(source)
    table = transfermarkt.table_with(header)
    if {"playerid", "transfermarktid"} <= header:
        return "corrections", _corrections(read_grid(source, ["player_id", "transfermarkt_id"]))
    if table == "players":
        return table, transfermarkt.read_players(source)
    if table == "transfers":
        return table, transfermarkt.read_transfers(source, header)
    if table == "valuations":
        grid = read_grid(source, ["player_id", "date"])
        if not grid.text("player_id").str.contains(":").any():
            return table, transfermarkt.read_valuations(grid)
    if table == "other" or (not header and source.suffix not in (".csv", ".xlsx")):
        return None
    sheet = _sheet(read_grid(source, likely=HEADER_WORDS), notes)
    return None if sheet is None else ("sheet", sheet)


def _corrections(grid: Grid) -> pl.DataFrame:
    links = {
        "player_id": grid.text("player_id"),
        "transfermarkt_id": transfermarkt.ids(grid, "transfermarkt_id"),
    }
    return pl.DataFrame(links).drop_nulls("player_id")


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
    grid = grid.only(~Fields(grid, layout).read("player").str.contains(NOT_A_PLAYER).fill_null(False))
    fields = Fields(grid, layout)
    people = fields.frame()
    for why in fields.refusals.values():
        raise InputError(joined([f"{grid.label},", why], kind="unread_money"))
    for role in ("value", "wage"):
        if len(negative := (people[role] < 0).arg_true()):
            raise InputError(
                f"{grid.label}, row {grid.row_numbers[negative[0]]:,}: a {role} cannot be negative."
            )
        if unread := fields.unread_rows(role, people[role]).tolist():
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
        date=grid.dates(dated) if grid.has(dated) else pl.lit(None, pl.Date),
    ).filter(pl.any_horizontal(pl.col("player", "player_id").is_not_null()))
    if (sheet["value"] < _LOWEST_VALUE).any():
        raise InputError(
            f"{grid.label}: a value of {current().from_euros(sheet.select(pl.min('value')).item()):g} "
            f"is too small to be meant. "
            "Write 15m or 15000000, or call the column 'Value (m)'."
        )
    if len(too_high := (people["value"] > _HIGHEST_VALUE).arg_true()):
        raise InputError(
            f"{grid.label}, row {grid.row_numbers[too_high[0]]:,}: a value of "
            f"{format_money(people['value'][too_high[0]])} is too large to be meant. Check the unit of the "
            "whole column, and write values as 15m or 15000000."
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
