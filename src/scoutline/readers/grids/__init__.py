"""
Any tabular file as a table of text cells, with its header found.

    if {"xg", "result"} <= peek_header(source):
        grid = read_grid(source, ["xG", "result"])
        xg = grid.numbers("xG")

Columns are named without regard to case, spaces or punctuation.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, reduce
from itertools import pairwise
from operator import and_

import numpy as np
import polars as pl

from scoutline.domain.arrays import Array
from scoutline.domain.errors import InputError
from scoutline.domain.notices import Notice
from scoutline.domain.series import repeated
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
_ROWS_OF_NUMBERS, _LONG = 4, 5000
_STARTS_WITH_A_WORD = re.compile(r"(?s).{0,2}[^\W\d_]")
Row = tuple[str, ...]


@lru_cache(maxsize=8192)
def column_key(name: str) -> str:
    """`Home Team`, `home_team` and `homeTeam` all give `hometeam`."""
    return fold(name.replace("%", "pct")).replace(" ", "")


@dataclass(frozen=True)
class _Parsed:
    cells: pl.DataFrame
    numbers: list[Array | None]  # Each of their columns that holds only plain numbers, with a decimal point.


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
    parsed: _Parsed | None = None  # Saves reading the numbers again, while the cells are the same.
    find_details: Callable[[], dict[tuple[int, int, str], str]] = dict
    # Of several files read as one: each row's file, and each file's title. Its numeric columns are Float64.
    files: pl.Series | None = None
    titles: tuple[str, ...] = ()

    @cached_property
    def keys(self) -> Row:
        return tuple(map(column_key, self.header))

    @cached_property
    def decimal_comma(self) -> bool:
        if self.files is not None:
            return False
        if self.separator != ";":
            words = [self.cells.to_series(n).head(100) for n, c in enumerate(self._with_points) if c is None]
            if not words or not _end_to_end(words).str.contains("[0-9],[0-9]").any():
                return False
        sample = _end_to_end(self.cells.head(100).get_columns())
        return has_decimal_comma(sample, otherwise=self.separator == ";")

    @cached_property
    def plain_numbers(self) -> list[Array | None]:
        """Each column that holds only plain numbers, with NaN for a blank."""
        return _plain_columns(self.cells.get_columns(), True) if self.decimal_comma else self._with_points

    @cached_property
    def _with_points(self) -> list[Array | None]:
        if self.parsed and self.parsed.cells is self.cells:
            return self.parsed.numbers
        return _plain_columns(self.cells.get_columns())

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
        cells = self.cells.to_series(index).alias(self.header[index])
        return cells if cells.dtype == pl.String else cells.cast(pl.String).str.strip_suffix(".0")

    def hyperlinks(self, column: str | int) -> pl.Series:
        """The address that each cell of an .xlsx workbook links to, and null where there is none."""
        return self._detail(column, "link")

    def currency_signs(self, column: str | int) -> pl.Series:
        """The sign that each cell's number format shows in an .xlsx workbook, if any."""
        return self._detail(column, "sign")

    def _detail(self, column: str | int, kind: str) -> pl.Series:
        index = column if isinstance(column, int) else self._index(column)
        return pl.Series(
            [self._details.get((row - 1, index, kind)) for row in self.row_numbers], dtype=pl.String
        )

    @cached_property
    def _details(self) -> dict[tuple[int, int, str], str]:
        return self.find_details()

    def numbers(self, column: str | int, strict: bool = True) -> pl.Series:
        """Float64. A cell that is not a number is an error if `strict`, and null otherwise."""
        index = column if isinstance(column, int) else self._index(column)
        if (plain := self.plain_numbers[index]) is not None:
            return pl.Series(self.header[index], plain, nan_to_null=True)
        cells = self.text(column)
        return self.checked(cells, parse_numbers(cells, self.decimal_comma), "a number", strict)

    def dates(self, column: str | int, strict: bool = True) -> pl.Series:
        cells = self.text(column)
        return self.checked(
            cells, parse_dates(cells, f"{self.label}, column '{cells.name}'"), "a date", strict
        )

    def only(self, wanted: pl.Series) -> "Grid":
        """With some of its rows."""
        if wanted.all():
            return self
        cells, rows = self.cells.filter(wanted), wanted.to_numpy()
        # Without a repeated header, a column may hold only numbers.
        known = self._with_points
        again = iter(_plain_columns([cells.to_series(n) for n, found in enumerate(known) if found is None]))
        numbers = [next(again) if found is None else found[rows] for found in known]
        return replace(
            self,
            cells=cells,
            row_numbers=self.row_numbers.filter(wanted),
            parsed=_Parsed(cells, numbers),
            files=None if self.files is None else self.files.filter(wanted),
        )

    @cached_property
    def starts(self) -> Array:
        """The first row of each of its files."""
        if self.files is None:
            return np.zeros(1, int)
        if self.files.n_unique() < len(self.titles):
            raise InputError("One of the files has no rows.")
        return np.searchsorted(self.files.to_numpy(), range(len(self.titles)))

    def by_file(self, labels: list[str]) -> Iterator[tuple["Grid", range]]:
        """Each of its files as a grid of its own, with that file's rows in this one."""
        if self.files is None:
            yield self, range(self.cells.height)
            return
        ends = pairwise([*self.starts.tolist(), self.cells.height])
        for label, title, (start, stop) in zip(labels, self.titles, ends, strict=True):
            rows = {name: getattr(self, name)[start:stop] for name in ("cells", "row_numbers", "files")}
            yield replace(self, label=label, title=title, **rows), range(start, stop)

    def refuse_if_cut_short(self) -> None:
        if self.cut_short:
            raise InputError(
                f"{self.label}: the file is cut off in the middle of its last row, so more rows may be "
                "missing. Save or download it again."
            )

    def _index(self, name: str) -> int:
        if not self.has(name):
            present = listed([cell for cell in self.header if cell], 30)
            raise InputError(f"{self.label}: there is no column '{name}'. The columns are {present}.")
        return self.header.index(name) if name in self.header else self.keys.index(column_key(name))

    def checked(self, cells: pl.Series, values: pl.Series, kind: str, strict: bool = True) -> pl.Series:
        """The values that were read from the cells, or an error that names the first cell that gave none."""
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
    grid.refuse_if_cut_short()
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
    return peek(source)[0]


