"""From a file to its tables of players: a row a player and club, with totals."""

import re
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

import polars as pl

from scoutline.domain.errors import InputError
from scoutline.domain.nations import is_nation
from scoutline.domain.seasons import UNDATED
from scoutline.domain.text import listed, plural
from scoutline.readers.grids import Grid, read_grids
from scoutline.readers.plan import ImportOptions
from scoutline.readers.sources import Source
from scoutline.readers.tables import fbref, fifa, periods, unknown, wyscout
from scoutline.readers.tables.fields import HEADER_WORDS, Fields, each
from scoutline.readers.tables.layout import (
    Column,
    ColumnRule,
    Layout,
    is_running_number,
    name_key,
    named_columns,
)
from scoutline.readers.tables.mapping import with_own_metrics
from scoutline.readers.tables.totals import read_totals

MAX_NAMESAKES = 200

_NOT_A_PLAYER = r"(?i)^(player|((squad|opponents?|team|league|grand) )?(totals?|average)|sum|\d+ players):?$"
_UNNAMED_SHEET = re.compile(r"Search results|(Sheet|Tabelle|Hoja|Feuil|Foglio)\d")
_ID_IN_LINK = {
    "fbref": r"(?:^|/players/)([0-9a-f]{8})(?:/|$)",
    "sofifa": r"(?:/player/|player-ratings/[^/]+/)(\d+)",
}


class NotPlayersError(InputError):
    """A sound table that does not list players. Beside others that do, it is passed over."""


@dataclass
class PlayerTable:
    label: str
    layout: Layout
    rows: pl.DataFrame
    assumed: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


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
    layout = _layout(grid, columns, mapping)
    warnings = []
    if grid.cut_short:
        warnings.append("the file ends in the middle of a row, so it was cut off. That row is left out.")
        grid = replace(grid, cells=grid.cells.head(-1), row_numbers=grid.row_numbers.head(-1))
    grid = _players_only(grid, layout, warnings)
    fields = Fields(grid, layout)
    people = fields.frame()
    if not people["minutes"].count() and layout.kind == "tables":
        if layout.provider != unknown.PROVIDER:
            raise InputError(
                f"{grid.label}: there is no column of minutes played, so no rate can be worked out."
            )
        layout = replace(layout, kind="attributes")
        warnings.append("there is no column of minutes, so its numbers are compared as they stand.")
    totals, faults = read_totals(grid, layout, people)
    if not totals.width:
        raise NotPlayersError(f"{grid.label}: it has names, but no columns of numbers to compare players on.")
    table = PlayerTable(
        grid.label, layout, people.hstack(totals), warnings=[*warnings, *fields.unread(people), *faults]
    )
    table.rows = table.rows.with_columns(source_id=_ids(fields, columns))
    _place(table, fields, source, options)
    _date(table, fields, source, options)
    if layout.provider == "sofifa":
        # Some files mark a card from an earlier edition as `22 Paulinho`.
        table.rows = fifa.with_keepers_cards(table.rows).with_columns(
            pl.col("player").str.replace(r"^\d\d\s", "")
        )
    _tidy(table, columns)
    return table


def _layout(grid: Grid, columns: list[Column], mapping: dict[str, ColumnRule]) -> Layout:
    by_key = {name_key(label): rule for label, rule in mapping.items()}
    given = {c: rule for c in columns if (rule := mapping.get(c.label) or by_key.get(name_key(c.label)))}
    layout = fifa.recognise(grid, columns) or wyscout.recognise(grid, columns) or fbref.recognise(columns)
    if layout and not (layout.provider == "fbref" and _counts_are_rates(grid, layout)):
        layout = replace(
            layout, rules=layout.rules | given, unsure=tuple(c for c in layout.unsure if c not in given)
        )
    else:
        layout = Layout(unknown.PROVIDER, unknown.guess(grid, columns, given))
    if not any(map(layout.columns, ("player", "full_name", "last_name"))):
        raise NotPlayersError(
            f"{grid.label}: there is no player column. Its columns are "
            f"{listed([c.label for c in columns], 12)}. If one holds the names, call it Player, or name it "
            "in a file for --mapping."
        )
    return with_own_metrics(layout)


