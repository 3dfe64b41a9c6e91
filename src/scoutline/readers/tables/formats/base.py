"""What a format says about itself. It overrides only where its tables are peculiar."""

import re
from abc import ABC, abstractmethod
from dataclasses import replace
from pathlib import PurePosixPath
from typing import ClassVar

import polars as pl

from scoutline.domain.competitions import describe
from scoutline.domain.nations import is_nation
from scoutline.readers.grids import Grid
from scoutline.readers.grids.values import identifiers
from scoutline.readers.sources import Source
from scoutline.readers.tables import periods
from scoutline.readers.tables.fields import Fields
from scoutline.readers.tables.layout import COUNTED, Column, ColumnRule, Layout, is_running_number

Given = dict[Column, ColumnRule]  # The user's own rules, which stand.
_UNNAMED_SHEET = re.compile(r"Search results|(Sheet|Tabelle|Hoja|Feuil|Foglio)\d")


def rewritten(grid: Grid, cells: dict[Column, pl.Series]) -> Grid:
    """With new text in some columns."""
    named = (text.alias(grid.cells.columns[column.index]) for column, text in cells.items())
    return replace(grid, cells=grid.cells.with_columns(named))


def dashes_as_zero(grid: Grid, layout: Layout) -> Grid:
    """For a table that prints a dash where nothing was counted. An empty cell stays unknown."""
    assert grid.as_written is not None
    cells = {}
    for column, rule in layout.rules.items():
        if rule.role in COUNTED:
            written = grid.as_written.to_series(column.index).gather(grid.row_numbers - 1)
            is_dash = written.str.strip_chars().is_in(["-", "–"]).fill_null(False)
            cells[column] = grid.text(column.index).set(is_dash, "0")
    return rewritten(grid, cells)


def summed_over_positions(rows: pl.DataFrame, layout: Layout) -> pl.DataFrame:
    """One row for a player's season at a club, with his positions in the order of their minutes."""
    who, minutes = ["source_id", "player", "team", "competition", "season"], pl.col("minutes")
    keys = {rule.key for rule in layout.rules.values() if rule.key in rows.columns}
    means = [key for key in keys if layout.metric(key).kind == "mean"]
    counts = ["minutes", "matches", *sorted(keys - set(means))]

    def mean(key: str) -> pl.Expr:
        return ((pl.col(key) * minutes).sum() / minutes.filter(pl.col(key).is_not_null()).sum()).fill_nan(
            None
        )

    positions = pl.col("positions").sort_by("there", descending=True).drop_nulls().unique(maintain_order=True)
    return (
        rows.unique(maintain_order=True)
        .with_columns(there=minutes.sum().over(*who, "positions"))
        .group_by(who, maintain_order=True)
        .agg(
            pl.exclude(*who, *counts, *means, "positions").first(),
            *(pl.when(pl.col(key).null_count() == 0).then(pl.col(key).sum()) for key in counts),
            *map(mean, means),
            positions.str.join(",").replace("", None),
        )
        .select(rows.columns)
    )


class Format(ABC):
    provider: str  # The prefix of its players' ids.
    name: str  # As the summary of an import names it.
    source: str  # As a dataset records it. One dataset holds one source.
    credit: str

    known = True  # Its columns were recognised, not guessed.
    id_in_link = ""  # Where a link to a player holds his id.
    has_season_codes = False  # `2021` is 2020/21, as `1819` is 2018/19.
    comes_in_categories = False  # A season is several tables, of which some are too small to date.
    has_ages_of_the_season = False  # However much later the table was saved.
    stacks = False  # Its header alone says what each column holds, so its files can be read as one table.
    # Age, price, contract and loan are those of the day on which it was saved, whatever the season.
    tells_the_present = False
    # Two rows are one if they agree on who he is and on these. Without any, they must agree on everything.
    telling_columns: tuple[str, ...] = ()
    column_names: ClassVar[dict[str, str]] = {}  # What the provider calls each metric, for its users.

    @abstractmethod
    def recognise(self, grid: Grid, columns: list[Column], given: Given) -> Layout | None:
        """What each column holds, if the table is of this format."""

    def cleaned(self, grid: Grid, layout: Layout) -> Grid:
        """The cells as the other formats would write them."""
        return grid

    def converted(self, rows: pl.DataFrame, fields: Fields) -> pl.DataFrame:
        """Row by row, its numbers as we count them. The rows have no season or competition yet."""
        return rows

    def ids(self, fields: Fields) -> pl.Series:
        ids = fields.read("id", identifiers)
        # Each file numbers its own rows.
        first_file = ids[: fields.grid.starts[1]] if len(fields.grid.starts) > 1 else ids
        return ids.clear(len(ids)) if self.known and is_running_number(first_file) else ids

    def competition(self, grid: Grid, source: Source) -> str | None:
        """The competition of a table that has no column for it: its sheet's, file's or folder's name."""
        is_one_of_many = grid.label != source.label and grid.title and not _UNNAMED_SHEET.match(grid.title)
        stem = PurePosixPath(source.name).stem
        own = [
            name
            for text in [*[grid.title] * bool(is_one_of_many), stem]
            if (name := periods.name_without_season(text))
        ]
        folders = [
            name for text in periods.folders_of(source.label) if (name := periods.name_without_season(text))
        ]
        # A folder may be called anything, so it counts only with the name of a known league.
        leagues = [name for name in folders if describe(name).tier and not is_nation(name)]
        return next(
            iter([name for name in own if describe(name).is_recognised] + leagues + own + folders), stem
        )

    def league_named(self, grid: Grid, source: Source) -> str | None:
        """The same, for a format whose files are seldom named after a competition."""
        named = Format.competition(self, grid, source)
        return named if describe(named or "").is_recognised else None

    def competitions(self, rows: pl.DataFrame, named: str | None) -> pl.Series | None:
        """Each row's competition, where the format has its own way to tell. `named` is the file's."""
        return None

    def seasons(self, fields: Fields, source: Source) -> pl.Series | None:
        """Each row's season, where the format has its own way to tell."""
        return None

    def finish(self, rows: pl.DataFrame, fields: Fields) -> pl.DataFrame:
        """What is left to do once the rows of one table have their labels."""
        return rows

    def remarks(self, rows: pl.DataFrame) -> list[str]:
        return []

    def ends_early(self, rows: pl.DataFrame) -> list[str]:
        """A warning, if the provider seems to have cut the list short."""
        return []