def peek(source: Source) -> tuple[set[str], bool]:
    """`peek_header`, and whether the header is the first row of the only sheet."""
    try:
        sheets = [] if source.suffix in _NOT_TABLES else read_sheets(source, top_only=True)
    except InputError:
        sheets = []
    tops = [(top, _header_index(top, set())) for sheet in sheets if (top := _top_rows(sheet))]
    keys = {column_key(cell) for top, index in tops for cell in top[index] if cell}
    return keys, [index for _, index in tops] == [0]


def _top_rows(sheet: Sheet) -> list[Row]:
    """Those that may hold the header. It does not lie below a run of rows of numbers."""
    top: list[Row] = []
    numeric = 0
    for cells in sheet.top or map(sheet.cells.row, range(min(sheet.cells.height, TOP_ROWS))):
        top.append(row := tuple([cell.strip() if cell else "" for cell in cells]))
        numeric += len([cell for cell in row if cell[:1].isdigit()]) > len(row) / 2
        if numeric == _ROWS_OF_NUMBERS:
            break
    return top


def _header_index(top: list[Row], expected: set[str]) -> int:
    words = [set(filter(_STARTS_WITH_A_WORD.match, set(row))) for row in top]
    if expected:
        hits = [len(expected & set(map(column_key, row))) for row in words]
        if max(hits):
            return max(range(len(top)), key=lambda index: (hits[index], len(words[index])))
    # Titles above the header are narrow, and rows below it hold numbers.
    widest = max(map(len, words))
    return next(index for index, row in enumerate(words) if len(row) >= 0.75 * widest)


