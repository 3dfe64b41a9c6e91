"""
Any tabular file as a table of text cells, with its header found.

    if {"xg", "result"} <= peek_header(source):
        grid = read_grid(source, ["xG", "result"])
        xg = grid.numbers("xG")

Columns are named without regard to case, spaces or punctuation.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import polars as pl

from scoutline.domain.arrays import Array
from scoutline.domain.errors import InputError
from scoutline.domain.notices import Notice
from scoutline.domain.text import fold, listed
from scoutline.readers.grids.sheets import TOP_ROWS, Sheet, read_sheets
from scoutline.readers.grids.values import (
    BLANKS,
    has_decimal_comma,
    parse_dates,
    parse_numbers,
    plain_numbers,
)
from scoutline.readers.sources import Source

_NOT_TABLES = (
    ".json",
    ".jsonl",
    ".xml",
    ".md",
    ".pdf",
    ".png",
    ".jpg",
    ".svg",
    ".py",
    ".toml",
    ".js",
    ".css",
)
_ROWS_OF_NUMBERS = 4
Row = tuple[str, ...]


@lru_cache(maxsize=8192)
def column_key(name: str) -> str:
    """`Home Team`, `home_team` and `homeTeam` all give `hometeam`."""
    return fold(name.replace("%", "pct")).replace(" ", "")


@dataclass(frozen=True)
class Grid:
    label: str  # As messages name it.
    header: Row
    cells: pl.DataFrame  # The rows below the header: trimmed text, null where blank.
    row_numbers: pl.Series  # Of each row in the file, from 1.
    above: tuple[Row, ...] = ()  # The rows above the header: titles, or the groups of a double header.
    title: str = ""
    separator: str = ""
    cut_short: bool = False  # The file ends in the middle of its last row.
    assumed_encoding: str = ""
    as_written: pl.DataFrame | None = None  # Every row of the file, with its blanks as they were.

    @cached_property
    def keys(self) -> Row:
        return tuple(map(column_key, self.header))

    @cached_property
    def decimal_comma(self) -> bool:
        sample = _end_to_end(self.cells.head(100))
        if self.separator != ";" and not sample.str.contains(r"\d,\d").any():
            return False
        return has_decimal_comma(sample, otherwise=self.separator == ";")

    @cached_property
    def plain_numbers(self) -> list[Array | None]:
        """Each column that holds only plain numbers, with NaN for a blank. One call reads them all."""
        text, shape = _end_to_end(self.cells), (self.cells.width, self.cells.height)
        values = plain_numbers(text, self.decimal_comma).to_numpy().reshape(shape)
        is_read = np.isfinite(values) | text.is_null().to_numpy().reshape(shape)
        return [column if read else None for column, read in zip(values, is_read.all(axis=1), strict=True)]

    def encoding_remarks(self, names: pl.Series) -> list[str]:
        """Windows' code pages cannot be told apart, so the user is shown some names that depend on it."""
        if self.assumed_encoding == "utf_16":
            return ["it is not UTF-8, and was read as UTF-16."]
        if not self.assumed_encoding:
            return []
        text = (
            "it is not UTF-8, and was read as Windows-1252{names}. If that is wrong, import it again with "
            "{option:encoding}: cp1250 for Central Europe, cp1251 for Cyrillic, cp1254 for Turkish."
        )
        odd = names.filter(names.str.contains(r"[^\x00-\x7f]")).unique(maintain_order=True).to_list()
        return [Notice("assumed_encoding", text, names=f", with names such as {listed(odd, 4)}" * bool(odd))]

    def has(self, name: str) -> bool:
        return column_key(name) in self.keys

    def text(self, column: str | int) -> pl.Series:
        index = column if isinstance(column, int) else self._index(column)
        return self.cells.to_series(index).alias(self.header[index])

    def numbers(self, column: str | int, strict: bool = True) -> pl.Series:
        """Float64. A cell that is not a number is an error if `strict`, and null otherwise."""
        cells = self.text(column)
        return self._checked(cells, parse_numbers(cells, self.decimal_comma), "a number", strict)

    def dates(self, column: str | int, strict: bool = True) -> pl.Series:
        cells = self.text(column)
        return self._checked(
            cells, parse_dates(cells, f"{self.label}, column '{cells.name}'"), "a date", strict
        )

    def _index(self, name: str) -> int:
        if not self.has(name):
            present = listed([cell for cell in self.header if cell], 30)
            raise InputError(f"{self.label}: there is no column '{name}'. The columns are {present}.")
        return self.header.index(name) if name in self.header else self.keys.index(column_key(name))

    def _checked(self, cells: pl.Series, values: pl.Series, kind: str, strict: bool) -> pl.Series:
        if strict and values.null_count() > cells.null_count():
            row = (values.is_null() & cells.is_not_null()).arg_true()[0]
            raise InputError(
                f"{self.label}, row {self.row_numbers[row]:,}: '{cells[row][:40]}' in column "
                f"'{cells.name}' is not {kind}."
            )
        return values


