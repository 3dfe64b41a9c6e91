"""From a file to its tables of players: a row a player and club, with totals."""

import re
from dataclasses import replace
from itertools import islice

import polars as pl

from scoutline.domain.errors import InputError
from scoutline.domain.notices import Notice
from scoutline.domain.series import each, first_known, otherwise, with_series
from scoutline.domain.text import listed, plural
from scoutline.readers.grids import Grid, read_grids
from scoutline.readers.plan import ImportOptions
from scoutline.readers.sources import Source
from scoutline.readers.tables.fields import HEADER_WORDS, Fields
from scoutline.readers.tables.formats import FORMATS
from scoutline.readers.tables.formats.base import Format, Given
from scoutline.readers.tables.formats.unknown import Unknown
from scoutline.readers.tables.labels import PlayerTable as PlayerTable
from scoutline.readers.tables.labels import label_rows
from scoutline.readers.tables.layout import (
    Column,
    ColumnRule,
    Layout,
    name_key,
    named_columns,
)
from scoutline.readers.tables.main_position import with_main_position
from scoutline.readers.tables.mapping import with_own_metrics
from scoutline.readers.tables.totals import read_totals, refuse_rival_columns

MAX_NAMESAKES = 200

_NOT_A_PLAYER = re.compile(
    r"(?i)(player|((squad|opponents?|team|league|grand) )?(totals?|average)|sum|\d+ players):?"
)


class NotPlayersError(InputError):
    """A sound table that does not list players. Beside others that do, it is passed over."""


def read_tables(source: Source, options: ImportOptions, mapping: dict[str, ColumnRule]) -> list[PlayerTable]:
    tables, refusals = [], []
    for grid in read_grids(source, HEADER_WORDS):
        try:
            tables.append(_read(grid, source, options, mapping))
        except NotPlayersError as refusal:
            refusals.append(refusal)
    if not tables:
        raise refusals[0] if refusals else NotPlayersError(f"{source.label}: there is no table in it.")
    return tables


def _read(grid: Grid, source: Source, options: ImportOptions, mapping: dict[str, ColumnRule]) -> PlayerTable:
    grid, columns = named_columns(grid)
    by_key = {name_key(label): rule for label, rule in mapping.items()}
    given = {c: rule for c in columns if (rule := mapping.get(c.label) or by_key.get(name_key(c.label)))}
    form, layout = _layout(grid, columns, given)
    # Providers price in euros. A club's own table is in the club's money.
    layout = replace(
        layout, currency=replace(options.currency, code="EUR") if form.known else options.currency
    )
    warnings = []
    if grid.cut_short:
        warnings.append("the file ends in the middle of a row, so it was cut off. That row is left out.")
        grid = replace(grid, cells=grid.cells.head(-1), row_numbers=grid.row_numbers.head(-1))
    grid = form.cleaned(_players_only(grid, layout, warnings), layout)
    fields = Fields(grid, layout)
    people = fields.frame()
    warnings += grid.encoding_remarks(people["player"])
    if not people["minutes"].count() and layout.kind == "tables":
        if form.known:
            raise InputError(
                f"{grid.label}: there is no column of minutes played, so no rate can be worked out."
            )
        layout = replace(layout, kind="attributes")
        warnings.append("there is no column of minutes, so its numbers are compared as they stand.")
    refuse_rival_columns(grid, layout, people, given)
    totals, faults = read_totals(grid, layout, people)
    if not totals.width:
        text = "{file}: it has names, but no columns of numbers to compare players on."
        text += " To attach its prices to a dataset, use {command:link}." * bool(layout.columns("value"))
        raise NotPlayersError(Notice("no_numbers", text, file=grid.label))
    table = PlayerTable(
        grid.label, form, layout, people.hstack(totals), warnings=[*warnings, *fields.unread(people), *faults]
    )
    table.rows = with_series(table.rows, source_id=_ids(form, fields, columns))
    label_rows(table, fields, source, options)
    _tidy(table, fields, columns)
    return table


def _layout(grid: Grid, columns: list[Column], given: Given) -> tuple[Format, Layout]:
    form, layout = next((f, found) for f in FORMATS if (found := f.recognise(grid, columns, given)))
    if form.known:
        unsure = tuple(column for column in layout.unsure if column not in given)
        layout = replace(layout, rules=layout.rules | given, unsure=unsure)
        if typed := [column for column, rule in given.items() if not rule.role]:
            guess = Unknown().recognise(grid, columns, layout.rules)
            rules = layout.rules | {column: guess.rules[column] for column in typed}
            layout = replace(layout, rules=rules, unsure=(*unsure, *(c for c in guess.unsure if c in typed)))
    if not any(map(layout.columns, ("player", "full_name", "last_name"))):
        text = (
            "{file}: there is no player column. Its columns are {columns}. If one holds the names, call it "
            "Player, or name it in {option:mapping}."
        )
        labels = listed([column.label for column in columns], 12)
        raise NotPlayersError(Notice("no_player_column", text, file=grid.label, columns=labels))
    return form, with_own_metrics(layout)


