"""The cells of a shot table, field by field."""

import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

import msgspec
import polars as pl

from scoutline.domain.errors import InputError
from scoutline.domain.text import listed
from scoutline.readers.grids import Grid, column_key
from scoutline.readers.grids.values import identifiers
from scoutline.readers.shots.layout import HEADERS, YES_NO
from scoutline.readers.shots.pitch import PITCHES


class ShotMapping(msgspec.Struct, forbid_unknown_fields=True):
    """What the user says of a table: its units, and the header of any field."""

    pitch: str | None = None
    columns: dict[str, str] = {}


def read_mapping(path: Path | None) -> ShotMapping:
    if path is None:
        return ShotMapping()
    try:
        mapping = msgspec.convert(tomllib.loads(path.read_text("utf-8-sig")), ShotMapping)
    except (OSError, ValueError, msgspec.ValidationError) as error:
        raise InputError(f"{path}: this is not a mapping for a shot table ({error}).") from error
    if mapping.pitch and mapping.pitch not in PITCHES:
        raise InputError(f"{path}: '{mapping.pitch}' is not a pitch. They are {', '.join(PITCHES)}.")
    if unknown := [name for name in mapping.columns if name not in HEADERS]:
        raise InputError(f"{path}: a shot has no field {listed(unknown)}. They are {', '.join(HEADERS)}.")
    return mapping


@dataclass(frozen=True)
class Cells:
    """A field that the table lacks reads as nulls."""

    grid: Grid
    chosen: Mapping[str, str] = field(default_factory=dict)

    def headers(self, name: str) -> list[str]:
        if name in self.chosen:
            return [self.chosen[name]]
        return [key for key in HEADERS[name].split() if key in self.grid.keys]

    def has(self, name: str) -> bool:
        return bool(self.headers(name))

    def text(self, name: str) -> pl.Series:
        if not self.has(name):
            return self._nulls(pl.String())
        return self.grid.text(self.headers(name)[0]).str.normalize(
            "NFKC"
        )  # Makes odd spaces and digits plain.

    def identifiers(self, name: str) -> pl.Series:
        return identifiers(self.text(name))

    def numbers(self, name: str) -> pl.Series:
        return self.grid.numbers(self.headers(name)[0]) if self.has(name) else self._nulls(pl.Float64())

    def dates(self, name: str) -> pl.Series:
        return self.grid.dates(self.headers(name)[0]) if self.has(name) else self._nulls(pl.Date())

    def meanings(self, name: str, vocabulary: Mapping[str, str]) -> pl.Series:
        """What the cells mean, from the first of the field's columns that says; null for an unknown word."""
        found = self._nulls(pl.String())
        for header in self.headers(name):
            found = found.fill_null(translated(self.grid.text(header), lambda c: vocabulary.get(word(c))))
        return found

    def flags(self, name: str) -> pl.Series:
        if not self.has(name):
            return self._nulls(pl.Boolean())
        return (self.meanings(name, YES_NO) == "yes").fill_null(False)

    def refuse(self, wrong: pl.Series, name: str, why: str) -> None:
        if wrong.any():
            row, cells = wrong.arg_true()[0], self.text(name)
            raise InputError(
                f"{self.grid.label}, row {self.grid.row_numbers[row]:,}: "
                f"'{(cells[row] or '')[:40]}' in column '{cells.name}' {why}."
            )

    def _nulls(self, dtype: pl.DataType) -> pl.Series:
        return pl.repeat(None, self.grid.cells.height, dtype=dtype, eager=True)


def word(cell: str) -> str:
    """A cell as the vocabularies spell it. A number keeps its sign and point, so that -1 is not 1."""
    try:
        return f"{float(cell.replace(',', '.')):g}"
    except ValueError:
        return column_key(cell)


def translated(cells: pl.Series, translate: Callable[[str], str | None]) -> pl.Series:
    table = {cell: translate(cell) for cell in cells.drop_nulls().unique()}
    return cells.replace_strict(table, default=None, return_dtype=pl.String) if table else cells
