"""From a table's numbers to totals. Rates and percentages cannot be added up over clubs, and totals can."""

from collections.abc import Collection
from dataclasses import replace
from itertools import combinations

import numpy as np
import polars as pl

from scoutline.domain.arrays import Array
from scoutline.domain.errors import InputError
from scoutline.domain.metrics import METRICS
from scoutline.domain.notices import Notice
from scoutline.domain.series import frame_of
from scoutline.domain.text import listed
from scoutline.readers.grids import Grid
from scoutline.readers.tables.checks import Fault
from scoutline.readers.tables.layout import COUNTED, FORMS, Column, ColumnRule, Layout
from scoutline.readers.tables.mapping import with_own_metrics

_MAY_BE_NEGATIVE = ("goals_prevented",)
_ROUNDING, _ROUNDING_OF_A_RATE = 0.01, 0.25  # Shares of the whole.
# A total that a table may lack: the first of two others, plus so many times the second.
_DERIVED = (
    ("non_penalty_goals", "goals", -1, "penalty_goals"),
    ("penalty_goals", "goals", -1, "non_penalty_goals"),
    ("aerials", "aerials_won", 1, "aerials_lost"),
    ("challenges_won", "challenges", -1, "dribbled_past"),
)


def read_totals(grid: Grid, layout: Layout, people: pl.DataFrame) -> tuple[pl.DataFrame, list[Fault]]:
    """A column for each stored metric, and the cells that had to be left unknown."""
    reader = _Reader(grid, layout)
    exposure = _exposure(people)
    totals: dict[str, Array] = {}
    for column, rule in _in_order(layout):
        metric = layout.metric(rule.key)
        key = metric.stored[0]
        if metric.kind == "ratio" and metric.denominator not in totals:
            _add_derived(totals)
            if metric.denominator not in totals:
                continue
        if key in totals and (rule.role not in ("total", "average") or not np.isnan(totals[key]).any()):
            continue
        values = reader.numbers(column, rule)
        if metric.kind == "ratio":
            whole = totals[metric.denominator]
            values = np.where(whole == 0, 0.0, values * whole / metric.scale)
        elif metric.kind == "count" and rule.role in exposure:
            values = values * exposure[rule.role]
        totals[key] = np.where(np.isnan(totals[key]), values, totals[key]) if key in totals else values
    _add_derived(totals)
    return frame_of(totals), reader.faults


def _in_order(layout: Layout) -> list[tuple[Column, ColumnRule]]:
    """Counts come before the percentages that need them."""
    return [(column, layout.rules[column]) for form in FORMS for column in sorted(layout.columns(form))]


def _add_derived(totals: dict[str, Array]) -> None:
    for key, first, times, second in _DERIVED:
        if key not in totals and first in totals and second in totals:
            totals[key] = (totals[first] + times * totals[second]).clip(0)


def as_they_stand(layout: Layout, people: pl.DataFrame) -> tuple[Layout, list[str]]:
    """
    A rate needs minutes or matches to become a total, and a percentage needs its attempts. Where the table
    lacks them, the column is kept as a measure of its own, and a warning says so.
    """
    rules = {column: rule for column, rule in layout.rules.items() if rule.role in FORMS}
    needs = {"per90": "minutes", "per_match": "matches"}
    lacking = {
        c: needs[r.role] for c, r in rules.items() if r.role in needs and not people[needs[r.role]].count()
    }
    known = {
        layout.metric(r.key).stored[0] for c, r in rules.items() if c not in lacking and r.role in COUNTED
    }
    known |= {key for key, first, _, second in _DERIVED if {first, second} <= known}
    # Another column may give the same count.
    lacking = {column: what for column, what in lacking.items() if rules[column].key not in known}
    for column, rule in _in_order(layout):
        if (metric := layout.metric(rule.key)).kind == "ratio":
            if metric.denominator in known:
                known.add(metric.stored[0])
            elif metric.denominator in METRICS:
                lacking[column] = METRICS[metric.denominator].label.lower()
    if not lacking:
        return layout, []
    own = {
        column: ColumnRule("percent" if rules[column].role == "percent" else "average") for column in lacking
    }
    used = {rule.key for column, rule in rules.items() if column not in own}
    metrics = {key: metric for key, metric in layout.metrics.items() if key in used}
    text = (
        "{columns} cannot be turned into totals, because there is no column of {lacking}. The numbers are "
        "kept as they stand, under their own headers."
    )
    names = {
        "columns": listed([c.label for c in lacking], 6),
        "lacking": listed(sorted(set(lacking.values())), 6),
    }
    kept = with_own_metrics(replace(layout, rules=layout.rules | own, metrics=metrics))
    return kept, [Notice("as_they_stand", text, **names)]


