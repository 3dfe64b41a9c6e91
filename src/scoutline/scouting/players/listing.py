"""Everyone who passes some filters, with the columns and in the order that the user chooses."""

import numpy as np
import polars as pl

from scoutline.data.view import View
from scoutline.domain.arrays import Array
from scoutline.domain.columns import COLUMNS, Column
from scoutline.domain.errors import InputError
from scoutline.domain.notices import Notice
from scoutline.domain.positions import NAMES
from scoutline.domain.text import in_a_sentence, plural
from scoutline.scouting.answer import Answer
from scoutline.scouting.candidates import Candidates
from scoutline.scouting.players.leaders import enough_attempts
from scoutline.scouting.players.questions import Listing, Passing
from scoutline.scouting.thresholds import column_named

WHO = ("player_id", "player", "team", "competition", "season")
_USUAL = ("position", "age", "minutes", "estimated_value", "level", "potential")


class PlayerList:
    """The column that orders the players, and those of thresholds, are always shown."""

    def __init__(self, data: View, asked: Listing) -> None:
        self.candidates = Candidates(data, asked)
        usual = [key for key in _USUAL if self.candidates.players.column(key).count()]
        first = ("estimated_value", "level") if data.profiles["value"].count() else ("level",)
        self.sort = column_named(data, asked.sort or next((key for key in first if key in usual), "player"))
        self.order = asked.order or _first_order(self.sort)
        names = ("player", *(asked.column or usual), *(t.name for t in self.candidates.thresholds))
        self.columns = list(dict.fromkeys([*(column_named(data, name) for name in names), self.sort]))
        self.rows = self._in_order(np.flatnonzero(self.candidates.passing))
        self.notes: list[str] = []
        if self.sort.key in data.catalogue and (metric := data.catalogue[self.sort.key]).kind == "ratio":
            # One pass that found its target would otherwise head the list, at 100%.
            attempts = data.full_profiles[metric.denominator].gather(self.rows).fill_null(0)
            least, what = enough_attempts(attempts), in_a_sentence(data.catalogue[metric.denominator].label)
            self.rows = self.rows[np.argsort((attempts < least).to_numpy(), kind="stable")]
            self.notes.append(f"Players with fewer than {least} {what} come last: their figure says little.")

    def table(self, start: int = 0, count: int | None = None) -> pl.DataFrame:
        keys = dict.fromkeys([*WHO, *(column.key for column in self.columns), "played_for"])
        return self.candidates.table(list(keys), self.rows[start:][:count])

    def _in_order(self, rows: Array) -> Array:
        key, by = self.sort.key, pl.col(self.sort.key)
        if key == "position":
            by = by.replace_strict({code: place for place, code in enumerate(NAMES)}, default=None)
        elif key in COLUMNS and self.sort.form == "text":
            by = by.str.normalize("NFKD").str.to_lowercase()
        table = self.candidates.table(list({key, "value", "player_id"}), rows).with_columns(row=rows)
        descending = [self.order == "down", True, False]
        return table.sort(by, "estimated_value", "player_id", descending=descending, nulls_last=True)[
            "row"
        ].to_numpy()


def _first_order(column: Column) -> str:
    return "up" if column.better < 0 or (column.source and column.form == "text") else "down"


def listing(data: View, asked: Listing) -> Answer:
    found = PlayerList(data, asked)
    rows = found.table(0, asked.top).rename({c.key: f"{c.key}_per90" for c in found.columns if c.is_per_90})
    rows = rows if rows["played_for"].count() else rows.drop("played_for")
    notes = [f"{plural(len(found.rows), 'player')} passed.", *found.notes, *found.candidates.advice(1)]
    headline = tuple(name for name in rows.columns[1:] if rows[name].count())
    return Answer(f"Players: {found.candidates.summary}", rows, tuple(notes), headline)


def passing(data: View, asked: Passing) -> Answer:
    """Those who clear the thresholds furthest come first. For a role, the best players do."""
    candidates = Candidates(data, asked)
    thresholds, rows = candidates.thresholds, np.flatnonzero(candidates.passing)
    if not thresholds and not asked.role:
        words = "Name a player, or give a threshold such as {option:where} 'crosses>=3'."
        raise InputError(Notice("option", words))
    keys = [*WHO, *_USUAL[:-2], *["level"] * bool(asked.role), *(t.name for t in thresholds)]
    table = candidates.table(list(dict.fromkeys(keys)), rows)
    merits = [pl.col("level")] if asked.role else [t.direction * pl.col(t.name) for t in thresholds]
    margin = pl.mean_horizontal(merit.rank() for merit in merits).fill_null(0)
    table = table.sort(margin, "player_id", descending=[True, False]).head(asked.top)
    notes = (
        f"{plural(len(rows), 'player')} passed. Counts are per 90 minutes.",
        *candidates.advice(asked.top),
    )
    return Answer(f"Players: {candidates.summary}", table.with_row_index("rank", 1), notes)