def _counts_are_rates(grid: Grid, layout: Layout) -> bool:
    """FBref's names over numbers that someone has divided by 90s."""
    counted = [
        c for c in layout.columns("total") if "xg" not in (key := layout.rules[c].key) and key[0] != "x"
    ]
    top = replace(grid, cells=grid.cells.head(50))
    fractional = sum((top.numbers(column.index, strict=False) % 1 > 0).any() for column in counted[:9])
    return fractional > len(counted[:9]) / 2


def _players_only(grid: Grid, layout: Layout, warnings: list[str]) -> Grid:
    """Without repeated headers, squad totals and footnotes."""
    fields = Fields(grid, layout)
    names = fields.read("player").fill_null(fields.read("full_name")).fill_null(fields.read("last_name"))
    filled = grid.cells.select(
        pl.sum_horizontal(pl.nth(range(min(grid.cells.width, 12))).is_not_null())
    ).to_series()
    headers = [column.name for column in layout.columns("player")]
    wanted = (~names.str.contains(_NOT_A_PLAYER) & ~names.is_in(headers) & (filled > 1)).fill_null(False)
    nameless = names.is_null() & fields.number("age").is_not_null()
    if nameless.any():
        first = grid.row_numbers.filter(nameless)[0]
        warnings.append(
            f"{plural(int(nameless.sum()), 'row')} with no name left out, the first at row {first:,}."
        )
    if not wanted.any():
        raise NotPlayersError(f"{grid.label}: there are no players' names below the header.")
    if wanted.all():
        return grid
    return replace(grid, cells=grid.cells.filter(wanted), row_numbers=grid.row_numbers.filter(wanted))


def _ids(fields: Fields, columns: list[Column]) -> pl.Series:
    provider = fields.layout.provider
    ids = fields.read("id", lambda cells: cells.str.replace(r"\.0$", ""))
    if provider != unknown.PROVIDER and is_running_number(ids):
        ids = ids.clear(len(ids))
    if provider == "fbref":
        ids = ids.str.extract(_ID_IN_LINK[provider])
    if pattern := _ID_IN_LINK.get(provider):
        unnamed = [fields.grid.text(column.index) for column in columns if not column.name and column.index]
        for cells in [*fields.cells("url"), *unnamed]:
            if ids.has_nulls():
                ids = ids.fill_null(cells.str.extract(pattern))
    return ids


def _place(table: PlayerTable, fields: Fields, source: Source, options: ImportOptions) -> None:
    """Add the competition, and what follows from it."""
    provider = table.layout.provider
    stated = fields.read("competition", lambda cells: each(cells, periods.competition_name))
    if options.competition:
        stated = stated.fill_null(options.competition)
    competition, default = stated, None
    if provider == "fbref":
        default = periods.league_named_in(f"{source.name} {fields.grid.title}")
    elif provider != "sofifa":
        is_one_of_many = fields.grid.label != source.label and not _UNNAMED_SHEET.match(fields.grid.title)
        default = (
            fields.grid.title
            if is_one_of_many and fields.grid.title
            else periods.name_without_season(source.name)
        )
    if not stated.count() and default:
        competition = stated.fill_null(default)
        table.assumed.append(f"competition '{default}' from its name (change it with --competition)")
    teams = table.rows["team"].drop_nulls().unique()
    between_nations = not stated.count() and len(teams) >= 8 and all(map(is_nation, teams))
    gender = fields.read("gender", lambda cells: each(cells, periods.gender_of))
    by_name = periods.gender_of(source.name)
    if by_name == "men":
        gender = gender.fill_null(each(competition, periods.gender_of))
    table.rows = table.rows.with_columns(
        competition=competition,
        competition_stated=stated.is_not_null(),
        tournament=each(competition, periods.is_tournament, pl.Boolean).fill_null(False) | between_nations,
        gender=gender.fill_null(by_name),
    )


