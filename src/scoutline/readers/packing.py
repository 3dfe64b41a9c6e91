"""
From decoded objects to columns, in one pass.

Packing each object into a record of bytes is about twice as quick as building a list for each column.
"""

import struct

import numpy as np
import polars as pl


class Record:
    """Columns by their names, each with its letter in the `struct` module: `q`, `i`, `b`, `d` or `?`."""

    def __init__(self, **columns: str) -> None:
        self.pack = struct.Struct("=" + "".join(columns.values())).pack
        self._dtype = np.dtype([(name, "=" + letter) for name, letter in columns.items()])

    def frame(self, packed: bytes) -> pl.DataFrame:
        """NaN becomes null."""
        rows = np.frombuffer(packed, self._dtype)
        return pl.DataFrame({name: rows[name].copy() for name in self._dtype.names or ()}, nan_to_null=True)