def rival_columns(grid: Grid, layout: Layout, people: pl.DataFrame) -> list[tuple[Column, Column]]:
    """Two columns may give one metric, as a total and a rate do. If they disagree, one would be lost."""
    reader, exposure = _Reader(grid, layout), _exposure(people)
    numeric = [(column, rule) for column, rule in layout.rules.items() if rule.role in FORMS and rule.key]
    rivals = []
    for (one, its), (other, others) in combinations(numeric, 2):
        if its.key == others.key:
            a, b = (reader.numbers(c, r) * exposure.get(r.role, 1) for c, r in ((one, its), (other, others)))
            allowed = _ROUNDING if its.role == others.role else _ROUNDING_OF_A_RATE
            if np.nansum(abs(a - b)) > allowed * np.nansum(np.maximum(abs(a), abs(b))):
                rivals.append((one, other))
    return rivals


def refuse_rival_columns(
    grid: Grid, layout: Layout, people: pl.DataFrame, mapped: Collection[Column]
) -> None:
    for one, other in rival_columns(grid, layout, people) if mapped else ():
        if one in mapped or other in mapped:
            text = (
                "{file}: the columns '{one}' and '{other}' are both taken as {metric}, but their numbers "
                "differ. In {option:mapping}, give one of them another metric, or ignore it."
            )
            metric = layout.metric(layout.rules[one].key).label
            names = {"one": one.label, "other": other.label, "metric": metric}
            raise InputError(Notice("rival_columns", text, file=grid.label, **names))


def _exposure(people: pl.DataFrame) -> dict[str, Array]:
    return {"per90": people["minutes"].to_numpy() / 90, "per_match": people["matches"].to_numpy()}


def without_penalty_shots(rows: pl.DataFrame) -> pl.DataFrame:
    """For a provider that counts penalties as shots. Nearly all penalties are on target."""
    names = set(rows.columns)
    known = [key for key in ("penalties", "penalty_goals") if key in names]
    if not known or "shots" not in names:
        return rows
    penalties = pl.max_horizontal(*known).fill_null(0)
    totals = {key: (pl.col(key) - penalties).clip(0) for key in ("shots", "shots_on_target") if key in names}
    if {"shots_on_target", "non_penalty_goals"} <= names:
        fewest = pl.min_horizontal("non_penalty_goals", "shots_on_target")
        totals["shots_on_target"] = totals["shots_on_target"].clip(fewest)
    return rows.with_columns(**totals)


class _Reader:
    def __init__(self, grid: Grid, layout: Layout) -> None:
        self.grid, self.layout = grid, layout
        self.faults: list[Fault] = []

    def numbers(self, column: Column, rule: ColumnRule) -> Array:
        """With NaN for what is unknown."""
        values, has_signs = self.grid.plain_numbers[column.index], False
        if values is None:
            cells, values = self.grid.text(column.index), self.grid.numbers(column.index, False).to_numpy()
            self._note("not a number", column, np.isnan(values) & cells.is_not_null().to_numpy())
            has_signs = cells.str.contains("%").any()
        if rule.role == "percent" and not has_signs:
            # A spreadsheet stores 48% as 0.48.
            starts = self.grid.starts
            if (are_shares := ~(np.fmax.reduceat(values, starts) > 1)).any():
                values = values * np.repeat(np.where(are_shares, 100, 1), np.diff([*starts, len(values)]))
        if rule.key not in self.layout.metrics and rule.key not in _MAY_BE_NEGATIVE:
            impossible = values < 0
            if rule.role == "percent" or self.layout.kind == "attributes":
                impossible |= values > 100
            if np.count_nonzero(impossible):
                self._note("impossible", column, impossible)
                values = np.where(impossible, np.nan, values)
        return values if rule.factor == 1 else values * rule.factor

    def _note(self, fault: str, column: Column, wrong: Array) -> None:
        if wrong.any():
            self.faults.append(Fault(fault, self.grid.text(column.index), np.flatnonzero(wrong)))
