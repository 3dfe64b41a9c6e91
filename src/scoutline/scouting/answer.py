"""What a question returns: rows, with their caveats and their picture."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from scoutline.domain.errors import InputError
from scoutline.domain.notices import Notice, Wording, joined, kind_of
from scoutline.scouting import export

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Rows(pl.DataFrame):
    """A Polars frame that can be written as CSV although some of its cells are lists."""

    def write_csv(self, *arguments: Any, **options: Any) -> Any:
        return pl.DataFrame.write_csv(export.flattened(self), *arguments, **options)


@dataclass(frozen=True)
class Answer:
    title: str
    rows: pl.DataFrame
    notes: tuple[str, ...] = ()  # Method, pool and caveats, in plain sentences.
    headline: tuple[str, ...] = ()  # The columns for a reader; all of them if empty.
    details: Mapping[str, pl.DataFrame] = field(default_factory=dict)  # Further tables, by title.
    draw: "Callable[[], Figure] | None" = None
    in_cells: tuple[Notice, ...] = ()  # The notices that stand in cells of `rows`.
    lead: tuple[str, ...] = ()  # Titles of details. A reader sees the first note and these before the rows.
    leading: int | None = None  # How many of the rows a terminal shows, after the first note.

    def __post_init__(self) -> None:
        object.__setattr__(self, "rows", Rows(self.rows))
        if {"value", "estimated_value"} <= {*self.headline}:
            known, estimated = self.rows["value"], self.rows["estimated_value"]
            if (known == estimated).all() and known.count() in (0, len(known)):  # It would add nothing.
                object.__setattr__(self, "headline", tuple(key for key in self.headline if key != "value"))

    def worded(self, words: Wording) -> "Answer":
        """With its notices in one front end's words."""
        cells = {str(notice): words(notice) for notice in self.in_cells}
        rows = self.rows.with_columns(pl.col(pl.String).replace(cells)) if cells else self.rows
        return replace(self, rows=rows, notes=tuple(map(words, self.notes)), in_cells=())

    def note_of(self, kind: str) -> str:
        notes = [note for note in self.notes if kind_of(note) == kind]
        return notes[0] if len(notes) == 1 else joined(notes, kind=kind)

    def figure(self) -> "Figure":
        if self.draw is None:
            raise InputError(f"There is no picture of '{self.title}'.")
        return self.draw()

    def plot(self, path: str | Path) -> None:
        """Save the picture as png, svg or pdf."""
        export.save_figure(self.figure, Path(path))

    def save(self, path: str | Path) -> None:
        """Save the rows as csv, json, xlsx or parquet."""
        export.save_rows(self.rows, Path(path))

    def to_dict(self) -> dict[str, Any]:
        return {
            "title": self.title,
            "rows": self.rows.fill_nan(None).to_dicts(),
            "notes": list(map(str, self.notes)),
            "details": {title: table.fill_nan(None).to_dicts() for title, table in self.details.items()},
        }

    def __repr__(self) -> str:
        return "\n".join([self.title, str(self.rows.select(self.headline or pl.all())), *self.notes])

    def _repr_html_(self) -> str:
        """For a notebook."""
        tables = {self.title: self.rows.select(self.headline or pl.all()), **self.details}
        with pl.Config(tbl_rows=50, tbl_cols=-1, fmt_str_lengths=300, tbl_hide_column_data_types=True):
            shown = [
                f"<h4>{escape(title)}</h4>{export.flattened(rows)._repr_html_()}"
                for title, rows in tables.items()
            ]
        return "".join([*shown, *(f"<p>{escape(note)}</p>" for note in self.notes)])