def _players_only(grid: Grid, layout: Layout, warnings: list[str]) -> Grid:
    """Without repeated headers, squad totals and footnotes."""
    fields = Fields(grid, layout)
    names = first_known(*map(fields.read, ("player", "full_name", "last_name")))
    headers = [column.name for column in layout.columns("player")]
    wanted = each(names, lambda name: name not in headers and not _NOT_A_PLAYER.fullmatch(name), pl.Boolean)
    wanted = otherwise(wanted, False)
    whole_columns = (n for n in range(grid.cells.width) if not grid.cells.to_series(n).has_nulls())
    if len(list(islice(whole_columns, 2))) < 2:
        wanted &= grid.cells.select(pl.sum_horizontal(pl.all().is_not_null()) > 1).to_series()
    if names.has_nulls() and (nameless := names.is_null() & fields.number("age").is_not_null()).any():
        first = grid.row_numbers.filter(nameless)[0]
        warnings.append(
            f"{plural(int(nameless.sum()), 'row')} with no name left out, the first at row {first:,}."
        )
    if not wanted.any():
        raise NotPlayersError(f"{grid.label}: there are no players' names below the header.")
    if wanted.all():
        return grid
    return replace(grid, cells=grid.cells.filter(wanted), row_numbers=grid.row_numbers.filter(wanted))


def _ids(form: Format, fields: Fields, columns: list[Column]) -> pl.Series:
    ids = form.ids(fields)
    if pattern := form.id_in_link:
        unnamed = [fields.grid.text(column.index) for column in columns if not column.name and column.index]
        for cells in [*fields.cells("url"), *unnamed]:
            if ids.has_nulls():
                ids = ids.fill_null(cells.str.extract(pattern))
    return ids


def _tidy(table: PlayerTable, fields: Fields, columns: list[Column]) -> None:
    """Drop rows that count nothing or count it twice, and say what was odd about the table."""
    layout = table.layout
    table.warnings += table.format.remarks(table.rows)
    if unmapped := [column.label for column in columns if column not in layout.rules and column.name]:
        text = "{count} not mapped to a metric and left out: {columns}. To keep one, use {option:mapping}."
        count = plural(len(unmapped), "column is", "columns are")
        table.warnings.append(Notice("unmapped_columns", text, count=count, columns=listed(unmapped)))
    if table.format.known and layout.unsure:
        unsure = [f"{column.label} as {layout.rules[column].key}" for column in layout.unsure]
        text = "{name} has several columns of these names. Taken: {taken}. {option:mapping} can change that."
        table.warnings.append(Notice("unsure_columns", text, name=table.format.name, taken=listed(unsure)))
    rows = table.format.finish(table.rows, fields)
    if layout.unordered_positions:
        rows = with_main_position(rows, layout)
    if (rows["matches"] == 0).any():
        rows = rows.filter((pl.col("matches") != 0).fill_null(True) | (pl.col("minutes") > 0))
    if all(
        layout.metric(rule.key).group == "goalkeeping"
        for rule in layout.rules.values()
        if rule.key not in ("", "starts")
    ):
        # A keepers' table lists the outfield men who went in goal, with their minutes there alone.
        rows = rows.filter(pl.col("positions").str.contains("GK").fill_null(True))
    who = ["player", "team", "season", "competition", "source_id"]
    if rows[who].is_duplicated().any():
        telling = table.format.telling_columns
        # With nothing but a name to go by, only rows that agree on everything are one man's.
        same = [*who, *telling] if telling and any(rows[n].count() for n in (*telling, "source_id")) else None
        distinct = rows.unique(same, keep="first", maintain_order=True)
        if repeats := rows.height - distinct.height:
            count = plural(repeats, "row repeats", "rows repeat")
            table.warnings.append(Notice("repeated_rows", "{count} another, and counted once.", count=count))
        rows = distinct
        if rows.height > max(2 * rows.n_unique(who), 10):
            raise NotPlayersError(
                f"{table.label}: it has many rows for each player, as a table of matches does. "
                "Add them up to one row for each player, club and season."
            )
    repeats = rows.height - rows["player"].n_unique()
    if repeats >= MAX_NAMESAKES and (rows.group_by("player", "season").len()["len"] > MAX_NAMESAKES).any():
        raise NotPlayersError(
            f"{table.label}: more than {MAX_NAMESAKES} rows share a name. Is that the player column?"
        )
    table.rows = rows
