"""
Small steps on columns that skip Polars' query engine where they can.

A query costs about a tenth of a millisecond whatever its size, and a library is hundreds of small tables.
"""

from collections.abc import Callable
from string import ascii_uppercase
from typing import Any

import numpy as np
import polars as pl

from scoutline.domain.arrays import Array
from scoutline.domain.text import fold, plain_letters

DataType = pl.DataType | type[pl.DataType]
_SHORT = 5000


def each(cells: pl.Series, read: Callable[[Any], Any], dtype: DataType = pl.String) -> pl.Series:
    """`read`, called once for each distinct cell."""
    if not cells.count():
        return repeated(None, len(cells), dtype, cells.name)
    if len(cells) > _SHORT:
        known = cells.drop_nulls().unique()
        results = pl.Series(list(map(read, known.to_list())), dtype=dtype)
        return cells.replace_strict(known, results, default=None, return_dtype=dtype)
    listed = cells.to_list()
    values = {cell: None if cell is None else read(cell) for cell in set(listed)}
    if len(values) == 1:
        return repeated(values[listed[0]], len(cells), dtype, cells.name)
    return pl.Series(cells.name, list(map(values.__getitem__, listed)), dtype)


def folded(names: pl.Series) -> pl.Series:
    """What `fold` gives for each. It works letter by letter, so a hundred thousand names need few calls."""
    known = names.drop_nulls().unique()
    letters = list(set(known.str.replace_all("[A-Za-z .]+", "").str.join().item()) | {".", *ascii_uppercase})
    spelt = known.str.replace_many(letters, list(map(plain_letters, letters)))
    spelt = spelt.str.replace_all("  +", " ").str.strip_chars(" ")
    return names.replace_strict(known, spelt, default=None, return_dtype=pl.String) if len(known) else names


def in_one_spelling(*columns: pl.Series) -> list[pl.Series]:
    """`AJAX` and `Ajax.` become whichever spelling of that name these columns have most often."""
    counts = pl.concat([column.alias("") for column in columns]).drop_nulls().value_counts()
    usual: dict[str, str] = {}
    names = counts.sort("count", "", descending=True).to_series().to_list()
    spelt = {name: usual.setdefault(fold(name) or name, name) for name in names}
    return list(columns) if len(usual) == len(names) else [each(column, spelt.get) for column in columns]


def repeated(value: Any, length: int, dtype: DataType = pl.String, name: str = "") -> pl.Series:
    return pl.Series(name, [value], dtype).new_from_index(0, length)


def first_known(first: pl.Series, *others: pl.Series) -> pl.Series:
    """Row by row. All are of one type."""
    for other in others:
        if first.has_nulls() and other.count():
            first = first.fill_null(other) if first.count() else other.alias(first.name)
    return first


def otherwise(cells: pl.Series, value: Any) -> pl.Series:
    """With `value` in place of the unknown."""
    return first_known(cells, repeated(value, len(cells), cells.dtype)) if cells.has_nulls() else cells


def distinct(cells: pl.Series) -> set[Any]:
    return set((cells.unique() if len(cells) > _SHORT else cells).to_list()) - {None}


def frame_of(numbers: dict[str, Array]) -> pl.DataFrame:
    """Null for NaN."""
    if not numbers:
        return pl.DataFrame()
    joined = pl.Series(np.concatenate(list(numbers.values())), nan_to_null=True)
    height = len(joined) // len(numbers)
    return pl.DataFrame([joined.slice(n * height, height).alias(name) for n, name in enumerate(numbers)])


def with_series(rows: pl.DataFrame, **columns: pl.Series) -> pl.DataFrame:
    """`with_columns`, for columns that are ready."""
    rows, names = rows.clone(), rows.columns
    for name, values in columns.items():
        if name in names:
            rows.replace_column(names.index(name), values.alias(name))
        else:
            rows.hstack([values.alias(name)], in_place=True)
    return rows
