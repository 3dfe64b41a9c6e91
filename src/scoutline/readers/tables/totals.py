"""From a table's numbers to totals. Rates and percentages cannot be added up over clubs, and totals can."""

import polars as pl

from scoutline.domain.text import listed, plural
from scoutline.readers.grids import Grid
from scoutline.readers.tables.layout import FORMS, Column, ColumnRule, Layout

_MAY_BE_NEGATIVE = ("goals_prevented",)
# A total that a table may lack: the first of two others, plus so many times the second.
_DERIVED = (
    ("non_penalty_goals", "goals", -1, "penalty_goals"),
    ("penalty_goals", "goals", -1, "non_penalty_goals"),
    ("aerials", "aerials_won", 1, "aerials_lost"),
    ("challenges_won", "challenges", -1, "dribbled_past"),
)


def read_totals(grid: Grid, layout: Layout, people: pl.DataFrame) -> tuple[pl.DataFrame, list[str]]:
    """A column for each stored metric, and warnings about the cells that had to be left unknown."""
    reader = _Reader(grid, layout)
    rules = sorted(
        ((column, rule) for column, rule in layout.rules.items() if rule.role in FORMS),
        key=lambda pair: (FORMS.index(pair[1].role), pair[0].index),
    )
    exposure = {"per90": people["minutes"] / 90, "per_match": people["matches"]}
    totals: dict[str, pl.Series] = {}
    for column, rule in rules:
        metric = layout.metric(rule.key)
        key = metric.stored[0]
        if key in totals and (rule.role not in ("total", "average") or not totals[key].has_nulls()):
            continue
        if metric.kind == "ratio" and metric.denominator not in totals:
            continue
        values = reader.numbers(column, rule)
        if metric.kind == "ratio":
            whole = totals[metric.denominator]
            values = (values * whole / metric.scale).set((whole == 0).fill_null(False), 0.0)
        elif metric.kind == "count" and rule.role in exposure:
            values = values * exposure[rule.role]
        totals[key] = totals[key].fill_null(values) if key in totals else values
    for key, first, times, second in _DERIVED:
        if key not in totals and first in totals and second in totals:
            totals[key] = (totals[first] + times * totals[second]).clip(lower_bound=0)
    return pl.DataFrame(totals), reader.warnings()


class _Reader:
    def __init__(self, grid: Grid, layout: Layout) -> None:
        self.grid, self.layout = grid, layout
        self.faults: dict[str, list[tuple[int, str]]] = {"not a number": [], "impossible": []}

    def numbers(self, column: Column, rule: ColumnRule) -> pl.Series:
        cells, values = self.grid.text(column.index), self.grid.numbers(column.index, strict=False)
        if values.null_count() > cells.null_count():
            self._note("not a number", cells, values.is_null() & cells.is_not_null())
        if rule.role == "percent" and (values <= 1).all() and not cells.str.contains("%").any():
            # A spreadsheet stores 48% as 0.48.
            values = values * 100
        if rule.key not in self.layout.metrics and rule.key not in _MAY_BE_NEGATIVE:
            impossible = values < 0
            if rule.role == "percent" or self.layout.kind == "attributes":
                impossible |= values > 100
            if impossible.any():
                self._note("impossible", cells, impossible)
                values = values.set(impossible.fill_null(False), None)
        return values if rule.factor == 1 else values * rule.factor

    def _note(self, fault: str, cells: pl.Series, wrong: pl.Series) -> None:
        rows = wrong.arg_true()
        example = f"'{cells[rows[0]][:20]}' under {cells.name} in row {self.grid.row_numbers[rows[0]]:,}"
        self.faults[fault].append((len(rows), example))

    def warnings(self) -> list[str]:
        return [
            f"{plural(sum(count for count, _ in found), 'cell is', 'cells are')} {fault}, and left unknown: "
            f"{listed([example for _, example in found], 3)}."
            for fault, found in self.faults.items()
            if found
        ]