def _date(table: PlayerTable, fields: Fields, source: Source, options: ImportOptions) -> None:
    """Add the season: the table's own, else the option, else what its name or its ages give away."""
    grid, provider = fields.grid, table.layout.provider
    role = "season_end" if fields.cells("season_end") else "season"
    cells = fields.read(role)
    seasons = periods.read_seasons(
        cells, table.rows["competition"], role == "season_end", provider == "fbref", grid.label
    )
    if provider == "sofifa" and not seasons.count():
        editions = fifa.editions(fields, source.name)
        if editions.count() and (not options.season or editions.n_unique() > 1):
            seasons = editions
            table.assumed.append("the season from the game's edition")
    season = options.season
    if not season and seasons.has_nulls():
        folder = PurePosixPath(source.label).parent.name
        titles = " ".join([grid.title, *(cell for row in grid.above for cell in row)])
        clues = {
            "its name": periods.season_in(source.name),
            "its title": periods.season_in(titles),
            "its folder's name": periods.season_in(folder),
            "the players' ages": periods.season_from_ages(table.rows["birth_year"], fields.cells("age")),
            "the year in its name": periods.year_in(source.name),
        }
        clue, season = next(((clue, found) for clue, found in clues.items() if found), ("", UNDATED))
        if clue:
            table.assumed.append(f"season {season} from {clue} (change it with --season)")
    table.rows = table.rows.with_columns(season=seasons.fill_null(season or UNDATED))


def _tidy(table: PlayerTable, columns: list[Column]) -> None:
    """Drop rows that count nothing or count it twice, and say what was odd about the table."""
    rows, layout = table.rows, table.layout
    if layout.provider == "wyscout" and rows.height == wyscout.ROW_LIMIT:
        table.warnings.append(
            f"it has exactly {wyscout.ROW_LIMIT} rows, Wyscout's limit, so the export was probably cut off. "
            "Export the search in parts, by position or age, and import them all."
        )
    if unmapped := [column.label for column in columns if column not in layout.rules and column.name]:
        table.warnings.append(
            f"{plural(len(unmapped), 'column is', 'columns are')} not mapped to a metric and left out: "
            f"{listed(unmapped)}. To keep one, name it in a file for --mapping."
        )
    if unsure := [f"{column.label} as {layout.rules[column].key}" for column in layout.unsure]:
        table.warnings.append(
            f"FBref has several columns of these names. Taken: {listed(unsure)}. --mapping can change that."
        )
    rows = rows.filter((pl.col("matches") != 0).fill_null(True) | (pl.col("minutes") > 0))
    if all(
        layout.metric(rule.key).group == "goalkeeping"
        for rule in layout.rules.values()
        if rule.key not in ("", "starts")
    ):
        # A keepers' table lists the outfield men who went in goal, with their minutes there alone.
        rows = rows.filter(pl.col("positions").str.contains("GK").fill_null(True))
    who = ["player", "team", "season", "competition", "source_id"]
    if layout.provider == "sofifa" and not rows["source_id"].has_nulls():
        # A file of ratings may hold every update of an edition, the latest first.
        rows = rows.unique(["source_id", "season"], keep="first", maintain_order=True)
    if rows.select(who).is_duplicated().any():
        # Two cards of one man differ in their ratings. Two rows of statistics that differ are two men.
        same = [*who, "nation", "age", "height"] if layout.provider == "sofifa" else None
        distinct = rows.unique(same, keep="first", maintain_order=True)
        if repeats := rows.height - distinct.height:
            table.warnings.append(
                f"{plural(repeats, 'row repeats', 'rows repeat')} another, and counted once."
            )
        rows = distinct
        if rows.height > max(2 * rows.n_unique(who), 10):
            raise NotPlayersError(
                f"{table.label}: it has many rows for each player, as a table of matches does. "
                "Add them up to one row for each player, club and season."
            )
    if (rows.group_by("player", "season").len()["len"] > MAX_NAMESAKES).any():
        raise NotPlayersError(
            f"{table.label}: more than {MAX_NAMESAKES} rows share a name. Is that the player column?"
        )
    table.rows = rows