def read_grid(source: Source, expected: Iterable[str] = (), *, likely: Iterable[str] = ()) -> Grid:
    """A plain table with one header, which has to hold the expected columns and may hold the likely ones."""
    expected = list(expected)
    grids = read_grids(source, [*expected, *likely])
    if not grids:
        raise InputError(f"{source.label}: there is no table in it.")
    grid = max(grids, key=lambda grid: (sum(map(grid.has, expected)), grid.cells.height))
    for name in expected:
        grid.text(name)
    if grid.cut_short:
        raise InputError(f"{grid.label}: the file is cut off in the middle of its last row.")
    if grid.cells.is_empty():
        raise InputError(f"{grid.label}: there are no rows below the header.")
    return grid


def read_grids(source: Source, expected: Iterable[str] = ()) -> list[Grid]:
    """Every table of a workbook or a page. A header is the row with most of the expected names."""
    keys = set(map(column_key, expected))
    grids = (_headed(sheet, keys) for sheet in read_sheets(source))
    return [grid for grid in grids if grid]


def peek_header(source: Source) -> set[str]:
    """The `column_key` of each column, cheaply. Empty for a file that is not a readable table."""
    if source.suffix in _NOT_TABLES:
        return set()
    try:
        sheets = read_sheets(source, top_only=True)
    except InputError:
        return set()
    tops = [top for sheet in sheets if (top := _top_rows(sheet.cells))]
    return {column_key(cell) for top in tops for cell in top[_header_index(top, set())] if cell}


def _top_rows(cells: pl.DataFrame) -> list[Row]:
    """Those that may hold the header. It does not lie below a run of rows of numbers."""
    top: list[Row] = []
    numeric = 0
    for cells_of_row in cells.head(TOP_ROWS).iter_rows():
        top.append(row := tuple((cell or "").strip() for cell in cells_of_row))
        numeric += sum(cell[:1].isdigit() for cell in row) > len(row) / 2
        if numeric == _ROWS_OF_NUMBERS:
            break
    return top


def _header_index(top: list[Row], expected: set[str]) -> int:
    words = [{cell for cell in row if any(map(str.isalpha, cell[:3]))} for row in top]
    if expected:
        hits = [len(expected & set(map(column_key, row))) for row in words]
        if max(hits):
            return max(range(len(top)), key=lambda index: (hits[index], len(words[index])))
    # Titles above the header are narrow, and rows below it hold numbers.
    widest = max(map(len, words))
    return next(index for index, row in enumerate(words) if len(row) >= 0.75 * widest)


def _headed(sheet: Sheet, expected: set[str]) -> Grid | None:
    top = _top_rows(sheet.cells)
    if not any(map(any, top)):
        return None
    index = _header_index(top, expected)
    first, body = top[index], sheet.cells.slice(index + 1)
    # All cells as one column: a call for each column would cost more than the work.
    text = _end_to_end(body).str.strip_chars()
    text = text.set(text.is_in(BLANKS).fill_null(False), None)
    cells = pl.DataFrame(
        {name: text.slice(n * body.height, body.height) for n, name in enumerate(body.columns)}
    )
    named = [(column, name) for column, name in zip(cells.columns, first, strict=True) if name]
    is_header = pl.all_horizontal(True, *(pl.col(column).eq_missing(name) for column, name in named[:3]))
    filled = text.is_not_null().to_numpy().reshape(body.width, body.height).any(axis=0)
    wanted = cells.select(pl.Series(np.asarray(filled)) & ~is_header).to_series()
    grid = Grid(
        label=sheet.label,
        header=first,
        cells=cells if wanted.all() else cells.filter(wanted),
        row_numbers=wanted.arg_true() + index + 2,
        above=tuple(row for row in top[:index] if any(row)),
        title=sheet.title,
        separator=sheet.separator,
        cut_short=sheet.cut_short,
        assumed_encoding=sheet.assumed_encoding,
        as_written=sheet.cells,
    )
    if sheet.separator:
        _check_overflow(grid)
    return grid


def _end_to_end(cells: pl.DataFrame) -> pl.Series:
    return pl.concat(cells.get_columns(), rechunk=True)


def _check_overflow(grid: Grid) -> None:
    """A stray separator shifts every later cell of its row into the wrong column."""
    # The first rows may belong to a header of several rows.
    headers = [grid.header, *grid.above[-2:], *grid.cells.head(1).rows()]
    width = max(index + 1 for row in headers for index, cell in enumerate(row) if cell)
    for spare in grid.cells.get_columns()[width:]:
        rows = spare.is_not_null().arg_true()
        if 0 < len(rows) < grid.cells.height / 2:
            raise InputError(
                f"{grid.label}, row {grid.row_numbers[rows[0]]:,}: it has more cells than the header. "
                f"Put quotation marks round any cell that holds a {grid.separator!r}."
            )
