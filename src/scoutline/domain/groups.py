"""Numbering the groups of a table's rows, and summing arrays over them."""

import numpy as np
import polars as pl

from scoutline.domain.arrays import Array

_SLICE = 20_000


def group_numbers(table: pl.DataFrame, *columns: str) -> Array:
    """For each row, a number from 0: the rank of its values among the distinct ones. Unknown comes first."""
    return table.select(pl.struct(columns).rank("dense").cast(pl.Int64) - 1).to_series().to_numpy()


def group_sums(groups: Array, values: Array, size: int = 0) -> Array:
    """The sum of each group's rows, in double precision. For a few columns."""
    return np.column_stack([np.bincount(groups, column, size) for column in values.T])


def wide_group_sums(
    groups: Array, values: Array, size: int, rows: Array | None = None, weights: Array | None = None
) -> Array:
    """The same in single precision, for many columns. `rows` gives the row of each entry of `groups`."""
    from scipy.sparse import csr_array

    total = np.zeros((size, values.shape[1]), np.float32)
    whole, rows = rows is None, np.arange(len(groups)) if rows is None else rows
    weights = np.ones(len(rows), np.float32) if weights is None else weights.astype(np.float32)
    # In slices, because the product copies small integers into floats.
    for start in range(0, len(rows), _SLICE):
        part = slice(start, start + _SLICE)
        first, last = groups[part].min(), groups[part].max() + 1
        members = csr_array((weights[part], (groups[part] - first, np.arange(len(rows[part])))))
        total[first:last] += members @ values[part if whole else rows[part]].astype(np.float32, copy=False)
    return total