def _headed(sheet: Sheet, expected: set[str]) -> Grid | None:
    top = _top_rows(sheet)
    if not any(map(any, top)):
        return None
    index = _header_index(top, expected)
    first, parsed = top[index], tidied(sheet.cells.slice(index + 1))
    cells, wanted = parsed.cells, repeated(True, parsed.cells.height, pl.Boolean)
    named = [(column, name) for column, name in enumerate(first) if name][:3]
    matches = (cells.to_series(column) == name for column, name in named)
    is_header = reduce(and_, matches, wanted)
    if is_header.any() or all(cells.to_series(column).has_nulls() for column in range(cells.width)):
        filled = pl.any_horizontal(pl.all().is_not_null())
        wanted = cells.select(filled & ~is_header.fill_null(False)).to_series()
    grid = Grid(
        label=sheet.label,
        header=first,
        cells=cells,
        row_numbers=pl.Series(np.arange(index + 1, sheet.cells.height, dtype=np.uint32) + 1),
        above=tuple(row for row in top[:index] if any(row)),
        title=sheet.title,
        separator=sheet.separator,
        cut_short=sheet.cut_short,
        assumed_encoding=sheet.assumed_encoding,
        as_written=sheet.cells,
        parsed=parsed,
        find_details=sheet.details,
    ).only(wanted)
    if sheet.separator:
        _check_overflow(grid)
    return grid


def tidied(cells: pl.DataFrame) -> _Parsed:
    """Trimmed, and null where blank. A column of plain numbers is so already."""
    columns, height = cells.get_columns(), cells.height
    numbers = _plain_columns(columns)
    others = [place for place, found in enumerate(numbers) if found is None]
    if height > _LONG:
        # A long column says the same few things again and again, and is usually tidy.
        others = [n for n in others if not _trimmed(said := columns[n].unique().cast(pl.String)).equals(said)]
    if others:
        written = _end_to_end([columns[place].cast(pl.String) for place in others])
        if not (text := _trimmed(written)).equals(written):
            tidy = [text.slice(n * height, height) for n in range(len(others))]
            cells = cells.clone()
            for place, column, found in zip(others, tidy, _plain_columns(tidy), strict=True):
                cells.replace_column(place, column.alias(columns[place].name))
                numbers[place] = found
    return _Parsed(cells, numbers)


def _trimmed(cells: pl.Series) -> pl.Series:
    text = cells.str.strip_chars()
    if text.str.contains("[\u0300-\u036f]").any():  # macOS may write an accent apart from its letter.
        text = text.str.normalize("NFC")
    return text.set(text.is_in(BLANKS), None)


def _plain_columns(columns: list[pl.Series], decimal_comma: bool = False) -> list[Array | None]:
    def checked(column: pl.Series, values: Array) -> Array | None:
        return values if np.count_nonzero(np.isfinite(values)) == column.count() else None

    # One cell of words is enough to rule a column out, and most such columns start with one.
    texts = [c for c in columns if c.dtype == pl.String and not (len(c) and _is_a_word(c[0]))]
    numbers = plain_numbers(_end_to_end(texts), decimal_comma).to_numpy() if texts else np.zeros(0)
    found = dict(zip(map(id, texts), np.split(numbers, len(texts) or 1), strict=False))
    found |= {id(column): column.to_numpy() for column in columns if column.dtype != pl.String}
    return [checked(column, found[id(column)]) if id(column) in found else None for column in columns]


def _is_a_word(cell: str | None) -> bool:
    return bool(cell and cell[0].isalpha())


def _end_to_end(columns: list[pl.Series]) -> pl.Series:
    """A call for each column would cost more than the work."""
    return pl.concat(columns)


def _check_overflow(grid: Grid) -> None:
    """A stray separator shifts every later cell of its row into the wrong column."""
    # The first rows may belong to a header of several rows.
    headers = [grid.header, *grid.above[-2:], *grid.cells.head(1).rows()]
    width = max(index + 1 for row in headers for index, cell in enumerate(row) if cell)
    for spare in map(grid.cells.to_series, range(width, grid.cells.width)):
        if 0 < spare.count() < grid.cells.height / 2:
            rows = spare.is_not_null().arg_true()
            raise InputError(
                f"{grid.label}, row {grid.row_numbers[rows[0]]:,}: it has more cells than the header. "
                f"Put quotation marks round any cell that holds a {grid.separator!r}."
            )
