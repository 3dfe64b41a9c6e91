"""From files to their tables of players: a row a player and club, with totals."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np
import polars as pl

from scoutline.domain.errors import InputError
from scoutline.domain.notices import Notice, joined
from scoutline.domain.series import each, first_known, otherwise, with_series
from scoutline.domain.text import listed
from scoutline.readers.grids import Grid, read_grids, stacks
from scoutline.readers.plan import ImportOptions
from scoutline.readers.sources import Source
from scoutline.readers.tables import checks
from scoutline.readers.tables.fields import HEADER_WORDS, NOT_A_PLAYER, Fields
from scoutline.readers.tables.formats import FORMATS
from scoutline.readers.tables.formats.base import Format, Given
from scoutline.readers.tables.formats.unknown import Unknown
from scoutline.readers.tables.labels import PlayerTable as PlayerTable
from scoutline.readers.tables.labels import label_rows
from scoutline.readers.tables.layout import FORMS, Column, ColumnRule, Layout, name_key, named_columns
from scoutline.readers.tables.mapping import with_own_metrics
from scoutline.readers.tables.tidying import NotPlayersError as NotPlayersError
from scoutline.readers.tables.tidying import tidy
from scoutline.readers.tables.totals import as_they_stand, read_totals, refuse_rival_columns

Mapping = dict[str, ColumnRule]
_STACK_BYTES = 12_000_000  # Large enough to be quick, and small enough to stay in the processor's caches.
_LEAGUE_AND_SEASON = re.compile(r"(.+?)(?: [-–|] (\d{4})|[-– |]+((?:20)?\d\d[-/](?:20)?\d\d))")


def read_each(
    sources: list[Source], options: ImportOptions, mapping: Mapping
) -> Iterator[tuple[Source, list[PlayerTable] | NotPlayersError]]:
    """Each file with its tables, or with the reason why it has none. Files of one layout come together."""
    for first, *others in stacks.alike(sources):
        found, model = _read_singly(first, options, mapping)
        yield first, found
        for batch in _batches(others):
            tables = _read_together(batch, *model, options, mapping) if model else None
            for number, source in enumerate(batch):
                yield source, [tables[number]] if tables else _read_singly(source, options, mapping)[0]


def _batches(sources: list[Source]) -> Iterator[list[Source]]:
    batches = np.cumsum([source.size for source in sources]) // _STACK_BYTES
    return ([sources[place] for place in np.flatnonzero(batches == batch)] for batch in np.unique(batches))


def _read_singly(
    source: Source, options: ImportOptions, mapping: Mapping
) -> tuple[list[PlayerTable] | NotPlayersError, tuple[Grid, list[Column], Layout] | None]:
    """Its tables, and what is needed to read others like it, if its format allows that."""
    tables, refusals, model = [], [], None
    for written in (grids := read_grids(source, HEADER_WORDS)):
        grid, columns = named_columns(written)
        try:
            tables += _read(grid, columns, [source], options, mapping)
        except NotPlayersError as refusal:
            refusals.append(refusal)
        else:
            model = (grid, columns, tables[0].layout) if len(grids) == 1 and tables[0].format.stacks else None
    if tables:
        return tables, model
    return refusals[0] if refusals else NotPlayersError(f"{source.label}: there is no table in it."), None


def _read_together(
    sources: list[Source],
    model: Grid,
    columns: list[Column],
    layout: Layout,
    options: ImportOptions,
    mapping: Mapping,
) -> list[PlayerTable] | None:
    """None if there is anything to ask or refuse: read singly, the file in question gets named."""
    numeric = {column.index for form in FORMS for column in layout.columns(form)}
    try:
        grid = stacks.read_stack(model, numeric, sources)
        return _read(grid, columns, sources, options, mapping) if grid else None
    except InputError:
        return None


def _read(
    grid: Grid, columns: list[Column], sources: list[Source], options: ImportOptions, mapping: Mapping
) -> list[PlayerTable]:
    """A table for each of the files in the grid."""
    by_key = {name_key(label): rule for label, rule in mapping.items()}
    given = {c: rule for c in columns if (rule := mapping.get(c.label) or by_key.get(name_key(c.label)))}
    form, layout = _layout(grid, columns, given)
    # Providers price in euros. A club's own table is in the club's money.
    layout = replace(
        layout, currency=replace(options.currency, code="EUR") if form.known else options.currency
    )
    grid.refuse_if_cut_short()
    grid, nameless = _players_only(grid, layout)
    grid, layout = _with_season_apart(form.cleaned(grid, layout), layout)
    fields = Fields(grid, layout)
    people = fields.frame()
    layout, warnings = _comparable(grid, form, layout, people)
    if len(sources) > 1 and (fields.refusals or nameless):
        raise InputError("One of the files needs a remark of its own.")
    refuse_rival_columns(grid, layout, people, given)
    totals, faults = read_totals(grid, layout, people)
    if not totals.width:
        text = "{file}: it has names, but no columns of numbers to compare players on."
        text += " To attach its prices to a dataset, use {command:link}." * bool(layout.columns("value"))
        raise NotPlayersError(Notice("no_numbers", text, file=grid.label))
    faults = [*fields.faults(people), *faults]
    unread_money = (
        joined([why, "It is left unknown."], kind="unread_money") for why in fields.refusals.values()
    )
    warnings += [*nameless, *grid.encoding_remarks(people["player"]), *unread_money]
    rows = with_series(form.converted(people.hstack(totals), fields), source_id=_ids(form, fields, columns))
    tables = []
    for source, (part, places) in zip(sources, grid.by_file([s.label for s in sources]), strict=True):
        own = Fields(part, layout)
        its_rows = rows.slice(places.start, len(places))
        remarks = [*warnings, *checks.about_faults(faults, grid.row_numbers, places)]
        tables.append(table := PlayerTable(part.label, form, layout, its_rows, warnings=remarks))
        label_rows(table, own, source, options)
        tidy(table, own, columns)
    return tables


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


def _comparable(grid: Grid, form: Format, layout: Layout, people: pl.DataFrame) -> tuple[Layout, list[str]]:
    """A layout in which no column is lost for want of another, and warnings about what that changed."""
    if not people["minutes"].count() and layout.kind == "tables":
        if form.known:
            raise InputError(
                f"{grid.label}: there is no column of minutes played, so no rate can be worked out."
            )
        layout, _ = as_they_stand(replace(layout, kind="attributes"), people)
        return layout, ["there is no column of minutes, so its numbers are compared as they stand."]
    return as_they_stand(layout, people)


def _players_only(grid: Grid, layout: Layout) -> tuple[Grid, list[str]]:
    """Without repeated headers, squad totals and footnotes. A player with no name gets a warning."""
    fields, warnings = Fields(grid, layout), []
    names = first_known(*map(fields.read, ("player", "full_name", "last_name")))
    headers = [column.name for column in layout.columns("player")]
    wanted = otherwise(~(names.str.contains(NOT_A_PLAYER) | names.is_in(headers)), False)
    whole_columns = (n for n in range(grid.cells.width) if not grid.cells.to_series(n).has_nulls())
    if len(list(islice(whole_columns, 2))) < 2:
        wanted &= grid.cells.select(pl.sum_horizontal(pl.all().is_not_null()) > 1).to_series()
    if names.has_nulls() and (nameless := names.is_null() & fields.number("age").is_not_null()).any():
        rows = listed([f"{row:,}" for row in grid.row_numbers.filter(nameless)], 5)
        warnings.append(f"rows with no name are left out: {rows}.")
    if not wanted.any():
        raise NotPlayersError(f"{grid.label}: there are no players' names below the header.")
    return grid.only(wanted), warnings


def _with_season_apart(grid: Grid, layout: Layout) -> tuple[Grid, Layout]:
    """Cells such as `Eredivisie - 25/26` become a competition and a season."""
    if layout.columns("season") or len(leagues := layout.columns("competition")) != 1:
        return grid, layout
    cells = grid.text(leagues[0].index)
    parts = {text: _LEAGUE_AND_SEASON.fullmatch(text) for text in cells.drop_nulls().unique()}
    if not (split := {text: found for text, found in parts.items() if found}):
        return grid, layout
    league = each(cells, lambda text: split[text][1] if text in split else text)
    season = each(cells, lambda text: split[text][2] or split[text][3] if text in split else None)
    columns = {grid.cells.columns[leagues[0].index]: league, "season": season}
    rules = layout.rules | {Column(grid.cells.width, "", "", "season"): ColumnRule("season")}
    grid = replace(grid, cells=with_series(grid.cells, **columns), header=(*grid.header, "season"))
    return grid, replace(layout, rules=rules)


def _ids(form: Format, fields: Fields, columns: list[Column]) -> pl.Series:
    ids = form.ids(fields)
    if pattern := form.id_in_link:
        unnamed = [fields.grid.text(column.index) for column in columns if not column.name and column.index]
        for cells in [*fields.cells("url"), *unnamed]:
            if ids.has_nulls():
                ids = ids.fill_null(cells.str.extract(pattern))
    return ids
